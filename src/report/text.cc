#include "report/text.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iomanip>
#include <string_view>

#include "asctwin/base/error.h"
#include "report/source_text.h"

namespace asctwin::report {
namespace {

using device::Severity;

constexpr size_t kCallersShown = 4;

// The colours that compilers use.
constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kMagenta = "1;35";
constexpr std::string_view kCyan = "1;36";

std::string Painted(Style style, std::string_view colour, const std::string& text) {
  return style == Style::kPlain ? text : Concat("\x1B[", colour, "m", text, "\x1B[0m");
}

// The user's text must not steer the terminal.
std::string Printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char byte) { return (byte < ' ' && byte != '\n') || byte == 0x7F; }, ' ');
  return text;
}

std::string Counted(int64_t count, const char* noun) {
  return Concat(count, " ", noun, count == 1 ? "" : "s");
}

// Relative where the file is under the working directory, as a compiler would print it.
std::string Where(const Place& place) {
  if (place.line == 0) return "asctwin:";
  std::error_code ignored;
  const std::string directory = std::filesystem::current_path(ignored).string() + "/";
  const bool is_inside = directory.size() > 1 && place.file.starts_with(directory);
  return Concat(Printable(place.file.substr(is_inside ? directory.size() : 0)), ":", place.line,
                ":");
}

std::string Excerpt(const Place& place) {
  std::string text = Printable(SourceLine(place));
  text.erase(0, text.find_first_not_of(' '));
  return text.empty() ? "" : Concat(std::setw(6), place.line, " | ", text, "\n");
}

std::string NoteLine(Style style, const Place& place, const std::string& message) {
  return Concat(Painted(style, kBold, Where(place)), " ", Painted(style, kCyan, "note:"), " ",
                Printable(message), "\n");
}

std::string InFull(const Finding& finding, const char* kernel_name, Style style) {
  const bool is_error = finding.severity == Severity::kError;
  const std::string kind =
      Concat(is_error ? "error: " : "warning: ", FaultName(finding.fault), ":");
  std::string text = Concat(Painted(style, kBold, Where(finding.place)), " ",
                            Painted(style, is_error ? kRed : kMagenta, kind), " ",
                            Printable(finding.message), "\n", Excerpt(finding.place));
  for (const Note& note : finding.notes) {
    text += NoteLine(style, note.place, note.message) + Excerpt(note.place);
  }
  for (size_t index = 0; index < std::min(finding.callers.size(), kCallersShown); ++index) {
    text += NoteLine(style, finding.callers[index], "called from here");
  }
  if (finding.place.line == 0) text += NoteLine(style, {}, "source lines need a build with -g");
  if (finding.core < 0) return text;
  std::string seen =
      Concat("in ", kernel_name, " on ",
             finding.core_name.empty() ? Concat("core ", finding.core) : finding.core_name);
  if (finding.count > 1) {
    seen += Concat("; ", finding.count, " times on ", Counted(finding.cores, "core"));
  }
  return text + NoteLine(style, {}, seen);
}

}  // namespace

Style StyleFor(int descriptor) {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  const bool is_plain = isatty(descriptor) == 0 || (refusal != nullptr && *refusal != '\0') ||
                        (terminal != nullptr && std::string_view(terminal) == "dumb");
  return is_plain ? Style::kPlain : Style::kColoured;
}

std::string ToText(std::span<const Finding> findings, const char* kernel_name, Style style) {
  std::string text;
  for (const Finding& finding : findings) {
    text += finding.is_folded
                ? NoteLine(style, finding.place,
                           Concat("related ", FaultName(finding.fault), ": ", finding.message))
                : InFull(finding, kernel_name, style);
  }
  return text;
}

void Tally::Add(std::span<const Finding> findings) {
  for (const Finding& finding : findings) {
    ++(finding.is_folded ? folded_ : finding.severity == Severity::kError ? errors_ : warnings_);
  }
}

std::string Tally::ToText(Style style) const {
  if (errors_ + warnings_ == 0) return "";
  std::string count = Concat(errors_ > 0 ? Counted(errors_, "error") : "",
                             errors_ > 0 && warnings_ > 0 ? " and " : "",
                             warnings_ > 0 ? Counted(warnings_, "warning") : "");
  if (folded_ > 0) count += ", with " + Counted(folded_, "related finding");
  return Concat(Painted(style, kBold, "asctwin:"), " ",
                Painted(style, errors_ > 0 ? kRed : kMagenta, count), "\n");
}

}  // namespace asctwin::report
