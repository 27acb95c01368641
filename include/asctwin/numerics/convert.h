// The definition of every conversion: unpack a code exactly, round once, pack. convert-inl.h has
// the SIMD forms, which tests hold equal to these.
#pragma once

#include <bit>
#include <cstdint>

#include "asctwin/numerics/dtype.h"
#include "asctwin/numerics/hifloat8.h"
#include "asctwin/numerics/rounding.h"

namespace asctwin {

inline constexpr int kE8m0Bias = 127;
inline constexpr uint64_t kE8m0Max = 0xFE;

constexpr Number Unpack(uint64_t code, Dtype dtype) {
  if (dtype == Dtype::kHif8) return hifloat8::Unpack(code);
  if (dtype == Dtype::kE8m0) {
    if (code > kE8m0Max) return {.kind = Number::kNan};
    return {Number::kFinite, false, 1, static_cast<int>(code) - kE8m0Bias};
  }
  const bool negative = (code & SignBit(dtype)) != 0;
  if (IsInteger(dtype)) {
    return {Number::kFinite, negative, negative ? -code & CodeMask(dtype) : code, 0};
  }
  const FloatLayout layout = LayoutOf(dtype);
  const uint64_t magnitude = code & ~SignBit(dtype);
  if (magnitude > layout.max_code) {
    const bool infinite = layout.has_infinity && magnitude == layout.max_code + 1;
    return {.kind = infinite ? Number::kInfinite : Number::kNan, .negative = negative};
  }
  // Subnormals share the first binade's spacing, and lack only the leading 1.
  const uint64_t field = magnitude >> layout.mantissa_bits;
  const uint64_t binade = field == 0 ? 0 : field - 1;
  return {Number::kFinite, negative, magnitude - (binade << layout.mantissa_bits),
          static_cast<int>(binade) + layout.MinExponent() - layout.mantissa_bits};
}

constexpr bool Saturates(Dtype to, Saturation saturation) {
  if (to == Dtype::kF32 || to == Dtype::kF64) return false;
  return saturation != Saturation::kOff || (IsFloat(to) && Bits(to) == 4) || to == Dtype::kE8m0;
}

// The code that NaN becomes in a float type.
constexpr uint64_t NanResult(Dtype to, Saturation saturation) {
  const bool kept = to == Dtype::kE8m0 || (saturation == Saturation::kOnKeepNan &&
                                           (to == Dtype::kE4m3 || to == Dtype::kE5m2));
  return kept || !Saturates(to, saturation) ? CanonicalNan(to) : 0;
}

// Overflow is decided after rounding and alike in every mode, unlike IEEE 754: truncating 65536 to
// f16 gives infinity.
constexpr uint64_t PackFloat(const Number& number, Dtype to, Rounding rounding,
                             Saturation saturation) {
  const FloatLayout layout = LayoutOf(to);
  const uint64_t sign = number.negative ? SignBit(to) : 0;
  if (number.kind == Number::kNan) return NanResult(to, saturation);
  if (number.IsZero()) return sign;
  if (number.kind == Number::kFinite) {
    const int lowest = layout.MinExponent();
    const int exponent = number.Log2() < lowest ? lowest : number.Log2();
    // The leading 1 of the count, or a carry out of it, lands in the exponent field.
    const uint64_t magnitude = (static_cast<uint64_t>(exponent - lowest) << layout.mantissa_bits) +
                               RoundToSteps(number, exponent - layout.mantissa_bits, rounding);
    if (magnitude <= layout.max_code) return sign | magnitude;
  }
  if (Saturates(to, saturation)) return sign | layout.max_code;
  return layout.has_infinity ? sign | (layout.max_code + 1) : CanonicalNan(to);
}

// Drops the sign first. Zero and all else below the range give the smallest code.
constexpr uint64_t PackE8m0(Number number, Rounding rounding) {
  if (number.kind == Number::kNan) return CanonicalNan(Dtype::kE8m0);
  if (number.kind == Number::kInfinite) return kE8m0Max;
  if (number.IsZero()) return 0;
  number.negative = false;
  const int carry = RoundToSteps(number, number.Log2(), rounding) == 2 ? 1 : 0;
  const int code = number.Log2() + carry + kE8m0Bias;
  return code < 0 ? 0 : code > static_cast<int>(kE8m0Max) ? kE8m0Max : code;
}

// Infinity gives the type's extreme even without saturation.
constexpr uint64_t PackInteger(const Number& number, Dtype to, Rounding rounding,
                               Saturation saturation) {
  if (number.kind == Number::kNan || number.IsZero()) return 0;
  const uint64_t extreme = number.negative ? SignBit(to) : IntegerMax(to);
  if (number.kind == Number::kInfinite) return extreme;
  const uint64_t magnitude = RoundToSteps(number, 0, rounding);
  if (Saturates(to, saturation) && (number.Log2() >= 64 || magnitude > extreme)) return extreme;
  return (number.negative ? -magnitude : magnitude) & CodeMask(to);
}

constexpr bool IsValidRounding(Dtype from, Dtype to, Rounding rounding) {
  if (rounding == Rounding::kOdd) return IsFloat(to);
  return rounding != Rounding::kHybrid ||
         (to == Dtype::kHif8 &&
          (from == Dtype::kF32 || from == Dtype::kF16 || from == Dtype::kBf16));
}

// Converts one code. Subnormals are kept, and so is the sign of zero where `to` has one. Needs
// IsValidRounding(). With constant types, prefer the template below.
constexpr uint64_t Convert(uint64_t code, Dtype from, Dtype to, Rounding rounding,
                           Saturation saturation) {
  if (from == Dtype::kE8m0 && to == Dtype::kBf16) {
    // The device only moves the exponent field, so code 0 becomes zero and not 2^-127.
    return code > kE8m0Max ? 0x7FC0 : code << LayoutOf(to).mantissa_bits;
  }
  const Number number = Unpack(code, from);
  if (IsInteger(to)) return PackInteger(number, to, rounding, saturation);
  if (to == Dtype::kE8m0) return PackE8m0(number, rounding);
  if (to != Dtype::kHif8) return PackFloat(number, to, rounding, saturation);

  uint32_t threshold = 0;
  if (rounding == Rounding::kHybrid) {
    const auto f32 = static_cast<uint32_t>(PackFloat(number, Dtype::kF32, rounding, saturation));
    threshold = from == Dtype::kF16 ? hifloat8::ThresholdOfF16(f32) : hifloat8::ThresholdOfF32(f32);
  }
  return hifloat8::Pack(number, rounding, saturation, threshold);
}

// The same, inlined down to the code for one pair.
template <Dtype kFrom, Dtype kTo>
[[gnu::flatten]] constexpr uint64_t Convert(uint64_t code, Rounding rounding = Rounding::kRint,
                                            Saturation saturation = Saturation::kOff) {
  return Convert(code, kFrom, kTo, rounding, saturation);
}

// Rounds to a whole number in the same float type. As on the device, a zero result is always +0.
constexpr uint64_t RoundToIntegral(uint64_t code, Dtype dtype, Rounding rounding,
                                   Saturation saturation = Saturation::kOff) {
  Number number = Unpack(code, dtype);
  if (number.kind == Number::kFinite && number.exponent < 0) {
    const uint64_t whole = RoundToSteps(number, 0, rounding);
    number = {Number::kFinite, number.negative && whole != 0, whole, 0};
  }
  return PackFloat(number, dtype, Rounding::kRint, saturation);
}

constexpr uint32_t BitsOf(float value) { return std::bit_cast<uint32_t>(value); }
constexpr float F32FromBits(uint64_t code) {
  return std::bit_cast<float>(static_cast<uint32_t>(code));
}

}  // namespace asctwin
