#include "ops/quantize/problem.h"
#include "tensor/traversal.h"

namespace asctwin {
namespace {

// A quotient far below 2^-24 can move a sum only if that rounds to zero, whose sign only the OCP
// floats keep.
bool FlushingMatters(const QuantizeProblem& problem, const F32Operand& scale) {
  const Dtype to = problem.out.dtype;
  if (problem.scaling.offset && (to == Dtype::kE4m3 || to == Dtype::kE5m2)) return true;
  return HasTinyScale(scale.view().data, problem.scaling.scale.Count());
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
  ForEachTile(Work::kLight, scaler, problem.out, x, scale.view(), offset.view());
}

void DequantizeOnHost(const ConstView& y, const Scaling& scaling, const View& out) {
  const F32Operand scale(scaling.scale, 1, y.shape);
  const F32Operand zero_point(scaling.offset, 0, y.shape);
  const TileScaler scaler(y.dtype, ScaleFormula::kUndo, out.dtype, Rounding::kRint);
  ForEachTile(Work::kLight, scaler, out, y, scale.view(), zero_point.view());
}

}  // namespace asctwin
