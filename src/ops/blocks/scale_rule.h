// From a block's peak, its largest magnitude, to its scale. This is the definition for both
// engines.
#pragma once

#include "asctwin/numerics/convert.h"

namespace asctwin {

enum class ScaleRule : uint32_t {
  kMxFloor,
  kMxCeil,
  kTimesReciprocal,  // An f32 scale: peak * (1 / limit).
  kDivide,           // An f32 scale: Div(peak, limit).
};

constexpr bool IsMx(ScaleRule rule) { return rule <= ScaleRule::kMxCeil; }

// The largest finite value of a quantized type.
constexpr float LargestValue(Dtype dtype) {
  const uint64_t code = IsInteger(dtype)        ? IntegerMax(dtype)
                        : dtype == Dtype::kHif8 ? 0x6E
                                                : LayoutOf(dtype).max_code;
  return F32FromBits(Convert(code, dtype, Dtype::kF32, Rounding::kRint, Saturation::kOff));
}

namespace mx {

inline constexpr int32_t kExponentShift = 23;
inline constexpr int32_t kMantissaMask = (1 << kExponentShift) - 1;
inline constexpr int32_t kInfinityBits = 0x7F800000;
inline constexpr int32_t kLeastScaleBits = 0x00400000;  // 2^-127, a subnormal f32.
inline constexpr int32_t kNanCode = 0xFF;

struct Format {
  constexpr explicit Format(float largest)
      : top_exponent(static_cast<int32_t>(BitsOf(largest) >> kExponentShift) - kE8m0Bias),
        reciprocal(1 / largest) {}

  int32_t top_exponent;
  float reciprocal;  // Of the largest value.
};

// The e8m0 code. The vendor's page divides by the largest value, which gives the same code.
inline int32_t ScaleCode(float peak, const Format& format, ScaleRule rule) {
  const auto bits = static_cast<int32_t>(BitsOf(peak));
  if (bits >= kInfinityBits) return kNanCode;
  if (rule == ScaleRule::kMxFloor) {
    const int32_t code = (bits >> kExponentShift) - format.top_exponent;
    return code < 0 ? 0 : code;
  }
  const auto exact = static_cast<int32_t>(BitsOf(peak * format.reciprocal));
  return exact <= kLeastScaleBits ? 0 : (exact + kMantissaMask) >> kExponentShift;
}

// What the block's elements are multiplied by.
inline float Multiplier(int32_t code, ScaleRule rule) {
  if (code == kNanCode) return F32FromBits(CanonicalNan(Dtype::kF32));
  if (code == 0 && rule == ScaleRule::kMxFloor) return 0;  // As the vendor's kernel does.
  const int32_t inverse = 2 * kE8m0Bias - code;
  return F32FromBits(inverse == 0 ? kLeastScaleBits : inverse << kExponentShift);
}

}  // namespace mx
}  // namespace asctwin
