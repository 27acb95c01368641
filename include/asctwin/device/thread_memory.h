// What observers learn of the memory that is the threads' own: their cache, and their arrays.
#pragma once

#include <cstddef>
#include <cstdint>

namespace asctwin::device {

// Drops the line that holds `address`, or every line if that is null.
void InvalidateThreadCache(const void* address);

// Each aligned word of an array that has no initializer starts as this. It is a NaN in every
// floating type, and the host's arithmetic hands a NaN's bits on to its result.
inline constexpr uint32_t kUnwrittenWord = 0x7FF97FF9;

// Does nothing outside a kernel that has observers.
void MarkArrayUnwritten(void* array, size_t bytes);

}  // namespace asctwin::device
