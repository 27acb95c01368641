#pragma once

#include "asctwin/ops/plan.h"
#include "ops/blocks/tiling_data.h"

namespace asctwin {

// A quantization in blocks or its inverse, as the kernel gets it.
struct BlockSignature {
  BlockGrid grid;
  Dtype from;
  Dtype to;
  ScaleRule rule;
  Rounding rounding;
};

Plan TileBlocks(const BlockSignature& call, const Platform& platform);

}  // namespace asctwin
