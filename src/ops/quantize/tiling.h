#pragma once

#include <optional>

#include "asctwin/numerics/rounding.h"
#include "asctwin/ops/plan.h"

namespace asctwin {

// A call of Quantize or AscendQuant with at least one element, as its kernel gets it.
struct QuantizeSignature {
  Dims shape;
  int64_t axis;  // Counted from 0. With one scale it is only recorded.
  bool one_scale;
  Dtype x;
  Dtype scale;
  std::optional<Dtype> offset;
  Dtype y;
};

Plan TileQuantize(const QuantizeSignature& call, const Platform& platform);
Plan TileAscendQuant(const QuantizeSignature& call, Rounding rounding, bool sqrt_mode,
                     const Platform& platform);

}  // namespace asctwin
