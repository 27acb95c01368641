// The SIMD form of Convert(), for every pair. Each unsigned lane holds one zero-extended code.

// Highway includes this once per target, so the guard toggles.
#if defined(ASCTWIN_NUMERICS_CONVERT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCTWIN_NUMERICS_CONVERT_INL_H
#undef ASCTWIN_NUMERICS_CONVERT_INL_H
#else
#define ASCTWIN_NUMERICS_CONVERT_INL_H
#endif

#include <hwy/highway.h>

#include "asctwin/numerics/convert.h"
#include "asctwin/numerics/float_codes-inl.h"
#include "asctwin/numerics/integer_codes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {

// The lane type of ConvertLanes().
template <Dtype kFrom, Dtype kTo>
using CodeLane = hwy::UnsignedFromSize<Bits(kFrom) == 64 || Bits(kTo) == 64 ? 8 : 4>;

// The value of a code as the float that fills its lane. Only integers that fill the lane too are
// rounded. A NaN code gives any NaN.
template <Dtype kFrom, Rounding kRounding = Rounding::kRint, class VU>
HWY_INLINE hn::Vec<FloatTag<VU>> Decode(VU codes) {
  if constexpr (IsInteger(kFrom)) {
    return IntegerToFloat<kFrom, kRounding>(codes);
  } else if constexpr (kFrom == kLaneFloat<VU>) {
    return hn::BitCast(FloatTag<VU>(), codes);
  } else if constexpr (kLaneFloat<VU> == Dtype::kF64) {
    const auto narrow = hn::TruncateTo(hn::Rebind<uint32_t, hn::DFromV<VU>>(), codes);
    return hn::PromoteTo(FloatTag<VU>(), DecodeFloat<kFrom>(narrow));
  } else {
    return DecodeFloat<kFrom>(codes);
  }
}

// Rounds float lanes to codes. kSource is the type that the values came from; only hybrid rounding
// depends on it.
template <Dtype kTo, Rounding kRounding, Dtype kSource = Dtype::kF32, class VF>
HWY_INLINE hn::Vec<UnsignedTag<VF>> Encode(VF values, Saturation saturation) {
  if constexpr (IsInteger(kTo)) {
    return EncodeInteger<kTo, kRounding>(values, saturation);
  } else if constexpr (kLaneFloat<VF> == Dtype::kF64 && !HasFloatLayout(kTo)) {
    const hn::Rebind<uint32_t, hn::DFromV<VF>> du32;
    const auto f32 = hn::TruncateTo(du32, EncodeFloat<Dtype::kF32, Rounding::kOdd>(values, {}));
    const auto codes = EncodeFloat<kTo, kRounding>(DecodeFloat<Dtype::kF32>(f32), saturation);
    return hn::PromoteTo(UnsignedTag<VF>(), codes);
  } else {
    return EncodeFloat<kTo, kRounding, kSource>(values, saturation);
  }
}

template <Dtype kFrom, Dtype kTo, Rounding kRounding, class VU>
HWY_INLINE VU ConvertLanes(VU codes, Saturation saturation) {
  static_assert(hwy::IsSame<hn::TFromV<VU>, CodeLane<kFrom, kTo>>(), "use CodeLane<kFrom, kTo>");
  static_assert(IsValidRounding(kFrom, kTo, kRounding), "this pair does not take this rounding");
  if constexpr (IsInteger(kFrom) && IsInteger(kTo)) {
    return ConvertInteger<kFrom, kTo>(codes, saturation);
  } else if constexpr (kFrom == Dtype::kE8m0 && kTo == Dtype::kBf16) {
    const hn::DFromV<VU> du;
    const auto is_nan = Exceeds(codes, Splat(du, kE8m0Max));
    return hn::IfThenElse(is_nan, Splat(du, Convert<kFrom, kTo>(0xFF)), hn::ShiftLeft<7>(codes));
  } else {
    // Rounding to odd on the way leaves the final rounding as if it were the only one.
    constexpr Rounding kFirst = kTo == kLaneFloat<VU> ? kRounding : Rounding::kOdd;
    return Encode<kTo, kRounding, kFrom>(Decode<kFrom, kFirst>(codes), saturation);
  }
}

// RoundToIntegral() on float lanes: a zero result is +0. A NaN stays some NaN.
template <Rounding kRounding, class VF>
HWY_INLINE VF RoundToIntegral(VF values) {
  return hn::Add(RoundToWhole<kRounding>(values), hn::Zero(hn::DFromV<VF>()));
}

}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
