#include "asctwin/ops/quantize.h"

#include "asctwin/base/error.h"
#include "asctwin/ops/support.h"
#include "ops/blocks/problem.h"
#include "ops/common/validate.h"
#include "ops/offload/engine.h"
#include "ops/quantize/problem.h"
#include "ops/quantize/tiling.h"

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

// The dtypes in which the device takes the scale and the offset. Any others are widened to f32.
std::pair<Dtype, Dtype> OperandDtypes(KernelKind kind, Dtype x, const Scaling& scaling) {
  using enum Dtype;
  const Dtype offset = scaling.offset ? scaling.offset->dtype : x;
  const bool all_alike = scaling.scale.dtype == x && offset == x;
  if (all_alike && (kind == KernelKind::kAscendQuant || x == kBf16)) return {x, x};
  const bool integer_offset = kind == KernelKind::kQuantize && DtypeSet{kI8, kU8, kI32}.Has(offset);
  return {kF32, integer_offset ? offset : kF32};
}

DeviceCall ForDevice(const QuantizeProblem& problem, int64_t axis, const Platform& platform) {
  const auto& [x, scaling, out, formula, rounding] = problem;
  const KernelKind kind =
      formula == ScaleFormula::kDivide ? KernelKind::kQuantize : KernelKind::kAscendQuant;
  const auto [scale_dtype, offset_dtype] = OperandDtypes(kind, x.dtype, scaling);
  const QuantizeSignature signature{
      .shape = x.shape,
      .axis = axis < 0 ? axis + x.rank() : axis,
      .one_scale = scaling.scale.Count() == 1,
      .x = x.dtype,
      .scale = scale_dtype,
      .offset = scaling.offset ? std::optional(offset_dtype) : std::nullopt,
      .y = out.dtype};
  return {kind,
          kind == KernelKind::kQuantize
              ? TileQuantize(signature, platform)
              : TileAscendQuant(signature, rounding, formula != ScaleFormula::kMultiply, platform),
          {{x, x.dtype},
           {scaling.scale, scale_dtype},
           {OnePerScale(scaling.offset, scaling.scale), offset_dtype}},
          {out}};
}

void Run(const char* op, const QuantizeProblem& problem, int64_t axis, const Execution& execution) {
  RunOnEngine(
      op, execution, problem.x.Count(), [&] { QuantizeOnHost(problem); },
      [&] { return ForDevice(problem, axis, execution.platform); });
}

void DequantizeGroups(const ConstView& y, const ConstView& scale,
                      const std::optional<ConstView>& zero_point, const View& out,
                      const DequantizeOptions& options) {
  const char* op = support::kDequantize.name;
  const Blocking groups =
      RequireBlocking(op, y.shape, options.axis.value_or(-1), "group_size", options.group_size);
  const Dims shape = groups.ScaleShape(y.shape);
  RequireDtype(op, "scale", scale.dtype, support::kScales);
  if (scale.shape != shape &&
      (shape[groups.axis] > 1 || scale.shape != WithoutAxis(shape, groups.axis))) {
    throw InvalidArgument(Concat(op, ": scale has shape ", scale.shape, "; expected ", shape,
                                 " for groups of ", *options.group_size, " along axis ",
                                 groups.axis, " of shape ", y.shape));
  }
  if (zero_point) RequireDtype(op, "zero_point", zero_point->dtype, support::kOffsets);
  if (zero_point && zero_point->Count() != 1 && zero_point->shape != scale.shape) {
    throw InvalidArgument(Concat(op, ": zero_point has shape ", zero_point->shape,
                                 "; expected one element, or scale's shape ", scale.shape));
  }
  RequireOutput(op, "out", out, y.shape,
                {{"the input", &y}, {"scale", &scale}, {"zero_point", IfPresent(zero_point)}});
  DequantizeBlocksOnHost({y, scale, zero_point, out, groups});
}

}  // namespace

void Quantize(const ConstView& x, const ConstView& scale,
              const std::optional<ConstView>& zero_point, const View& out,
              const QuantizeOptions& options) {
  constexpr const OperatorSupport& kOp = support::kQuantize;
  const Rounding rounding = RequireSupport(kOp, x.dtype, out.dtype);
  const Scaling scaling =
      RequireOperands(kOp.name, x, options.axis, scale, "zero_point", zero_point, out);
  Run(kOp.name, {x, scaling, out, ScaleFormula::kDivide, rounding}, options.axis,
      options.execution);
}

void AscendQuant(const ConstView& x, const ConstView& scale, const std::optional<ConstView>& offset,
                 const View& out, const AscendQuantOptions& options) {
  constexpr const OperatorSupport& kOp = support::kAscendQuant;
  const Rounding rounding = RequireSupport(kOp, x.dtype, out.dtype, options.rounding);
  const Scaling scaling = RequireOperands(kOp.name, x, options.axis, scale, "offset", offset, out);
  const ScaleFormula formula =
      options.sqrt_mode ? SqrtModeFormula(x.shape, scaling.scale.shape) : ScaleFormula::kMultiply;
  Run(kOp.name, {x, scaling, out, formula, rounding}, options.axis, options.execution);
}

void Dequantize(const ConstView& y, const ConstView& scale,
                const std::optional<ConstView>& zero_point, const View& out,
                const DequantizeOptions& options) {
  constexpr const OperatorSupport& kOp = support::kDequantize;
  RequireSupport(kOp, y.dtype, out.dtype);
  if (options.group_size) return DequantizeGroups(y, scale, zero_point, out, options);
  DequantizeOnHost(
      y, RequireOperands(kOp.name, y, options.axis, scale, "zero_point", zero_point, out), out);
}

}  // namespace asctwin
