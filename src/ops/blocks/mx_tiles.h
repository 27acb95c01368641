// The usual case of mx_quant in two passes over a whole tile: blocks of 32 along the last axis, and
// ties to even. It has only SIMD forms. The general path is its definition, and takes what it
// leaves.
#pragma once

#include "numerics/tile.h"
#include "ops/blocks/scale_rule.h"

namespace asctwin {

inline constexpr int64_t kMxTileBlock = 32;

struct MxTileScales {
  uint8_t codes[kTileElements / kMxTileBlock];
  uint32_t operands[kTileElements / kMxTileBlock];  // What `round` needs of each block's scale.
};

struct MxTileKernels {
  // False if a block has NaN or infinity, or so small a peak that subnormal inputs matter.
  bool (*find_scales)(TileInput x, ScaleRule rule, MxTileScales& scales) = nullptr;
  void (*round)(TileInput x, const MxTileScales& scales, TileOutput y) = nullptr;
};

// Both are null on the scalar target.
MxTileKernels MxTileKernelsFor(Dtype from, Dtype to);

}  // namespace asctwin
