#include "ops/gelu_quant/peaks.h"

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

}  // namespace
}  // namespace scalar

PeakKernel ActivePeakKernel() { return ASCTWIN_FORMS_OF(FindPeaks).Active(); }

ColumnPeakKernel ActiveColumnPeakKernel() { return ASCTWIN_FORMS_OF(RaiseColumnPeaks).Active(); }

}  // namespace asctwin
#endif
