// HiFloat8: a sign, then a prefix code that trades mantissa bits for exponent bits. It has one
// zero and one NaN, and its codes are not ordered by value.
#pragma once

#include <cstdint>

#include "asctwin/numerics/rounding.h"

namespace asctwin::hifloat8 {

inline constexpr uint64_t kSign = 0x80;
inline constexpr uint64_t kNan = 0x80;
inline constexpr uint64_t kMax = 0x6E;  // 32768
inline constexpr uint64_t kInfinity = 0x6F;
inline constexpr int kMaxExponent = 15;  // Below its negative come the bare powers of two.
inline constexpr int kMinExponent = -22;

// Hybrid rounding goes away from zero when the top 14 discarded bits reach a threshold. It takes
// the threshold from the source's low bits, so it is deterministic.
inline constexpr int kThresholdBits = 14;
inline constexpr uint32_t kHalfThreshold = 1U << (kThresholdBits - 1);

// Both take the source as f32 bits, which normalizes f16's subnormals. A threshold of 0 raises even
// an exact value.
constexpr uint32_t ThresholdOfF32(uint32_t bits) { return bits & ((1U << kThresholdBits) - 1); }
constexpr uint32_t ThresholdOfF16(uint32_t bits) {
  return (bits & kHalfThreshold) | (kHalfThreshold >> 1);
}

constexpr int MantissaBits(int exponent) {
  const int distance = exponent < 0 ? -exponent : exponent;
  return distance <= 3 ? 3 : distance <= 7 ? 2 : distance <= kMaxExponent ? 1 : 0;
}

// The code of 2^exponent. The mantissa adds to it.
constexpr uint64_t PowerCode(int exponent) {
  const int distance = exponent < 0 ? -exponent : exponent;
  const int negative = exponent < 0 ? 1 : 0;
  if (distance == 0) return 0x08;
  if (distance == 1) return 0x10 + 8 * negative;
  if (distance <= 3) return 0x20 + 16 * negative + 8 * (distance - 2);
  if (distance <= 7) return 0x40 + 16 * negative + 4 * (distance - 4);
  if (distance <= kMaxExponent) return 0x60 + 16 * negative + 2 * (distance - 8);
  return exponent - kMinExponent + 1;
}

constexpr Number Unpack(uint64_t code) {
  if (code == kNan) return {.kind = Number::kNan};
  const bool negative = (code & kSign) != 0;
  const int field = static_cast<int>(code & ~kSign);
  if (field == kInfinity) return {.kind = Number::kInfinite, .negative = negative};
  if (field == 0) return {};
  if (field < 0x08) return {Number::kFinite, negative, 1, kMinExponent + field - 1};

  int exponent = 0;
  if (field >= 0x20) {
    const int digits = field & 0x0F;
    exponent = field >= 0x60 ? 8 + digits / 2 : field >= 0x40 ? 4 + digits / 4 : 2 + digits / 8;
    if ((field & 0x10) != 0) exponent = -exponent;
  } else if (field >= 0x10) {
    exponent = field >= 0x18 ? -1 : 1;
  }
  const int width = MantissaBits(exponent);
  const uint64_t mantissa = field - PowerCode(exponent);
  return {Number::kFinite, negative, (uint64_t{1} << width) + mantissa, exponent - width};
}

// `threshold` matters only under Rounding::kHybrid.
constexpr uint64_t Pack(const Number& number, Rounding rounding, Saturation saturation,
                        uint32_t threshold) {
  const bool saturate = saturation != Saturation::kOff;
  const uint64_t sign = number.negative ? kSign : 0;
  const uint64_t overflow = sign | (saturate ? kMax : kInfinity);
  if (number.kind == Number::kNan) return saturate ? 0 : kNan;
  if (number.kind == Number::kInfinite) return overflow;
  if (number.IsZero()) return 0;

  const int exponent = number.Log2() < kMinExponent ? kMinExponent : number.Log2();
  const int width = MantissaBits(exponent);
  const Steps steps = InSteps(number, exponent - width);
  const bool by_threshold =
      rounding == Rounding::kHybrid && width < 3 && number.Log2() >= kMinExponent - 1;
  const bool away = by_threshold ? steps.fraction >> (64 - kThresholdBits) >= threshold
                                 : RoundsAway(steps, number.negative, rounding);
  const uint64_t count = steps.whole + (away ? 1 : 0);
  if (count == 0) return 0;

  const uint64_t one = uint64_t{1} << width;
  if (exponent > kMaxExponent || (exponent == kMaxExponent && count > one)) return overflow;
  return sign | (count == 2 * one ? PowerCode(exponent + 1) : PowerCode(exponent) + count - one);
}

}  // namespace asctwin::hifloat8
