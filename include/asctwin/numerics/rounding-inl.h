// The SIMD forms of rounding.h, on 32-bit or 64-bit lanes.

// Highway includes this once per target, so the guard toggles.
#if defined(ASCTWIN_NUMERICS_ROUNDING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCTWIN_NUMERICS_ROUNDING_INL_H
#undef ASCTWIN_NUMERICS_ROUNDING_INL_H
#else
#define ASCTWIN_NUMERICS_ROUNDING_INL_H
#endif

#include <hwy/highway.h>

#include "asctwin/numerics/dtype.h"
#include "asctwin/numerics/rounding.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The tags of the same lanes as a vector's, read as another kind of number.
template <class V>
using UnsignedTag = hn::RebindToUnsigned<hn::DFromV<V>>;
template <class V>
using SignedTag = hn::RebindToSigned<hn::DFromV<V>>;
template <class V>
using FloatTag = hn::RebindToFloat<hn::DFromV<V>>;

// The float type that fills a lane of V.
template <class V>
inline constexpr Dtype kLaneFloat = sizeof(hn::TFromV<V>) == 8 ? Dtype::kF64 : Dtype::kF32;

// Set() from any integer, keeping its low bits.
template <class D, class Integer>
HWY_INLINE hn::Vec<D> Splat(D d, Integer value) {
  return hn::Set(d, static_cast<hn::TFromD<D>>(value));
}

// All ones where the top bit is set.
template <class V>
HWY_INLINE hn::Vec<UnsignedTag<V>> SignMask(V v) {
  return hn::BitCast(UnsignedTag<V>(), hn::BroadcastSignBit(hn::BitCast(SignedTag<V>(), v)));
}

// -v in the lanes where `negative` is all ones.
template <class VU>
HWY_INLINE VU NegateWhere(VU negative, VU v) {
  return hn::Sub(hn::Xor(v, negative), negative);
}

// a > b for unsigned lanes whose top bit is clear: most CPUs compare only signed lanes.
template <class VU>
HWY_INLINE auto Exceeds(VU a, VU b) {
  const SignedTag<VU> di;
  return hn::RebindMask(hn::DFromV<VU>(), hn::Gt(hn::BitCast(di, a), hn::BitCast(di, b)));
}

// magnitude / 2^shift, rounded. `negative` is a SignMask, and shift is below the lane's width.
template <Rounding kRounding, class VU>
HWY_INLINE VU RoundShift(VU magnitude, VU shift, VU negative) {
  const VU one = Splat(hn::DFromV<VU>(), 1);
  const VU whole = hn::Shr(magnitude, shift);
  const VU step = hn::Shl(one, shift);
  const VU fraction_mask = hn::Sub(step, one);
  const auto carry_with = [&](VU bias) HWY_ATTR {
    return hn::Shr(hn::Add(hn::And(magnitude, fraction_mask), bias), shift);
  };
  if constexpr (kRounding == Rounding::kRint) {
    const VU odd = hn::And(whole, hn::And(one, fraction_mask));
    return hn::Add(whole, carry_with(hn::Add(hn::ShiftRight<1>(fraction_mask), odd)));
  } else if constexpr (kRounding == Rounding::kRound) {
    return hn::Add(whole, carry_with(hn::ShiftRight<1>(step)));
  } else if constexpr (kRounding == Rounding::kFloor) {
    return hn::Add(whole, carry_with(hn::And(negative, fraction_mask)));
  } else if constexpr (kRounding == Rounding::kCeil) {
    return hn::Add(whole, carry_with(hn::AndNot(negative, fraction_mask)));
  } else if constexpr (kRounding == Rounding::kOdd) {
    return hn::Or(whole, carry_with(fraction_mask));
  } else {
    static_assert(kRounding == Rounding::kTrunc, "hybrid rounding needs a HiFloat8 result");
    return whole;
  }
}

// Rounds float lanes to whole numbers as IEEE 754 does: zeros keep their sign and NaN stays a NaN.
template <Rounding kRounding, class V>
HWY_INLINE V RoundToWhole(V v) {
  if constexpr (kRounding == Rounding::kRint) {
    return hn::Round(v);
  } else if constexpr (kRounding == Rounding::kFloor) {
    return hn::Floor(v);
  } else if constexpr (kRounding == Rounding::kCeil) {
    return hn::Ceil(v);
  } else if constexpr (kRounding == Rounding::kTrunc) {
    return hn::Trunc(v);
  } else {
    static_assert(kRounding == Rounding::kRound, "odd and hybrid rounding need a float result");
    // Just under a half, or the sum would round the number before 0.5 up to 1.
    using T = hn::TFromV<V>;
    const V nudge = hn::Set(hn::DFromV<V>(), T{0.5} - hwy::Epsilon<T>() / 4);
    return hn::Trunc(hn::Add(v, hn::CopySignToAbs(nudge, v)));
  }
}

}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
