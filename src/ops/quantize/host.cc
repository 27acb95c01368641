#include "asctwin/base/float_mode.h"
#include "ops/quantize/problem.h"
#include "tensor/traversal.h"

namespace asctwin {
namespace {

// A quotient far below 2^-24 can move a sum only if that rounds to zero, whose sign only the OCP
// floats keep.
bool FlushingMatters(const QuantizeProblem& problem, const F32Operand& scale) {
  const Dtype to = problem.out.dtype;
  if (problem.scaling.offset && (to == Dtype::kE4m3 || to == Dtype::kE5m2)) return true;
  return HasExtremeScale(scale.view().data, problem.scaling.scale.Count());
}

// Whether many rows share a scale for each column, so that its reciprocal is worth keeping.
bool RepeatsColumnScales(const QuantizeProblem& problem) {
  constexpr int64_t kFewestRows = 32;
  const ConstView& scale = problem.scaling.scale;
  return scale.rank() > 0 && scale.shape.back() > 1 &&
         problem.x.Count() >= kFewestRows * scale.Count();
}

std::vector<float> Reciprocals(TileInput scales, int64_t count) {
  const ScopedFloatMode float_mode;
  std::vector<float> reciprocals(count);
  std::memcpy(reciprocals.data(), scales.data, count * sizeof(float));
  for (float& value : reciprocals) value = 1 / value;
  return reciprocals;
}

}  // namespace

void QuantizeOnHost(const QuantizeProblem& problem) {
  const ConstView& x = problem.x;
  const F32Operand scale(problem.scaling.scale, 1, x.shape);
  const F32Operand offset(problem.scaling.offset, kNoOffset, x.shape);
  const bool unflushed =
      problem.formula == ScaleFormula::kDivide && !FlushingMatters(problem, scale);
  const TileScaler scaler(x.dtype, unflushed ? ScaleFormula::kDivideUnflushed : problem.formula,
                          problem.out.dtype, problem.rounding);
  if (!scaler.UsesReciprocals() || !RepeatsColumnScales(problem)) {
    return ForEachTile(WorkOf(scaler), scaler, problem.out, x, scale.view(), offset.view());
  }
  const std::vector<float> reciprocals = Reciprocals(scale.view().data, x.shape.back());
  ForEachTile(WorkOf(scaler), scaler, problem.out, x, scale.view(),
              BroadcastTo({reciprocals.data(), Dtype::kF32, {x.shape.back()}}, x.shape),
              offset.view());
}

void DequantizeOnHost(const ConstView& y, const Scaling& scaling, const View& out) {
  const F32Operand scale(scaling.scale, 1, y.shape);
  const F32Operand zero_point(scaling.offset, 0, y.shape);
  const TileScaler scaler(y.dtype, ScaleFormula::kUndo, out.dtype, Rounding::kRint);
  ForEachTile(WorkOf(scaler), scaler, out, y, scale.view(), zero_point.view());
}

}  // namespace asctwin
