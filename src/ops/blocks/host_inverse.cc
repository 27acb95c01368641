#include <vector>

#include "asctwin/ops/cast.h"
#include "ops/blocks/problem.h"
#include "ops/common/tile_scaler.h"
#include "tensor/traversal.h"

namespace asctwin {
namespace {

// Gives each of `count` consecutive elements, from `first` on, the value of its block.
void SpreadOverBlocks(const BlockGrid& grid, const float* per_block, int64_t first, int64_t count,
                      float* spread) {
  int64_t column = first % grid.inner;
  int64_t along = first / grid.inner % grid.length;
  int64_t block_end = std::min(RoundDown(along, grid.block) + grid.block, grid.length);
  const int64_t slice = first / grid.inner / grid.length;
  per_block += (slice * CeilDiv(grid.length, grid.block) + along / grid.block) * grid.inner;
  while (count > 0) {
    int64_t run = 0;
    if (grid.BlocksAreColumns()) {
      run = std::min(grid.inner - column, count);
      std::copy_n(per_block + std::exchange(column, 0), run, spread);
      ++along;
    } else {
      run = std::min(block_end - along, count);
      std::fill_n(spread, run, *per_block);
      along += run;
    }
    spread += run;
    count -= run;
    if (along < block_end) continue;
    per_block += grid.inner;
    if (along == grid.length) along = 0;
    block_end = std::min(along + grid.block, grid.length);
  }
}

// A scale or a zero point for each element of a tile. It is one thread's.
class BlockOperand {
 public:
  BlockOperand(const BlockGrid& grid, const std::vector<float>& values)
      : grid_(grid), per_block_(values.data()), is_single_(values.size() == 1) {
    std::ranges::fill(spread_, *per_block_);
  }

  OperandTile At(int64_t first, int64_t count) {
    if (!is_single_) SpreadOverBlocks(grid_, per_block_, first, count, spread_);
    return {reinterpret_cast<const std::byte*>(spread_), is_single_ ? 0 : -1};
  }

 private:
  const BlockGrid& grid_;
  const float* per_block_;
  bool is_single_;
  alignas(kCacheLineBytes) float spread_[kTileElements];
};

// Absent values are one zero.
std::vector<float> DenseFloats(const std::optional<ConstView>& values) {
  if (!values) return {0};
  std::vector<float> floats(values->Count());
  Cast(*values, {floats.data(), Dtype::kF32, values->shape});
  return floats;
}

}  // namespace

void DequantizeBlocksOnHost(const BlockDequantProblem& problem) {
  const int64_t total = problem.y.Count();
  if (total == 0) return;
  const BlockGrid grid = problem.blocking.GridOf(problem.y.shape);
  const std::vector<float> all_scales = DenseFloats(problem.scales);
  const std::vector<float> all_zero_points = DenseFloats(problem.zero_points);
  const TileScaler undo(problem.y.dtype, ScaleFormula::kUndo, problem.out.dtype, Rounding::kRint);
  ShareQueue shares(total, kTileElements, 1, Work::kLight);
  RunTeam(shares.threads(), [&](int, int) {
    TileReader y(problem.y);
    TileWriter out(problem.out);
    BlockOperand scales(grid, all_scales);
    BlockOperand zero_points(grid, all_zero_points);
    shares.Drain([&](int64_t begin, int64_t end) {
      y.Seek(begin);
      out.Seek(begin);
      for (int64_t at = begin; at < end; at += kTileElements) {
        const int64_t count = std::min(end - at, kTileElements);
        out.Write(count, [&](TileOutput tile, int64_t padded) {
          undo(y.Read(count), scales.At(at, count), zero_points.At(at, count), tile, padded);
        });
      }
    });
  });
}

}  // namespace asctwin
