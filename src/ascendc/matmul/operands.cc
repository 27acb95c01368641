#include "ascendc/matmul/operands.h"

#include <algorithm>
#include <cinttypes>
#include <utility>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/cube/loads.h"
#include "asctwin/device/cube/rules.h"

namespace asctwin::matmul {
namespace {

namespace unit = device::cube;
using arch::kFractalLines, arch::kLineBytes, arch::Space;
using device::HomeOf;

// A block of a matrix as it is stored.
struct Window {
  int64_t row;
  int64_t rows;
  int64_t column;
  int64_t columns;
};

void CopyRuns(const Endpoint& to, const Endpoint& from, int64_t bytes, int64_t count = 1,
              int64_t to_pitch = 0, int64_t from_pitch = 0) {
  device::Copy({{HomeOf(from), HomeOf(to)}, to, from, bytes, count, to_pitch, from_pitch});
}

// The lines and the depth of the matrix that an input in `space` is a part of.
Block WholeOf(const Work& work, Side side, Space space) {
  const Job& job = work.job;
  const bool is_whole =
      space == Space::kGm || (space == Space::kL1 && unit::Rules().matmul_l1_has_whole_shape &&
                              LoadsManyBlocks(work.description.config()));
  if (is_whole) return {0, side == kA ? job.whole.m : job.whole.n, 0, job.whole.k[side]};
  return {0, side == kA ? job.shape.m : job.shape.n, 0, job.shape.k};
}

// The one of a staging's chunks that holds the block.
Block ChunkOf(const Work& work, Side side, const Staging& staging, const Block& block) {
  const Shape& shape = work.job.shape;
  const int64_t first_line = RoundDown(block.first_line, staging.lines),
                first_k = RoundDown(block.first_k, staging.depth);
  return {first_line, std::min(staging.lines, (side == kA ? shape.m : shape.n) - first_line),
          first_k, std::min(staging.depth, shape.k - first_k)};
}

int64_t NumberOf(const Work& work, const Block& chunk) {
  return chunk.first_line * work.job.shape.k + chunk.first_k;
}

// A or B, wherever it lies.
class StoredOperand {
 public:
  StoredOperand(const Work& work, Side side)
      : work_(work),
        side_(side),
        type_(work.description.operands[side]),
        input_(work.job.operands[side]),
        space_(input_.is_scalar ? Space::kGm : HomeOf(input_.start)),
        k_per_element_(side == kB && work.description.product == arch::Product::kSparse ? 2 : 1),
        rows_are_lines_(((side == kA) != input_.is_transposed) !=
                        (type_.format == CubeFormat::COLUMN_MAJOR)),
        whole_(WindowOf(WholeOf(work, side, space_))) {}

  void LoadToL0(Workbench& bench, const Block& block, const Endpoint& l0) const {
    if (space_ == Space::kL1) {
      return Load(l0, InOwnL1(input_.start), PitchInL1(whole_.rows), block);
    }
    const Block chunk = ChunkOf(work_, side_, bench.plan().operands[side_], block);
    const Workbench::Slot slot = bench.SlotFor(side_, NumberOf(work_, chunk));
    if (!slot.is_filled) {
      Await(Pipe::kMte1, Pipe::kMte2, slot.channel);
      FillSlot(bench, chunk, slot.start);
      HandOver(Pipe::kMte2, Pipe::kMte1);
    }
    Load(l0, slot.start, PitchInL1(WindowOf(chunk).rows),
         {block.first_line - chunk.first_line, block.lines, block.first_k - chunk.first_k,
          block.depth});
    Signal(Pipe::kMte1, Pipe::kMte2, slot.channel);
  }

 private:
  Window WindowOf(const Block& block) const {
    const int64_t first_k = block.first_k / k_per_element_;
    const int64_t depth = CeilDiv(block.depth, k_per_element_);
    return rows_are_lines_ ? Window{block.first_line, block.lines, first_k, depth}
                           : Window{first_k, depth, block.first_line, block.lines};
  }

  int64_t BytesOf(int64_t elements) const { return CeilDiv(elements * Bits(type_.dtype), 8); }

  // The card transposes whole squares, so rows that run along K come in those.
  int64_t PitchInL1(int64_t rows) const {
    const int64_t square = rows_are_lines_ ? 1 : arch::LineElements(type_.dtype);
    return RoundUp(rows, std::max(kFractalLines, square)) * kLineBytes;
  }

  void Load(const Endpoint& l0, const Endpoint& matrix, int64_t pitch, const Block& block) const {
    unit::LoadOperand({l0, matrix, type_.dtype, pitch, rows_are_lines_, block.first_line,
                       block.lines, block.first_k / k_per_element_,
                       CeilDiv(block.depth, k_per_element_)});
  }

  void FillSlot(const Workbench& bench, const Block& chunk, const Endpoint& slot) const {
    const int64_t slot_bytes = bench.plan().operands[side_].slot_bytes;
    if (input_.is_scalar) return unit::Fill(slot, slot_bytes, 1, 0, input_.pattern);
    if (const auto copy = work_.callbacks.copy_in[side_]) {
      const Shape& base = bench.plan().base;
      const auto line = static_cast<int>(chunk.first_line / (side_ == kA ? base.m : base.n));
      const auto step = static_cast<int>(chunk.first_k / base.k);
      const auto lines = static_cast<int>(chunk.lines), depth = static_cast<int>(chunk.depth);
      const KernelCode scope;
      return copy(
          slot, slot_bytes, input_.start.address,
          side_ == kA ? BlockPlace{line, step, lines, depth} : BlockPlace{step, line, depth, lines},
          work_.job.callback_data);
    }
    const Window window = WindowOf(chunk);
    if (type_.format == CubeFormat::NZ) return CopyFractals(window, slot);
    CopyRows(window, slot);
  }

  void CopyFractals(const Window& window, const Endpoint& slot) const {
    const int64_t pitch = RoundUp(whole_.rows, kFractalLines) * kLineBytes;
    const int64_t first = BytesOf(window.column) / kLineBytes * pitch + window.row * kLineBytes;
    CopyRuns(slot, Offset(input_.start, first), window.rows * kLineBytes,
             CeilDiv(BytesOf(window.columns), kLineBytes), PitchInL1(window.rows), pitch);
  }

  void CopyRows(const Window& window, const Endpoint& slot) const {
    const int64_t elements =
        work_.row_pitches[side_] != 0 ? work_.row_pitches[side_] : whole_.columns;
    if (elements > unit::Rules().largest_nd_stride && window.rows > 1 &&
        !work_.description.config().intrinsicsCheck) {
      device::Complain(device::Severity::kError, device::Fault::kInvalidArgument,
                       "the rows of %c are %" PRId64 " elements apart; above %" PRId64
                       " the MatmulConfig needs intrinsicsCheck",
                       'A' + side_, elements, unit::Rules().largest_nd_stride);
    }
    const int64_t pitch = RoundUp(BytesOf(elements), space_ == Space::kUb ? kLineBytes : 1);
    unit::CopyToColumns({.to = slot,
                         .from = Offset(input_.start, window.row * pitch + BytesOf(window.column)),
                         .rows = window.rows,
                         .columns = BytesOf(window.columns),
                         .from_pitch = pitch,
                         .to_row_pitch = kLineBytes,
                         .to_column_pitch = PitchInL1(window.rows)});
  }

  const Work& work_;
  Side side_;
  const MatrixType& type_;
  const Input& input_;
  Space space_;
  int64_t k_per_element_;
  bool rows_are_lines_;
  Window whole_;
};

// The MX scales of A or B. Two scales are one element here. In L1, each 16 lines have theirs
// together, in order of K.
class StoredScales {
 public:
  StoredScales(const Work& work, Side side)
      : work_(work),
        side_(side),
        input_(work.job.scales[side]),
        space_(HomeOf(input_.start)),
        whole_(WholeOf(work, side, space_)) {}

  void LoadToL0(Workbench& bench, const Block& block, const Endpoint& l0) const {
    if (space_ == Space::kL1) return Load(l0, InOwnL1(input_.start), whole_, block);
    const Block chunk = ChunkOf(work_, side_, bench.plan().scales[side_], block);
    const Workbench::Slot slot = bench.ScaleSlotFor(side_, NumberOf(work_, chunk));
    if (!slot.is_filled) {
      Await(Pipe::kMte1, Pipe::kMte2, slot.channel);
      FillSlot(chunk, slot.start);
      HandOver(Pipe::kMte2, Pipe::kMte1);
    }
    Load(l0, slot.start, chunk, block);
    Signal(Pipe::kMte1, Pipe::kMte2, slot.channel);
  }

 private:
  static constexpr int64_t kDepthPerPair = 64, kPairBytes = 2;

  static int64_t PairsOf(const Block& block) { return CeilDiv(block.depth, kDepthPerPair); }
  static int64_t PanelsOf(const Block& block) { return CeilDiv(block.lines, kFractalLines); }
  static int64_t PanelBytes(const Block& block) { return PairsOf(block) * kLineBytes; }
  // Where a part starts, among the panels of a larger block.
  static int64_t OffsetOf(const Block& part, const Block& all) {
    return (part.first_line - all.first_line) / kFractalLines * PanelBytes(all) +
           (part.first_k - all.first_k) / kDepthPerPair * kLineBytes;
  }

  static void Load(const Endpoint& l0, const Endpoint& start, const Block& all,
                   const Block& block) {
    unit::LoadScales({l0, Offset(start, OffsetOf(block, all)), PanelBytes(block), PanelsOf(block),
                      PanelBytes(block), PanelBytes(all)});
  }

  void FillSlot(const Block& chunk, const Endpoint& slot) const {
    if (work_.description.scales[side_].format == CubeFormat::NZ) {
      return CopyRuns(slot, Offset(input_.start, OffsetOf(chunk, whole_)), PanelBytes(chunk),
                      PanelsOf(chunk), PanelBytes(chunk), PanelBytes(whole_));
    }
    const bool rows_are_lines = (side_ == kA) != input_.is_transposed;
    const int64_t pitch = RoundUp((rows_are_lines ? PairsOf(whole_) : whole_.lines) * kPairBytes,
                                  space_ == Space::kUb ? kLineBytes : 1);
    const int64_t first = chunk.first_k / kDepthPerPair;
    const int64_t start = rows_are_lines ? chunk.first_line * pitch + first * kPairBytes
                                         : first * pitch + chunk.first_line * kPairBytes;
    unit::CopyToColumns({.to = slot,
                         .from = Offset(input_.start, start),
                         .element_bytes = kPairBytes,
                         .rows = PairsOf(chunk),
                         .columns = chunk.lines,
                         .from_column_major = rows_are_lines,
                         .from_pitch = pitch,
                         .to_row_pitch = kLineBytes,
                         .to_column_pitch = PanelBytes(chunk)});
  }

  const Work& work_;
  Side side_;
  const Input& input_;
  Space space_;
  Block whole_;
};

// They lie as B's fractals do, with 8 bytes to a line.
void LoadIndicesOf(const Work& work, const Workbench& bench, const Block& block,
                   const Endpoint& l0) {
  constexpr int64_t kDepthPerLine = 64, kBytesPerLine = 8;
  const int64_t pitch = RoundUp(work.job.whole.n, kFractalLines) * kBytesPerLine;
  const int64_t bytes = RoundUp(block.lines, kFractalLines) * kBytesPerLine;
  const int64_t steps = CeilDiv(block.depth, kDepthPerLine);
  const int64_t first = block.first_k / kDepthPerLine * pitch + block.first_line * kBytesPerLine;
  Await(Pipe::kMte1, Pipe::kMte2, kIndexChannel);
  CopyRuns(bench.indices(), Offset(work.job.indices.start, first), bytes, steps, bytes, pitch);
  HandOver(Pipe::kMte2, Pipe::kMte1);
  unit::LoadIndices(l0, bench.indices(), steps * bytes);
  Signal(Pipe::kMte1, Pipe::kMte2, kIndexChannel);
}

}  // namespace

Endpoint InOwnL1(const Endpoint& place) {
  device::Core& core = device::CurrentCore();
  const int64_t offset =
      HolderOf(core, Space::kL1, place.address).memory(Space::kL1).OffsetOf(place.address);
  return {core.memory(Space::kL1).base + offset, place.origin};
}

void LoadBlock(const Work& work, Workbench& bench, Side side, const Block& block,
               const Endpoint& l0) {
  StoredOperand(work, side).LoadToL0(bench, block, l0);
  if (work.description.product == arch::Product::kScaled) {
    StoredScales(work, side).LoadToL0(bench, block, l0);
  } else if (work.description.product == arch::Product::kSparse && side == kB) {
    LoadIndicesOf(work, bench, block, l0);
  }
}

void LoadBias(const Work& work, const Workbench& bench, const Tile& tile) {
  const Dtype dtype = work.description.bias.dtype;
  Endpoint values = Offset(work.job.bias.start, tile.column * ItemBytes(dtype));
  int64_t bytes = tile.shape.n * ItemBytes(dtype);
  if (HomeOf(values) == Space::kL1) {
    values = InOwnL1(values);
  } else {
    // The columns that pad a result come out as zeros.
    const int64_t padded = RoundUp(tile.shape.n, kFractalLines) * ItemBytes(dtype);
    Await(Pipe::kMte1, Pipe::kMte2, kBiasChannel);
    if (padded != bytes) {
      unit::Fill(bench.bias(), padded, 1, 0, 0);
      HandOver(Pipe::kMte2, Pipe::kMte2);
    }
    CopyRuns(bench.bias(), values, std::exchange(bytes, padded));
    HandOver(Pipe::kMte2, Pipe::kMte1);
    values = bench.bias();
  }
  Await(Pipe::kMatrix, Pipe::kMte1, kBiasTableChannel);
  if (Bits(dtype) == 16) {
    unit::CopyWidened({{Space::kL1, Space::kBias}, bench.bias_table(), values, bytes}, dtype);
  } else {
    CopyRuns(bench.bias_table(), values, bytes);
  }
  Signal(Pipe::kMte1, Pipe::kMte2, kBiasChannel);
}

}  // namespace asctwin::matmul
