// Quick steps from f32 lanes to int8, for kernels that leave NaN and huge values to another.

// Highway includes this once per target, so the guard toggles.
#if defined(ASCTWIN_OPS_COMMON_INT8_CODES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCTWIN_OPS_COMMON_INT8_CODES_INL_H
#undef ASCTWIN_OPS_COMMON_INT8_CODES_INL_H
#else
#define ASCTWIN_OPS_COMMON_INT8_CODES_INL_H
#endif

#include <hwy/highway.h>

#include <type_traits>

#include "numerics/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {

using I32Tag = hn::ScalableTag<int32_t>;
using I32Lanes = hn::Vec<I32Tag>;
using I16Tag = hn::ScalableTag<int16_t>;

// The elements in one vector of codes.
inline constexpr int64_t kInt8Step = 4 * hn::MaxLanes(I32Tag());

// The reciprocal's product, corrected by its remainder. `sweep_shortcuts` proves that this is the
// correctly rounded quotient, so ties need no care. It needs a scale that is not extreme. It is NaN
// if the product overflows, and may be off where it is far below 2^-24.
HWY_INLINE F32Lanes CorrectedQuotient(F32Lanes x, F32Lanes scale, F32Lanes reciprocal) {
  static_assert(HWY_NATIVE_FMA);
  const F32Lanes product = x * reciprocal;
  return hn::MulAdd(hn::NegMulAdd(product, scale, x), reciprocal, product);
}

// A tiny x has a subnormal remainder, over which an Intel core takes thirty times as long.
class FlushingScope {
 public:
#if defined(__x86_64__)
  FlushingScope() { _mm_setcsr(saved_ | kFlushOperandsAndResults); }
  ~FlushingScope() { _mm_setcsr(saved_); }

 private:
  static constexpr uint32_t kFlushOperandsAndResults = 0x8040;
  const uint32_t saved_ = _mm_getcsr();
#endif
};

// Ties go to even. NaN, and whatever does not fit, gives the lowest int32.
HWY_INLINE I32Lanes NearestOrLowest(F32Lanes x) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  I32Lanes whole;
  asm("vcvtps2dq %1, %0" : "=v"(whole.raw) : "v"(x.raw));  // So that no compiler folds it.
  return whole;
#else
  const F32Lanes lowest = hn::Set(F32Tag(), -0x1p31F);
  return hn::NearestInt(hn::IfThenElse(hn::Lt(hn::Abs(x), hn::Neg(lowest)), x, lowest));
#endif
}

// Both vectors in lanes half as wide. x86 takes 16 bytes from each in turn.
template <class V>
HWY_INLINE auto PackSaturated(V low, V high) {
  constexpr bool kFromWords = sizeof(hn::TFromV<V>) == 4;
  using Narrow = hn::ScalableTag<std::conditional_t<kFromWords, int16_t, int8_t>>;
#if HWY_TARGET == HWY_AVX3
  return hn::Vec<Narrow>{kFromWords ? _mm512_packs_epi32(low.raw, high.raw)
                                    : _mm512_packs_epi16(low.raw, high.raw)};
#elif HWY_TARGET == HWY_AVX2
  return hn::Vec<Narrow>{kFromWords ? _mm256_packs_epi32(low.raw, high.raw)
                                    : _mm256_packs_epi16(low.raw, high.raw)};
#else
  const hn::Half<Narrow> half;
  return hn::Combine(Narrow(), hn::DemoteTo(half, high), hn::DemoteTo(half, low));
#endif
}

// The codes in order, from two results of PackSaturated().
HWY_INLINE auto SaturateToInt8(hn::Vec<I16Tag> low, hn::Vec<I16Tag> high) {
  auto codes = PackSaturated(low, high);
#if HWY_TARGET == HWY_AVX3
  const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  codes.raw = _mm512_permutexvar_epi32(order, codes.raw);
#elif HWY_TARGET == HWY_AVX2
  codes.raw = _mm256_permutevar8x32_epi32(codes.raw, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
#endif
  return codes;
}

}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
