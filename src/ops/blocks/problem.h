// Quantization in blocks, and its inverse: what mx_quant and dynamic_quant's axis and groups share.
#pragma once

#include <optional>
#include <string_view>

#include "asctwin/ops/execution.h"
#include "asctwin/tensor/view.h"
#include "ops/blocks/panels.h"
#include "ops/blocks/scale_rule.h"

namespace asctwin {

struct Blocking {
  int axis;
  int64_t size;

  // `shape` with the number of blocks along the axis.
  Dims ScaleShape(Dims shape) const;
  // Needs at least one element. Its panels have one block until the caller says otherwise.
  BlockGrid GridOf(const Dims& shape) const;
};

// `name` is that of the size. Without a size, the whole axis is one block.
Blocking RequireBlocking(std::string_view op, const Dims& shape, int64_t axis,
                         std::string_view name, std::optional<int64_t> size);

Dims WithoutAxis(const Dims& shape, int axis);

struct BlockQuantProblem {
  ConstView x;
  View y;
  View scales;  // In the order of Blocking::ScaleShape().
  Blocking blocking;
  ScaleRule rule;
  Rounding rounding;
};

// Checks the two outputs, and runs.
void QuantizeBlocks(const char* op, const BlockQuantProblem& problem, const Dims& scale_shape,
                    const Execution& execution);
void QuantizeBlocksOnHost(const BlockQuantProblem& problem);

struct BlockDequantProblem {
  ConstView y;
  ConstView scales;
  std::optional<ConstView> zero_points;  // One, or one per scale.
  View out;
  Blocking blocking;
};

void DequantizeBlocksOnHost(const BlockDequantProblem& problem);

}  // namespace asctwin
