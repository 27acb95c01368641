#include "asctwin/ops/gelu_quant.h"

#include "asctwin/base/arithmetic.h"
#include "asctwin/base/error.h"
#include "asctwin/ops/support.h"
#include "ops/common/validate.h"
#include "ops/gelu_quant/problem.h"
#include "tensor/overlap.h"

namespace asctwin {
namespace {

void RequireRowScales(std::string_view op, const GeluQuantProblem& problem, const View& out_scale) {
  const Dims& shape = problem.x.shape;
  RequireDtype(op, "the scale result", out_scale.dtype, {Dtype::kF32});
  RequireOutput(op, "the scale result", out_scale, shape.Leading(RequireAxis(op, -1, shape)), {});
  const auto overlaps = [&](const std::optional<ConstView>& other) {
    return other && Overlap(*other, out_scale);
  };
  if (overlaps(problem.x) || overlaps(problem.y) || overlaps(problem.scale)) {
    throw InvalidArgument(Concat(op, ": the scale result overlaps another argument"));
  }
}

void Run(const OperatorSupport& op, GeluQuantProblem problem, const Execution& execution) {
  RequireOutput(op.name, "out", problem.y, problem.x.shape,
                {{"x", &problem.x},
                 {"scale", IfPresent(problem.scale)},
                 {"offset", IfPresent(problem.offset)}});
  if (problem.out_scale) RequireRowScales(op.name, problem, *problem.out_scale);
  if (problem.scale) {
    const Scaling scaling =
        RequireScaling(op.name, problem.x.shape, -1, *problem.scale, "offset", problem.offset);
    problem.scale = scaling.scale;
    problem.offset = scaling.offset;
  }
  RequirePlatform(op.name, execution.platform);
  GeluQuantOnHost(problem, execution.platform);
}

}  // namespace

int64_t GeluQuantTileCapacity(QuantMode mode, const Platform& platform) {
  constexpr int64_t kReservedBytes = 8192;
  const int64_t buffers = mode == QuantMode::kStatic ? 11 : 13;
  return RoundDown((platform.ub_bytes - kReservedBytes) / (4 * buffers), 8);
}

RowScaleFormula ChooseRowScaleFormula(int64_t row_length, const Platform& platform) {
  return row_length <= GeluQuantTileCapacity(QuantMode::kDynamic, platform)
             ? RowScaleFormula::kTimesReciprocal
             : RowScaleFormula::kDivide;
}

void GeluQuant(const ConstView& x, const std::optional<ConstView>& scale,
               const std::optional<ConstView>& offset, const View& y,
               const std::optional<View>& out_scale, const GeluQuantOptions& options) {
  const Rounding rounding = RequireSupport(support::kGeluQuant, x.dtype, y.dtype, options.rounding);
  if (options.mode == QuantMode::kStatic) {
    if (!scale) throw InvalidArgument("gelu_quant: static mode needs a scale");
    if (out_scale) throw InvalidArgument("gelu_quant: static mode has no scale result");
  } else {
    if (offset) throw InvalidArgument("gelu_quant: an offset needs static mode; got dynamic");
    if (!out_scale) throw InvalidArgument("gelu_quant: dynamic mode needs a scale result");
  }
  Run(support::kGeluQuant, {x, options.form, scale, offset, y, out_scale, rounding},
      options.execution);
}

void DynamicQuant(const ConstView& x, const View& y, const View& out_scale,
                  const DynamicQuantOptions& options) {
  constexpr const OperatorSupport& kOp = support::kDynamicQuant;
  const Rounding rounding = RequireSupport(kOp, x.dtype, y.dtype, options.rounding);
  Run(kOp, {x, {}, {}, {}, y, out_scale, rounding}, options.execution);
}

}  // namespace asctwin
