// Turns return addresses into the user's source lines.
#pragma once

#include <vector>

#include "asctwin/report/finding.h"

namespace asctwin::report {

// The user's lines that an address stands for, innermost inlined function first. Lines in asctwin's
// headers and the system's are left out.
std::vector<Place> UsersLines(const void* return_address);

// The first of those, or a place with no line.
Place UsersLine(const void* return_address);

}  // namespace asctwin::report
