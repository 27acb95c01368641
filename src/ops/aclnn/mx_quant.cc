// aclnnDynamicMxQuant.
#include "asctwin/ops/mx_quant.h"

#include <cstring>

#include "asctwin/ops/cast.h"
#include "asctwin/ops/support.h"
#include "asctwin/tensor/buffer.h"
#include "ops/aclnn/arguments.h"
#include "ops/aclnn/phases.h"

namespace asctwin::aclnn {
namespace {

// The vendor keeps the scales of two consecutive blocks together, on a new last axis. This is that
// layout as a view of scales that are padded to an even number of blocks.
View InPairs(View padded, int axis) {
  padded.shape[axis] /= 2;
  padded.shape.Append(2);
  padded.strides.Append(padded.strides[axis]);
  padded.strides[axis] *= 2;
  return padded;
}

Work CheckMxQuant(const Tensor& x, int64_t axis, const char* round_mode, int64_t dst_type,
                  int64_t block_size, int64_t scale_alg, const Tensor& y, const Tensor& mxscale) {
  const Dtype from = x.RequireDtype(support::kMxQuant.inputs);
  y.RequireDtype(support::kMxDequantize.inputs);
  mxscale.RequireDtype({Dtype::kE8m0});
  Require(y.type == dst_type, "dstType is ", TypeName(dst_type), ", but yOut is ",
          TypeName(y.type));
  for (const Tensor* tensor : {&x, &y, &mxscale}) tensor->RequirePlainFormat();
  x.RequireRank(1, kMaxRank - 1);
  y.RequireShapeOf(x);
  Require(scale_alg == 0 || scale_alg == 1, "scaleAlg is ", scale_alg, "; expected 0 or 1");
  const Rounding rounding =
      round_mode == nullptr ? Rounding::kRint : ParseRounding("roundModeOptional", round_mode);

  const Dims blocks = MxScaleShape("x", x.Shape(), axis, block_size);
  const int index = static_cast<int>(axis < 0 ? axis + x.rank() : axis);
  Require(from != Dtype::kF32 || (block_size == 32 && x.extents[index] >= block_size),
          "float32 needs a blocksize of 32 and at least as many elements along the axis; got ",
          block_size, " and ", x.extents[index]);
  Dims padded = blocks;
  padded[index] += blocks[index] % 2;
  const Dims pairs = InPairs({nullptr, Dtype::kE8m0, padded}, index).shape;
  Require(mxscale.Shape() == pairs, "mxscaleOut has shape ", mxscale.Shape(), "; expected ", pairs);

  const View input = x.AsView();
  const View result = y.AsView();
  const View paired = mxscale.AsView();
  Require(IsDense(result) && IsDense(paired), "yOut and mxscaleOut must be contiguous");
  const auto run = [=](const Execution& execution) {
    const Buffer buffer(Dtype::kE8m0, padded);
    std::memset(buffer.data(), 0, buffer.bytes());
    View scales = buffer.view();
    scales.shape = blocks;
    MxQuant(input, result, scales,
            {axis, block_size, rounding, static_cast<MxScaleRule>(scale_alg), execution});
    if (execution.engine != Engine::kPlanOnly) Cast(InPairs(buffer.view(), index), paired);
  };
  return {run, {result, paired}, {input}};
}

}  // namespace
}  // namespace asctwin::aclnn

aclnnStatus aclnnDynamicMxQuantGetWorkspaceSize(const aclTensor* x, int64_t axis,
                                                const char* round_mode, int64_t dst_type,
                                                int64_t block_size, int64_t scale_alg,
                                                const aclTensor* y, const aclTensor* mxscale,
                                                uint64_t* workspace_size,
                                                aclOpExecutor** executor) {
  using namespace asctwin::aclnn;
  const KeptText mode(round_mode);
  return PhaseOne(__func__, Handles::Of({x}, {y, mxscale}), workspace_size, executor, [=] {
    return CheckMxQuant(Required(x, "x"), axis, mode.get(), dst_type, block_size, scale_alg,
                        Required(y, "yOut"), Required(mxscale, "mxscaleOut"));
  });
}
