// The SIMD forms of convert.h's float formats: between float lanes and one code per lane.

// Highway includes this once per target, so the guard toggles.
#if defined(ASCTWIN_NUMERICS_FLOAT_CODES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCTWIN_NUMERICS_FLOAT_CODES_INL_H
#undef ASCTWIN_NUMERICS_FLOAT_CODES_INL_H
#else
#define ASCTWIN_NUMERICS_FLOAT_CODES_INL_H
#endif

#include <hwy/highway.h>

#include "asctwin/numerics/convert.h"
#include "asctwin/numerics/hifloat8-inl.h"
#include "asctwin/numerics/rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {

// Elsewhere Highway emulates f16, truncating and without infinities.
inline constexpr bool kCpuConvertsF16 = HWY_NATIVE_FMA != 0;

// Exact, on 32-bit lanes. A NaN code gives any NaN.
template <Dtype kFrom, class VU>
HWY_INLINE hn::Vec<FloatTag<VU>> DecodeFloat(VU codes) {
  const FloatTag<VU> df;
  const UnsignedTag<VU> du;
  if constexpr (kFrom == Dtype::kF32 || kFrom == Dtype::kBf16) {
    return hn::BitCast(df, hn::ShiftLeft<32 - Bits(kFrom)>(codes));
  } else if constexpr (kFrom == Dtype::kHif8 || kFrom == Dtype::kE8m0) {
    return DecodeByTable<kFrom>(codes);
  } else if constexpr (kCpuConvertsF16 && (kFrom == Dtype::kF16 || kFrom == Dtype::kE5m2)) {
    const auto wide = hn::BitCast(SignedTag<VU>(), hn::ShiftLeft<16 - Bits(kFrom)>(codes));
    const auto halves = hn::DemoteTo(hn::Rebind<uint16_t, decltype(du)>(), wide);
    return hn::PromoteTo(df, hn::BitCast(hn::Rebind<hwy::float16_t, decltype(du)>(), halves));
  } else {
    constexpr FloatLayout kLayout = LayoutOf(kFrom);
    const VU size = hn::And(codes, Splat(du, SignBit(kFrom) - 1));
    const VU normal = hn::Add(hn::ShiftLeft<23 - kLayout.mantissa_bits>(size),
                              Splat(du, (127 - kLayout.bias) << 23));
    const auto subnormal = hn::Mul(hn::ConvertTo(df, hn::BitCast(SignedTag<VU>(), size)),
                                   hn::Set(df, F32FromBits(Convert<kFrom, Dtype::kF32>(1))));
    VU bits = hn::IfThenElse(Exceeds(size, Splat(du, 1 << kLayout.mantissa_bits)), normal,
                             hn::BitCast(du, subnormal));
    if constexpr (kLayout.has_nan) {
      // Infinity's mantissa is 0 and NaN's is not, so filling the exponent serves both.
      const auto special = Exceeds(size, Splat(du, kLayout.max_code));
      bits = hn::Or(bits, hn::IfThenElseZero(special, Splat(du, 0x7F800000)));
    }
    return hn::BitCast(df, hn::Or(bits, hn::ShiftLeft<32 - Bits(kFrom)>(hn::Xor(codes, size))));
  }
}

// The magnitude's code with an unbounded exponent: above max_code it has overflowed.
template <Dtype kTo, Rounding kRounding, class VF>
HWY_INLINE hn::Vec<UnsignedTag<VF>> RoundMagnitude(VF values) {
  const UnsignedTag<VF> du;
  constexpr FloatLayout kSource = LayoutOf(kLaneFloat<VF>);
  constexpr FloatLayout kLayout = LayoutOf(kTo);
  constexpr int kDropped = kSource.mantissa_bits - kLayout.mantissa_bits;
  constexpr uint64_t kLowestField = kSource.bias + kLayout.MinExponent();
  const auto size = hn::BitCast(du, hn::Abs(values));
  if constexpr (kLowestField == 1) {
    return RoundShift<kRounding>(size, Splat(du, kDropped), SignMask(values));
  } else {
    const auto one = Splat(du, 1);
    const auto lowest = Splat(du, kLowestField);
    const auto field = hn::Min(hn::Max(hn::ShiftRight<kSource.mantissa_bits>(size), one), lowest);
    const auto rebased = hn::Sub(size, hn::ShiftLeft<kSource.mantissa_bits>(hn::Sub(field, one)));
    const auto shift = hn::Min(hn::Sub(Splat(du, kLowestField + kDropped), field),
                               Splat(du, kSource.mantissa_bits + 2));
    return RoundShift<kRounding>(rebased, shift, SignMask(values));
  }
}

// The same for ties to even, with magnitudes cut off at `limit`. Adding a float whose spacing is
// the result's makes the CPU round, and leaves the code in the sum's low bits.
template <Dtype kTo, class VF>
HWY_INLINE hn::Vec<UnsignedTag<VF>> NearestMagnitude(VF values, uint64_t limit) {
  const UnsignedTag<VF> du;
  const hn::DFromV<VF> df;
  constexpr FloatLayout kLayout = LayoutOf(kTo);
  constexpr int kDropped = 23 - kLayout.mantissa_bits;
  constexpr uint32_t kLowest = static_cast<uint32_t>(127 + kLayout.MinExponent()) << 23;
  const auto size = hn::Min(hn::BitCast(du, hn::Abs(values)),
                            Splat(du, (limit << kDropped) + kLowest - (1 << 23)));
  const auto binade = hn::Max(hn::And(size, Splat(du, 0x7F800000)), Splat(du, kLowest));
  const auto shifter = hn::Add(hn::Add(binade, hn::ShiftRight<kDropped>(binade)),
                               Splat(du, (kDropped << 23) - (kLowest >> kDropped)));
  const auto sum = hn::Add(hn::BitCast(df, size), hn::BitCast(df, shifter));
  return hn::And(hn::BitCast(du, sum), Splat(du, CodeMask(kTo)));
}

template <Dtype kTo, Rounding kRounding, class VF>
HWY_INLINE hn::Vec<UnsignedTag<VF>> EncodeFloatLayout(VF values, Saturation saturation) {
  const UnsignedTag<VF> du;
  constexpr FloatLayout kLayout = LayoutOf(kTo);
  constexpr Dtype kFrom = kLaneFloat<VF>;
  constexpr bool kNearestFromF32 = kRounding == Rounding::kRint && kFrom == Dtype::kF32;
  const uint64_t limit = kLayout.max_code + (Saturates(kTo, saturation) ? 0 : 1);
  const auto bits = hn::BitCast(du, values);

  auto size = hn::Zero(du);
  if constexpr (kNearestFromF32 && kTo == Dtype::kBf16) {
    const auto odd = hn::And(hn::ShiftRight<16>(bits), Splat(du, 1));
    const auto biased = hn::Add(hn::BitCast(du, hn::Abs(values)), Splat(du, 0x7FFF));
    size = hn::Min(hn::ShiftRight<16>(hn::Add(biased, odd)), Splat(du, limit));
  } else if constexpr (kNearestFromF32) {
    size = NearestMagnitude<kTo>(values, limit);
  } else {
    size = hn::Min(RoundMagnitude<kTo, kRounding>(values), Splat(du, limit));
  }
  const auto sign = hn::And(hn::ShiftRight<Bits(kFrom) - Bits(kTo)>(bits), Splat(du, SignBit(kTo)));
  auto is_nan = hn::RebindMask(du, hn::IsNaN(values));
  if constexpr (kLayout.has_nan && !kLayout.has_infinity) {
    is_nan = hn::Or(is_nan, Exceeds(size, Splat(du, kLayout.max_code)));
  }
  return hn::IfThenElse(is_nan, Splat(du, NanResult(kTo, saturation)), hn::Or(size, sign));
}

template <Rounding kRounding, class VF>
HWY_INLINE hn::Vec<UnsignedTag<VF>> EncodeE8m0(VF values) {
  const UnsignedTag<VF> du;
  const auto size = hn::BitCast(du, hn::Abs(values));
  // The count is 1 before rounding: always odd, and never negative.
  constexpr bool kNearest = kRounding == Rounding::kRint || kRounding == Rounding::kRound;
  constexpr uint32_t kBias = kNearest ? 0x400000 : kRounding == Rounding::kCeil ? 0x7FFFFF : 0;
  // Code 0 is the subnormal 2^-127, where f32's bits are spaced twice as widely.
  const auto half = Splat(du, 0x400000);
  const auto stretched = hn::Min(size, hn::ShiftLeft<1>(hn::Sub(hn::Max(size, half), half)));
  const auto code = hn::ShiftRight<23>(hn::Add(stretched, Splat(du, kBias)));
  return hn::IfThenElse(hn::RebindMask(du, hn::IsNaN(values)),
                        Splat(du, CanonicalNan(Dtype::kE8m0)), hn::Min(code, Splat(du, kE8m0Max)));
}

// Two f32 vectors as one of f16 codes, ties to even. Needs kCpuConvertsF16.
template <class VF>
HWY_INLINE auto NearestHalves(VF first, VF second, Saturation saturation) {
  using D = hn::DFromV<VF>;
  const hn::Repartition<int16_t, D> d16;
  const auto narrow = [](VF values) HWY_ATTR {
    return hn::BitCast(hn::Rebind<int16_t, D>(),
                       hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), values));
  };
  const auto codes = hn::Combine(d16, narrow(second), narrow(first));
  const auto size = hn::And(codes, Splat(d16, SignBit(Dtype::kF16) - 1));
  constexpr uint64_t kInfinity = LayoutOf(Dtype::kF16).max_code + 1;
  const auto limit = Splat(d16, kInfinity - (Saturates(Dtype::kF16, saturation) ? 1 : 0));
  return hn::IfThenElse(hn::Gt(size, Splat(d16, kInfinity)),
                        Splat(d16, NanResult(Dtype::kF16, saturation)),
                        hn::Or(hn::Xor(codes, size), hn::Min(size, limit)));
}

// Rounds f32 lanes to any float of up to 32 bits, or f64 lanes to one with a FloatLayout. kSource
// is the type that the values came from; only hybrid rounding depends on it.
template <Dtype kTo, Rounding kRounding, Dtype kSource = Dtype::kF32, class VF>
HWY_INLINE hn::Vec<UnsignedTag<VF>> EncodeFloat(VF values, Saturation saturation) {
  const UnsignedTag<VF> du;
  if constexpr (kTo == kLaneFloat<VF>) {
    return hn::IfThenElse(hn::RebindMask(du, hn::IsNaN(values)), Splat(du, CanonicalNan(kTo)),
                          hn::BitCast(du, values));
  } else if constexpr (kTo == Dtype::kHif8) {
    return hn::ShiftRight<16>(EncodeHif8Pair<kRounding, kSource>(values, values, saturation));
  } else if constexpr (kTo == Dtype::kE8m0) {
    return EncodeE8m0<kRounding>(values);
  } else if constexpr (kTo == Dtype::kF16 && kRounding == Rounding::kRint && kCpuConvertsF16 &&
                       kLaneFloat<VF> == Dtype::kF32) {
    const hn::DFromV<VF> df;
    const float limit = Saturates(kTo, saturation) ? 65504.0F : __builtin_inff();
    const VF bounded = hn::Clamp(values, hn::Set(df, -limit), hn::Set(df, limit));
    const VF nan = hn::Set(df, Saturates(kTo, saturation) ? 0 : F32FromBits(0x7FFFFFFF));
    const auto halves = hn::DemoteTo(hn::Rebind<hwy::float16_t, decltype(df)>(),
                                     hn::IfThenElse(hn::IsNaN(values), nan, bounded));
    return hn::PromoteTo(du, hn::BitCast(hn::Rebind<uint16_t, decltype(df)>(), halves));
  } else {
    return EncodeFloatLayout<kTo, kRounding>(values, saturation);
  }
}

}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
