#include "asctwin/device/cube/fixpipe.h"

#include <algorithm>
#include <cinttypes>
#include <utility>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/fractal_layout.h"
#include "asctwin/device/group.h"
#include "asctwin/device/trace.h"
#include "device/atomic_copy.h"
#include "device/cube/doubts.h"
#include "device/cube/quantize.h"
#include "device/cube/transfer.h"
#include "device/cube/transpose.h"
#include "device/cube/unit_flags.h"
#include "device/dma_steps.h"

namespace asctwin::device::cube {
namespace {

// One matrix of an output. It is first laid out with no gaps, and then copied in runs.
class MatrixOutput {
 public:
  MatrixOutput(Core& core, const Output& output, const Transfer& transfer)
      : core_(core),
        output_(output),
        transfer_(transfer),
        item_bytes_(ItemBytes(output.conversion.to)),
        group_(output.splits_channels ? kFractalLines / 2
                                      : std::max(kFractalLines, kLineBytes / item_bytes_)),
        columns_(output.layout == OutputLayout::kFractal
                     ? RoundUp(output.columns, std::min(group_, kFractalLines))
                     : output.columns),
        lines_((output.rows - 1) * output.from_row_step + 1) {}

  void Write(const Endpoint& to, const Endpoint& from) const {
    transfer_.Read(
        RunsAt(from, lines_ * kSumLineBytes, CeilDiv(columns_, kFractalLines), output_.from_pitch));
    const bool to_gm = HomeOf(core_, to) == Space::kGm;
    if (core_.observed() && to_gm) ReportFirstDoubt(from.address);
    const bool atomic = to_gm && ReadBits(core_.control, kAtomicTypeBit, kAtomicTypeBit + 2) != 0;
    const uint8_t* data = Arrange([&](int64_t first, int64_t width) {
      return ConvertSums(core_, output_.conversion, ColumnAt(from.address, first), lines_, first,
                         std::min(width, output_.columns - first));
    });
    ForEachRange(to, data, [&](const Range& range, const uint8_t* bytes) {
      transfer_.Touch(atomic ? AccessKind::kAtomic : AccessKind::kWrite, range);
      for (int64_t run = 0; run < range.count; ++run, bytes += range.bytes) {
        auto* target = static_cast<uint8_t*>(const_cast<void*>(range.address)) + run * range.pitch;
        if (atomic) {
          CombineAtomically(target, bytes, range.bytes, core_.control);
        } else {
          std::memcpy(target, bytes, range.bytes);
        }
      }
    });
    if (!core_.observed() || to_gm) return;
    WriteShadow(to, from.address);
    if (output_.layout != OutputLayout::kFractal) return;
    NoteLayout(core_, to.address,
               FractalLayout::Nz(output_.rows, output_.columns, 8 * item_bytes_, group_,
                                 output_.to_pitch / (group_ * item_bytes_)));
  }

  // Calls visit(range, its bytes among those that Arrange gave).
  template <class Visit>
  void ForEachRange(const Endpoint& to, const uint8_t* bytes, Visit visit) const {
    const int64_t rows = output_.rows, pitch = output_.to_pitch;
    if (output_.layout == OutputLayout::kRowMajor) {
      return visit(RunsAt(to, columns_ * item_bytes_, rows, pitch), bytes);
    }
    if (output_.layout == OutputLayout::kColumnMajor) {
      return visit(RunsAt(to, rows * item_bytes_, columns_, pitch), bytes);
    }
    // Bytes are merged into groups of 32 columns, but a last group of 16 stays narrow.
    const int64_t groups = columns_ / group_, group_bytes = rows * group_ * item_bytes_;
    if (groups != 0) visit(RunsAt(to, group_bytes, groups, pitch), bytes);
    if (columns_ % group_ == 0) return;
    visit(RunsAt(Advance(to, groups * pitch), group_bytes / 2), bytes + groups * group_bytes);
  }

 private:
  const uint8_t* ColumnAt(const uint8_t* sums, int64_t column) const {
    return sums + column / kFractalLines * output_.from_pitch;
  }

  // convert(first column, width) gives those columns as lines of 16 elements.
  template <class Convert>
  const uint8_t* Arrange(Convert convert) const {
    const int64_t rows = output_.rows, line_bytes = kFractalLines * item_bytes_;
    const int64_t line_pitch = output_.from_row_step * line_bytes;
    uint8_t* const matrix = ScratchBytes(Scratch::kStaged, rows * columns_ * item_bytes_);
    // A row-major matrix is one group.
    const int64_t group = output_.layout == OutputLayout::kFractal ? group_ : columns_;
    const int64_t piece = std::min(group_, kFractalLines);
    for (int64_t first = 0; first < columns_; first += kFractalLines) {
      const int64_t width = std::min(kFractalLines, columns_ - first);
      const uint8_t* lines = convert(first, width);
      if (output_.layout == OutputLayout::kColumnMajor) {
        Transpose(matrix + first * rows * item_bytes_, rows * item_bytes_, lines, line_pitch, rows,
                  width, static_cast<int>(8 * item_bytes_));
        continue;
      }
      for (int64_t column = first; column < first + width; column += piece) {
        const int64_t group_start = RoundDown(column, group);
        CopyLines(matrix + (group_start * rows + column - group_start) * item_bytes_,
                  std::min(group, columns_ - group_start) * item_bytes_,
                  lines + (column - first) * item_bytes_, line_pitch,
                  std::min(piece, width) * item_bytes_);
      }
    }
    return matrix;
  }

  void CopyLines(uint8_t* to, int64_t to_pitch, const uint8_t* from, int64_t from_pitch,
                 int64_t bytes) const {
    const int64_t rows = output_.rows;
    for (int64_t row = 0; row < rows; ++row, to += to_pitch, from += from_pitch) {
      // Constant sizes become a few moves.
      if (bytes == kSumLineBytes) {
        std::memcpy(to, from, kSumLineBytes);
      } else if (bytes == kLineBytes) {
        std::memcpy(to, from, kLineBytes);
      } else {
        std::memcpy(to, from, bytes);
      }
    }
  }

  void ReportFirstDoubt(const uint8_t* sums) const {
    for (int64_t first = 0; first < output_.columns; first += kFractalLines) {
      const uint8_t* lines = ColumnAt(sums, first);
      if (AllZero(LocalShadow(lines), lines_ * kSumLineBytes)) continue;
      for (int64_t row = 0; row < output_.rows; ++row) {
        const uint8_t* sum = lines + row * output_.from_row_step * kSumLineBytes;
        const int64_t end = std::min(first + kFractalLines, output_.columns);
        for (int64_t column = first; column < end; ++column, sum += kSumBytes) {
          if (*LocalShadow(sum) != 0) return ReportDoubtfulSum(core_, sum, row, column);
        }
      }
    }
  }

  void WriteShadow(const Endpoint& to, const uint8_t* sums) const {
    const uint8_t* shadow = Arrange([&](int64_t first, int64_t) {
      const uint8_t* wide = LocalShadow(ColumnAt(sums, first));
      if (item_bytes_ == kSumBytes || AllZero(wide, lines_ * kSumLineBytes)) return wide;
      const int64_t bytes = lines_ * kFractalLines * item_bytes_;
      uint8_t* narrow = ScratchBytes(Scratch::kConverted, bytes);
      for (int64_t at = 0; at < bytes; ++at) narrow[at] = wide[at / item_bytes_ * kSumBytes];
      return static_cast<const uint8_t*>(narrow);
    });
    ForEachRange(to, shadow, [](const Range& range, const uint8_t* bytes) {
      for (int64_t run = 0; run < range.count; ++run) {
        std::memcpy(LocalShadow(range.address) + run * range.pitch, bytes + run * range.bytes,
                    range.bytes);
      }
    });
  }

  Core& core_;
  const Output& output_;
  const Transfer& transfer_;
  int64_t item_bytes_;
  int64_t group_;    // The columns of a fractal in the result.
  int64_t columns_;  // That are written.
  int64_t lines_;    // That are read from each column of fractals.
};

void CheckOverlap(const Output& output, const MatrixOutput& matrix) {
  bool reported = false;
  matrix.ForEachRange(output.to, output.to.address, [&](const Range& range, const uint8_t*) {
    if (range.count == 1 || range.pitch >= range.bytes || std::exchange(reported, true)) return;
    Complain(Severity::kError, Fault::kOverlap,
             "dstStride puts this output's runs of %" PRId64 " bytes only %" PRId64
             " apart, and the card writes them in any order",
             range.bytes, range.pitch);
  });
}

void WriteMatrices(Core& core, const Output& output, const Transfer& transfer) {
  const MatrixOutput matrix(core, output, transfer);
  if (core.observed()) CheckOverlap(output, matrix);
  const int64_t to_pitch = output.batch.to_stride * ItemBytes(output.conversion.to);
  for (int64_t index = 0; index < output.batch.matrices; ++index) {
    matrix.Write(Advance(output.to, index * to_pitch),
                 Advance(output.from, index * output.batch.from_pitch));
  }
}

void WriteToVectorCores(Core& core, const Output& output, const Transfer& transfer) {
  Output part = output;
  int64_t second_half = 0;
  if (output.ub_target == UbTarget::kHalfTheRowsEach) {
    part.rows /= 2;
    second_half = part.rows * kSumLineBytes;
  } else if (output.ub_target == UbTarget::kHalfTheColumnsEach) {
    part.columns /= 2;
    second_half = part.columns / kFractalLines * output.from_pitch;
  }
  if (part.rows == 0 || part.columns == 0) return;
  for (const int sub_block : {0, 1}) {
    if (output.ub_target == (sub_block == 0 ? UbTarget::kSecond : UbTarget::kFirst)) continue;
    part.to = InPartner(core, output.to, sub_block);
    part.from = Advance(output.from, sub_block * second_half);
    WriteMatrices(core, part, transfer);
  }
}

}  // namespace

void WriteOutput(const Output& output) {
  if (output.rows == 0 || output.columns == 0 || output.batch.matrices == 0) return;
  Core& core = CurrentCore();
  const Conversion& conversion = output.conversion;
  RequireSpace(core, "Fixpipe's src", output.from, Space::kL0c);
  CheckConversion(core, conversion);
  const Transfer transfer(core, output.to, output.from);
  for (int64_t index = 0; index < output.batch.matrices; ++index) {
    UseUnitFlags(core, Pipe::kFixpipe, output.unit_flag,
                 RunsAt(Advance(output.from, index * output.batch.from_pitch),
                        RoundUp(output.rows, kFractalLines) * kSumLineBytes,
                        CeilDiv(output.columns, kFractalLines), output.from_pitch));
  }
  const int64_t all_rows = output.rows * output.batch.matrices;
  transfer.Issue(
      Opcode::kFixpipe, conversion.from,
      {output.to.address, output.columns * ItemBytes(conversion.to), all_rows, output.to_pitch},
      {output.from.address, output.columns * kSumBytes, all_rows});
  const int64_t parameter_bytes =
      conversion.per_column ? output.columns * int64_t{sizeof(uint64_t)} : 0;
  if (conversion.per_column) transfer.Read(RunsAt(conversion.parameters, parameter_bytes));
  if (core.observed()) CheckScales(conversion, output.columns);
  Output settled = output;
  if (conversion.per_column && HomeOf(core, conversion.parameters) == Space::kL1) {
    // They first go to the Fixpipe buffer, so the output may land on them.
    settled.conversion.parameters = {ScratchBytes(Scratch::kCodes, parameter_bytes)};
    std::memcpy(settled.conversion.parameters.address, conversion.parameters.address,
                parameter_bytes);
    if (core.observed()) TraceWait(core, Pipe::kFixpipe, Pipe::kFixpipe);
  }
  const bool picks_cores =
      HomeOf(core, output.to) == Space::kUb && output.ub_target != UbTarget::kByAddress;
  (picks_cores ? WriteToVectorCores : WriteMatrices)(core, settled, transfer);
}

}  // namespace asctwin::device::cube
