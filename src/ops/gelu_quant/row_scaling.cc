#include "ops/gelu_quant/row_scaling.h"

#include <algorithm>

#include "asctwin/numerics/math.h"
#include "numerics/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/gelu_quant/row_scaling.cc"
#include <hwy/foreach_target.h>

#if ASCTWIN_IS_SIMD_TARGET
#include "asctwin/numerics/math-inl.h"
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

// Rows shorter than a vector: each lane picks its row's scale.
void DivideShortRows(float* values, int64_t rows, int64_t length, const float* scales) {
  const F32Tag df;
  const hn::RebindToSigned<F32Tag> di;
  // A group of kLanes rows is `length` vectors, whose lanes map to rows alike in every group.
  HWY_ALIGN int32_t row_of[kLanes * kLanes];
  for (int32_t row = 0; row < kLanes; ++row) std::fill_n(row_of + row * length, length, row);
  for (int64_t row = 0; row < rows; row += kLanes) {
    const F32Lanes group_scales = FlushSubnormal(hn::LoadU(df, scales + row));
    const int64_t count = std::min(kLanes, rows - row) * length;
    for (int64_t i = 0; i < count; i += kLanes) {
      const auto lanes = hn::IndicesFromVec(df, hn::Load(di, row_of + i));
      float* at = values + row * length + i;
      const F32Lanes dividend = FlushSubnormal(hn::LoadU(df, at));
      hn::StoreU(hn::Div(dividend, hn::TableLookupLanes(group_scales, lanes)), df, at);
    }
  }
}

void DivideRows(float* values, int64_t rows, int64_t length, const float* scales) {
  if (length < kLanes) return DivideShortRows(values, rows, length, scales);
  const F32Tag df;
  for (int64_t row = 0; row < rows; ++row, values += length) {
    const F32Lanes scale = hn::Set(df, scales[row]);
    const auto divide_with = [&](const auto& quotient) HWY_ATTR {
      // The last vector may overlap the one before, so it is read first.
      const F32Lanes last = quotient(hn::LoadU(df, values + length - kLanes));
      for (int64_t i = 0; i < length - kLanes; i += kLanes) {
        hn::StoreU(quotient(hn::LoadU(df, values + i)), df, values + i);
      }
      hn::StoreU(last, df, values + length - kLanes);
    };
    // From this scale on, a subnormal dividend gives a negligible quotient, flushed or not.
    if (scales[row] >= 0x1p-100F) {
      divide_with([&](F32Lanes v) HWY_ATTR { return hn::Div(v, scale); });
    } else {
      divide_with([&](F32Lanes v) HWY_ATTR { return DivAnyNan(v, scale); });
    }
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

void DivideRows(float* values, int64_t rows, int64_t length, const float* scales) {
  for (int64_t i = 0; i < rows * length; ++i) values[i] = Div(values[i], scales[i / length]);
}

}  // namespace
}  // namespace scalar

RowKernels ActiveRowKernels() {
  return {ASCTWIN_FORMS_OF(FindPeaks).Active(), ASCTWIN_FORMS_OF(DivideRows).Active()};
}

}  // namespace asctwin
#endif
