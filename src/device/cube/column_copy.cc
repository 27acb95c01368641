// ND to NZ and DN to NZ.
#include <algorithm>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/cube/loads.h"
#include "asctwin/device/fractal_layout.h"
#include "device/cube/transfer.h"
#include "device/cube/transpose.h"
#include "device/dma_steps.h"

namespace asctwin::device::cube {
namespace {

constexpr int64_t kSmallColumnElements = 4;

// Where one matrix lands.
class Columns {
 public:
  explicit Columns(const ColumnCopy& copy)
      : copy_(copy),
        row_bytes_(copy.columns * copy.element_bytes),
        width_(copy.small_columns ? kSmallColumnElements * copy.element_bytes : kLineBytes),
        row_pitch_(copy.small_columns ? width_ : copy.to_row_pitch),
        count_(CeilDiv(row_bytes_, width_)) {}

  // Calls visit(range) for ranges that cover it, as few as its pitches allow.
  template <class Visit>
  void ForEachRange(const Endpoint& to, Visit visit) const {
    if (row_pitch_ == width_ || copy_.rows == 1) {
      return visit(
          RunsAt(to, RoundUp(copy_.rows * width_, kLineBytes), count_, copy_.to_column_pitch));
    }
    if (copy_.to_column_pitch == width_) {
      return visit(RunsAt(to, count_ * width_, copy_.rows, row_pitch_));
    }
    for (int64_t column = 0; column < count_; ++column) {
      visit(RunsAt(Advance(to, column * copy_.to_column_pitch), width_, copy_.rows, row_pitch_));
    }
  }

  void Scatter(uint8_t* to, const uint8_t* from, int64_t from_pitch) const {
    if (copy_.from_column_major) {
      uint8_t* rows = ScratchBytes(Scratch::kStaged, copy_.rows * row_bytes_);
      Transpose(rows, row_bytes_, from, from_pitch, copy_.columns, copy_.rows,
                8 * copy_.element_bytes);
      from = rows;
      from_pitch = row_bytes_;
    }
    const int64_t whole = width_ == kLineBytes ? row_bytes_ / kLineBytes : 0;
    const int64_t rest = row_bytes_ - whole * kLineBytes;
    const int64_t rows = copy_.rows, row_pitch = row_pitch_, column_pitch = copy_.to_column_pitch;
    // Columns are often a multiple of 4 KiB apart, and so share a set of the cache: fill a whole
    // cache line of each, or more, before going on to the next.
    constexpr int64_t kRowsAtOnce = 8, kRowsAhead = 2 * kRowsAtOnce;
    for (int64_t first = 0; first < rows; first += kRowsAtOnce) {
      const int64_t end = std::min(first + kRowsAtOnce, rows);
      for (int64_t column = 0; column < whole; ++column) {
        for (int64_t row = first; row < end; ++row) {
          // Rows are short and far apart, which the CPU does not foresee.
          if (column % 2 == 0 && row + kRowsAhead < rows) {
            __builtin_prefetch(from + (row + kRowsAhead) * from_pitch + column * kLineBytes, 0, 2);
          }
          std::memcpy(to + column * column_pitch + row * row_pitch,
                      from + row * from_pitch + column * kLineBytes, kLineBytes);
        }
      }
    }
    if (copy_.small_columns) std::memset(to, 0, RoundUp(rows * width_, kLineBytes));
    for (int64_t row = 0; rest != 0 && row < rows; ++row) {
      uint8_t* last = to + whole * column_pitch + row * row_pitch;
      std::memcpy(last, from + row * from_pitch + whole * kLineBytes, rest);
      std::memset(last + rest, 0, width_ - rest);
    }
  }

 private:
  const ColumnCopy& copy_;
  int64_t row_bytes_;
  int64_t width_;
  int64_t row_pitch_;
  int64_t count_;
};

}  // namespace

void CopyToColumns(const ColumnCopy& copy) {
  if (copy.matrices == 0 || copy.rows == 0 || copy.columns == 0) return;
  Core& core = CurrentCore();
  const Transfer transfer(core, copy.to, copy.from);
  const Columns columns(copy);
  const int64_t run_bytes =
      (copy.from_column_major ? copy.rows : copy.columns) * copy.element_bytes;
  const int64_t runs = copy.from_column_major ? copy.columns : copy.rows;
  const Range all_runs{copy.from.address, run_bytes, runs * copy.matrices, copy.from_pitch};
  transfer.Issue(Opcode::kColumnCopy, Dtype::kU8, {copy.to.address, run_bytes, all_runs.count},
                 all_runs);
  for (int64_t matrix = 0; matrix < copy.matrices; ++matrix) {
    const Endpoint to = Advance(copy.to, matrix * copy.to_matrix_pitch);
    const Endpoint from = Advance(copy.from, matrix * copy.from_matrix_pitch);
    const Range source = RunsAt(from, run_bytes, runs, copy.from_pitch);
    transfer.Read(source);
    columns.ForEachRange(to, [&](const Range& range) { transfer.Write(range); });
    columns.Scatter(to.address, from.address, copy.from_pitch);
    if (!core.observed()) continue;
    if (matrix == 0 && !copy.small_columns && copy.to_row_pitch == kLineBytes) {
      NoteLayout(
          core, to.address,
          FractalLayout::Nz(copy.rows, copy.columns, 8 * copy.element_bytes,
                            kLineBytes / copy.element_bytes, copy.to_column_pitch / kLineBytes));
    }
    if (HomeOf(core, from) != Space::kGm) {
      columns.Scatter(LocalShadow(to.address), LocalShadow(from.address), copy.from_pitch);
    } else if (const std::vector<uint8_t> shadow = ShadowOfGm(core, source); !shadow.empty()) {
      columns.Scatter(LocalShadow(to.address), shadow.data(), run_bytes);
    } else {
      columns.ForEachRange(to, [](const Range& range) { SetShadow(range, 0); });
    }
  }
}

}  // namespace asctwin::device::cube
