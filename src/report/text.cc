#include "report/text.h"

#include <algorithm>
#include <filesystem>
#include <iomanip>

#include "asctwin/base/error.h"
#include "report/source_text.h"

namespace asctwin::report {
namespace {

using device::Severity;

constexpr size_t kCallersShown = 4;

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
    text += "asctwin: note: source lines need a build with -g\n";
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
