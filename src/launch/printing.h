// What a program shows of its findings, on standard error.
#pragma once

#include <span>

#include "asctwin/report/finding.h"

namespace asctwin::launch {

// Prints those that are new to this process. It then ends with their count, and after an error an
// exit status of 0 becomes 1.
void PrintNewFindings(std::span<const report::Finding> findings, const char* kernel_name);

}  // namespace asctwin::launch
