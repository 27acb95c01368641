// Quantization and masking of matrices.
#include <algorithm>

#include "ascendc/high_level/tracked_values.h"
#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/device/argument_limits.h"

namespace asctwin::vec {
namespace {

using device::AccessKind;

Tracked RoundedToHalf(Tracked x) {
  const uint64_t code =
      Convert(BitsOf(x.value), Dtype::kF32, Dtype::kF16, Rounding::kRint, Saturation::kOff);
  return {F32FromBits(Convert(code, Dtype::kF16, Dtype::kF32, Rounding::kRint, Saturation::kOff)),
          x.poisoned};
}

}  // namespace

void Rescale(const Rescaling& job) {
  if (job.rows == 0 || job.columns == 0) return;
  RequireInRange("groupSize", std::min(job.group_rows, job.group_columns), 1, INT32_MAX);
  const int64_t rows = (job.rows + job.group_rows - 1) / job.group_rows;
  const int64_t columns = (job.columns + job.group_columns - 1) / job.group_columns;
  const TrackedMatrix scales(AccessKind::kRead, job.scale.values, rows, columns * job.scale.stride);
  const TrackedMatrix offsets(AccessKind::kRead, job.offset.values, rows,
                              columns * job.offset.stride);
  const TrackedMatrix x(AccessKind::kRead, job.src, job.rows, job.columns,
                        job.columns + job.src_gap);
  const TrackedMatrix y(AccessKind::kWrite, job.dst, job.rows, job.columns,
                        job.columns + job.dst_gap);
  const auto rounded = [&](Tracked value) { return job.in_half ? RoundedToHalf(value) : value; };
  for (int64_t row = 0; row < job.rows; ++row) {
    for (int64_t i = 0; i < job.columns; ++i) {
      const auto pick = [&](const TrackedMatrix& values, const Factor& factor) {
        return rounded(values.present()
                           ? values.Get(row / job.group_rows, i / job.group_columns * factor.stride)
                           : factor.constant);
      };
      const Tracked scale = pick(scales, job.scale);
      const Tracked offset = pick(offsets, job.offset);
      const Tracked value = rounded(x.Get(row, i));
      y.Set(row, i,
            rounded(job.offset_first ? rounded(value + offset) * scale
                                     : rounded(value * scale) + offset),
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
