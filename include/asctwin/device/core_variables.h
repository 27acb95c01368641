// Storage that each core has for itself, for state that only a few kernels use.
#pragma once

#include <cstddef>

namespace asctwin::device {

// The current core's `bytes` under that key, aligned for any number. They start as zeros.
void* CoreVariable(const void* key, size_t bytes);

}  // namespace asctwin::device
