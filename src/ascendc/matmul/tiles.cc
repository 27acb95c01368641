// The order of the tiles, and the sums of one.
#include <algorithm>

#include "ascendc/matmul/operands.h"
#include "asctwin/base/arithmetic.h"
#include "asctwin/device/cube/multiply.h"

namespace asctwin::matmul {

bool NextTile(const Description& description, const TCubeTiling& tiling, const Shape& shape,
              int64_t& position, Tile& tile) {
  if (std::min({shape.m, shape.n, shape.k}) <= 0) return false;
  const int64_t base_m = RoundUp(tiling.baseM, arch::kFractalLines);
  const int64_t base_n = RoundUp(tiling.baseN, arch::kFractalLines);
  const int64_t base_k = description.config().isPartialOutput ? tiling.baseK : shape.k;
  const int64_t down = CeilDiv(shape.m, base_m), across = CeilDiv(shape.n, base_n);
  const int64_t steps = CeilDiv(shape.k, base_k);
  while (position < down * across * steps) {
    const int64_t index = position / steps, first_k = position % steps * base_k;
    ++position;
    const int64_t row = tiling.iterateOrder == 1 ? index / across : index % down;
    const int64_t column = tiling.iterateOrder == 1 ? index % across : index / down;
    if ((description.policy == Policy::kUpperTriangle && row > column) ||
        (description.policy == Policy::kLowerTriangle && row < column)) {
      continue;
    }
    tile = {row * base_m,
            column * base_n,
            first_k,
            {std::min(base_m, shape.m - row * base_m), std::min(base_n, shape.n - column * base_n),
             std::min(base_k, shape.k - first_k)}};
    return true;
  }
  return false;
}

void ComputeTile(const Work& work, const Tile& tile, const Summing& summing) {
  using device::cube::InitialSum;
  Workbench& bench = CurrentState().bench;
  bench.Take(work);
  NoteScalarWork(work, arch::LibraryWork::kMatmulTile, arch::LibraryWork::kConstantMatmulTile);
  const Description& description = work.description;
  if (summing.sums == nullptr) {
    if (!summing.adds) bench.StartSums(tile.shape, description.config().enUnitFlag);
    bench.KeepSums(summing.is_kept);
  }
  InitialSum initial = summing.adds ? InitialSum::kL0c : InitialSum::kZero;
  if (work.job.bias.is_set && !summing.adds && tile.first_k == 0) {
    LoadBias(work, bench, tile);
    initial = InitialSum::kBias;
  }
  const int64_t base_k = bench.plan().base.k, end = tile.first_k + tile.shape.k;
  for (int64_t k = tile.first_k; k < end; k = RoundDown(k, base_k) + base_k) {
    const int64_t depth = std::min(RoundDown(k, base_k) + base_k, end) - k;
    const Workbench::L0Buffers l0 = bench.NextL0Buffers();
    Await(Pipe::kMatrix, Pipe::kMte1, l0.channel);
    LoadBlock(work, bench, kA, {tile.row, tile.shape.m, k, depth}, l0.operands[kA]);
    LoadBlock(work, bench, kB, {tile.column, tile.shape.n, k, depth}, l0.operands[kB]);
    HandOver(Pipe::kMte1, Pipe::kMatrix);
    HandOver(Pipe::kMatrix, Pipe::kMatrix);
    device::cube::Multiply({.c = summing.sums != nullptr ? *summing.sums : bench.sums(),
                            .a = l0.operands[kA],
                            .b = l0.operands[kB],
                            .bias = bench.bias_table(),
                            .types = {description.product, description.operands[kA].dtype,
                                      description.operands[kB].dtype, SumTypeOf(description)},
                            .m = tile.shape.m,
                            .n = tile.shape.n,
                            .k = depth,
                            .initial = initial});
    Signal(Pipe::kMatrix, Pipe::kMte1, l0.channel);
    if (initial == InitialSum::kBias) Signal(Pipe::kMatrix, Pipe::kMte1, kBiasTableChannel);
    initial = InitialSum::kL0c;
  }
}

void WriteAllTiles(const Work& work, int64_t position, Target target) {
  for (Tile tile; NextTile(work.description, work.tiling, work.job.shape, position, tile);) {
    ComputeTile(work, tile, {});
    WriteTile(work, tile, target);
    if (!target.is_sequential) continue;
    target.start = Offset(target.start, BytesOfTile(work.description, tile.shape));
  }
}

}  // namespace asctwin::matmul
