// Filling and copying LocalTensors.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/high_level/composite.h"
#include "asctwin/ascendc/tensor_ops/map.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/device/vector/rearrangements.h"

namespace AscendC {

struct CopyRepeatParams {
  uint16_t dstStride = DEFAULT_BLK_STRIDE;
  uint16_t srcStride = DEFAULT_BLK_STRIDE;
  uint16_t dstRepeatSize = DEFAULT_REPEAT_STRIDE;
  uint16_t srcRepeatSize = DEFAULT_REPEAT_STRIDE;

  constexpr CopyRepeatParams() = default;
  constexpr CopyRepeatParams(uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat,
                             uint16_t src_repeat)
      : dstStride(dst_block),
        srcStride(src_block),
        dstRepeatSize(dst_repeat),
        srcRepeatSize(src_repeat) {}
};

struct BrcbRepeatParams {
  constexpr BrcbRepeatParams() = default;
  constexpr BrcbRepeatParams(uint16_t block, uint16_t repeat)
      : dstBlkStride(block), dstRepStride(repeat) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  // The card no longer reads these.
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

struct BroadcastTiling {
  uint32_t rank = 0;
  bool padded_rows = false;
};

}  // namespace AscendC

namespace asctwin::vec::inline ASCTWIN_ABI {

// Copies need no element type, so those of one width share their code.
template <class T>
using CodeFor = UnsignedOfSize<sizeof(T)>;

// A pair of 4-bit values counts as one element here.
template <class T>
ASCTWIN_INLINE Typed<CodeFor<T>, false> AsCodes(Typed<T, false> tensor) {
  tensor.operand.bits = 8 * sizeof(T);
  return {tensor.operand};
}

template <class T, class Value>
ASCTWIN_INLINE void FillTensor(const Extent& extent, const LocalTensor<T>& dst, Strides strides,
                               const Value& value) {
  Map<DuplicateOp>(extent, AsCodes(Elements(dst, strides)),
                   Typed<CodeFor<T>, true>{OneValue<T>(value).operand});
}

template <class T>
ASCTWIN_INLINE void CopyTensor(const Extent& extent, const Typed<T, false>& dst,
                               const Typed<T, false>& src) {
  Map<CopyOp>(extent, AsCodes(dst), AsCodes(src));
}

// Its sources are the first value, the step, and where to keep count of the elements so far.
template <class T>
ASCTWIN_OUT_OF_LINE void SequenceKernel(uint8_t* dst, const uint8_t* const* sources,
                                        int64_t count) {
  const T first = Read<T>(sources[0]);
  const T step = Read<T>(sources[1]);
  int64_t& done = *Read<int64_t*>(sources[2]);
  for (int64_t i = 0; i < count; ++i, ++done) {
    if constexpr (Integer<T>) {
      Write<T>(dst, i, first + static_cast<uint64_t>(done) * step);
    } else {
      Write<T>(dst, i, static_cast<double>(first) + static_cast<double>(done) * step);
    }
  }
}

template <class T>
ASCTWIN_INLINE void Sequence(const Extent& extent, const Typed<T, false>& dst, T first, T step) {
  ASCTWIN_REQUIRE_TYPE(CreateVecIndex or Arange, Integer<T> || HalfOrFloat<T>);
  int64_t done = 0;
  Run(Opcode::kArange,
      {SequenceKernel<T>,
       Spread::kElements,
       dst.operand,
       {OneValue<T>(first).operand, OneValue<T>(step).operand,
        OneValue<uintptr_t>(reinterpret_cast<uintptr_t>(&done)).operand}},
      extent);
}

// `along_rows` is false only for the form that names the first axis of two.
template <class T>
ASCTWIN_INLINE void BroadcastTensor(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                    const ScratchSpace& scratch, const uint32_t* dst_shape,
                                    const uint32_t* src_shape,
                                    const AscendC::BroadcastTiling& tiling, bool along_rows) {
  const int rank = std::min<uint32_t>(tiling.rank, kMaxRank);
  Workload work = {.dtype = kDtypeOrCode<CodeFor<T>>,
                   .columns = 1,
                   .along_rows = along_rows,
                   .rank = rank,
                   .source_count = 1};
  for (int axis = 0; axis < rank; ++axis) {
    (axis + 1 < rank ? work.rows : work.columns) *= dst_shape[axis];
    work.source_count *= src_shape[axis];
  }
  const Composite call({Routine::kBroadcast,
                        work,
                        scratch,
                        {Stretch{dst.endpoint(), work.dtype, work.count()}},
                        {Stretch{src.endpoint(), work.dtype, work.source_count}}});
  Broadcast(dst.endpoint(), src.endpoint(), sizeof(T), tiling.rank, dst_shape, src_shape,
            tiling.padded_rows);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::inline ASCTWIN_ABI {

// `value` is a number, or a tensor whose first element is meant.
template <class T, bool kSetMask = true, class Value>
ASCTWIN_API void Duplicate(const LocalTensor<T>& dst, const Value& value, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Duplicate, "count", T);
  twin::FillTensor(twin::Extent::Count(count, kSetMask), dst, {}, value);
}

template <class T, bool kSetMask = true, class Value>
ASCTWIN_API void Duplicate(const LocalTensor<T>& dst, const Value& value, twin::MaskArgument mask,
                           int64_t repeats, uint16_t block_stride, uint8_t repeat_stride) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Duplicate, "mask", T);
  twin::FillTensor(twin::Extent::Repeats(mask, repeats, kSetMask), dst,
                   {block_stride, repeat_stride}, value);
}

template <class T, bool kSetMask = true>
ASCTWIN_API void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Copy, "count", T);
  twin::CopyTensor(twin::Extent::Count(count), twin::Elements(dst), twin::Elements(src));
}

// Unlike other instructions, in counter mode it copies `mask` elements in each of its repeats.
template <class T, bool kSetMask = true>
ASCTWIN_API void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, twin::MaskArgument mask,
                      int64_t repeats, const CopyRepeatParams& params) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Copy, "mask", T);
  const auto extent = twin::Extent::Repeats(mask, repeats, kSetMask);
  if (!asctwin::device::CurrentCore().vector.counter_mode) {
    return twin::CopyTensor(extent, twin::Elements(dst, {params.dstStride, params.dstRepeatSize}),
                            twin::Elements(src, {params.srcStride, params.srcRepeatSize}));
  }
  constexpr int kPerBlock = twin::kBlockBytes * 8 / asctwin::kElementBits<T>;
  for (int64_t i = 0; i < repeats; ++i) {
    twin::CopyTensor(extent,
                     twin::Elements(dst[i * params.dstRepeatSize * kPerBlock],
                                    {params.dstStride, 8 * params.dstStride}),
                     twin::Elements(src[i * params.srcRepeatSize * kPerBlock],
                                    {params.srcStride, 8 * params.srcStride}));
  }
}

// Each source element fills a block.
template <class T>
ASCTWIN_API void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats,
                      const BrcbRepeatParams& params) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Brcb, "", T);
  asctwin::RequireInRange("repeatTime", repeats, 0, MAX_REPEAT_TIMES);
  if constexpr (asctwin::kChecked) twin::CheckBrcb(repeats, params.dstBlkStride);
  constexpr int64_t kPerBlock = twin::kBlockBytes / sizeof(T);
  const int64_t block_stride = params.dstBlkStride == 0 ? 1 : params.dstBlkStride;
  twin::Move({dst.endpoint(),
              src.endpoint(),
              sizeof(T),
              3,
              {{repeats, params.dstRepStride * kPerBlock, twin::kBlocksPerRegister},
               {twin::kBlocksPerRegister, block_stride * kPerBlock, 1},
               {kPerBlock, 1, 0}},
              twin::kBlockBytes,
              twin::Opcode::kDuplicate,
              /*must_lie_apart=*/true});
}

template <class T>
ASCTWIN_API void CreateVecIndex(const LocalTensor<T>& dst, std::type_identity_t<T> first,
                                int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(CreateVecIndex, "count", T);
  twin::Sequence<T>(twin::Extent::Count(count), twin::Elements(dst), first, 1);
}

template <class T>
ASCTWIN_API void CreateVecIndex(const LocalTensor<T>& dst, std::type_identity_t<T> first,
                                twin::MaskArgument mask, int64_t repeats, uint16_t block_stride,
                                uint8_t repeat_stride) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(CreateVecIndex, "mask", T);
  twin::Sequence<T>(twin::Extent::Repeats(mask, repeats, true),
                    twin::Elements(dst, {block_stride, repeat_stride}), first, 1);
}

template <class T>
ASCTWIN_API void Arange(const LocalTensor<T>& dst, std::type_identity_t<T> first,
                        std::type_identity_t<T> step, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Arange, "", T);
  twin::Sequence<T>(twin::Extent::Count(count), twin::Elements(dst), first, step);
}

template <class T>
ASCTWIN_API void ArithProgression(const LocalTensor<T>& dst, std::type_identity_t<T> first,
                                  std::type_identity_t<T> step, int64_t count) {
  ASCTWIN_ENTER();
  Arange(dst, first, step, count);
}

template <class T, int kRank = -1, uint32_t* kDstShape = nullptr, uint32_t* kSrcShape = nullptr>
ASCTWIN_API void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* /*dst_shape*/,
                                        const uint32_t* /*src_shape*/, bool padded_rows,
                                        BroadcastTiling& tiling) {
  ASCTWIN_ENTER();
  ASCTWIN_NEEDS("GetBroadcastTilingInfo");
  asctwin::RequireInRange("Broadcast's rank", rank, std::max<int>(kRank, 1),
                          kRank > 0 ? kRank : twin::kMaxRank);
  tiling = {rank, padded_rows};
}

template <class T, int kRank = -1, uint32_t* kDstShape = nullptr, uint32_t* kSrcShape = nullptr,
          bool kPaddedRows = false>
ASCTWIN_API void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const uint32_t* dst_shape, const uint32_t* src_shape,
                           const BroadcastTiling* tiling) {
  ASCTWIN_ENTER();
  twin::BroadcastTensor(dst, src, twin::kFreeUb, dst_shape, src_shape, *tiling,
                        /*along_rows=*/true);
}

template <class T, int32_t kRank, int32_t kAxis, bool kReuseSource = false>
ASCTWIN_API void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const uint32_t* dst_shape, const uint32_t* src_shape,
                           const twin::OptionalScratch& scratch = twin::kFreeUb) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Broadcast, "", T);
  static_assert(kAxis >= 0 && kAxis < kRank, "the axis to broadcast is out of range");
  twin::BroadcastTensor(dst, src, scratch, dst_shape, src_shape, {kRank}, kRank != 2 || kAxis != 0);
}

template <class T, int32_t kRank, int32_t kAxis, bool kReuseSource = false>
ASCTWIN_API void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const uint32_t* dst_shape, const uint32_t* src_shape,
                           const twin::OptionalScratch& scratch = twin::kFreeUb) {
  ASCTWIN_ENTER();
  Broadcast<T, kRank, kAxis, kReuseSource>(dst, src, dst_shape, src_shape, scratch);
}

}  // namespace AscendC::inline ASCTWIN_ABI
