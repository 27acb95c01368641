// How both engines walk a tensor whose elements share scales in blocks along one axis.
//
// A panel is a few neighbouring blocks of one length, whose scales are consecutive in memory. Along
// the last axis its blocks follow one another. Along any other they stand side by side, as columns.
#pragma once

#include <algorithm>

#include "asctwin/base/arithmetic.h"

namespace asctwin {

struct Panel {
  int64_t start;        // Its first element, in row-major order.
  int64_t first_scale;  // The same among the scales.
  int64_t blocks;
  int64_t depth;  // The elements in each block.
};

// A tensor with at least one element, as (outer, length, inner).
struct BlockGrid {
  int64_t outer;
  int64_t length;
  int64_t inner;
  int64_t block;         // At most `length`.
  int64_t panel_blocks;  // The most in a panel.

  constexpr bool BlocksAreColumns() const { return inner > 1; }

  constexpr int64_t Panels() const { return outer * PanelsPerSlice(); }

  constexpr Panel PanelAt(int64_t index) const {
    const int64_t slice = index / PanelsPerSlice();
    const int64_t within = index % PanelsPerSlice();
    int64_t first_block = 0;
    int64_t column = 0;
    int64_t blocks = 0;
    if (BlocksAreColumns()) {
      first_block = within / CeilDiv(inner, panel_blocks);
      column = within % CeilDiv(inner, panel_blocks) * panel_blocks;
      blocks = std::min(panel_blocks, inner - column);
    } else {
      const int64_t whole = length / block;
      first_block = std::min(within * panel_blocks, whole);
      blocks = std::clamp<int64_t>(whole - first_block, 1, panel_blocks);
    }
    return {(slice * length + first_block * block) * inner + column,
            (slice * CeilDiv(length, block) + first_block) * inner + column, blocks,
            std::min(block, length - first_block * block)};
  }

  // Along the last axis, a short last block is a panel of its own.
  constexpr int64_t PanelsPerSlice() const {
    if (BlocksAreColumns()) return CeilDiv(length, block) * CeilDiv(inner, panel_blocks);
    return CeilDiv(length / block, panel_blocks) + (length % block == 0 ? 0 : 1);
  }
};

}  // namespace asctwin
