// Reads the user's source files.
#pragma once

#include <string>
#include <vector>

#include "asctwin/report/finding.h"

namespace asctwin::report {

// The text of a source line, or nothing if the file cannot be read.
std::string SourceLine(const Place& place);

// A word, a quoted literal or one other character. Comments make none.
struct Token {
  std::string text;
  int line;

  bool is_word() const;
};

std::vector<Token> SourceTokens(const std::string& file);

}  // namespace asctwin::report
