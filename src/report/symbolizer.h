// Turns return addresses into the user's source lines.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "asctwin/report/finding.h"

namespace asctwin::report {

// For each address, the user's lines that it stands for, innermost inlined function first. Lines in
// asctwin's headers and the system's are left out. Runs addr2line once for each module.
std::map<const void*, std::vector<Place>> Symbolize(std::span<const void* const> return_addresses);

}  // namespace asctwin::report
