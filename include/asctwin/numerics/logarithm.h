// The definition of the device's square roots and logarithms, which it promises only to 1 ulp.
// logarithm-inl.h has the SIMD forms. Subnormals are kept, and every NaN result is canonical.
#pragma once

#include <bit>
#include <cstdint>

#include "asctwin/numerics/math.h"

namespace asctwin {

// Correctly rounded.
inline float Sqrt(float x) { return Canonical(__builtin_sqrtf(x)); }
inline float ReciprocalSqrt(float x) {
  return Canonical(static_cast<float>(1 / __builtin_sqrt(x)));
}

// A base, as the logarithms of 2 and of e in it.
struct LogBase {
  double of_two;
  double of_e;
};
inline constexpr LogBase kBaseE = {0x1.62E42FEFA39EFp-1, 1};
inline constexpr LogBase kBase2 = {1, 0x1.71547652B82FEp+0};
inline constexpr LogBase kBase10 = {0x1.34413509F79FFp-2, 0x1.BCB7B1526E50Ep-2};

namespace log_constants {
inline constexpr uint64_t kSqrtHalfBits = 0x3FE6A09E667F3BCD;
// ln((1 + s) / (1 - s)) / s, as a series in s^2.
inline constexpr double kSeries[] = {2.0 / 11, 2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3, 2.0};
}  // namespace log_constants

// Within 0.501 ulp. It uses only IEEE 754's basic operations, so every CPU gives the same bits.
inline float Log(float x, LogBase base = kBaseE) {
  namespace c = log_constants;
  if (x == 0) return -kF32Infinity;
  if (!(x > 0)) return kF32Nan;
  if (x == kF32Infinity) return x;
  const auto bits = std::bit_cast<uint64_t>(static_cast<double>(x));
  const int64_t twos = static_cast<int64_t>(bits - c::kSqrtHalfBits) >> 52;
  const auto near_one = std::bit_cast<double>(bits - (static_cast<uint64_t>(twos) << 52));
  const double s = (near_one - 1) / (near_one + 1);
  double series = 0;
  for (const double coefficient : c::kSeries) series = series * (s * s) + coefficient;
  return static_cast<float>(static_cast<double>(twos) * base.of_two + series * s * base.of_e);
}

}  // namespace asctwin
