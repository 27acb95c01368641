#include "report/json.h"

#include "report/json_values.h"
#include "report/profile_json.h"
#include "report/symbolizer.h"

namespace asctwin::report {
namespace {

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
  return JsonLine(ListJson(findings, FindingJson));
}

std::string ToJson(const device::LaunchOptions& options, bool checked,
                   const std::vector<Finding>& findings, const profile::LaunchCounts& counts,
                   const std::optional<profile::Prediction>& prediction) {
  Json record = {{"kernel", TextJson(options.kernel_name)},
                 {"blocks", options.blocks},
                 {"checked", checked},
                 {"chip", options.chip->names.product},
                 {"ub_bytes", options.platform.ub_bytes},
                 {"findings", ListJson(findings, FindingJson)},
                 {"buffers", BuffersJson(counts, device::Space::kUb)},
                 {"cores", CoresJson(*options.chip, counts)},
                 {"cube_memories", CubeMemoriesJson(*options.chip, counts)}};
  if (prediction) record["profile"] = ProfileJson(*options.chip, *prediction);
  return JsonLine(record);
}

}  // namespace asctwin::report
