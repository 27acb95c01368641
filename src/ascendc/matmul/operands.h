// The way of a base block's inputs to L0A, L0B and the bias table.
#pragma once

#include "ascendc/matmul/workbench.h"

namespace asctwin::matmul {

// A line is a row of A or a column of B.
struct Block {
  int64_t first_line;
  int64_t lines;
  int64_t first_k;
  int64_t depth;
};

// The place in the cube core's own L1 of one that a client may have named.
Endpoint InOwnL1(const Endpoint& place);

// With its MX scales or sparse indices. MTE1 has waited for `l0` to be free.
void LoadBlock(const Work& work, Workbench& bench, Side side, const Block& block,
               const Endpoint& l0);

void LoadBias(const Work& work, const Workbench& bench, const Tile& tile);

}  // namespace asctwin::matmul
