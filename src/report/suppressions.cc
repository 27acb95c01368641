#include "report/suppressions.h"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "asctwin/base/error.h"
#include "report/source_text.h"

namespace asctwin::report {
namespace {

using device::Fault;

std::optional<Fault> FaultNamed(std::string_view name) {
  for (int index = 0; index < device::kFaultCount; ++index) {
    if (name == FaultName(static_cast<Fault>(index))) return static_cast<Fault>(index);
  }
  return std::nullopt;
}

// Removes and returns what follows the last colon, or else everything.
std::string_view TakeLastField(std::string_view& text) {
  const size_t colon = text.rfind(':');
  const std::string_view field = text.substr(colon + 1);
  text = text.substr(0, colon == text.npos ? 0 : colon);
  return field;
}

[[noreturn]] void RejectRule(std::string_view rule) {
  std::string kinds;
  for (int index = 0; index < device::kFaultCount; ++index) {
    if (AlwaysEndsLaunch(static_cast<Fault>(index))) continue;
    kinds += Concat(index == 0 ? "" : ", ", FaultName(static_cast<Fault>(index)));
  }
  throw InvalidArgument(
      Concat("ASCTWIN_DISABLE holds '", rule,
             "'; expected KIND, FILE:LINE or FILE:LINE:KIND, where KIND is one of ", kinds));
}

// "asctwin: ignore" covers every kind, and "asctwin: ignore leak, pipe-race" those that it names.
bool CommentCovers(std::string line, Fault fault) {
  constexpr std::string_view kMarker = "asctwin: ignore";
  const size_t start = line.find(kMarker);
  if (start == line.npos) return false;
  std::ranges::replace(line, ',', ' ');
  std::istringstream words(line.substr(start + kMarker.size()));
  std::string word;
  if (!(words >> word) || word == "*/") return true;
  do {
    if (word == FaultName(fault)) return true;
  } while (words >> word);
  return false;
}

}  // namespace

Suppressions::Suppressions(std::string_view list) {
  while (!list.empty()) {
    const std::string_view text = list.substr(0, list.find(','));
    list.remove_prefix(std::min(list.size(), text.size() + 1));
    std::string_view rest = text;
    std::string_view field = TakeLastField(rest);
    Rule rule{"", 0, FaultNamed(field)};
    if (!rule.fault || !rest.empty()) {
      if (rule.fault) field = TakeLastField(rest);
      const char* end = std::from_chars(field.begin(), field.end(), rule.line).ptr;
      if (rest.empty() || end != field.end() || rule.line < 1) RejectRule(text);
      rule.file = rest.substr(rest.starts_with("./") ? 2 : 0);
    }
    rules_.push_back(std::move(rule));
  }
}

bool Suppressions::CoverLine(Fault fault, const Place& place) const {
  const auto matches = [&](const Rule& rule) {
    const bool in_file = place.file == rule.file || place.file.ends_with(Concat("/", rule.file));
    return rule.fault.value_or(fault) == fault &&
           (rule.file.empty() || (in_file && rule.line == place.line));
  };
  return std::ranges::any_of(rules_, matches) || CommentCovers(SourceLine(place), fault);
}

bool Suppressions::Cover(const Finding& finding) const {
  const auto is_covered = [&](const Place& place) { return CoverLine(finding.fault, place); };
  return is_covered(finding.place) || std::ranges::any_of(finding.callers, is_covered);
}

}  // namespace asctwin::report
