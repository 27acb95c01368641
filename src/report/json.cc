#include "report/json.h"

#include <nlohmann/json.hpp>
#include <string_view>

#include "asctwin/base/error.h"
#include "report/symbolizer.h"

namespace asctwin::report {
namespace {

using Json = nlohmann::ordered_json;

// A file's name may be any bytes. Like Python, we write one that is not UTF-8 as a lone surrogate,
// \udcXX. The library refuses those, so until the end this noncharacter stands for the "\udc".
constexpr std::string_view kByteMarker = "\uFDD0";

bool IsUtf8(const Json& text) {
  const auto dump = [&](Json::error_handler_t handler) {
    return text.dump(-1, ' ', /*ensure_ascii=*/false, handler);
  };
  return dump(Json::error_handler_t::ignore) == dump(Json::error_handler_t::replace);
}

Json TextJson(const std::string& text) {
  if (IsUtf8(text) && text.find(kByteMarker) == text.npos) return text;
  std::string marked;
  for (const unsigned char byte : text) {
    marked += byte < 0x80 ? Concat(byte) : Concat(kByteMarker, std::hex, int{byte});
  }
  return marked;
}

std::string Line(const Json& record) {
  std::string text = record.dump();
  for (size_t at = 0; (at = text.find(kByteMarker, at)) != text.npos;) {
    text.replace(at, kByteMarker.size(), "\\udc");
  }
  return text + '\n';
}

template <class Items, class Convert>
Json ListJson(const Items& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Json PlaceJson(const Place& place) {
  if (place.line == 0) return nullptr;
  return {
      {"file", TextJson(place.file)}, {"line", place.line}, {"function", TextJson(place.function)}};
}

Json NoteJson(const Note& note) {
  return {{"message", TextJson(note.message)}, {"place", PlaceJson(note.place)}};
}

Json FindingJson(const Finding& finding) {
  return {{"kind", FaultName(finding.fault)},
          {"severity", finding.severity == device::Severity::kError ? "error" : "warning"},
          {"message", TextJson(finding.message)},
          {"place", PlaceJson(finding.place)},
          {"callers", ListJson(finding.callers, PlaceJson)},
          {"notes", ListJson(finding.notes, NoteJson)},
          {"core", finding.core},
          {"count", finding.count},
          {"cores", finding.cores},
          {"folded", finding.is_folded},
          {"core_name", finding.core_name}};
}

Json BuffersJson(const profile::LaunchCounts& counts, device::Space wanted) {
  static constexpr const char* kKinds[] = {"queue", "scratch", "tensor", "array"};
  Json list = Json::array();
  for (const auto& [key, site] : counts.buffers) {
    const auto& [space, offset, bytes, kind] = key;
    if (space != wanted) continue;
    list.push_back({{"kind", kKinds[static_cast<int>(kind)]},
                    {"offset", offset},
                    {"bytes", bytes},
                    {"place", PlaceJson(UsersLine(site.return_address))}});
  }
  return list;
}

// Those that have buffers.
Json CubeMemoriesJson(const arch::Generation& chip, const profile::LaunchCounts& counts) {
  Json list = Json::array();
  for (const arch::Memory& memory : chip.memories) {
    if (memory.owner != arch::CoreKind::kCube) continue;
    Json buffers = BuffersJson(counts, memory.space);
    if (buffers.empty()) continue;
    list.push_back({{"name", SpaceName(memory.space)},
                    {"bytes", memory.bytes},
                    {"buffers", std::move(buffers)}});
  }
  return list;
}

Json CoresJson(const arch::Generation& chip, const profile::LaunchCounts& counts) {
  return ListJson(counts.cores, [&](const profile::CoreCounts& core) -> Json {
    Json instructions;
    chip.PipesOf(core.id.kind).ForEach([&](device::Pipe pipe) {
      instructions[PipeName(pipe)] = core.instructions[static_cast<int>(pipe)];
    });
    return {{"core", &core - counts.cores.data()},
            {"gm_bytes_read", core.gm_bytes_read},
            {"gm_bytes_written", core.gm_bytes_written},
            {"instructions", std::move(instructions)},
            {"active_lane_bytes", core.active_lane_bytes},
            {"total_lane_bytes", core.total_lane_bytes},
            {"block", core.id.block},
            {"core_kind", CoreKindName(core.id.kind)},
            {"sub_block", core.id.sub_block}};
  });
}

}  // namespace

std::string ToJson(const std::vector<Finding>& findings) {
  return Line(ListJson(findings, FindingJson));
}

std::string ToJson(const device::LaunchOptions& options, bool checked,
                   const std::vector<Finding>& findings, const profile::LaunchCounts& counts) {
  return Line({{"kernel", TextJson(options.kernel_name)},
               {"blocks", options.blocks},
               {"checked", checked},
               {"chip", options.chip->names.product},
               {"ub_bytes", options.platform.ub_bytes},
               {"findings", ListJson(findings, FindingJson)},
               {"buffers", BuffersJson(counts, device::Space::kUb)},
               {"cores", CoresJson(*options.chip, counts)},
               {"cube_memories", CubeMemoriesJson(*options.chip, counts)}});
}

}  // namespace asctwin::report
