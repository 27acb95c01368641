// What the tiling of blocks tells its kernel. The kernel is not modelled on one of the vendor's, so
// the names are ours.
#pragma once

#include "ops/blocks/panels.h"
#include "ops/blocks/scale_rule.h"

namespace asctwin {

inline constexpr uint64_t kBlocksAsRowsKey = 1;
inline constexpr uint64_t kBlocksAsColumnsKey = 2;

// A buffer for scales holds one for this many elements of a buffer for x.
inline constexpr int64_t kElementsPerScaleSlot = 8;

struct BlockTilingData {
  // These five are a BlockGrid.
  int64_t outer;
  int64_t length;
  int64_t inner;
  int64_t block;
  int64_t panelBlocks;
  int64_t pieceDepth;  // How much of each block is in UB at a time.
  int64_t capacity;    // The elements that a buffer holds.
  int64_t corePanels;
  int64_t lastCorePanels;
  uint32_t srcType;  // Both are the vendor's DT_ codes.
  uint32_t dstType;
  ScaleRule scaleRule;
  uint32_t rounding;  // A Rounding.
};

}  // namespace asctwin
