#include "asctwin/numerics/math.h"
#include "numerics/dispatch.h"
#include "ops/clip/problem.h"
#include "tensor/traversal.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/clip/host.cc"
#include <hwy/foreach_target.h>

#if ASCTWIN_IS_SIMD_TARGET
#include "numerics/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {
namespace {

// Between a float's bits and an integer that orders as the float does, with -0 below +0. It is its
// own inverse.
template <Dtype kDtype, class V>
HWY_INLINE V FlipOrder(V bits) {
  if constexpr (IsInteger(kDtype)) return bits;
  return hn::Xor(bits,
                 hn::And(hn::BroadcastSignBit(bits), Splat(hn::DFromV<V>(), ~SignBit(kDtype))));
}

template <Dtype kDtype, ClipWinner kWinner, class V>
HWY_INLINE V ClipAsIntegers(V x, V lo, V hi) {
  const hn::DFromV<V> d;
  const V floor = FlipOrder<kDtype>(lo);
  const V ceiling = FlipOrder<kDtype>(hi);
  const V clipped = FlipOrder<kDtype>(kWinner == ClipWinner::kLo
                                          ? hn::Max(hn::Min(FlipOrder<kDtype>(x), ceiling), floor)
                                          : hn::Min(hn::Max(FlipOrder<kDtype>(x), floor), ceiling));
  if constexpr (IsInteger(kDtype)) {
    return clipped;
  } else {
    const V nan = Splat(d, CanonicalNan(kDtype));  // Also the mask of the magnitude.
    const V largest = hn::Max(hn::And(x, nan), hn::Max(hn::And(lo, nan), hn::And(hi, nan)));
    const V infinity = Splat(d, LayoutOf(kDtype).max_code + 1);
    return hn::IfThenElse(hn::Gt(largest, infinity), nan, clipped);
  }
}

// The CPU's min and max may give a zero either sign. A minimum is negative if either operand is,
// and a maximum if both are.
template <ClipWinner kWinner>
HWY_INLINE F32Lanes ClipF32(F32Lanes x, F32Lanes lo, F32Lanes hi) {
  const F32Lanes clipped = kWinner == ClipWinner::kLo
                               ? hn::CopySign(hn::Max(hn::Min(x, hi), lo), (x | hi) & lo)
                               : hn::CopySign(hn::Min(hn::Max(x, lo), hi), (x & lo) | hi);
  return hn::IfThenElse(hn::AndNot(hn::IsNaN(x), NeitherIsNaN(lo, hi)), clipped,
                        hn::Set(F32Tag(), kF32Nan));
}

HWY_INLINE auto IsNeitherZeroNorNaN(F32Lanes x) {
#if HWY_TARGET == HWY_AVX3
  return hn::Mask<F32Tag>{_mm512_cmp_ps_mask(x.raw, _mm512_setzero_ps(), _CMP_NEQ_OQ)};
#elif HWY_TARGET == HWY_AVX2
  return hn::MaskFromVec(F32Lanes{_mm256_cmp_ps(x.raw, _mm256_setzero_ps(), _CMP_NEQ_OQ)});
#else
  return hn::Gt(hn::Abs(x), hn::Zero(F32Tag()));
#endif
}

// The CPU's bare min and max are right unless they meet a NaN or two zeros. Returns how many
// elements it did with them.
template <ClipWinner kWinner, bool kUniform>
HWY_INLINE int64_t ClipPlainGrains(TileInput in, OperandTile los, OperandTile his, TileOutput out,
                                   int64_t count) {
  const F32Tag df;
  if constexpr (kUniform) {
    // Of two zeros x86 gives the bound, which is right for a lo of +0 and a hi of -0.
    const float lo = asctwin::LoadAsF32(los, 0);
    const float hi = asctwin::LoadAsF32(his, 0);
    if (__builtin_isunordered(lo, hi) || BitsOf(lo) == BitsOf(-0.0F) || BitsOf(hi) == 0) return 0;
  }
  const F32Lanes first_lo = LoadLanes(df, los, 0);
  const F32Lanes first_hi = LoadLanes(df, his, 0);
  const auto keep_plain = [&](auto lanes, int64_t i) HWY_ATTR {
    if constexpr (kUniform) return lanes;
    return hn::And(hn::And(lanes, IsNeitherZeroNorNaN(LoadLanes(df, los, i))),
                   IsNeitherZeroNorNaN(LoadLanes(df, his, i)));
  };
  return MapPlainGrains<sizeof(float)>(
      in, out, count, keep_plain, [&](F32Lanes x, int64_t i) HWY_ATTR {
        const F32Lanes lo = kUniform ? first_lo : LoadLanes(df, los, i);
        const F32Lanes hi = kUniform ? first_hi : LoadLanes(df, his, i);
        return kWinner == ClipWinner::kLo ? hn::Max(hn::Min(x, hi), lo)
                                          : hn::Min(hn::Max(x, lo), hi);
      });
}

// With kUniform, each bound is the same throughout the tile, and its work leaves the loop.
template <Dtype kDtype, ClipWinner kWinner, bool kUniform>
HWY_INLINE void Clip(TileInput in, OperandTile los, OperandTile his, TileOutput out,
                     int64_t count) {
  const hn::ScalableTag<hwy::SignedFromSize<ItemBytes(kDtype)>> d;
  if constexpr (kDtype == Dtype::kF32) {
    const int64_t done = ClipPlainGrains<kWinner, kUniform>(in, los, his, out, count);
    if (done == count) return;
    in = in.From(done, kDtype);
    los = los.From(done, kDtype);
    his = his.From(done, kDtype);
    out = out.From(done, kDtype);
    count -= done;
  }
  const auto first_lo = LoadLanes(d, los, 0);
  const auto first_hi = LoadLanes(d, his, 0);
  FillTile<ItemBytes(kDtype), 2>(out, count, [&](int64_t i) HWY_ATTR {
    PrefetchAhead(in, i * ItemBytes(kDtype));
    const auto x = LoadLanes(d, in, i);
    const auto lo = kUniform ? first_lo : LoadLanes(d, los, i);
    const auto hi = kUniform ? first_hi : LoadLanes(d, his, i);
    if constexpr (kDtype == Dtype::kF32) {
      const F32Tag df;
      return ClipF32<kWinner>(hn::BitCast(df, x), hn::BitCast(df, lo), hn::BitCast(df, hi));
    } else {
      return ClipAsIntegers<kDtype, kWinner>(x, lo, hi);
    }
  });
}

template <Dtype kDtype, ClipWinner kWinner>
void ClipTile(TileInput in, OperandTile los, OperandTile his, TileOutput out, int64_t count) {
  if (los.IsUniform() && his.IsUniform())
    return Clip<kDtype, kWinner, true>(in, los, his, out, count);
  Clip<kDtype, kWinner, false>(in, los, his, out, count);
}

}  // namespace
}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace asctwin {
namespace scalar {
namespace {

template <Dtype kDtype>
uint64_t Extreme(bool larger, uint64_t a, uint64_t b) {
  if constexpr (IsInteger(kDtype)) {
    return ((a ^ SignBit(kDtype)) > (b ^ SignBit(kDtype))) == larger ? a : b;
  } else {
    const float first = F32FromBits(Convert<kDtype, Dtype::kF32>(a));
    const float second = F32FromBits(Convert<kDtype, Dtype::kF32>(b));
    return Convert<Dtype::kF32, kDtype>(BitsOf(larger ? Max(first, second) : Min(first, second)));
  }
}

template <Dtype kDtype, ClipWinner kWinner>
void ClipTile(TileInput in, OperandTile los, OperandTile his, TileOutput out, int64_t count) {
  constexpr bool kLoLast = kWinner == ClipWinner::kLo;
  for (int64_t i = 0; i < count; ++i) {
    uint64_t code = LoadCode(in, kDtype, i);
    code = Extreme<kDtype>(!kLoLast, code, LoadCode(kLoLast ? his : los, kDtype, i));
    code = Extreme<kDtype>(kLoLast, code, LoadCode(kLoLast ? los : his, kDtype, i));
    StoreCode(out, kDtype, i, code);
  }
}

}  // namespace
}  // namespace scalar

void ClipOnHost(const ClipProblem& problem) {
  using enum Dtype;
  const auto clip_tile =
      WithConstant<kF32, kF16, kBf16, kI32, kI64>(problem.x.dtype, [&]<Dtype kDtype>() {
        return problem.winner == ClipWinner::kLo
                   ? ASCTWIN_FORMS_OF(ClipTile<kDtype, ClipWinner::kLo>)
                   : ASCTWIN_FORMS_OF(ClipTile<kDtype, ClipWinner::kHi>);
      });
  const Dims& shape = problem.out.shape;
  ForEachTile(Work::kUnbuffered, clip_tile.Active(), problem.out, BroadcastTo(problem.x, shape),
              BroadcastTo(problem.lo, shape), BroadcastTo(problem.hi, shape));
}

}  // namespace asctwin
#endif
