#include "ops/gelu_quant/stages.h"

#include "asctwin/numerics/math.h"
#include "asctwin/numerics/simd_target.h"
#include "ops/blocks/scale_rule.h"
#include "ops/gelu_quant/peaks.h"
#include "tensor/tile_stream.h"

namespace asctwin {
namespace {

// Of the first `count` values, or a NaN if they have one.
float LargestMagnitude(const F32Operand& operand, int64_t count) {
  const ExtremesKernel widen_extremes = ExtremesKernelFor(Dtype::kF32);
  TileReader values({operand.view().data, Dtype::kF32, {count}});
  Extremes extremes;
  for (int64_t left = count; left > 0; left -= kTileElements) {
    const int64_t piece = std::min(left, kTileElements);
    widen_extremes(values.Read(piece), Padded(piece), extremes);
  }
  return extremes.magnitude;
}

// The exact GELU of a 16-bit float is one lookup. The estimate does not beat that where it must run
// twice, as under column scales, nor on narrow vectors unless it also spares a division.
bool EstimatePays(const GeluQuantProblem& call) {
  if (!call.form || call.y.dtype != Dtype::kI8) return false;
  if (call.x.dtype == Dtype::kF32) return true;
  if (call.out_scale) return !call.scale || call.scale->Count() == 1;
  return ActiveSimdTarget() == SimdTarget::kAvx512;
}

}  // namespace

GeluQuantStages::GeluQuantStages(const GeluQuantProblem& call, const Platform& platform)
    : problem(call),
      scale(call.scale, 1, call.x.shape),
      offset(call.offset, kNoOffset, call.x.shape),
      activate(ActivationKernelFor(call.x.dtype, call.form)),
      limit(LargestValue(call.y.dtype)) {
  if (call.x.Count() == 0) return;
  if (call.out_scale) formula = ChooseRowScaleFormula(call.x.shape.back(), platform);
  if (EstimatePays(call)) estimator = GeluEstimatorFor(call.x.dtype);
  if (estimator && call.scale) largest_scale = LargestMagnitude(scale, call.scale->Count());
  if (estimator && call.offset) largest_offset = LargestMagnitude(offset, call.offset->Count());
}

void GeluQuantStages::TurnPeaksIntoScales(float* peaks, int64_t rows) const {
  const float reciprocal = 1 / limit;
  if (formula == RowScaleFormula::kTimesReciprocal) {
    for (int64_t i = 0; i < rows; ++i) peaks[i] = Canonical(peaks[i] * reciprocal);
  } else {
    for (int64_t i = 0; i < rows; ++i) peaks[i] = Div(peaks[i], limit);
  }
}

}  // namespace asctwin
