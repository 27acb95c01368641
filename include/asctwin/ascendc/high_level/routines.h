// The high-level functions that need no inline code. They live in the library, like the engine.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/tensor_ops/engine.h"

namespace asctwin::vec {

// Rows of `columns` elements, `pitch` elements apart.
void MeanOfRows(const Array& dst, const Array& src, int64_t rows, int64_t columns, int64_t pitch);

// Sklansky's order adds the totals of ever larger halves. The other adds one element at a time.
void RunningSums(const Array& dst, const Array& src, int64_t rows, int64_t columns, bool along_rows,
                 bool sklansky);

// A stable sort, where NaN is the largest value and the zeros are equal. Indices go with their
// values. Without `src_indices` they count from 0.
void SortValues(const Array& dst, const Array& dst_indices, const Array& src,
                const Array& src_indices, int64_t count, bool descending);

// A record is a score in its low four bytes and an index in its high four.
inline constexpr int kRecordBytes = 8;
inline constexpr int kRecordsPerRepeat = 32;

// Sorts each run of `run_length` scores downward, into records.
void SortIntoRecords(const device::Endpoint& dst, const Array& scores,
                     const device::Endpoint& indices, int64_t count, int64_t run_length);
void SplitRecords(const Array& scores, const device::Endpoint& indices, const device::Endpoint& src,
                  int64_t count);

struct Merge {
  Array dst;
  device::Endpoint lists[4];
  const uint16_t* lengths;
  int valid_bits;  // 3, 7 or 15.
  bool stop_when_one_is_empty;
  int64_t repeats;
};
// The core's merged_counts get what was taken from each list.
void MergeRecords(const Merge& merge);

// Philox 4x32 (Salmon et al., 2011). Each row starts `pitch` numbers further in the stream.
void Philox(const Array& dst, const uint32_t* key, const uint32_t* counter, int rounds,
            int64_t rows, int64_t columns, int64_t pitch);

}  // namespace asctwin::vec
