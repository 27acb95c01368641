// The definition of the device's f32 arithmetic where it is not plain IEEE 754. math-inl.h has the
// SIMD forms. All of it needs the default floating-point mode, and every NaN result is canonical.
#pragma once

#include <bit>
#include <cstdint>

#include "asctwin/numerics/convert.h"

namespace asctwin {

inline constexpr float kF32Nan = F32FromBits(CanonicalNan(Dtype::kF32));
inline constexpr float kF32Infinity = __builtin_inff();
inline constexpr float kF32MinNormal = 0x1p-126F;
inline constexpr float kLn2 = 0x1.62E430p-1F;

enum class Subnormals : uint8_t { kFlush, kKeep };

constexpr float Canonical(float x) { return __builtin_isnan(x) ? kF32Nan : x; }

// A subnormal becomes a zero of the same sign.
constexpr float FlushSubnormal(float x) {
  return __builtin_fabsf(x) < kF32MinNormal ? __builtin_copysignf(0, x) : x;
}

// Correctly rounded; the device promises only 1 ulp. Flushes both operands and the result.
inline float Div(float dividend, float divisor) {
  return Canonical(FlushSubnormal(FlushSubnormal(dividend) / FlushSubnormal(divisor)));
}

// -0 is below +0, and a NaN operand gives NaN.
inline float Max(float a, float b) {
  if (__builtin_isunordered(a, b)) return kF32Nan;
  return a == b ? F32FromBits(BitsOf(a) & BitsOf(b)) : a > b ? a : b;
}
inline float Min(float a, float b) {
  if (__builtin_isunordered(a, b)) return kF32Nan;
  return a == b ? F32FromBits(BitsOf(a) | BitsOf(b)) : a < b ? a : b;
}

// Horner's rule with fused steps. Coefficients run from the highest degree down.
template <int kCount>
float Polynomial(const float (&coefficients)[kCount], float x) {
  float sum = coefficients[0];
  for (int i = 1; i < kCount; ++i) sum = __builtin_fmaf(sum, x, coefficients[i]);
  return sum;
}

namespace exp_constants {
inline constexpr float kLog2E = 0x1.715476p+0F;
inline constexpr float kLn2Rest = -0x1.05C610p-29F;  // ln 2 - kLn2
inline constexpr float kIntegerShifter = 0x1.8p23F;  // Adding it rounds to an integer.
inline constexpr float kLastFinite = 0x1.62E42Ep+6F;
inline constexpr float kFirstNormal = -0x1.5D589Ep+6F;
inline constexpr float kLastZero = -104.0F;
// A minimax fit of e^r for |r| <= ln(2) / 2.
inline constexpr float kSeries[] = {
    0x1.6A242Ap-10F, 0x1.1239E8p-7F, 0x1.5558F2p-5F, 0x1.555492p-3F, 0x1.FFFFFCp-2F, 1.0F, 1.0F};
}  // namespace exp_constants

// e^x within 1 ulp. The device's own algorithm is unpublished, so its last bit may differ.
inline float Exp(float x, Subnormals subnormals = Subnormals::kFlush) {
  namespace c = exp_constants;
  if (__builtin_isnan(x)) return kF32Nan;
  if (x > c::kLastFinite) return kF32Infinity;
  if (x < (subnormals == Subnormals::kFlush ? c::kFirstNormal : c::kLastZero)) return 0;
  const float twos = __builtin_fmaf(x, c::kLog2E, c::kIntegerShifter) - c::kIntegerShifter;
  const float rest = __builtin_fmaf(-twos, c::kLn2Rest, __builtin_fmaf(-twos, kLn2, x));
  // In double the scaling is exact, so that a subnormal result is rounded only once more.
  const auto power = std::bit_cast<double>((static_cast<int64_t>(twos) + 1023) << 52);
  return static_cast<float>(Polynomial(c::kSeries, rest) * power);
}

namespace erf_constants {
inline constexpr float kBoundary = F32FromBits(0x3F8060FE);
inline constexpr float kNearZero[] = {F32FromBits(0x38B1E96A), F32FromBits(0xBA574D20),
                                      F32FromBits(0x3BAAD5EA), F32FromBits(0xBCDC1BE7),
                                      F32FromBits(0x3DE718AF), F32FromBits(0xBEC093AC),
                                      F32FromBits(0x3E0375D3)};
inline constexpr float kTail[] = {F32FromBits(0x38EB4C3A), F32FromBits(0xBAAE005B),
                                  F32FromBits(0x3C09919F), F32FromBits(0xBD24D99A),
                                  F32FromBits(0x3E235519), F32FromBits(0x3F69B4F9),
                                  F32FromBits(0x3F210A14)};
}  // namespace erf_constants

// The device's two-piece erf. Its absolute error is below 1e-7.
inline float Erf(float x) {
  namespace c = erf_constants;
  const float size = __builtin_fabsf(x);
  if (size < c::kBoundary) return __builtin_fmaf(Polynomial(c::kNearZero, x * x), x, x);
  const float log2_of_rest = __builtin_fmaf(Polynomial(c::kTail, size), -size, -size);
  return Canonical(__builtin_copysignf(1.0F - Exp(log2_of_rest * kLn2), x));
}

}  // namespace asctwin
