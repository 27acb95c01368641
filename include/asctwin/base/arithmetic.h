// Rounding of non-negative sizes.
#pragma once

#include <cstdint>

namespace asctwin {

constexpr int64_t CeilDiv(int64_t size, int64_t unit) { return (size + unit - 1) / unit; }
constexpr int64_t RoundUp(int64_t size, int64_t unit) { return CeilDiv(size, unit) * unit; }
constexpr int64_t RoundDown(int64_t size, int64_t unit) { return size / unit * unit; }

}  // namespace asctwin
