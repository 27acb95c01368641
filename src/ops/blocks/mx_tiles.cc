#include "ops/blocks/mx_tiles.h"

#include "numerics/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/blocks/mx_tiles.cc"
#include <hwy/foreach_target.h>

#if ASCTWIN_IS_SIMD_TARGET
#include "numerics/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {
namespace {

using WordTag = hn::ScalableTag<uint32_t>;
using Words = hn::Vec<WordTag>;
constexpr int kWords = hn::MaxLanes(WordTag());

// Folds kBlocks blocks into one vector, in which each has an equal run of words whose largest item
// is its peak. Magnitudes order as their bits do, and NaN's bits are the largest.
template <class Item, int kBlocks>
HWY_INLINE Words FoldPeaks(TileInput x, int64_t first_block) {
  const hn::ScalableTag<Item> d;
  const WordTag dw;
  if constexpr (kBlocks == 1) {
    const auto size_at = [&](int64_t i) HWY_ATTR {
      return hn::And(LoadLanes(d, x, first_block * kMxTileBlock + i),
                     hn::Set(d, hwy::LimitsMax<Item>()));
    };
    auto peak = size_at(0);
    for (int64_t i = hn::Lanes(d); i < kMxTileBlock; i += hn::Lanes(d)) {
      peak = hn::Max(peak, size_at(i));
    }
    return hn::BitCast(dw, peak);
  } else {
    const Words low = FoldPeaks<Item, kBlocks / 2>(x, first_block);
    const Words high = FoldPeaks<Item, kBlocks / 2>(x, first_block + kBlocks / 2);
    return hn::BitCast(dw, hn::Max(hn::BitCast(d, hn::ConcatEven(dw, high, low)),
                                   hn::BitCast(d, hn::ConcatOdd(dw, high, low))));
  }
}

// The peaks of a tile's blocks, as f32. One copy serves all formats.
template <Dtype kFrom>
HWY_NOINLINE void FindBlockPeaks(TileInput x, float* peaks) {
  for (int64_t block = 0; block < kTileElements / kMxTileBlock; block += kWords) {
    Words codes = FoldPeaks<hwy::SignedFromSize<ItemBytes(kFrom)>, kWords>(x, block);
    if constexpr (Bits(kFrom) == 16) {
      codes = hn::Max(hn::ShiftRight<16>(codes), hn::And(codes, Splat(WordTag(), 0xFFFF)));
    }
    hn::StoreU(DecodeFloat<kFrom>(codes), F32Tag(), peaks + block);
  }
}

// A bf16 is scaled and rounded as an integer. Less its block's offset, its exponent field counts
// binades from the one in which everything rounds to zero, and the result's normal range starts at
// this one.
template <Dtype kTo>
constexpr int kFirstNormalBinade = LayoutOf(kTo).mantissa_bits + 2;
constexpr int kBf16MantissaBits = LayoutOf(Dtype::kBf16).mantissa_bits;

template <Dtype kFrom, Dtype kTo>
bool FindScales(TileInput x, ScaleRule rule, MxTileScales& scales) {
  constexpr mx::Format kFormat(LargestValue(kTo));
  constexpr int32_t kLeastCode = LayoutOf(kTo).bias + kFirstNormalBinade<kTo> - 1;
  const hn::RebindToSigned<WordTag> di;
  float peaks[kTileElements / kMxTileBlock];
  FindBlockPeaks<kFrom>(x, peaks);
  for (int64_t block = 0; block < std::ssize(peaks); block += kWords) {
    const F32Lanes peak = hn::LoadU(F32Tag(), peaks + block);
    const auto bits = hn::BitCast(di, hn::Abs(peak));
    auto code = hn::Sub(hn::ShiftRight<mx::kExponentShift>(bits), Splat(di, kFormat.top_exponent));
    if (rule == ScaleRule::kMxCeil) {
      const auto exact = hn::BitCast(di, hn::Mul(peak, hn::Set(F32Tag(), kFormat.reciprocal)));
      code = hn::ShiftRight<mx::kExponentShift>(hn::Add(exact, Splat(di, mx::kMantissaMask)));
    }
    // The top binade goes with NaN and infinity, since its multiplier may be subnormal.
    const auto is_huge = hn::Gt(bits, Splat(di, mx::kInfinityBits - (1 << mx::kExponentShift) - 1));
    const auto is_tiny = hn::And(hn::Lt(code, Splat(di, kLeastCode)), hn::Gt(bits, hn::Zero(di)));
    if (!hn::AllFalse(di, hn::Or(is_huge, is_tiny))) return false;

    code = hn::Max(code, hn::Zero(di));
    const hn::Rebind<uint8_t, WordTag> d8;
    hn::StoreU(hn::DemoteTo(d8, code), d8, scales.codes + block);
    auto operand = hn::ShiftLeft<mx::kExponentShift>(hn::Sub(Splat(di, 2 * kE8m0Bias), code));
    if constexpr (kFrom == Dtype::kBf16) {
      const auto offset = hn::Max(hn::Sub(code, Splat(di, kLeastCode)), hn::Zero(di));
      operand = hn::Or(hn::ShiftLeft<kBf16MantissaBits>(offset),
                       hn::ShiftLeft<kBf16MantissaBits + 16>(offset));
    }
    hn::StoreU(hn::BitCast(WordTag(), operand), WordTag(), scales.operands + block);
  }
  return true;
}

// Twice as many lanes at a time as through f32. The magnitude becomes a fixed-point number whose
// whole part is the code, and the fraction is then rounded away.
template <Dtype kTo, class V>
HWY_INLINE V RoundBf16(V x, V offset) {
  const hn::DFromV<V> d;
  constexpr int kNormal = kFirstNormalBinade<kTo>;
  constexpr int kDropped = kBf16MantissaBits - LayoutOf(kTo).mantissa_bits;
  constexpr int kFractionBits = kDropped + kNormal;
  constexpr int kLargest =
      (LayoutOf(kTo).max_code << kDropped) + ((kNormal - 1) << kBf16MantissaBits);
  const V size =
      hn::Min(hn::SaturatedSub(hn::And(x, Splat(d, 0x7FFF)), offset), Splat(d, kLargest));
  const V binade = hn::Min(hn::ShiftRight<kBf16MantissaBits>(size), Splat(d, kNormal));
  const V rebased = hn::Sub(hn::Add(size, Splat(d, 1 << kBf16MantissaBits)),
                            hn::ShiftLeft<kBf16MantissaBits>(binade));
#if HWY_TARGET == HWY_AVX2
  // AVX2 cannot shift 16-bit lanes each by its own count.
  const V powers =
      hn::BitCast(d, hn::Set(hn::Repartition<uint64_t, decltype(d)>(), 0x201008040201));
  const V fixed = hn::Mul(rebased, hn::TableLookupBytes(powers, hn::Or(binade, Splat(d, 0x700))));
#else
  const V fixed = rebased << binade;
#endif
  const V odd = hn::And(hn::ShiftRight<kFractionBits>(fixed), Splat(d, 1));
  const V biased = hn::Add(hn::Add(fixed, odd), Splat(d, (1 << (kFractionBits - 1)) - 1));
  return hn::OrAnd(hn::ShiftRight<kFractionBits>(biased), hn::ShiftRight<16 - Bits(kTo)>(x),
                   Splat(d, SignBit(kTo)));
}

template <Dtype kFrom, Dtype kTo>
void RoundTile(TileInput x, const MxTileScales& scales, TileOutput y) {
  FillTile<1>(y, kTileElements, [&](int64_t i) HWY_ATTR {
    const Words operand =
        hn::Set(WordTag(), scales.operands[static_cast<size_t>(i) / kMxTileBlock]);
    if constexpr (kFrom == Dtype::kBf16) {
      const hn::ScalableTag<uint16_t> d;
      PrefetchAhead(x, i * ItemBytes(kFrom));
      return RoundBf16<kTo>(LoadLanes(d, x, i), hn::BitCast(d, operand));
    } else {
      const F32Lanes scaled = hn::Mul(LoadAsF32<kFrom>(x, i), hn::BitCast(F32Tag(), operand));
      return hn::OrAnd(NearestMagnitude<kTo>(scaled, LayoutOf(kTo).max_code),
                       hn::ShiftRight<32 - Bits(kTo)>(hn::BitCast(WordTag(), scaled)),
                       Splat(WordTag(), SignBit(kTo)));
    }
  });
}

MxTileKernels ChooseMxTileKernels(Dtype from, Dtype to) {
  using enum Dtype;
  return WithConstant<kF32, kF16, kBf16>(from, [&]<Dtype kFrom>() {
    return WithConstant<kE4m3, kE5m2, kE2m1, kE1m2>(to, []<Dtype kTo>() {
      return MxTileKernels{FindScales<kFrom, kTo>, RoundTile<kFrom, kTo>};
    });
  });
}

}  // namespace
}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace asctwin {
namespace scalar {
namespace {

MxTileKernels ChooseMxTileKernels(Dtype, Dtype) { return {}; }

}  // namespace
}  // namespace scalar

MxTileKernels MxTileKernelsFor(Dtype from, Dtype to) {
  return ASCTWIN_FORMS_OF(ChooseMxTileKernels).Active()(from, to);
}

}  // namespace asctwin
#endif
