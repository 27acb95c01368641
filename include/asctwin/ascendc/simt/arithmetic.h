// The ways of combining two values that atomics, warp reductions and the math functions share.
#pragma once

#include "asctwin/ascendc/simt/short_vectors.h"
#include "asctwin/numerics/math.h"

namespace asctwin::simt {
inline namespace ASCTWIN_ABI {

// Integers wrap.
template <class T>
ASCTWIN_INLINE T Sum(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(CodeOf(a) + CodeOf(b));
  } else {
    return a + b;
  }
}

template <class T>
ASCTWIN_INLINE T Difference(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(CodeOf(a) - CodeOf(b));
  } else {
    return a - b;
  }
}

// -0 is below +0, and NaN gives way to a number.
template <bool kLarger, class T>
ASCTWIN_INLINE T Extreme(T a, T b) {
  if constexpr (kIsPair<T>) {
    return {Extreme<kLarger>(a.x, b.x), Extreme<kLarger>(a.y, b.y)};
  } else if constexpr (std::is_integral_v<T>) {
    return (a < b) == kLarger ? b : a;
  } else {
    const float first = a;
    const float second = b;
    if (__builtin_isunordered(first, second)) return __builtin_isnan(first) ? b : a;
    return BitsOf(kLarger ? Max(first, second) : Min(first, second)) == BitsOf(first) ? a : b;
  }
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::simt
