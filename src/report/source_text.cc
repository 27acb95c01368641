#include "report/source_text.h"

#include <fstream>

namespace asctwin::report {

std::string SourceLine(const Place& place) {
  std::ifstream file(place.file);
  std::string text;
  // Compilers end a line at LF, at CRLF and at a lone CR.
  for (int line = 1, byte = file.get(); file && line <= place.line; byte = file.get()) {
    if (byte == '\r' && file.peek() == '\n') continue;
    if (byte == '\r' || byte == '\n') {
      ++line;
    } else if (line == place.line) {
      text += static_cast<char>(byte);
    }
  }
  return text;
}

}  // namespace asctwin::report
