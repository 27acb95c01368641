// Finds calls in a loaded module's machine code, without running it.
#pragma once

#include <vector>

namespace asctwin::report {

// The return addresses of the user's calls that lead to `code`, straight or through other functions
// of asctwin's headers. Calls through a pointer are not found.
std::vector<const void*> UsersCallsThatReach(const void* code);

}  // namespace asctwin::report
