#include "report/report.h"

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <map>
#include <set>

#include "asctwin/base/error.h"
#include "report/symbolizer.h"

namespace asctwin::report {
namespace {

constexpr size_t kCallersShown = 4;

Finding WithPlaces(const RawFinding& raw, std::map<const void*, std::vector<Place>>& places) {
  std::vector<Place> stack;
  for (const void* address : raw.stack) {
    stack.insert(stack.end(), places[address].begin(), places[address].end());
  }
  if (stack.empty()) stack.emplace_back();
  Finding finding{
      raw.fault, raw.severity,   raw.message, stack[0], {stack.begin() + 1, stack.end()},
      {},        raw.first_core, raw.count};
  for (const auto& [address, message] : raw.notes) {
    finding.notes.push_back({message, places[address].empty() ? Place{} : places[address][0]});
  }
  return finding;
}

// Relative where the file is under the working directory, as a compiler would print it.
std::string Prefix(const Place& place) {
  if (place.line == 0) return "asctwin: ";
  std::error_code ignored;
  const std::string directory = std::filesystem::current_path(ignored).string() + "/";
  const bool is_inside = directory.size() > 1 && place.file.starts_with(directory);
  return Concat(place.file.substr(is_inside ? directory.size() : 0), ":", place.line, ": ");
}

std::string Excerpt(const Place& place) {
  std::string text = SourceLine(place);
  text.erase(0, text.find_first_not_of(" \t"));
  // Source text must not steer the terminal.
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return text.empty() ? "" : Concat(std::setw(6), place.line, " | ", text, "\n");
}

}  // namespace

std::string Identity(const Finding& finding) {
  std::string identity =
      Concat(FaultName(finding.fault), static_cast<int>(finding.severity), Prefix(finding.place));
  if (finding.place.line == 0) return identity + finding.message;
  return finding.notes.empty() ? identity : identity + Prefix(finding.notes[0].place);
}

std::vector<Finding> Resolve(const std::vector<RawFinding>& raw, const Suppressions& suppressions) {
  if (raw.empty()) return {};
  std::vector<const void*> addresses;
  for (const RawFinding& finding : raw) {
    addresses.insert(addresses.end(), finding.stack.begin(), finding.stack.end());
    for (const auto& note : finding.notes) addresses.push_back(note.return_address);
  }
  auto places = Symbolize(addresses);

  // Unrolling, inlining and templates give one line many addresses.
  std::vector<Finding> findings;
  std::map<std::string, std::pair<size_t, std::set<int64_t>>> seen;
  for (const RawFinding& next : raw) {
    Finding finding = WithPlaces(next, places);
    if (!next.fatal && suppressions.Cover(finding)) continue;
    const auto [entry, is_new] = seen.try_emplace(Identity(finding), findings.size(), next.cores);
    auto& [index, cores] = entry->second;
    if (is_new) {
      findings.push_back(std::move(finding));
    } else {
      findings[index].count += next.count;
      cores.insert(next.cores.begin(), next.cores.end());
    }
    findings[index].cores = std::ssize(cores);
  }
  return findings;
}

std::string ToText(const Finding& finding, const char* kernel_name) {
  std::string text =
      Concat(Prefix(finding.place), finding.severity == Severity::kError ? "error: " : "warning: ",
             FaultName(finding.fault), ": ", finding.message, "\n", Excerpt(finding.place));
  for (const Note& note : finding.notes) {
    text += Concat(Prefix(note.place), "note: ", note.message, "\n", Excerpt(note.place));
  }
  for (size_t index = 0; index < std::min(finding.callers.size(), kCallersShown); ++index) {
    text += Prefix(finding.callers[index]) + "note: called from here\n";
  }
  if (finding.place.line == 0) {
    text += "asctwin: note: source lines need a build with -g, and addr2line (binutils) on PATH\n";
  }
  if (finding.core < 0) return text;
  text += Concat("asctwin: note: in ", kernel_name, " on core ", finding.core);
  if (finding.count > 1) {
    text += Concat("; ", finding.count, " times on ", finding.cores,
                   finding.cores == 1 ? " core" : " cores");
  }
  return text + "\n";
}

}  // namespace asctwin::report
