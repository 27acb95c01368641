// The SIMD forms of logarithm.h, on f32 lanes, with the same bits on every target.

// Highway includes this once per target, so the guard toggles.
#if defined(ASCTWIN_NUMERICS_LOGARITHM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCTWIN_NUMERICS_LOGARITHM_INL_H
#undef ASCTWIN_NUMERICS_LOGARITHM_INL_H
#else
#define ASCTWIN_NUMERICS_LOGARITHM_INL_H
#endif

#include <hwy/highway.h>

#include "asctwin/numerics/logarithm.h"
#include "asctwin/numerics/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {

// Computes `function` on f64 lanes, and rounds its result once.
template <class V, class Function>
HWY_INLINE V InDoubles(V x, Function function) {
  const hn::DFromV<V> d;
#if HWY_TARGET == HWY_SCALAR
  return hn::DemoteTo(d, function(hn::PromoteTo(hn::Rebind<double, decltype(d)>(), x)));
#else
  const hn::Half<decltype(d)> dh;
  const hn::Repartition<double, decltype(d)> dd;
  return hn::Combine(d, hn::DemoteTo(dh, function(hn::PromoteTo(dd, hn::UpperHalf(dh, x)))),
                     hn::DemoteTo(dh, function(hn::PromoteTo(dd, hn::LowerHalf(dh, x)))));
#endif
}

struct ReciprocalSqrtOfDoubles {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return hn::Div(hn::Set(hn::DFromV<V>(), 1.0), hn::Sqrt(x));
  }
};

// Right for positive finite values.
struct LogOfDoubles {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    namespace c = log_constants;
    const hn::DFromV<V> d;
    const hn::RebindToUnsigned<decltype(d)> du;
    const V one = hn::Set(d, 1.0);
    const auto bits = hn::BitCast(du, x);
    const auto field = hn::ShiftRight<52>(
        hn::Add(bits, hn::Sub(hn::BitCast(du, one), hn::Set(du, c::kSqrtHalfBits))));
    const V near_one =
        hn::BitCast(d, hn::Add(hn::Sub(bits, hn::ShiftLeft<52>(field)), hn::BitCast(du, one)));
    // Few CPUs convert 64-bit integers, but the low bits of 2^52 count in ones.
    const V twos =
        hn::Sub(hn::Or(hn::BitCast(d, field), hn::Set(d, 0x1p52)), hn::Set(d, 0x1p52 + 1023));
    const V s = hn::Div(hn::Sub(near_one, one), hn::Add(near_one, one));
    V series = hn::Zero(d);
    for (const double coefficient : c::kSeries) {
      series = hn::Add(hn::Mul(series, hn::Mul(s, s)), hn::Set(d, coefficient));
    }
    return hn::Add(hn::Mul(twos, hn::Set(d, base.of_two)),
                   hn::Mul(hn::Mul(series, s), hn::Set(d, base.of_e)));
  }

  LogBase base;
};

template <class V>
HWY_INLINE V ReciprocalSqrt(V x) {
  return Canonical(InDoubles(x, ReciprocalSqrtOfDoubles()));
}

template <class V>
HWY_INLINE V Log(V x, LogBase base = kBaseE) {
  const hn::DFromV<V> d;
  const V infinity = hn::Set(d, kF32Infinity);
  const V positive = hn::IfThenElse(hn::Eq(x, infinity), x, InDoubles(x, LogOfDoubles{base}));
  const V other = hn::IfThenElse(hn::Eq(x, hn::Zero(d)), hn::Neg(infinity), hn::Set(d, kF32Nan));
  return hn::IfThenElse(hn::Gt(x, hn::Zero(d)), positive, other);
}

}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
