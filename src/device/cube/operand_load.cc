// From a matrix in L1 to an operand in L0A or L0B, in one step for every type and chip.
#include <algorithm>
#include <tuple>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/cube/loads.h"
#include "device/cube/transfer.h"
#include "device/cube/transpose.h"
#include "device/dma_steps.h"

namespace asctwin::device::cube {
namespace {

class OperandMove {
 public:
  OperandMove(const OperandLoad& load, arch::FractalOrder order)
      : load_(load),
        width_(arch::LineElements(load.dtype)),
        panels_(CeilDiv(load.lines, kFractalLines)),
        steps_(CeilDiv(load.depth, width_)),
        panel_pitch_(order == arch::FractalOrder::kAlongK ? steps_ * kFractalBytes : kFractalBytes),
        step_pitch_(order == arch::FractalOrder::kAlongK ? kFractalBytes
                                                         : panels_ * kFractalBytes) {}

  Range target() const { return RunsAt(load_.to, panels_ * steps_ * kFractalBytes); }

  Range source() const {
    const auto [row, rows, column, columns] =
        load_.rows_are_lines
            ? std::tuple(load_.first_line, load_.lines, load_.first_k, load_.depth)
            : std::tuple(load_.first_k, load_.depth, load_.first_line, load_.lines);
    return RunsAt(Advance(load_.matrix, OffsetOf(row, RoundDown(column, width_))),
                  rows * kLineBytes, CeilDiv(column % width_ + columns, width_),
                  load_.column_pitch);
  }

  // `shift` is 0 for the data, or kShadowDistance.
  void Move(int64_t shift) const {
    for (int64_t step = 0; step < steps_; ++step) {
      const int64_t depth = std::min(width_, load_.depth - step * width_);
      for (int64_t panel = 0; panel < panels_; ++panel) {
        const int64_t lines = std::min(kFractalLines, load_.lines - panel * kFractalLines);
        uint8_t* const to = load_.to.address + shift + panel * panel_pitch_ + step * step_pitch_;
        if (lines < kFractalLines || depth < width_) std::memset(to, 0, kFractalBytes);
        const Part part{load_.first_line + panel * kFractalLines, lines,
                        load_.first_k + step * width_, depth};
        if (load_.rows_are_lines) {
          CopyPart(to, load_.matrix.address + shift, part);
        } else {
          TransposePart(to, load_.matrix.address + shift, part);
        }
      }
    }
  }

 private:
  // What one fractal gets.
  struct Part {
    int64_t first_line;
    int64_t lines;
    int64_t first_k;
    int64_t depth;
  };

  int64_t OffsetOf(int64_t row, int64_t column) const {
    const int64_t byte = column * Bits(load_.dtype) / 8;
    return byte / kLineBytes * load_.column_pitch + row * kLineBytes + byte % kLineBytes;
  }

  void CopyPart(uint8_t* to, const uint8_t* matrix, const Part& part) const {
    const uint8_t* const from = matrix + OffsetOf(part.first_line, part.first_k);
    if (part.depth == width_) {
      std::memcpy(to, from, part.lines * kLineBytes);
      return;
    }
    for (int64_t line = 0; line < part.lines; ++line) {
      std::memcpy(to + line * kLineBytes, from + line * kLineBytes,
                  CeilDiv(part.depth * Bits(load_.dtype), 8));
    }
  }

  void TransposePart(uint8_t* to, const uint8_t* matrix, const Part& part) const {
    if (width_ == kFractalLines && part.lines == width_ && part.depth == width_) {
      return TransposeSquareFractal(to, matrix + OffsetOf(part.first_k, part.first_line));
    }
    // The lines of a fractal of floats come from two of the matrix's columns.
    for (int64_t line = 0; line < part.lines; line += width_) {
      Transpose(to + line * kLineBytes, kLineBytes,
                matrix + OffsetOf(part.first_k, part.first_line + line), kLineBytes, part.depth,
                std::min(width_, part.lines - line), Bits(load_.dtype));
    }
  }

  const OperandLoad& load_;
  int64_t width_;
  int64_t panels_;
  int64_t steps_;
  int64_t panel_pitch_;
  int64_t step_pitch_;
};

bool HoldsOnlyData(const Range& range) {
  for (int64_t run = 0; run < range.count; ++run) {
    if (!AllZero(LocalShadow(range.address) + run * range.pitch, range.bytes)) return false;
  }
  return true;
}

}  // namespace

void LoadOperand(const OperandLoad& load) {
  Core& core = CurrentCore();
  const bool is_a = HomeOf(core, load.to) == Space::kL0a;
  const OperandMove move(load, is_a ? Rules().a_order : arch::FractalOrder::kAcrossK);
  const Range source = move.source(), target = move.target();
  const Transfer transfer(core, load.to, load.matrix);
  const Range fractals{load.to.address, kFractalBytes, target.bytes / kFractalBytes};
  transfer.Issue(load.rows_are_lines ? Opcode::kFractalLoad : Opcode::kTransposedLoad, load.dtype,
                 fractals, source);
  transfer.Read(source);
  transfer.Write(target);
  move.Move(0);
  if (!core.observed()) return;
  if (HoldsOnlyData(source)) return SetShadow(target, 0);
  move.Move(kShadowDistance);
}

}  // namespace asctwin::device::cube
