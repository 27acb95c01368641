// The SIMD forms of convert.h's integer formats, with one code per 32-bit or 64-bit lane.

// Highway includes this once per target, so the guard toggles.
#if defined(ASCTWIN_NUMERICS_INTEGER_CODES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCTWIN_NUMERICS_INTEGER_CODES_INL_H
#undef ASCTWIN_NUMERICS_INTEGER_CODES_INL_H
#else
#define ASCTWIN_NUMERICS_INTEGER_CODES_INL_H
#endif

#include <hwy/highway.h>

#include "asctwin/numerics/convert.h"
#include "asctwin/numerics/rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {

// The code's value in the whole lane, in two's complement.
template <Dtype kFrom, class VU>
HWY_INLINE VU ExtendInteger(VU codes) {
  constexpr int kSpare = IsSigned(kFrom) ? 8 * sizeof(hn::TFromV<VU>) - Bits(kFrom) : 0;
  const auto at_top = hn::BitCast(SignedTag<VU>(), hn::ShiftLeft<kSpare>(codes));
  return hn::BitCast(hn::DFromV<VU>(), hn::ShiftRight<kSpare>(at_top));
}

template <Dtype kFrom, Dtype kTo, class VU>
HWY_INLINE VU ConvertInteger(VU codes, Saturation saturation) {
  const hn::DFromV<VU> du;
  const SignedTag<VU> di;
  VU value = ExtendInteger<kFrom>(codes);
  if (Saturates(kTo, saturation)) {
    if constexpr (IsSigned(kFrom)) {
      auto bounded = hn::BitCast(di, value);
      if constexpr (SignBit(kTo) < SignBit(kFrom)) {
        bounded = hn::Max(bounded, Splat(di, -SignBit(kTo)));
      }
      if constexpr (IntegerMax(kTo) < IntegerMax(kFrom)) {
        bounded = hn::Min(bounded, Splat(di, IntegerMax(kTo)));
      }
      value = hn::BitCast(du, bounded);
    } else if constexpr (IntegerMax(kTo) < IntegerMax(kFrom)) {
      value = hn::Min(value, Splat(du, IntegerMax(kTo)));
    }
  }
  return hn::And(value, Splat(du, CodeMask(kTo)));
}

// To the float that fills the lane. Exact unless the integer fills it too.
template <Dtype kFrom, Rounding kRounding, class VU>
HWY_INLINE hn::Vec<FloatTag<VU>> IntegerToFloat(VU codes) {
  const hn::DFromV<VU> du;
  const FloatTag<VU> df;
  const auto to_float = [&](VU v)
                            HWY_ATTR { return hn::ConvertTo(df, hn::BitCast(SignedTag<VU>(), v)); };
  constexpr FloatLayout kLayout = LayoutOf(kLaneFloat<VU>);
  if constexpr (Bits(kFrom) <= kLayout.mantissa_bits ||
                (kFrom == Dtype::kI32 && kRounding == Rounding::kRint)) {
    return to_float(ExtendInteger<kFrom>(codes));
  } else {
    const VU negative = IsSigned(kFrom) ? SignMask(codes) : hn::Zero(du);
    const VU size = NegateWhere(negative, codes);
    // The bit width of the part that does not fit, read from a float's exponent.
    const VU excess = hn::Or(hn::ShiftRight<kLayout.mantissa_bits>(size), Splat(du, 1));
    const VU field = hn::ShiftRight<kLayout.mantissa_bits>(hn::BitCast(du, to_float(excess)));
    const VU count = RoundShift<kRounding>(size, hn::Sub(field, Splat(du, kLayout.bias)), negative);
    const auto step = hn::BitCast(df, hn::ShiftLeft<kLayout.mantissa_bits>(field));
    return hn::Mul(to_float(NegateWhere(negative, count)), step);
  }
}

// Works for any size and both saturation settings.
template <Dtype kTo, class VF>
HWY_INLINE hn::Vec<UnsignedTag<VF>> EncodeWhole(VF whole, bool saturate) {
  using T = hn::TFromV<VF>;
  const hn::DFromV<VF> df;
  const UnsignedTag<VF> du;
  constexpr FloatLayout kLayout = LayoutOf(kLaneFloat<VF>);
  constexpr int kLaneBits = 8 * sizeof(T);
  const auto size = hn::BitCast(du, hn::Abs(whole));
  const auto hidden = Splat(du, uint64_t{1} << kLayout.mantissa_bits);
  const auto digits = hn::Or(hn::And(size, hn::Sub(hidden, Splat(du, 1))), hidden);
  const auto field = hn::ShiftRight<kLayout.mantissa_bits>(size);
  const auto unit_field = Splat(du, kLayout.bias + kLayout.mantissa_bits);
  const auto left = hn::Sub(hn::Max(field, unit_field), unit_field);
  const auto right = hn::Sub(unit_field, hn::Min(field, unit_field));
  const auto widest = Splat(du, kLaneBits - 1);
  auto low_bits = hn::Shr(hn::Shl(digits, hn::Min(left, widest)), hn::Min(right, widest));
  // NaN has the largest exponent, so it too gives 0 here.
  low_bits = NegateWhere(SignMask(whole), hn::IfThenZeroElse(Exceeds(left, widest), low_bits));

  constexpr T kInfinity = __builtin_inff();
  constexpr T kPastMax = static_cast<T>((IntegerMax(kTo) >> 1) + 1) * 2;
  const T top = saturate ? kPastMax : kInfinity;
  const T bottom = saturate ? -static_cast<T>(SignBit(kTo)) : -kInfinity;
  const auto above = hn::RebindMask(du, hn::Ge(whole, hn::Set(df, top)));
  const auto below = hn::RebindMask(du, hn::Le(whole, hn::Set(df, bottom)));
  return hn::IfThenElse(
      above, Splat(du, IntegerMax(kTo)),
      hn::IfThenElse(below, Splat(du, SignBit(kTo)), hn::And(low_bits, Splat(du, CodeMask(kTo)))));
}

// Saturates f32 lanes to an integer type of up to 16 bits.
template <Dtype kTo, Rounding kRounding, class VF>
HWY_INLINE hn::Vec<UnsignedTag<VF>> EncodeShortInteger(VF values) {
  const hn::DFromV<VF> df;
  const UnsignedTag<VF> du;
  const VF lowest = hn::Set(df, -static_cast<float>(SignBit(kTo)));
  const VF highest = hn::Set(df, static_cast<float>(IntegerMax(kTo)));
  if constexpr (kRounding != Rounding::kRint) values = RoundToWhole<kRounding>(values);
  const auto mask = Splat(du, CodeMask(kTo));
  // x86's min and max pass on a NaN in their second operand, and NaN converts to 0x80000000. The
  // assembly stops a compiler from folding constants by other rules.
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  auto whole = hn::Zero(du);
  asm("vmaxps %[x], %[lo], %[out]\n\tvminps %[out], %[hi], %[out]\n\tvcvtps2dq %[out], %[out]"
      : [out] "=&v"(whole.raw)
      : [x] "v"(values.raw), [lo] "v"(lowest.raw), [hi] "v"(highest.raw));
  return hn::And(whole, mask);
#else
  const VF bounded = hn::Clamp(hn::IfThenZeroElse(hn::IsNaN(values), values), lowest, highest);
  // The sum is rounded to an integer, whose two's complement is then in the low bits.
  return hn::And(hn::BitCast(du, hn::Add(bounded, hn::Set(df, 0x1.8p23F))), mask);
#endif
}

// Rounds float lanes to an integer type no wider than they are.
template <Dtype kTo, Rounding kRounding, class VF>
HWY_INLINE hn::Vec<UnsignedTag<VF>> EncodeInteger(VF values, Saturation saturation) {
  if constexpr (kLaneFloat<VF> == Dtype::kF32 && Bits(kTo) <= 16) {
    if (Saturates(kTo, saturation)) return EncodeShortInteger<kTo, kRounding>(values);
  } else if constexpr (kLaneFloat<VF> == Dtype::kF32 && kTo == Dtype::kI32) {
    if (Saturates(kTo, saturation)) {
      const VF whole = RoundToWhole<kRounding>(hn::IfThenZeroElse(hn::IsNaN(values), values));
      return hn::BitCast(UnsignedTag<VF>(), hn::ConvertTo(SignedTag<VF>(), whole));
    }
  }
  return EncodeWhole<kTo>(RoundToWhole<kRounding>(values), Saturates(kTo, saturation));
}

}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
