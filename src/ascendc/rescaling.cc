// Quantization and masking of matrices.
#include <algorithm>

#include "ascendc/tracked_values.h"
#include "asctwin/ascendc/argument_limits.h"
#include "asctwin/ascendc/high_level/routines.h"

namespace asctwin::vec {

using device::AccessKind;

void Rescale(const Rescaling& job) {
  if (job.rows == 0 || job.columns == 0) return;
  RequireInRange("groupSize", std::min(job.group_rows, job.group_columns), 1, INT32_MAX);
  const int64_t rows = (job.rows + job.group_rows - 1) / job.group_rows;
  const int64_t columns = (job.columns + job.group_columns - 1) / job.group_columns;
  const TrackedMatrix scales(AccessKind::kRead, job.scale.values, rows, columns);
  const TrackedMatrix offsets(AccessKind::kRead, job.offset.values, rows, columns);
  const TrackedMatrix x(AccessKind::kRead, job.src, job.rows, job.columns);
  const TrackedMatrix y(AccessKind::kWrite, job.dst, job.rows, job.columns);
  for (int64_t row = 0; row < job.rows; ++row) {
    for (int64_t i = 0; i < job.columns; ++i) {
      const auto factor = [&](const TrackedMatrix& values, float constant) {
        return values.present() ? values.Get(row / job.group_rows, i / job.group_columns)
                                : constant;
      };
      const Tracked scale = factor(scales, job.scale.constant);
      const Tracked offset = factor(offsets, job.offset.constant);
      const Tracked value = x.Get(row, i);
      y.Set(row, i, job.offset_first ? (value + offset) * scale : value * scale + offset,
            job.rounding);
    }
  }
}

void ApplyMask(const Masking& job) {
  const TrackedMatrix x(AccessKind::kRead, job.src, job.rows, job.columns);
  const uint8_t* const mask =
      Touch(AccessKind::kRead, job.mask, 0, (job.columns * job.mask_bits + 7) / 8, kBlockBytes,
            job.rows, job.mask_pitch);
  const TrackedMatrix y(AccessKind::kWrite, job.dst, job.rows, job.columns);
  const int width = (job.mask_bits + 7) / 8;
  for (int64_t row = 0; row < job.rows; ++row) {
    for (int64_t i = 0; i < job.columns; ++i) {
      const uint8_t* const entry = mask + row * job.mask_pitch + i * job.mask_bits / 8;
      const bool set = job.mask_bits == 1 ? (*entry >> i % 8 & 1) != 0 : AnyNonzero(entry, width);
      Tracked value = set == job.keep_where_set ? x.Get(row, i) * job.scale : job.filler;
      value.poisoned = value.poisoned || IsPoisoned(entry, width);
      y.Set(row, i, value);
    }
  }
}

}  // namespace asctwin::vec
