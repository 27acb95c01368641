#include "ops/gelu_quant/peaks.h"

#include "asctwin/numerics/math.h"
#include "numerics/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/gelu_quant/peaks.cc"
#include <hwy/foreach_target.h>

#if ASCTWIN_IS_SIMD_TARGET
#include "numerics/tile-inl.h"
#include "ops/common/int8_codes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {
namespace {

// Magnitudes order as their bits do, and NaN's bits are the largest.
template <class D>
HWY_INLINE void FindPeaksOn(D df, const float* values, int64_t rows, int64_t length, float* peaks) {
  constexpr int64_t kLanes = hn::MaxLanes(D());
  const hn::RebindToSigned<D> di;
  const auto size_at = [&](int64_t i)
                           HWY_ATTR { return hn::BitCast(di, hn::Abs(hn::LoadU(df, values + i))); };
  const int64_t body = (length - 1) / kLanes * kLanes;
  const auto in_tail = hn::FirstN(di, length - body);
  for (int64_t row = 0; row < rows; ++row, values += length) {
    auto peak = hn::IfThenElseZero(in_tail, size_at(body));
#pragma GCC unroll 4
    for (int64_t i = 0; i < body; i += kLanes) peak = hn::Max(peak, size_at(i));
    peaks[row] = hn::GetLane(hn::BitCast(df, hn::MaxOfLanes(di, peak)));
  }
}

void FindPeaks(const float* values, int64_t rows, int64_t length, float* peaks) {
  if (length <= 4) return FindPeaksOn(hn::Full128<float>(), values, rows, length, peaks);
  FindPeaksOn(F32Tag(), values, rows, length, peaks);
}

void RaiseColumnPeaks(const float* values, int64_t count, float* peaks) {
  const F32Tag df;
  const hn::RebindToSigned<F32Tag> di;
  for (int64_t i = 0; i < count; i += hn::Lanes(df)) {
    const auto peak = hn::Max(hn::BitCast(di, hn::LoadU(df, peaks + i)),
                              hn::BitCast(di, hn::Abs(hn::LoadU(df, values + i))));
    hn::StoreU(hn::BitCast(df, peak), df, peaks + i);
  }
}

// Of a vector of magnitudes' codes.
template <Dtype kFrom, class V>
HWY_INLINE float LargestOf(V sizes) {
  const hn::RebindToUnsigned<F32Tag> du;
  auto words = hn::BitCast(du, sizes);
  if constexpr (Bits(kFrom) == 16) {
    words = hn::ShiftRight<16>(hn::Max(words, hn::ShiftLeft<16>(words)));
  }
  return hn::GetLane(hn::Abs(Decode<kFrom>(hn::MaxOfLanes(du, words))));
}

// The largest signed item is the highest value, and the largest unsigned one the lowest.
template <Dtype kFrom>
void WidenExtremes(TileInput in, int64_t count, Extremes& extremes) {
  const hn::ScalableTag<hwy::SignedFromSize<ItemBytes(kFrom)>> di;
  const hn::RebindToUnsigned<decltype(di)> du;
  auto highest = hn::Zero(di);
  auto lowest = hn::Zero(du);
  for (int64_t first = 0; first < count; first += kTileGrain) {
    PrefetchLines<kFrom, kTileGrain>(in, first);
#pragma GCC unroll 16
    for (size_t i = 0; i < kTileGrain; i += hn::MaxLanes(di)) {
      const auto items = LoadLanes(di, in, first + i);
      highest = hn::Max(highest, items);
      lowest = hn::Max(lowest, hn::BitCast(du, items));
    }
  }
  const auto depths = hn::And(hn::BitCast(di, lowest), Splat(di, SignBit(kFrom) - 1));
  extremes.highest = LargerMagnitude(extremes.highest, LargestOf<kFrom>(highest));
  extremes.magnitude =
      LargerMagnitude(extremes.magnitude, LargestOf<kFrom>(hn::Max(highest, depths)));
}

template <Dtype kFrom>
HWY_FLATTEN float RoundAndScan(TileInput x, float scale, TileOutput out, TileInput next,
                               int64_t count) {
  [[maybe_unused]] const FlushingScope flushing;
  const hn::ScalableTag<hwy::SignedFromSize<ItemBytes(kFrom)>> di;
  const F32Lanes scales = hn::Set(F32Tag(), scale);
  const F32Lanes reciprocals = hn::Set(F32Tag(), 1 / scale);
  const auto whole_at = [&](int64_t i) HWY_ATTR {
    return NearestOrLowest(CorrectedQuotient(WidenLanes<kFrom>(x, i), scales, reciprocals));
  };
  const auto pair_at = [&](int64_t i) HWY_ATTR {
    return PackSaturated(whole_at(i), whole_at(i + kInt8Step / 4));
  };
  auto peak = hn::Zero(di);
  for (int64_t first = 0; first < count; first += kInt8Step) {
    PrefetchLines<kFrom, kInt8Step>(x, first);
    PrefetchLines<kFrom, kInt8Step>(next, first);
#pragma GCC unroll 4
    for (size_t i = 0; i < kInt8Step; i += hn::MaxLanes(di)) {
      peak = hn::Max(peak, hn::And(LoadLanes(di, next, first + i), Splat(di, SignBit(kFrom) - 1)));
    }
    StoreLanes(SaturateToInt8(pair_at(first), pair_at(first + kInt8Step / 2)), out, first);
  }
  return LargestOf<kFrom>(peak);
}

RoundAndScanKernel ChooseRoundAndScanKernel(Dtype from) {
  return WithConstant<Dtype::kF32, Dtype::kF16, Dtype::kBf16>(
      from, []<Dtype kFrom>() { return RoundAndScan<kFrom>; });
}

ExtremesKernel ChooseExtremesKernel(Dtype from) {
  return WithConstant<Dtype::kF32, Dtype::kF16, Dtype::kBf16>(
      from, []<Dtype kFrom>() { return WidenExtremes<kFrom>; });
}

}  // namespace
}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace asctwin {
namespace scalar {
namespace {

void FindPeaks(const float* values, int64_t rows, int64_t length, float* peaks) {
  for (int64_t row = 0; row < rows; ++row) {
    peaks[row] = 0;
    for (int64_t i = 0; i < length; ++i) peaks[row] = Max(peaks[row], __builtin_fabsf(*values++));
  }
}

void RaiseColumnPeaks(const float* values, int64_t count, float* peaks) {
  for (int64_t i = 0; i < count; ++i) peaks[i] = Max(peaks[i], __builtin_fabsf(values[i]));
}

RoundAndScanKernel ChooseRoundAndScanKernel(Dtype) { return nullptr; }

ExtremesKernel ChooseExtremesKernel(Dtype) { return nullptr; }

}  // namespace
}  // namespace scalar

ExtremesKernel ExtremesKernelFor(Dtype from) {
  return ASCTWIN_FORMS_OF(ChooseExtremesKernel).Active()(from);
}

RoundAndScanKernel RoundAndScanKernelFor(Dtype from) {
  return ASCTWIN_FORMS_OF(ChooseRoundAndScanKernel).Active()(from);
}

PeakKernel ActivePeakKernel() { return ASCTWIN_FORMS_OF(FindPeaks).Active(); }

ColumnPeakKernel ActiveColumnPeakKernel() { return ASCTWIN_FORMS_OF(RaiseColumnPeaks).Active(); }

}  // namespace asctwin
#endif
