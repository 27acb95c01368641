// Reductions of LocalTensors: of each pair, block or repeat, and of everything.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/high_level/composite.h"
#include "asctwin/ascendc/lanes/reductions.h"
#include "asctwin/ascendc/tensor_ops/map.h"

namespace AscendC {
// In the order of asctwin::vec::Report.
enum class ReduceOrder {
  ORDER_VALUE_INDEX = 0,
  ORDER_INDEX_VALUE,
  ORDER_ONLY_VALUE,
  ORDER_ONLY_INDEX
};
}  // namespace AscendC

namespace asctwin::vec::inline ASCTWIN_ABI {

using AscendC::ReduceType;

template <class Op, class T>
ASCTWIN_OUT_OF_LINE void CombineInto(uint8_t* a, const uint8_t* b, int64_t bytes) {
  Elementwise<Op, T>(a, bytes, static_cast<const uint8_t*>(a), b);
}

template <class Op, class T>
constexpr Reducer ReducerOf(T identity) {
  return {OneOf<Op, MaxOp, MinOp>, kDtypeOf<T>, CodeOf(identity), FoldNeighbours<Op, T>,
          CombineInto<Op, T>};
}

template <ReduceType kType, class T>
inline constexpr Reducer kReducer = ReducerOf<ReduceOp<kType>>(Identity<kType, T>());

template <ReduceType kType, class T, class U>
ASCTWIN_INLINE void ReduceRepeats(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                                  const Extent& extent, int results, int64_t dst_stride,
                                  Strides strides, Report report = Report::kValue) {
  ASCTWIN_REQUIRE_TYPE(This reduction, (WideInteger<U> ||
                                        HalfOrFloat<U>)&&std::is_same_v<T, ReduceResult<kType, U>>);
  ReduceEachRepeat(kReducer<kType, T>, dst.endpoint(), Elements(src, strides).operand, extent,
                   results, dst_stride, kType == ReduceType::SUM ? Report::kValue : report);
}

// In the mask form each repeat counts as a whole register.
ASCTWIN_INLINE Workload WorkloadOf(Dtype dtype, const Extent& extent) {
  using enum arch::ExtentForm;
  if (extent.counted) return {.dtype = dtype, .columns = extent.count, .form = kCount};
  if (!device::CurrentCore().vector.counter_mode) {
    return {.dtype = dtype,
            .rows = extent.repeats,
            .columns = kRegisterBytes / ItemBytes(dtype),
            .form = kMask};
  }
  const uint64_t count = extent.mask.bits != nullptr ? extent.mask.bits[0] : extent.mask.leading;
  return {.dtype = dtype, .columns = static_cast<int64_t>(count), .form = kCounterMode};
}

template <ReduceType kType, class T>
ASCTWIN_INLINE void ReduceTensor(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                 const LocalTensor<T>& scratch, const Extent& extent,
                                 Strides strides, bool with_index) {
  ASCTWIN_REQUIRE_TYPE(This reduction, WideInteger<T> || HalfOrFloat<T>);
  Workload work = WorkloadOf(kDtypeOf<T>, extent);
  work.gives_index = with_index;
  const Composite call(
      {kType == ReduceType::SUM ? Routine::kBasicReduceSum : Routine::kBasicReduceExtreme,
       work,
       ScratchIn(scratch),
       {First(with_index ? 2 : 1, dst)}});
  ReduceEverything(kReducer<kType, T>, dst.endpoint(), Elements(src, strides).operand, extent,
                   with_index ? Report::kValueThenIndex : Report::kValue);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

// The earlier names. All but WholeReduce take the repeats before the mask.
#define ASCTWIN_TENSOR_REDUCE(suffix, type)                                                       \
  template <class T, bool kSetMask = true>                                                        \
  ASCTWIN_API void BlockReduce##suffix(                                                           \
      const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats,                      \
      twin::MaskArgument mask, int32_t dst_stride, int32_t block_stride, int32_t repeat_stride) { \
    ASCTWIN_ENTER();                                                                              \
    ReduceDataBlock<ReduceType::type, T, T, kSetMask>(dst, src, mask, repeats, dst_stride,        \
                                                      block_stride, repeat_stride);               \
  }                                                                                               \
  template <class T, bool kSetMask = true, class U>                                               \
  ASCTWIN_API void WholeReduce##suffix(                                                           \
      const LocalTensor<U>& dst, const LocalTensor<T>& src, twin::MaskArgument mask,              \
      int64_t repeats, int32_t dst_stride, int32_t block_stride, int32_t repeat_stride,           \
      ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                       \
    ASCTWIN_ENTER();                                                                              \
    ReduceRepeat<ReduceType::type, U, T, kSetMask>(dst, src, mask, repeats, dst_stride,           \
                                                   block_stride, repeat_stride, order);           \
  }                                                                                               \
  template <class T, bool kSetMask = true>                                                        \
  ASCTWIN_API void Reduce##suffix(const LocalTensor<T>& dst, const LocalTensor<T>& src,           \
                                  const LocalTensor<T>& scratch, int64_t count,                   \
                                  bool with_index = false) {                                      \
    ASCTWIN_ENTER();                                                                              \
    ASCTWIN_ACCEPTED(Reduce##suffix, "count", T);                                                 \
    twin::ReduceTensor<ReduceType::type>(dst, src, scratch, twin::Extent::Count(count), {},       \
                                         with_index);                                             \
  }                                                                                               \
  template <class T>                                                                              \
  ASCTWIN_API void Reduce##suffix(                                                                \
      const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,        \
      twin::MaskArgument mask, int64_t repeats, int32_t repeat_stride, bool with_index = false) { \
    ASCTWIN_ENTER();                                                                              \
    ASCTWIN_ACCEPTED(Reduce##suffix, "mask", T);                                                  \
    twin::ReduceTensor<ReduceType::type>(dst, src, scratch,                                       \
                                         twin::Extent::Repeats(mask, repeats, /*set_mask=*/true), \
                                         {1, repeat_stride}, with_index);                         \
  }

namespace AscendC::inline ASCTWIN_ABI {

// A block with no active element gives 0, -infinity or infinity.
template <ReduceType kType, class T, class U, bool kSetMask = true>
ASCTWIN_API void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                                 twin::MaskArgument mask, int64_t repeats, int32_t dst_stride,
                                 int32_t block_stride, int32_t repeat_stride) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(ReduceDataBlock, "", U);
  twin::ReduceRepeats<kType>(dst, src, twin::Extent::Repeats(mask, repeats, kSetMask),
                             twin::kBlocksPerRegister, dst_stride, {block_stride, repeat_stride});
}

template <ReduceType kType, class T, class U, bool kSetMask = true>
ASCTWIN_API void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                                twin::MaskArgument mask, int64_t repeats, int32_t dst_stride,
                                int32_t block_stride, int32_t repeat_stride) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(ReducePairElem, "", U);
  static_assert(kType == ReduceType::SUM, "ReducePairElem only sums");
  twin::ReduceRepeats<kType>(dst, src, twin::Extent::Repeats(mask, repeats, kSetMask),
                             twin::kRegisterBytes / sizeof(U) / 2, dst_stride,
                             {block_stride, repeat_stride});
}

template <ReduceType kType, class T, class U, bool kSetMask = true>
ASCTWIN_API void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                              twin::MaskArgument mask, int64_t repeats, int32_t dst_stride,
                              int32_t block_stride, int32_t repeat_stride,
                              ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(ReduceRepeat, "", U);
  twin::ReduceRepeats<kType>(dst, src, twin::Extent::Repeats(mask, repeats, kSetMask), 1,
                             dst_stride, {block_stride, repeat_stride},
                             static_cast<twin::Report>(order));
}

ASCTWIN_TENSOR_REDUCE(Sum, SUM)
ASCTWIN_TENSOR_REDUCE(Max, MAX)
ASCTWIN_TENSOR_REDUCE(Min, MIN)

template <class T, bool kSetMask = true>
ASCTWIN_API void PairReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                               int64_t repeats, twin::MaskArgument mask, int32_t dst_stride,
                               int32_t block_stride, int32_t repeat_stride) {
  ASCTWIN_ENTER();
  ReducePairElem<ReduceType::SUM, T, T, kSetMask>(dst, src, mask, repeats, dst_stride, block_stride,
                                                  repeat_stride);
}

template <class T, bool kSetMask = true, class U>
ASCTWIN_API void RepeatReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src,
                                 int64_t repeats, int32_t mask, int32_t /*unused*/,
                                 int32_t block_stride, int32_t dst_stride, int32_t repeat_stride) {
  ASCTWIN_ENTER();
  WholeReduceSum<T, kSetMask>(dst, src, mask, repeats, dst_stride, block_stride, repeat_stride);
}

// The result of the last ReduceSum.
template <class T>
ASCTWIN_API T GetReduceRepeatSumSpr() {
  ASCTWIN_ACCEPTED(GetReduceRepeatSumSpr, "", T);
  return asctwin::FromCode<T>(asctwin::device::CurrentCore().vector.last_reduction);
}

// The extreme of the last ReduceRepeat, over all its repeats. `index` gets an integer's bits.
template <class T>
ASCTWIN_API void GetReduceRepeatMaxMinSpr(T& value, T& index) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(GetReduceRepeatMaxMinSpr, "", T);
  const asctwin::device::VectorState& state = asctwin::device::CurrentCore().vector;
  value = asctwin::FromCode<T>(state.last_reduction);
  index = asctwin::FromCode<T>(state.last_extreme_index);
}

template <class T>
ASCTWIN_API void GetReduceMaxMinCount(T& value, T& index) {
  ASCTWIN_ENTER();
  GetReduceRepeatMaxMinSpr(value, index);
}

// With no type, the sum's bits.
ASCTWIN_API uint64_t GetAccVal() { return asctwin::device::CurrentCore().vector.last_reduction; }

template <class T>
ASCTWIN_API T GetAccVal() {
  ASCTWIN_ENTER();
  return GetReduceRepeatSumSpr<T>();
}

}  // namespace AscendC::inline ASCTWIN_ABI

#undef ASCTWIN_TENSOR_REDUCE
