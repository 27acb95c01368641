// Reads the user's source files.
#pragma once

#include <string>

#include "asctwin/report/finding.h"

namespace asctwin::report {

// The text of a source line, or nothing if the file cannot be read.
std::string SourceLine(const Place& place);

}  // namespace asctwin::report
