// The JSON form of a launch's report.
#include <algorithm>
#include <bit>
#include <iomanip>
#include <string_view>

#include "asctwin/base/error.h"
#include "report/report.h"
#include "report/symbolizer.h"

namespace asctwin::report {
namespace {

// The length of the well-formed multi-byte UTF-8 character at the start of `text`, or 0.
size_t Utf8Length(std::string_view text) {
  const size_t length = std::countl_one(static_cast<uint8_t>(text[0]));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  uint32_t code = text[0] & 0x7F >> length;
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  constexpr uint32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code < 0xE000;
  return code >= kSmallest[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

// A byte that is not UTF-8 becomes a lone surrogate, as in Python's file names.
std::string Quote(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const auto byte = static_cast<uint8_t>(text[0]);
    const size_t length =
        byte < 0x80 ? byte >= ' ' && byte != '"' && byte != '\\' : Utf8Length(text);
    if (length > 0) {
      quoted += text.substr(0, length);
    } else {
      quoted += Concat("\\u", std::hex, std::setw(4), std::setfill('0'),
                       byte < 0x80 ? byte : 0xDC00 + byte);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return quoted + '"';
}

template <class Items, class Write>
std::string List(const Items& items, Write write) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : ",").append(write(item));
  return Concat("[", text, "]");
}

std::string PlaceJson(const Place& place) {
  if (place.line == 0) return "null";
  return Concat(R"({"file":)", Quote(place.file), R"(,"line":)", place.line, R"(,"function":)",
                Quote(place.function), "}");
}

std::string NoteJson(const Note& note) {
  return Concat(R"({"message":)", Quote(note.message), R"(,"place":)", PlaceJson(note.place), "}");
}

std::string FindingJson(const Finding& finding) {
  return Concat(R"({"kind":)", Quote(FaultName(finding.fault)), R"(,"severity":)",
                Quote(finding.severity == Severity::kError ? "error" : "warning"), R"(,"message":)",
                Quote(finding.message), R"(,"place":)", PlaceJson(finding.place), R"(,"callers":)",
                List(finding.callers, PlaceJson), R"(,"notes":)", List(finding.notes, NoteJson),
                R"(,"core":)", finding.core, R"(,"count":)", finding.count, R"(,"cores":)",
                finding.cores, "}");
}

std::string BuffersJson(const LaunchCounts& counts) {
  std::vector<const void*> addresses;
  addresses.reserve(counts.buffers.size());
  for (const auto& [key, site] : counts.buffers) addresses.push_back(site.return_address);
  auto places = Symbolize(addresses);
  return List(counts.buffers, [&](const auto& buffer) {
    static constexpr const char* kKinds[] = {"queue", "scratch", "tensor", "array"};
    const auto& [offset, bytes, kind] = buffer.first;
    const std::vector<Place>& lines = places[buffer.second.return_address];
    return Concat(R"({"kind":)", Quote(kKinds[static_cast<int>(kind)]), R"(,"offset":)", offset,
                  R"(,"bytes":)", bytes, R"(,"place":)",
                  PlaceJson(lines.empty() ? Place{} : lines[0]), "}");
  });
}

std::string CoresJson(const LaunchCounts& counts) {
  return List(counts.cores, [&](const checks::CoreCounts& core) {
    std::string instructions;
    for (int pipe = 0; pipe < device::kPipeCount; ++pipe) {
      instructions += Concat(pipe == 0 ? "" : ",", Quote(PipeName(static_cast<device::Pipe>(pipe))),
                             ":", core.instructions[pipe]);
    }
    return Concat(R"({"core":)", &core - counts.cores.data(), R"(,"gm_bytes_read":)",
                  core.gm_bytes_read, R"(,"gm_bytes_written":)", core.gm_bytes_written,
                  R"(,"instructions":{)", instructions, R"(},"active_lane_bytes":)",
                  core.active_lane_bytes, R"(,"total_lane_bytes":)", core.total_lane_bytes, "}");
  });
}

}  // namespace

std::string ToJson(const device::LaunchOptions& options, bool checked,
                   const std::vector<Finding>& findings, const LaunchCounts& counts) {
  return Concat(R"({"kernel":)", Quote(options.kernel_name), R"(,"blocks":)", options.blocks,
                R"(,"checked":)", checked ? "true" : "false", R"(,"ub_bytes":)",
                options.platform.ub_bytes, R"(,"findings":)", List(findings, FindingJson),
                R"(,"buffers":)", BuffersJson(counts), R"(,"cores":)", CoresJson(counts), "}\n");
}

}  // namespace asctwin::report
