#include "asctwin/ops/mx_quant.h"

#include "asctwin/base/error.h"
#include "asctwin/ops/support.h"
#include "ops/blocks/problem.h"
#include "ops/blocks/tiling.h"
#include "ops/common/validate.h"
#include "ops/offload/engine.h"

namespace asctwin {
namespace {

Blocking RequireMxBlocking(std::string_view op, const Dims& shape, int64_t axis, int64_t size) {
  constexpr int64_t kUnit = 32;
  constexpr int64_t kLargest = 1024;
  if (size < kUnit || size > kLargest || size % kUnit != 0) {
    throw InvalidArgument(Concat(op, ": block_size is ", size, "; expected a multiple of ", kUnit,
                                 " from ", kUnit, " to ", kLargest));
  }
  return RequireBlocking(op, shape, axis, "block_size", size);
}

}  // namespace

Dims MxScaleShape(std::string_view op, const Dims& shape, int64_t axis, int64_t block_size) {
  return RequireMxBlocking(op, shape, axis, block_size).ScaleShape(shape);
}

void MxQuant(const ConstView& x, const View& y, const View& scales, const MxQuantOptions& options) {
  constexpr const OperatorSupport& kOp = support::kMxQuant;
  const Rounding rounding = RequireSupport(kOp, x.dtype, y.dtype, options.rounding);
  const bool rounds_up = options.scale_rule == MxScaleRule::kCeil;
  if (rounds_up && Bits(y.dtype) != 8) {
    throw InvalidArgument(
        Concat(kOp.name, ": ", Name(y.dtype), " does not take scale_rule 'ceil'; expected floor"));
  }
  RequireWholeBytes(kOp.name, y.dtype, x.shape);
  const Blocking blocking = RequireMxBlocking(kOp.name, x.shape, options.axis, options.block_size);
  const ScaleRule rule = rounds_up ? ScaleRule::kMxCeil : ScaleRule::kMxFloor;
  QuantizeBlocks(kOp.name, {x, y, scales, blocking, rule, rounding}, blocking.ScaleShape(x.shape),
                 options.execution);
}

void MxDequantize(const ConstView& y, const ConstView& scales, const View& out,
                  const MxDequantizeOptions& options) {
  constexpr const OperatorSupport& kOp = support::kMxDequantize;
  RequireSupport(kOp, y.dtype, out.dtype);
  RequireDtype(kOp.name, "scales", scales.dtype, {Dtype::kE8m0, Dtype::kU8});
  RequireWholeBytes(kOp.name, y.dtype, y.shape);
  const Blocking blocking = RequireMxBlocking(kOp.name, y.shape, options.axis, options.block_size);
  if (scales.shape != blocking.ScaleShape(y.shape)) {
    throw InvalidArgument(Concat(kOp.name, ": scales has shape ", scales.shape, "; expected ",
                                 blocking.ScaleShape(y.shape), " for blocks of ",
                                 options.block_size, " along axis ", blocking.axis, " of shape ",
                                 y.shape));
  }
  RequireOutput(kOp.name, "out", out, y.shape, {{"the input", &y}, {"scales", &scales}});
  const ConstView codes(scales.data, Dtype::kE8m0, scales.shape, scales.strides);
  const auto on_host = [&] { DequantizeBlocksOnHost({y, codes, std::nullopt, out, blocking}); };
  RunOnEngine(kOp.name, options.execution, y.Count(), on_host, [&] {
    const BlockSignature call{blocking.GridOf(y.shape), y.dtype, out.dtype, ScaleRule::kMxFloor,
                              Rounding::kRint};
    return DeviceCall{KernelKind::kMxDequantize,
                      TileBlocks(call, options.execution.platform),
                      {{y, y.dtype}, {codes, codes.dtype}},
                      {out}};
  });
}

}  // namespace asctwin
