#pragma once

#include "asctwin/ops/gelu_quant.h"
#include "asctwin/ops/plan.h"
#include "ops/gelu_quant/tiling_data.h"

namespace asctwin {

// A call of GeluQuant or DynamicQuant with at least one element, as its kernel gets it.
struct GeluQuantSignature {
  int64_t rows;
  int64_t columns;
  QuantMode mode;
  Activation activation;
  OperandKind scale;
  OperandKind offset;
  Dtype x;
  Dtype operands;  // That of x, or f32.
  Dtype y;
  Rounding rounding;
};

Plan TileGeluQuant(const GeluQuantSignature& call, const Platform& platform);

}  // namespace asctwin
