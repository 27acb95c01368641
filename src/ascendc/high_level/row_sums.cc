// Means and running sums.
#include "ascendc/high_level/tracked_values.h"
#include "asctwin/ascendc/high_level/routines.h"

namespace asctwin::vec {

using device::AccessKind;

void MeanOfRows(const Array& dst, const Array& src, int64_t rows, int64_t columns, int64_t pitch) {
  const TrackedMatrix x(AccessKind::kRead, src, rows, columns, pitch);
  const TrackedMatrix means(AccessKind::kWrite, dst, 1, rows);
  for (int64_t row = 0; row < rows; ++row) {
    means.Set(0, row, TreeSum(columns, [&](int64_t i) {
                        return x.Get(row, i);
                      }) / static_cast<float>(columns));
  }
}

void SumOfXors(const Array& dst, const Array& a, const Array& b, int64_t count) {
  const TrackedMatrix x(AccessKind::kRead, a, 1, count);
  const TrackedMatrix y(AccessKind::kRead, b, 1, count);
  int64_t sum = 0;
  bool poisoned = false;
  for (int64_t i = 0; i < count; ++i) {
    const Tracked left = x.Get(0, i), right = y.Get(0, i);
    sum += static_cast<int16_t>(left.value) ^ static_cast<int16_t>(right.value);
    poisoned = poisoned || left.poisoned || right.poisoned;
  }
  TrackedMatrix(AccessKind::kWrite, dst, 1, 1).Set(0, 0, {static_cast<float>(sum), poisoned});
}

void RunningSums(const Array& dst, const Array& src, int64_t rows, int64_t columns, bool along_rows,
                 bool sklansky) {
  const TrackedMatrix x(AccessKind::kRead, src, rows, columns);
  const TrackedMatrix y(AccessKind::kWrite, dst, rows, columns);
  const int64_t length = along_rows ? columns : rows;
  auto* const sums = reinterpret_cast<Tracked*>(Scratch(length * sizeof(Tracked)));
  for (int64_t line = 0; line < (along_rows ? rows : columns); ++line) {
    for (int64_t i = 0; i < length; ++i) sums[i] = along_rows ? x.Get(line, i) : x.Get(i, line);
    if (sklansky) {
      for (int64_t half = 1; half < length; half *= 2) {
        for (int64_t i = 0; i < length; ++i) {
          if ((i & half) != 0) sums[i] = sums[i] + sums[i / half * half - 1];
        }
      }
    } else {
      for (int64_t i = 1; i < length; ++i) sums[i] = sums[i] + sums[i - 1];
    }
    for (int64_t i = 0; i < length; ++i)
      y.Set(along_rows ? line : i, along_rows ? i : line, sums[i]);
  }
}

}  // namespace asctwin::vec
