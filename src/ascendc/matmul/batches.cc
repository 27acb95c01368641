// Many products of one shape, whose matrices lie one after the other or as the heads of a sequence.
#include <algorithm>
#include <cinttypes>

#include "ascendc/matmul/work.h"
#include "asctwin/base/arithmetic.h"

namespace asctwin::matmul {
namespace {

// The tiling's sizes of the axes B, S, N, G and D.
struct Axes {
  int64_t batches;
  int64_t rows;
  int64_t heads;
  int64_t group;
  int64_t columns;
};

// Where the matrices of A, B or C lie, in elements.
class Series {
 public:
  // `stride` is that of matrices that lie one after the other.
  Series(LayoutMode layout, const Axes& axes, int64_t stride) : axes_(axes), stride_(stride) {
    if (layout != LayoutMode::BSNGD && layout != LayoutMode::SBNGD) return;
    if (std::min({axes.batches, axes.rows, axes.heads, axes.group, axes.columns}) <= 0) {
      device::Fail(device::Fault::kInvalidArgument,
                   "this layout needs the tiling's SetALayout, SetBLayout and SetCLayout");
    }
    side_by_side_ = axes.heads * axes.group * (layout == LayoutMode::SBNGD ? axes.batches : 1);
  }

  // 0 if the matrices have their own rows.
  int64_t row_pitch() const { return side_by_side_ * axes_.columns; }

  int64_t OffsetOf(int64_t index) const {
    if (side_by_side_ == 0) return index * stride_;
    return index / side_by_side_ * axes_.rows * row_pitch() + index % side_by_side_ * axes_.columns;
  }

 private:
  Axes axes_;
  int64_t stride_;
  int64_t side_by_side_ = 0;
};

Series SeriesOf(const Work& work, const Batches& batches, Side side) {
  const TCubeTiling& tiling = work.tiling;
  const MatrixType& type = work.description.operands[side];
  int64_t rows = side == kA ? work.job.shape.m : work.job.shape.n, columns = work.job.shape.k;
  if ((side == kA) == work.job.operands[side].is_transposed) std::swap(rows, columns);
  if (type.format == CubeFormat::NZ) rows = RoundUp(rows, arch::kFractalLines);
  if (type.format == CubeFormat::NZ || type.space == arch::Space::kUb) {
    columns = RoundUp(columns, arch::LineElements(type.dtype));
  }
  return {type.layout,
          side == kA ? Axes{tiling.ALayoutInfoB, tiling.ALayoutInfoS, tiling.ALayoutInfoN,
                            tiling.ALayoutInfoG, tiling.ALayoutInfoD}
                     : Axes{tiling.BLayoutInfoB, tiling.BLayoutInfoS, tiling.BLayoutInfoN,
                            tiling.BLayoutInfoG, tiling.BLayoutInfoD},
          batches.strides[side] != 0 ? batches.strides[side] : rows * columns};
}

// If C has no axis G and an operand does, the products along it add up.
int64_t ProductsPerResult(const Work& work) {
  const LayoutMode layout = work.description.c.layout;
  const bool has_axes = layout != LayoutMode::NORMAL && layout != LayoutMode::NONE;
  if (!has_axes || work.tiling.CLayoutInfoG != 1) return 1;
  return std::max({work.tiling.ALayoutInfoG, work.tiling.BLayoutInfoG, 1});
}

Endpoint ElementAt(const Endpoint& start, int64_t index, Dtype dtype) {
  return Offset(start, index * Bits(dtype) / 8);
}

}  // namespace

int64_t BytesOfBatch(const Description& description, const Shape& shape, const Batches& batches) {
  return std::max(batches.counts[kA], batches.counts[kB]) * BytesOfTile(description, shape);
}

void WriteBatches(const Work& work, const Batches& batches, const Target& target) {
  const Description& description = work.description;
  const TCubeTiling& tiling = work.tiling;
  const Shape& shape = work.job.shape;
  const auto [fewer, count] = std::minmax(batches.counts[kA], batches.counts[kB]);
  if (fewer <= 0 || count % fewer != 0) {
    device::Fail(device::Fault::kInvalidArgument,
                 "batchA is %" PRId64 " and batchB %" PRId64
                 "; expected one to be a multiple of the other",
                 batches.counts[kA], batches.counts[kB]);
  }
  const Series operands[] = {SeriesOf(work, batches, kA), SeriesOf(work, batches, kB)};
  const bool is_spread = HomeOf(target.start) == arch::Space::kGm && !target.is_sequential;
  const Series results(is_spread ? description.c.layout : LayoutMode::NORMAL,
                       {tiling.CLayoutInfoB, tiling.CLayoutInfoS1, tiling.CLayoutInfoN,
                        tiling.CLayoutInfoG, tiling.CLayoutInfoS2},
                       BytesOfTile(description, shape) / ItemBytes(description.c.dtype));
  const int64_t terms = std::min(ProductsPerResult(work), count);
  Work one = work;
  one.job.whole = {shape.m, shape.n, {shape.k, shape.k}, results.row_pitch()};
  for (const Side side : {kA, kB}) one.row_pitches[side] = operands[side].row_pitch();
  for (int64_t result = 0; result < batches.loops * count / terms; ++result) {
    if (description.config().isBiasBatch) {
      one.job.bias.start = ElementAt(work.job.bias.start, result * shape.n, description.bias.dtype);
    }
    const Target c{ElementAt(target.start, results.OffsetOf(result), description.c.dtype),
                   target.atomic};
    int64_t position = 0;
    for (Tile tile; NextTile(description, tiling, shape, position, tile);) {
      for (int64_t term = 0; term < terms; ++term) {
        for (const Side side : {kA, kB}) {
          const int64_t index = (result * terms + term) * batches.counts[side] / count;
          one.job.operands[side].start =
              ElementAt(work.job.operands[side].start, operands[side].OffsetOf(index),
                        description.operands[side].dtype);
        }
        // An object's own passes count up from 0, so no other has these numbers.
        one.pass = -1 - (work.pass << 32) - result * terms - term;
        ComputeTile(one, tile, {.adds = batches.adds || term > 0, .is_kept = true});
      }
      WriteTile(one, tile, c);
    }
  }
}

}  // namespace asctwin::matmul
