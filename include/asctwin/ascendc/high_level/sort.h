// Sorting, merging and random numbers.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/high_level/composite.h"
#include "asctwin/ascendc/high_level/kernel_structs.h"
#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/ascendc/tensor_ops/map.h"
#include "asctwin/device/argument_limits.h"

namespace AscendC {

inline constexpr SortConfig DEFAULT_SORT_CONFIG = {};

inline constexpr TopKConfig defaultTopKConfig = {};
struct TopKInfo {
  int32_t outter = 1;
  int32_t inner = 0;  // The pitch of the rows, which have n elements.
  int32_t n = 0;
};

inline constexpr uint8_t MRG_SORT_ELEMENT_LEN = 4;

struct MrgSort4Info {
  constexpr MrgSort4Info() = default;
  constexpr MrgSort4Info(const uint16_t* lengths, bool stop_when_one_is_empty, uint16_t valid_bits,
                         uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stop_when_one_is_empty),
        validBit(valid_bits),
        repeatTimes(repeats) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint16_t repeatTimes = 1;
};

using PhiloxKey = uint32_t[2];
using PhiloxCounter = uint32_t[4];
struct PhiloxRandomParams {
  uint32_t stride;
  uint32_t row;
  uint32_t column;
};

}  // namespace AscendC

namespace asctwin::vec::inline ASCTWIN_ABI {

ASCTWIN_INLINE Call CallOf(Routine routine, const ScratchSpace& scratch, const Selection& job) {
  const auto results = [&](const Array& array) ASCTWIN_LAMBDA {
    const int64_t pitch = job.small ? job.k : RoundUp(job.k, kBlockBytes / ItemBytes(array.dtype));
    return RowsIn(array, {job.shape.count, job.k, job.k, pitch});
  };
  Workload work = WorkloadOf(job.src, job.shape);
  work.sort = {.given_index_bytes = job.src_indices.present ? ItemBytes(job.src_indices.dtype) : 0,
               .gives_indices = true,
               .descending = job.largest,
               .k = job.k,
               .small = job.small};
  return {routine,
          work,
          scratch,
          {results(job.dst), results(job.dst_indices)},
          {RowsIn(job.src, job.shape), job.small ? RowsIn(job.src_indices, job.shape)
                                                 : First(job.shape.length, job.src_indices)}};
}

ASCTWIN_INLINE Stretch RecordsAt(const device::Endpoint& start, int64_t count) {
  return {start, Dtype::kU64, count};
}

ASCTWIN_INLINE Call CallOf(const RecordMerge& merge) {
  Call call = {Routine::kMrgSort, {.dtype = merge.dst.dtype, .rows = merge.repeats}};
  for (int i = 0; i < AscendC::MRG_SORT_ELEMENT_LEN && (merge.valid_bits >> i & 1) != 0; ++i) {
    call.workload.columns += merge.lengths[i];
    call.sources[i] = RecordsAt(merge.lists[i], merge.lengths[i]);
  }
  call.results[0] = RecordsAt(merge.dst.start, call.workload.count());
  return call;
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::inline ASCTWIN_ABI {

template <class T>
struct MrgSortSrcList {
  LocalTensor<T> src1;
  LocalTensor<T> src2;
  LocalTensor<T> src3;
  LocalTensor<T> src4;

  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c,
                 const LocalTensor<T>& d)
      : src1(a), src2(b), src3(c), src4(d) {}
};

// The size of `count` records, in elements of T.
template <class T>
constexpr uint32_t GetSortLen(uint32_t count) {
  return count * twin::kRecordBytes / sizeof(T);
}

template <class T>
constexpr uint32_t GetSortOffset(uint32_t position) {
  return GetSortLen<T>(position);
}

// The results are sorted, even where the configuration does not ask for that.
template <class T, bool kHasIndices = false, bool kHasFinished = false, bool kReuseSource = false,
          TopKMode kMode = TopKMode::TOPK_NORMAL, TopKConfig kConfig = defaultTopKConfig>
ASCTWIN_API void TopK(const LocalTensor<T>& dst, const LocalTensor<int32_t>& dst_indices,
                      const LocalTensor<T>& src, const LocalTensor<int32_t>& src_indices,
                      const LocalTensor<bool>& finished, const twin::OptionalScratch& scratch,
                      int32_t k, const TopkTiling& tiling, const TopKInfo& shape,
                      bool largest = true) {
  ASCTWIN_ENTER();
  constexpr bool kMerges = kConfig.algo == TopKAlgo::MERGE_SORT;
  ASCTWIN_REQUIRE_TYPE(TopK, kMerges ? twin::HalfOrFloat<T> : twin::Integer<T> || twin::Float<T>);
  using twin::ArrayOf;
  const twin::Selection job = {
      .dst = ArrayOf(dst),
      .dst_indices = ArrayOf(dst_indices),
      .src = ArrayOf(src),
      .src_indices = kHasIndices ? ArrayOf(src_indices) : twin::Array(),
      .finished = kHasFinished ? twin::Array{finished.endpoint(), asctwin::Dtype::kU8, true}
                               : twin::Array(),
      .shape = {shape.outter, shape.n, shape.n, shape.inner},
      .k = k,
      .largest = kConfig.order == TopKOrder::UNSET ? largest : kConfig.order == TopKOrder::LARGEST,
      .small = kMode == TopKMode::TOPK_NSMALL};
  twin::Call description =
      twin::CallOf(kMerges ? twin::Routine::kMergeTopK : twin::Routine::kRadixTopK, scratch, job);
  description.workload.reuses_source = kReuseSource;
  description.workload.sort.sorted = kConfig.sorted;
  description.has_tiling = tiling.allDataSize != 0;
  const twin::Composite call(description);
  twin::SelectTop(job);
}

template <class T, bool kHasIndices = false, bool kHasFinished = false, bool kReuseSource = false,
          TopKMode kMode = TopKMode::TOPK_NORMAL, TopKConfig kConfig = defaultTopKConfig>
ASCTWIN_API void TopK(const LocalTensor<T>& dst, const LocalTensor<int32_t>& dst_indices,
                      const LocalTensor<T>& src, const LocalTensor<int32_t>& src_indices,
                      const LocalTensor<bool>& finished, int32_t k, const TopkTiling& tiling,
                      const TopKInfo& shape, bool largest = true) {
  ASCTWIN_ENTER();
  TopK<T, kHasIndices, kHasFinished, kReuseSource, kMode, kConfig>(
      dst, dst_indices, src, src_indices, finished, twin::kFreeUb, k, tiling, shape, largest);
}

// On the 950 scores need no preparing, so `prepared` becomes another name for them.
template <class T>
ASCTWIN_API void Concat(LocalTensor<T>& prepared, const LocalTensor<T>& scores,
                        const LocalTensor<T>& /*scratch*/, int32_t /*repeats*/) {
  prepared = scores;
}

// Each repeat has 32 scores. Without kWhole each is sorted on its own.
template <class T, bool kWhole>
ASCTWIN_API void Sort(const LocalTensor<T>& records, const LocalTensor<T>& scores,
                      const LocalTensor<uint32_t>& indices, const LocalTensor<T>& scratch,
                      int64_t repeats) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Sort, twin::HalfOrFloat<T>);
  asctwin::RequireInRange("repeatTime", repeats, 0, MAX_REPEAT_TIMES);
  const int64_t count = repeats * twin::kRecordsPerRepeat;
  const twin::Composite call({kWhole ? twin::Routine::kFullSort : twin::Routine::kSort32,
                              {.dtype = asctwin::kDtypeOf<T>, .columns = count},
                              twin::ScratchIn(scratch),
                              {twin::RecordsAt(records.endpoint(), count)},
                              {twin::First(count, scores), twin::First(count, indices)}});
  twin::SortIntoRecords(records.endpoint(), twin::ArrayOf(scores), indices.endpoint(), count,
                        kWhole ? count : twin::kRecordsPerRepeat);
}

template <class T>
ASCTWIN_API void Sort32(const LocalTensor<T>& records, const LocalTensor<T>& scores,
                        const LocalTensor<uint32_t>& indices, int64_t repeats) {
  ASCTWIN_ENTER();
  Sort<T, false>(records, scores, indices, {}, repeats);
}

template <class T>
ASCTWIN_API void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
                         const LocalTensor<T>& records, int64_t repeats) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Extract, twin::HalfOrFloat<T>);
  const int64_t count = repeats * twin::kRecordsPerRepeat;
  const twin::Composite call({twin::Routine::kExtract,
                              {.dtype = asctwin::kDtypeOf<T>, .columns = count},
                              {},
                              {twin::First(count, scores), twin::First(count, indices)},
                              {twin::RecordsAt(records.endpoint(), count)}});
  twin::SplitRecords(twin::ArrayOf(scores), indices.endpoint(), records.endpoint(), count);
}

template <class T>
ASCTWIN_API void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists,
                         const MrgSort4Info& info) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(MrgSort, twin::HalfOrFloat<T>);
  const twin::RecordMerge merge = {
      twin::ArrayOf(dst),
      {lists.src1.endpoint(), lists.src2.endpoint(), lists.src3.endpoint(), lists.src4.endpoint()},
      info.elementLengths,
      info.validBit,
      info.ifExhaustedSuspension,
      info.repeatTimes};
  const twin::Composite call(twin::CallOf(merge));
  twin::MergeRecords(merge);
}

ASCTWIN_API void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third,
                                  uint16_t& fourth) {
  const uint16_t* const counts = asctwin::device::CurrentCore().vector.merged_counts;
  first = counts[0];
  second = counts[1];
  third = counts[2];
  fourth = counts[3];
}

template <class T, bool kStopWhenOneIsEmpty = false>
ASCTWIN_API void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists,
                         const uint16_t* lengths, uint32_t* taken, uint16_t valid_bits,
                         int32_t repeats) {
  ASCTWIN_ENTER();
  MrgSort(dst, lists, MrgSort4Info(lengths, kStopWhenOneIsEmpty, valid_bits, repeats));
  for (int i = 0; kStopWhenOneIsEmpty && i < MRG_SORT_ELEMENT_LEN; ++i) {
    taken[i] = asctwin::device::CurrentCore().vector.merged_counts[i];
  }
}

template <class T, class U, bool kReuseSource = false, SortConfig kConfig = DEFAULT_SORT_CONFIG>
ASCTWIN_API void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& dst_indices,
                      const LocalTensor<T>& src, const LocalTensor<U>& src_indices,
                      const twin::OptionalScratch& scratch, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Sort, (twin::Integer<T> || twin::Float<T>)&&twin::Integer<U>);
  if constexpr (kConfig.type == SortType::MERGE_SORT) {
    ASCTWIN_ACCEPTED(Sort, "MERGE_SORT", T, U);
  } else {
    ASCTWIN_ACCEPTED(Sort, "RADIX_SORT", T, U);
  }
  using twin::ArrayOf, twin::First;
  const twin::Composite call(
      {kConfig.type == SortType::MERGE_SORT ? twin::Routine::kMergeSort : twin::Routine::kRadixSort,
       {.dtype = asctwin::kDtypeOf<T>,
        .columns = count,
        .reuses_source = kReuseSource,
        .sort = {.given_index_bytes = src_indices.data() != nullptr ? int{sizeof(U)} : 0,
                 .gives_indices = dst_indices.data() != nullptr,
                 .descending = kConfig.isDescend}},
       scratch,
       {First(count, dst), First(count, dst_indices)},
       {First(count, src), First(count, src_indices)}});
  twin::SortValues(ArrayOf(dst), ArrayOf(dst_indices), ArrayOf(src), ArrayOf(src_indices), count,
                   kConfig.isDescend);
}

template <class T, class U, bool kReuseSource = false, SortConfig kConfig = DEFAULT_SORT_CONFIG>
ASCTWIN_API void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& dst_indices,
                      const LocalTensor<T>& src, const LocalTensor<U>& src_indices, int64_t count) {
  ASCTWIN_ENTER();
  Sort<T, U, kReuseSource, kConfig>(dst, dst_indices, src, src_indices, twin::kFreeUb, count);
}

template <class T, bool kReuseSource = false, SortConfig kConfig = DEFAULT_SORT_CONFIG>
ASCTWIN_API void Sort(const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dst_indices,
                      const LocalTensor<T>& src, const twin::OptionalScratch& scratch,
                      int64_t count) {
  ASCTWIN_ENTER();
  Sort<T, uint32_t, kReuseSource, kConfig>(dst, dst_indices, src, {}, scratch, count);
}

template <class T, bool kReuseSource = false, SortConfig kConfig = DEFAULT_SORT_CONFIG>
ASCTWIN_API void Sort(const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dst_indices,
                      const LocalTensor<T>& src, int64_t count) {
  ASCTWIN_ENTER();
  Sort<T, kReuseSource, kConfig>(dst, dst_indices, src, twin::kFreeUb, count);
}

template <class T, bool kReuseSource = false, SortConfig kConfig = DEFAULT_SORT_CONFIG>
ASCTWIN_API void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                      const twin::OptionalScratch& scratch, int64_t count) {
  ASCTWIN_ENTER();
  Sort<T, uint32_t, kReuseSource, kConfig>(dst, {}, src, {}, scratch, count);
}

template <class T, bool kReuseSource = false, SortConfig kConfig = DEFAULT_SORT_CONFIG>
ASCTWIN_API void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count) {
  ASCTWIN_ENTER();
  Sort<T, kReuseSource, kConfig>(dst, src, twin::kFreeUb, count);
}

// A float is in [0, 1).
template <uint16_t kRounds = 7, class T>
ASCTWIN_API void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key,
                              const PhiloxCounter& counter, const PhiloxRandomParams& params) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(PhiloxRandom, asctwin::OneOf<T, float, int32_t, uint32_t>);
  static_assert(kRounds == 7 || kRounds == 10, "PhiloxRandom takes 7 or 10 rounds");
  const twin::Workload work = {
      .dtype = asctwin::kDtypeOf<T>, .rows = params.row, .columns = params.column, .rank = 2};
  const twin::Composite call({twin::Routine::kPhilox, work, {}, {twin::First(work.count(), dst)}});
  twin::Philox(twin::ArrayOf(dst), key, counter, kRounds, params.row, params.column, params.stride);
}

template <uint16_t kRounds = 7, class T>
ASCTWIN_API void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key,
                              const PhiloxCounter& counter, uint16_t count) {
  ASCTWIN_ENTER();
  PhiloxRandom<kRounds>(dst, key, counter, {0, 1, count});
}

}  // namespace AscendC::inline ASCTWIN_ABI
