// The SIMD forms of math.h, on f32 lanes, with the same bits on every target. A name that ends in
// AnyNan may return any NaN, for callers that settle NaN once at the end.

// Highway includes this once per target, so the guard toggles.
#if defined(ASCTWIN_NUMERICS_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCTWIN_NUMERICS_MATH_INL_H
#undef ASCTWIN_NUMERICS_MATH_INL_H
#else
#define ASCTWIN_NUMERICS_MATH_INL_H
#endif

#include <hwy/highway.h>

#include "asctwin/numerics/math.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// a * b + c with one rounding. Highway's MulAdd rounds twice where the CPU has no FMA.
template <class V>
HWY_INLINE V Fma(V a, V b, V c) {
#if HWY_NATIVE_FMA
  return hn::MulAdd(a, b, c);
#else
  const hn::DFromV<V> d;
  HWY_ALIGN float lanes[3][hn::MaxLanes(d)];
  hn::Store(a, d, lanes[0]);
  hn::Store(b, d, lanes[1]);
  hn::Store(c, d, lanes[2]);
  for (size_t i = 0; i < hn::Lanes(d); ++i) {
    lanes[0][i] = __builtin_fmaf(lanes[0][i], lanes[1][i], lanes[2][i]);
  }
  return hn::Load(d, lanes[0]);
#endif
}

template <class V>
HWY_INLINE V Canonical(V x) {
#if HWY_TARGET == HWY_AVX3
  if constexpr (sizeof(V) == sizeof(__m512)) {
    // A digit for each class of value: 1 keeps x, and 0, for both kinds of NaN, does not.
    return {_mm512_fixupimm_ps(_mm512_set1_ps(kF32Nan), x.raw, _mm512_set1_epi32(0x11111100), 0)};
  }
#endif
  return hn::IfThenElse(hn::IsNaN(x), hn::Set(hn::DFromV<V>(), kF32Nan), x);
}

template <class V>
HWY_INLINE V FlushSubnormal(V x) {
#if HWY_TARGET == HWY_AVX3
  if constexpr (sizeof(V) == sizeof(__m512)) {
    const __mmask16 tiny = _mm512_testn_epi32_mask(_mm512_castps_si512(x.raw),
                                                   _mm512_set1_epi32(BitsOf(kF32Infinity)));
    return {_mm512_mask_and_ps(x.raw, tiny, x.raw, _mm512_set1_ps(-0.0F))};
  }
#endif
  const V size = hn::Abs(x);
  const auto subnormal = hn::Lt(size, hn::Set(hn::DFromV<V>(), kF32MinNormal));
  return hn::Xor(x, hn::IfThenElseZero(subnormal, size));
}

template <class V>
HWY_INLINE V DivAnyNan(V dividend, V divisor) {
  return FlushSubnormal(hn::Div(FlushSubnormal(dividend), FlushSubnormal(divisor)));
}

// Not named Div, Max and Min: argument-dependent lookup would find Highway's, which differ.
template <class V>
HWY_INLINE V DeviceDiv(V dividend, V divisor) {
  return Canonical(DivAnyNan(dividend, divisor));
}

template <bool kLarger, class V>
HWY_INLINE V DeviceExtreme(V a, V b) {
  const V nan = hn::Set(hn::DFromV<V>(), kF32Nan);
#if HWY_TARGET == HWY_AVX3
  if constexpr (sizeof(V) == sizeof(__m512)) {
    constexpr int kWithItsSign = 4;  // This instruction orders -0 below +0.
    return {_mm512_mask_range_ps(nan.raw, _mm512_cmp_ps_mask(a.raw, b.raw, _CMP_ORD_Q), a.raw,
                                 b.raw, kWithItsSign + kLarger)};
  }
#endif
  const V extreme = hn::IfThenElse(hn::Eq(a, b), kLarger ? hn::And(a, b) : hn::Or(a, b),
                                   kLarger ? hn::Max(a, b) : hn::Min(a, b));
  return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), nan, extreme);
}

template <class V>
HWY_INLINE V DeviceMax(V a, V b) {
  return DeviceExtreme</*kLarger=*/true>(a, b);
}

template <class V>
HWY_INLINE V DeviceMin(V a, V b) {
  return DeviceExtreme</*kLarger=*/false>(a, b);
}

template <int kCount, class V>
HWY_INLINE V Polynomial(const float (&coefficients)[kCount], V x) {
  const hn::DFromV<V> d;
  V sum = hn::Set(d, coefficients[0]);
#pragma GCC unroll 16
  for (int i = 1; i < kCount; ++i) sum = Fma(sum, x, hn::Set(d, coefficients[i]));
  return sum;
}

// e^x * 2^kExtraTwos. Right only where that is a normal number.
template <int kExtraTwos = 0, class V>
HWY_INLINE V ExpInRange(V x) {
  namespace c = exp_constants;
  const hn::DFromV<V> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const V shifter = hn::Set(d, c::kIntegerShifter);
  const V shifted = Fma(x, hn::Set(d, c::kLog2E), shifter);
  const V twos = hn::Sub(shifted, shifter);
  const V rest = Fma(twos, hn::Set(d, -c::kLn2Rest), Fma(twos, hn::Set(d, -kLn2), x));
  auto scaling = hn::ShiftLeft<23>(hn::BitCast(du, shifted));
  if constexpr (kExtraTwos != 0) scaling = hn::Add(scaling, hn::Set(du, kExtraTwos << 23));
  return hn::BitCast(d, hn::Add(hn::BitCast(du, Polynomial(c::kSeries, rest)), scaling));
}

template <Subnormals kSubnormals = Subnormals::kFlush, class V>
HWY_INLINE V Exp(V x) {
  namespace c = exp_constants;
  const hn::DFromV<V> d;
  V small = hn::Zero(d);
  if constexpr (kSubnormals == Subnormals::kKeep) {
    small = hn::IfThenZeroElse(hn::Lt(x, hn::Set(d, c::kLastZero)),
                               hn::Mul(ExpInRange<64>(x), hn::Set(d, 0x1p-64F)));
  }
  V result = hn::IfThenElse(hn::Lt(x, hn::Set(d, c::kFirstNormal)), small, ExpInRange(x));
  result = hn::IfThenElse(hn::Gt(x, hn::Set(d, c::kLastFinite)), hn::Set(d, kF32Infinity), result);
  return hn::IfThenElse(hn::IsNaN(x), hn::Set(d, kF32Nan), result);
}

template <class V>
HWY_INLINE V ErfAnyNan(V x) {
  namespace c = erf_constants;
  const hn::DFromV<V> d;
  const V size = hn::Abs(x);
  const V near_zero = Fma(Polynomial(c::kNearZero, hn::Mul(x, x)), x, x);
  // erf is exactly 1 well before 5, and the cap keeps the exponential in range.
  const V capped = hn::Min(size, hn::Set(d, 5.0F));
  const V minus_log2_of_rest = Fma(Polynomial(c::kTail, capped), capped, capped);
  const V rest = ExpInRange(hn::Mul(minus_log2_of_rest, hn::Set(d, -kLn2)));
  const V tail = hn::CopySignToAbs(hn::Sub(hn::Set(d, 1.0F), rest), x);
  return hn::IfThenElse(hn::Ge(size, hn::Set(d, c::kBoundary)), tail, near_zero);
}

template <class V>
HWY_INLINE V Erf(V x) {
  return Canonical(ErfAnyNan(x));
}

}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
