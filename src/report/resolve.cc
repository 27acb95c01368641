#include "report/resolve.h"

#include <map>
#include <set>

#include "asctwin/base/error.h"
#include "report/symbolizer.h"

namespace asctwin::report {
namespace {

Finding WithPlaces(const checks::RawFinding& raw) {
  std::vector<Place> stack;
  for (const void* address : raw.stack) {
    const std::vector<Place> lines = UsersLines(address);
    stack.insert(stack.end(), lines.begin(), lines.end());
  }
  if (stack.empty()) stack.emplace_back();
  Finding finding{
      raw.fault, raw.severity,   raw.message, stack[0], {stack.begin() + 1, stack.end()},
      {},        raw.first_core, raw.count};
  for (const auto& note : raw.notes) {
    finding.notes.push_back({note.message, UsersLine(note.return_address)});
  }
  return finding;
}

}  // namespace

std::string Identity(const Finding& finding) {
  const auto line = [](const Place& place) { return Concat(place.file, ":", place.line, ":"); };
  std::string identity =
      Concat(FaultName(finding.fault), static_cast<int>(finding.severity), line(finding.place));
  if (finding.place.line == 0) return identity + finding.message;
  return finding.notes.empty() ? identity : identity + line(finding.notes[0].place);
}

std::vector<Finding> Resolve(const std::vector<checks::RawFinding>& raw,
                             const Suppressions& suppressions) {
  // Unrolling, inlining and templates give one line many addresses.
  std::vector<Finding> findings;
  std::map<std::string, std::pair<size_t, std::set<int64_t>>> seen;
  for (const checks::RawFinding& next : raw) {
    Finding finding = WithPlaces(next);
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

}  // namespace asctwin::report
