// The arithmetic and shape helpers of Ops::Base, for an operator that is built without opbase.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>

#include "asctwin/op_host/shape.h"

namespace Ops::Base {

// A divisor of 0 leaves the dividend as it is, and an alignment of 0 gives 0.
template <std::integral T>
constexpr T FloorDiv(T x, T y) {
  return y == 0 ? x : x / y;
}
template <std::integral T>
constexpr T CeilDiv(T x, T y) {
  return y == 0 ? x : x / y + (x % y != 0 && (x > 0) == (y > 0) ? 1 : 0);
}
template <std::integral T>
constexpr T FloorAlign(T x, T unit) {
  return FloorDiv(x, unit) * unit;
}
template <std::integral T>
constexpr T CeilAlign(T x, T unit) {
  T aligned = 0;
  const bool overflows = __builtin_mul_overflow(CeilDiv(x, unit), unit, &aligned);
  return overflows ? std::numeric_limits<T>::max() : aligned;
}

// In a graph, the shape {-2} has an unknown rank, and an extent of -1 is unknown.
inline bool IsUnknownRank(const gert::Shape& shape) {
  return shape.GetDimNum() == 1 && shape.GetDim(0) == -2;
}
inline void SetUnknownRank(gert::Shape& shape) { shape = {-2}; }
inline bool IsUnknownShape(const gert::Shape& shape) {
  for (size_t i = 0; i < shape.GetDimNum(); ++i) {
    if (shape.GetDim(i) == -1) return true;
  }
  return false;
}
inline void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  shape.SetDimNum(0);
  for (int64_t i = 0; i < rank; ++i) shape.AppendDim(-1);
}

}  // namespace Ops::Base
