#include "asctwin/ops/gelu_quant.h"

#include "asctwin/base/error.h"
#include "asctwin/ops/support.h"
#include "ops/blocks/problem.h"
#include "ops/common/validate.h"
#include "ops/gelu_quant/problem.h"
#include "ops/gelu_quant/tiling.h"
#include "ops/offload/engine.h"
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

// The kernel takes a scale and an offset of one length, both in x's dtype or both in f32.
DeviceCall ForDevice(const GeluQuantProblem& problem, const Platform& platform) {
  const auto& [x, form, scale, offset, y, out_scale, rounding] = problem;
  const bool like_x = scale && scale->dtype == x.dtype && (!offset || offset->dtype == x.dtype);
  const Dtype operands = like_x ? x.dtype : Dtype::kF32;
  const OperandKind kind = !scale                ? OperandKind::kAbsent
                           : scale->Count() == 1 ? OperandKind::kScalar
                                                 : OperandKind::kVector;
  const int64_t columns = x.rank() == 0 ? 1 : x.shape.back();
  const GeluQuantSignature signature{.rows = x.Count() / columns,
                                     .columns = columns,
                                     .mode = out_scale ? QuantMode::kDynamic : QuantMode::kStatic,
                                     .activation = !form                    ? Activation::kIdentity
                                                   : form == GeluForm::kErf ? Activation::kErfGelu
                                                                            : Activation::kTanhGelu,
                                     .scale = kind,
                                     .offset = offset ? kind : OperandKind::kAbsent,
                                     .x = x.dtype,
                                     .operands = operands,
                                     .y = y.dtype,
                                     .rounding = rounding};
  return {KernelKind::kGeluQuant,
          TileGeluQuant(signature, platform),
          {{x, x.dtype}, {scale, operands}, {OnePerScale(offset, scale), operands}},
          {y, out_scale}};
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
  RunOnEngine(
      op.name, execution, problem.x.Count(), [&] { GeluQuantOnHost(problem, execution.platform); },
      [&] { return ForDevice(problem, execution.platform); });
}

Blocking RequireGroups(const Dims& shape, const DynamicQuantOptions& options) {
  return RequireBlocking(support::kDynamicQuant.name, shape, options.axis, "group_size",
                         options.group_size);
}

}  // namespace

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
  const Blocking groups = RequireGroups(x.shape, options);
  const bool along_last = groups.axis == x.rank() - 1;
  if (along_last && !options.group_size && y.dtype != Dtype::kI4) {
    return Run(kOp, {x, {}, {}, {}, y, out_scale, rounding}, options.execution);
  }
  RequireWholeBytes(kOp.name, y.dtype, x.shape);
  if (along_last && y.dtype == Dtype::kI4 && groups.size % 2 != 0 && x.Count() > 0) {
    throw InvalidArgument(Concat(kOp.name,
                                 ": int4 packs two elements into a byte, so groups along ",
                                 "the last axis must be even; group_size is ", groups.size));
  }
  // A group gets the scale that it would get as a row.
  const bool divides =
      ChooseRowScaleFormula(groups.size, options.execution.platform) == RowScaleFormula::kDivide;
  const ScaleRule rule = divides ? ScaleRule::kDivide : ScaleRule::kTimesReciprocal;
  QuantizeBlocks(kOp.name, {x, y, out_scale, groups, rule, rounding},
                 DynamicScaleShape(x.shape, options), options.execution);
}

Dims DynamicScaleShape(const Dims& shape, const DynamicQuantOptions& options) {
  const Blocking groups = RequireGroups(shape, options);
  return options.group_size ? groups.ScaleShape(shape) : WithoutAxis(shape, groups.axis);
}

}  // namespace asctwin
