#include "asctwin/ops/quantize.h"

#include "asctwin/ops/support.h"
#include "ops/common/validate.h"
#include "ops/quantize/problem.h"

namespace asctwin {
namespace {

Scaling RequireOperands(std::string_view op, const ConstView& x, std::optional<int64_t> axis,
                        const ConstView& scale, std::string_view offset_name,
                        const std::optional<ConstView>& offset, const View& out) {
  const Scaling scaling = RequireScaling(op, x.shape, axis, scale, offset_name, offset);
  RequireOutput(op, "out", out, x.shape,
                {{"the input", &x}, {"scale", &scale}, {offset_name, IfPresent(offset)}});
  return scaling;
}

// The device squares the scale first, except in its per-head kernel, where one scale covers
// several consecutive elements.
ScaleFormula SqrtModeFormula(const Dims& shape, const Dims& scale_shape) {
  for (int axis = 0; axis < scale_shape.rank(); ++axis) {
    if (scale_shape[axis] > 1 && shape.Count(axis + 1) > 1) return ScaleFormula::kMultiplyTwice;
  }
  return ScaleFormula::kMultiplyBySquare;
}

void Run(std::string_view op, const QuantizeProblem& problem, const Execution& execution) {
  RequirePlatform(op, execution.platform);
  QuantizeOnHost(problem);
}

}  // namespace

void Quantize(const ConstView& x, const ConstView& scale,
              const std::optional<ConstView>& zero_point, const View& out,
              const QuantizeOptions& options) {
  constexpr const OperatorSupport& kOp = support::kQuantize;
  const Rounding rounding = RequireSupport(kOp, x.dtype, out.dtype);
  const Scaling scaling =
      RequireOperands(kOp.name, x, options.axis, scale, "zero_point", zero_point, out);
  Run(kOp.name, {x, scaling, out, ScaleFormula::kDivide, rounding}, options.execution);
}

void AscendQuant(const ConstView& x, const ConstView& scale, const std::optional<ConstView>& offset,
                 const View& out, const AscendQuantOptions& options) {
  constexpr const OperatorSupport& kOp = support::kAscendQuant;
  const Rounding rounding = RequireSupport(kOp, x.dtype, out.dtype, options.rounding);
  const Scaling scaling = RequireOperands(kOp.name, x, options.axis, scale, "offset", offset, out);
  const ScaleFormula formula =
      options.sqrt_mode ? SqrtModeFormula(x.shape, scaling.scale.shape) : ScaleFormula::kMultiply;
  Run(kOp.name, {x, scaling, out, formula, rounding}, options.execution);
}

void Dequantize(const ConstView& y, const ConstView& scale,
                const std::optional<ConstView>& zero_point, const View& out,
                const DequantizeOptions& options) {
  constexpr const OperatorSupport& kOp = support::kDequantize;
  RequireSupport(kOp, y.dtype, out.dtype);
  DequantizeOnHost(
      y, RequireOperands(kOp.name, y, options.axis, scale, "zero_point", zero_point, out), out);
}

}  // namespace asctwin
