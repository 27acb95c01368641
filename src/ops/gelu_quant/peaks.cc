#include "ops/gelu_quant/peaks.h"

#include <algorithm>

#include "asctwin/numerics/math.h"
#include "numerics/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/gelu_quant/peaks.cc"
#include <hwy/foreach_target.h>

#if ASCTWIN_IS_SIMD_TARGET
#include "numerics/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {
namespace {

constexpr int64_t kLanes = hn::MaxLanes(F32Tag());

// Magnitudes order as their bits do, and NaN's bits are the largest.
void FindPeaks(const float* values, int64_t rows, int64_t length, float* peaks) {
  const F32Tag df;
  const hn::RebindToSigned<F32Tag> di;
  const auto size_of = [&](F32Lanes v) HWY_ATTR { return hn::BitCast(di, hn::Abs(v)); };
  if (length < kLanes && rows >= kLanes) {
    // One row per lane. The last group overlaps the one before.
    const auto starts = hn::Mul(hn::Iota(di, 0), Splat(di, length));
    for (int64_t next = 0; next < rows; next += kLanes) {
      const int64_t row = std::min(next, rows - kLanes);
      auto peak = hn::Zero(di);
      for (int64_t i = 0; i < length; ++i) {
        peak = hn::Max(peak, size_of(hn::GatherIndex(df, values + row * length + i, starts)));
      }
      hn::StoreU(hn::BitCast(df, peak), df, peaks + row);
    }
    return;
  }
  const int64_t body = length / kLanes * kLanes;
  const auto in_tail = hn::FirstN(di, length - body);
  for (int64_t row = 0; row < rows; ++row, values += length) {
    auto peak = hn::IfThenElseZero(in_tail, size_of(hn::LoadU(df, values + body)));
#pragma GCC unroll 4
    for (int64_t i = 0; i < body; i += kLanes)
      peak = hn::Max(peak, size_of(hn::LoadU(df, values + i)));
    peaks[row] = hn::GetLane(hn::BitCast(df, hn::MaxOfLanes(di, peak)));
  }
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

}  // namespace
}  // namespace scalar

PeakKernel ActivePeakKernel() { return ASCTWIN_FORMS_OF(FindPeaks).Active(); }

}  // namespace asctwin
#endif
