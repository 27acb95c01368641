#include "asctwin/base/error.h"
#include "ops/blocks/problem.h"
#include "ops/blocks/tiling.h"
#include "ops/common/validate.h"
#include "ops/offload/engine.h"
#include "tensor/overlap.h"

namespace asctwin {

Dims Blocking::ScaleShape(Dims shape) const {
  shape[axis] = CeilDiv(shape[axis], size);
  return shape;
}

BlockGrid Blocking::GridOf(const Dims& shape) const {
  BlockGrid grid{shape.Leading(axis).Count(), shape[axis], shape.Count(axis + 1), size, 1};
  // With no short block between them, the rows are one long row.
  if (!grid.BlocksAreColumns() && grid.length % size == 0) {
    grid.length *= grid.outer;
    grid.outer = 1;
  }
  return grid;
}

Blocking RequireBlocking(std::string_view op, const Dims& shape, int64_t axis,
                         std::string_view name, std::optional<int64_t> size) {
  const int index = RequireAxis(op, axis, shape);
  if (size && *size < 1) {
    throw InvalidArgument(Concat(op, ": ", name, " is ", *size, "; expected 1 or more"));
  }
  const int64_t whole = std::max<int64_t>(shape[index], 1);
  return {index, std::min(size.value_or(whole), whole)};
}

Dims WithoutAxis(const Dims& shape, int axis) {
  Dims rest = shape.Leading(axis);
  for (int later = axis + 1; later < shape.rank(); ++later) rest.Append(shape[later]);
  return rest;
}

void QuantizeBlocks(const char* op, const BlockQuantProblem& problem, const Dims& scale_shape,
                    const Execution& execution) {
  const ConstView& x = problem.x;
  const View& y = problem.y;
  const View& scales = problem.scales;
  RequireOutput(op, "out", y, x.shape, {{"x", &x}});
  RequireDtype(op, "the scale result", scales.dtype,
               {IsMx(problem.rule) ? Dtype::kE8m0 : Dtype::kF32});
  RequireOutput(op, "the scale result", scales, scale_shape, {});
  if (Overlap(x, scales) || Overlap(y, scales)) {
    throw InvalidArgument(Concat(op, ": the scale result overlaps another argument"));
  }
  const auto for_device = [&] {
    const BlockSignature call{problem.blocking.GridOf(x.shape), x.dtype, y.dtype, problem.rule,
                              problem.rounding};
    return DeviceCall{
        KernelKind::kBlockQuant, TileBlocks(call, execution.platform), {{x, x.dtype}}, {y, scales}};
  };
  RunOnEngine(
      op, execution, x.Count(), [&] { QuantizeBlocksOnHost(problem); }, for_device);
}

}  // namespace asctwin
