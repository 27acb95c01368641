#include "report/resolve.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "asctwin/base/error.h"
#include "report/folding.h"
#include "report/source_names.h"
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

void Replace(std::string& text, const std::string& from, const std::string& to) {
  const size_t start = text.find(from);
  if (start != text.npos) text.replace(start, from.size(), to);
}

void NameBuffers(Finding& finding, SourceNames& source) {
  for (size_t index = 0; index < finding.notes.size(); ++index) {
    Note& note = finding.notes[index];
    const std::string mark{checks::RawFinding::kNameMark, static_cast<char>('0' + index)};
    if (note.message.find(mark) == std::string::npos) continue;
    const std::string name = source.BufferAt(note.place);
    for (std::string* text : {&note.message, &finding.message}) {
      Replace(*text, mark, name.empty() ? "" : Concat(" '", name, "'"));
    }
  }
}

// The kernel's own frame is the outermost that has its definition in its file.
std::vector<std::string> KernelParameters(const Finding& finding, const char* kernel_name,
                                          size_t count, SourceNames& source) {
  std::vector<Place> stack(finding.callers.rbegin(), finding.callers.rend());
  stack.push_back(finding.place);
  for (const Place& place : stack) {
    std::vector<std::string> names = source.ParametersOf(kernel_name, place);
    if (names.size() == count) return names;
  }
  return {};
}

// A launch calls its arguments by their positions: see launch/argument_names.h.
void NameArguments(std::vector<ResolvedFinding>& findings, const char* kernel_name,
                   std::span<const device::NamedAddress> arguments, SourceNames& source) {
  const auto position_of = [](const char* name) { return std::strtoul(name, nullptr, 10); };
  const size_t count = arguments.empty() ? 0 : position_of(arguments.back().name);
  if (count == 0) return;
  std::vector<std::string> parameters;
  for (const ResolvedFinding& next : findings) {
    if (parameters.empty()) parameters = KernelParameters(next.finding, kernel_name, count, source);
  }
  parameters.resize(count);
  for (const device::NamedAddress& argument : arguments) {
    if (position_of(argument.name) - 1 >= count) continue;  // It has a real name already.
    const std::string_view given = argument.name;
    const std::string& parameter = parameters.at(position_of(argument.name) - 1);
    const std::string_view member = given.substr(std::min(given.find('['), given.size()));
    const std::string from = Concat("argument '", given, "'");
    const std::string to = parameter.empty() ? Concat("argument ", given)
                                             : Concat("argument '", parameter, member, "'");
    for (ResolvedFinding& next : findings) {
      Replace(next.finding.message, from, to);
      for (Note& note : next.finding.notes) Replace(note.message, from, to);
    }
  }
}

}  // namespace

std::string Identity(const Finding& finding) {
  const auto line = [](const Place& place) { return Concat(place.file, ":", place.line, ":"); };
  std::string identity =
      Concat(FaultName(finding.fault), static_cast<int>(finding.severity), line(finding.place));
  // One line may hold several calls that the chip lacks, or that overlap. Each names its function
  // first.
  if (finding.place.line == 0 || finding.fault == device::Fault::kUnsupported)
    return identity + finding.message;
  if (finding.fault == device::Fault::kOverlap)
    identity += finding.message.substr(0, finding.message.find(' '));
  return finding.notes.empty() ? identity : identity + line(finding.notes[0].place);
}

std::vector<Finding> Resolve(const std::vector<checks::RawFinding>& raw,
                             const Suppressions& suppressions, const char* kernel_name,
                             std::span<const device::NamedAddress> arguments) {
  if (raw.empty()) return {};
  // Unrolling, inlining and templates give one line many addresses.
  std::vector<ResolvedFinding> findings;
  std::map<std::string, std::pair<size_t, std::set<int64_t>>> seen;
  for (const checks::RawFinding& next : raw) {
    Finding finding = WithPlaces(next);
    if (!next.fatal && suppressions.Cover(finding)) continue;
    const auto [entry, is_new] = seen.try_emplace(Identity(finding), findings.size(), next.cores);
    auto& [index, cores] = entry->second;
    if (is_new) {
      findings.push_back({std::move(finding), &next});
    } else {
      findings[index].finding.count += next.count;
      cores.insert(next.cores.begin(), next.cores.end());
    }
    findings[index].finding.cores = std::ssize(cores);
  }
  if (findings.empty()) return {};
  SourceNames source;
  for (ResolvedFinding& next : findings) NameBuffers(next.finding, source);
  NameArguments(findings, kernel_name, arguments, source);
  return Fold(std::move(findings));
}

}  // namespace asctwin::report
