// Findings as a person reads them.
#pragma once

#include <string>

#include "asctwin/report/finding.h"

namespace asctwin::report {

// Starts "FILE:LINE: error: KIND: ".
std::string ToText(const Finding& finding, const char* kernel_name);

}  // namespace asctwin::report
