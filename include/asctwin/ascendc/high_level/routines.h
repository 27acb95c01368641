// The high-level functions that need no inline code. They live in the library, like the engine.
#pragma once

#include <array>
#include <cstdint>

#include "asctwin/device/vector/engine.h"
#include "asctwin/device/vector/rearrangements.h"
#include "asctwin/numerics/rounding.h"

namespace asctwin::vec {

// Rows of `columns` elements, `pitch` elements apart.
void MeanOfRows(const Array& dst, const Array& src, int64_t rows, int64_t columns, int64_t pitch);

// The exact sum of a ^ b over 16-bit integers, which saturates.
void SumOfXors(const Array& dst, const Array& a, const Array& b, int64_t count);

// Sklansky's order adds the totals of ever larger halves. The other adds one element at a time.
void RunningSums(const Array& dst, const Array& src, int64_t rows, int64_t columns, bool along_rows,
                 bool sklansky);

// In elements. The statistics of a row are those of its first `length`. Some functions also write
// the padding after those.
struct Rows {
  int64_t count;
  int64_t length;
  int64_t written;
  int64_t pitch;
};

// y = (x - mean) / sqrt(variance + epsilon) * gamma + beta, where gamma and beta may be absent.
struct Normalization {
  Array y;
  Array x;
  Array gamma;
  Array beta;
  float epsilon;
  Rows shape;
  // With an addend, x stands for weight * x + addend.
  Array addend = {};
  float weight = 1;
};
// `spreads` get the reciprocals of the standard deviations, or else the variances.
void LayerNorm(const Normalization& job, const Array& means, const Array& spreads, bool rstd);
void Normalize(const Normalization& job, const Array& rstds, const Array& means,
               const Array& variances);
void RmsNorm(const Normalization& job);
// The statistics are those of each column. Each row has its own gamma and beta.
void BatchNorm(const Normalization& job, const Array& means, const Array& variances);
// Each row is a channel, with its own gamma and beta. A sample's channels form `groups` groups.
void GroupNorm(const Normalization& job, const Array& means, const Array& variances,
               int64_t channels, int64_t groups);
// The job's y is x normalized, before gamma.
void LayerNormGradient(const Normalization& job, const Array& x_gradients, const Array& y_gradients,
                       const Array& means, const Array& variances);
void AffineGradients(const Array& gamma_gradients, const Array& beta_gradients,
                     const Array& normalized, const Array& y_gradients, const Rows& shape);

// Welford's state for each lane: a mean, and the sum of the squared distances from it.
struct Moments {
  Array means;
  Array squares;
};
// How many values each lane has seen: `each`, or else `head` in the first lanes and then `tail`.
struct LaneCounts {
  Array each;
  int64_t head;
  int64_t head_lanes;
  int64_t tail;
};
// The lanes from `count` to `written` are copied. A share is the reciprocal of a count.
void UpdateMoments(const Moments& dst, const Moments& src, const Array& values, int64_t count,
                   int64_t written, float share);
// To one mean and one variance.
void CombineMoments(const Moments& dst, const Moments& src, int64_t lanes, const LaneCounts& counts,
                    float mean_share, float variance_share);

// Of exp(x - maximum), and of x. Each value fills a block, unless `in_blocks` says otherwise.
struct RowTotals {
  Array sums;
  Array maxima;
};
void Softmax(const Array& dst, const RowTotals& totals, const Array& src, const Rows& shape,
             bool logarithm);
void SoftmaxFromTotals(const Array& dst, const RowTotals& totals, const Array& src,
                       const Rows& shape);
// One more piece of each row. With `earlier` totals, `corrections` get what scales earlier results.
struct SoftmaxStep {
  Array dst;
  RowTotals totals;
  Array corrections;
  Array src;
  RowTotals earlier;
  Rows shape;
  bool in_blocks = true;
  bool divides = false;  // By the sum so far.
  Array piece_maxima = {};
};
void OnlineSoftmax(const SoftmaxStep& step);
// Pseudo-average shifting (PASA): each eighth of a row is first shifted by how far its mean is
// from the row's, times alpha / (1 - alpha). `steps` counts this one.
void ShiftedOnlineSoftmax(const SoftmaxStep& step, const Array& means, const Array& earlier_means,
                          int64_t steps, float alpha);
void SoftmaxGradient(const Array& dst, const Array& gradients, const Array& results,
                     const Rows& shape, bool sums_only);
bool ReplaceRows(const Array& dst, const Array& keys, bool in_blocks, float key, float value,
                 const Rows& shape);

// One value for each group of elements, or else one for all. Adding -0 changes nothing.
struct Factor {
  Array values = {};
  float constant = -0.0F;
  int stride = 1;  // Between the values.
};
struct Rescaling {
  Array dst;
  Array src;
  int64_t rows;
  int64_t columns;
  Factor scale;
  Factor offset = {};
  bool offset_first = false;
  int64_t group_rows = 1;
  int64_t group_columns = 1;
  Rounding rounding = Rounding::kRint;
  bool in_half = false;  // Rounds the operands and each step to half.
  // Elements after each row.
  int64_t dst_gap = 0;
  int64_t src_gap = 0;
};
void Rescale(const Rescaling& job);

// The elements that the mask keeps are scaled, and the others become the filler.
struct Masking {
  Array dst;
  Array src;
  int64_t rows;
  int64_t columns;
  device::Endpoint mask;
  int mask_bits;       // For each element.
  int64_t mask_pitch;  // In bytes.
  bool keep_where_set = true;
  float scale = 1;
  float filler = 0;
};
void ApplyMask(const Masking& job);

// The result's rows are the source's pitch, rounded up to whole blocks. `code` is the filler's
// bits.
void PadRows(const Array& dst, const Array& src, const Rows& shape, int64_t left, int64_t right,
             uint64_t code);

using Extents = std::array<int64_t, 4>;
// Ends the launch at wild extents, which would otherwise loop for hours before they left UB.
void RequireModest(const Extents& extents);
// Between NCDHW and NDC1HWC0, or FRACTAL_Z_3D if that `splits_batch`. `plain` is {N, C, D, H * W}.
void ChangeFormat(const Array& dst, const Array& src, const Extents& plain, bool splits_batch,
                  bool from_plain);
// The extents are those of batches, heads, rows and columns.
void Reorder(const Array& dst, const Array& src, AscendC::TransposeType type,
             const Extents& extents);

// A stable sort, where NaN is the largest value and the zeros are equal. Indices go with their
// values. Without `src_indices` they count from 0.
void SortValues(const Array& dst, const Array& dst_indices, const Array& src,
                const Array& src_indices, int64_t count, bool descending);

// The first k of each row in a stable sort, where NaN comes first in both directions.
struct Selection {
  Array dst;
  Array dst_indices;
  Array src;
  Array src_indices;  // Without them they count from 0.
  Array finished;     // One byte for each row. Where it is set, the indices are the row's length.
  Rows shape;
  int64_t k;
  bool largest;
  // Then the results are not padded to blocks, and each row has its own source indices.
  bool small;
};
void SelectTop(const Selection& job);

// A record is a score in its low four bytes and an index in its high four.
inline constexpr int kRecordBytes = 8;
inline constexpr int kRecordsPerRepeat = 32;

// Sorts each run of `run_length` scores downward, into records.
void SortIntoRecords(const device::Endpoint& dst, const Array& scores,
                     const device::Endpoint& indices, int64_t count, int64_t run_length);
void SplitRecords(const Array& scores, const device::Endpoint& indices, const device::Endpoint& src,
                  int64_t count);

struct RecordMerge {
  Array dst;
  device::Endpoint lists[4];
  const uint16_t* lengths;
  int valid_bits;  // 3, 7 or 15.
  bool stop_when_one_is_empty;
  int64_t repeats;
};
// The core's merged_counts get what was taken from each list.
void MergeRecords(const RecordMerge& merge);

// Philox 4x32 (Salmon et al., 2011). Each row starts `pitch` numbers further in the stream.
void Philox(const Array& dst, const uint32_t* key, const uint32_t* counter, int rounds,
            int64_t rows, int64_t columns, int64_t pitch);

}  // namespace asctwin::vec
