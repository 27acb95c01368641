// Gathering, scattering, interleaving and transposing LocalTensors.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/tensor_ops/fill.h"
#include "asctwin/ascendc/tensor_ops/map.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/device/vector/rearrangements.h"

namespace AscendC {

using GatherRepeatParams = BrcbRepeatParams;

struct GatherMaskParams {
  constexpr GatherMaskParams() = default;
  constexpr GatherMaskParams(uint8_t block_stride, uint16_t repeats, uint16_t repeat_stride,
                             uint8_t pattern_stride)
      : src0BlockStride(block_stride),
        repeatTimes(repeats),
        src0RepeatStride(repeat_stride),
        src1RepeatStride(pattern_stride) {}

  uint8_t src0BlockStride = DEFAULT_BLK_STRIDE;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepeatStride = DEFAULT_REPEAT_STRIDE;
};
inline constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::NO_STORE_REG;

inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = asctwin::vec::kTransposedBlocks;

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dst_high, bool src_high, uint8_t repeats, uint16_t dst_stride,
                                 uint16_t src_stride)
      : dstHighHalf(dst_high),
        srcHighHalf(src_high),
        repeatTimes(repeats),
        dstRepStride(dst_stride),
        srcRepStride(src_stride) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

struct TransposeParamsExt {
  constexpr TransposeParamsExt() = default;
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

}  // namespace AscendC

namespace asctwin::vec::inline ASCTWIN_ABI {

// blocks(i, to, from) sets the endpoints of block i.
template <class T, class Blocks>
ASCTWIN_INLINE void TransposeBlocks(const AscendC::TransDataTo5HDParams& params, Blocks blocks) {
  ASCTWIN_REQUIRE_TYPE(TransDataTo5HD, sizeof(T) <= 4);
  ASCTWIN_ACCEPTED(TransDataTo5HD, "", T);
  BlockTranspose transpose = {{},
                              {},
                              sizeof(T),
                              params.dstHighHalf,
                              params.srcHighHalf,
                              params.repeatTimes,
                              params.dstRepStride,
                              params.srcRepStride};
  for (int i = 0; i < kTransposedBlocks; ++i) blocks(i, transpose.to[i], transpose.from[i]);
  Transpose(transpose);
}

template <class T>
ASCTWIN_INLINE StridedMove Transposition(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                         int64_t matrices, int64_t rows, int64_t columns) {
  return {
      .to = dst.endpoint(),
      .from = src.endpoint(),
      .width = sizeof(T),
      .rank = 3,
      .axes = {{matrices, rows * columns, rows * columns}, {columns, rows, 1}, {rows, 1, columns}},
      .opcode = Opcode::kTranspose};
}

// Between NCHW and NHWC.
template <class T>
ASCTWIN_INLINE void MoveChannels(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                 const AscendC::TransposeParamsExt& params) {
  const int64_t area = int64_t{params.hSize} * params.wSize;
  if constexpr (kChecked) CheckChannelTranspose(params.cSize, area, sizeof(T));
  StridedMove move = params.transposeType == AscendC::TransposeType::TRANSPOSE_NCHW2NHWC
                         ? Transposition(dst, src, params.nSize, params.cSize, area)
                         : Transposition(dst, src, params.nSize, area, params.cSize);
  move.must_lie_apart = true;
  Move(move);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::inline ASCTWIN_ABI {

// Offsets and bases count bytes.
template <class T>
ASCTWIN_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<uint32_t>& offsets, uint32_t base, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Gather, "count", T);
  twin::MoveIndexed(asctwin::device::AccessKind::kRead, twin::Elements(dst).operand, src.endpoint(),
                    base, offsets.endpoint(), twin::Extent::Count(count));
}

template <class T>
ASCTWIN_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<uint32_t>& offsets, uint32_t base,
                        twin::MaskArgument mask, int64_t repeats, uint16_t dst_stride) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Gather, "mask", T);
  twin::MoveIndexed(asctwin::device::AccessKind::kRead,
                    twin::Elements(dst, {1, dst_stride}).operand, src.endpoint(), base,
                    offsets.endpoint(), twin::Extent::Repeats(mask, repeats, /*set_mask=*/true));
}

template <class T>
ASCTWIN_API void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                         const LocalTensor<uint32_t>& offsets, uint32_t base, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Scatter, "count", T);
  twin::MoveIndexed(asctwin::device::AccessKind::kWrite, twin::Elements(src).operand,
                    dst.endpoint(), base, offsets.endpoint(), twin::Extent::Count(count));
}

template <class T>
ASCTWIN_API void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                         const LocalTensor<uint32_t>& offsets, uint32_t base,
                         twin::MaskArgument mask, int64_t repeats, uint8_t src_stride) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Scatter, "mask", T);
  twin::MoveIndexed(asctwin::device::AccessKind::kWrite,
                    twin::Elements(src, {1, src_stride}).operand, dst.endpoint(), base,
                    offsets.endpoint(), twin::Extent::Repeats(mask, repeats, /*set_mask=*/true));
}

// Gathers whole blocks, eight in each repeat.
template <class T>
ASCTWIN_API void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                         const LocalTensor<uint32_t>& offsets, int64_t repeats,
                         const GatherRepeatParams& params) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Gatherb, "", T);
  const twin::Strides strides = {params.dstBlkStride == 0 ? 1 : params.dstBlkStride,
                                 params.dstRepStride};
  twin::MoveIndexed(asctwin::device::AccessKind::kRead,
                    {twin::Operand::kTensor, 8 * twin::kBlockBytes, dst.endpoint(), strides},
                    src.endpoint(), 0, offsets.endpoint(),
                    twin::Extent::Count(repeats * twin::kBlocksPerRegister));
}

// `pattern` is a tensor of bits, or the number of a fixed one. With `counted`, each repeat has
// `count` elements in place of 256 bytes. It leaves the core in normal mode.
template <class T, class = void, GatherMaskMode = defaultGatherMaskMode, class Pattern>
ASCTWIN_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                            const Pattern& pattern, bool counted, uint32_t count,
                            const GatherMaskParams& params, uint64_t& kept) {
  ASCTWIN_ENTER();
  twin::Operand bits;
  int fixed = 0;
  if constexpr (twin::kIsTensor<Pattern>) {
    ASCTWIN_ACCEPTED(GatherMask, "tensor", T, typename Pattern::PrimType);
    bits = twin::PackedMask(pattern, {1, params.src1RepeatStride});
  } else {
    ASCTWIN_ACCEPTED(GatherMask, "", T);
    fixed = pattern;
  }
  kept = twin::KeepChosen(
      dst.endpoint(),
      twin::Elements(src, {params.src0BlockStride, params.src0RepeatStride}).operand, bits, fixed,
      counted ? count : twin::kRegisterBytes / sizeof(T), params.repeatTimes);
  asctwin::device::CurrentCore().vector.kept_elements = kept;
  SetMaskNorm();
}

template <class T>
ASCTWIN_API void Interleave(const LocalTensor<T>& low, const LocalTensor<T>& high,
                            const LocalTensor<T>& a, const LocalTensor<T>& b, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Interleave, "count", T);
  twin::Zip({low.endpoint(), high.endpoint()}, {a.endpoint(), b.endpoint()}, sizeof(T), count,
            twin::ZipKind::kInterleave);
}

template <class T>
ASCTWIN_API void DeInterleave(const LocalTensor<T>& even, const LocalTensor<T>& odd,
                              const LocalTensor<T>& low, const LocalTensor<T>& high,
                              int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(DeInterleave, "count", T);
  twin::Zip({even.endpoint(), odd.endpoint()}, {low.endpoint(), high.endpoint()}, sizeof(T), count,
            twin::ZipKind::kDeinterleave);
}

template <class T>
ASCTWIN_API void DeInterleave(const LocalTensor<T>& even, const LocalTensor<T>& odd,
                              const LocalTensor<T>& src, int64_t src_count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(DeInterleave, "count", T);
  if (src_count % 2 != 0) {
    asctwin::device::Complain(asctwin::device::Severity::kError,
                              asctwin::device::Fault::kInvalidArgument,
                              "DeInterleave has a count of %ld; it must be even", src_count);
  }
  twin::Zip({even.endpoint(), odd.endpoint()}, {src.endpoint(), src[src_count / 2].endpoint()},
            sizeof(T), src_count / 2, twin::ZipKind::kSplitOne);
}

template <class T>
ASCTWIN_API void TransDataTo5HD(const uint64_t* dst, const uint64_t* src,
                                const TransDataTo5HDParams& params) {
  ASCTWIN_ENTER();
  twin::TransposeBlocks<T>(params, [&](int i, auto& to, auto& from) ASCTWIN_LAMBDA {
    to.address = reinterpret_cast<uint8_t*>(dst[i]);
    from.address = reinterpret_cast<uint8_t*>(src[i]);
  });
}

template <class T>
ASCTWIN_API void TransDataTo5HD(const LocalTensor<T> (&dst)[NCHW_CONV_ADDR_LIST_SIZE],
                                const LocalTensor<T> (&src)[NCHW_CONV_ADDR_LIST_SIZE],
                                const TransDataTo5HDParams& params) {
  ASCTWIN_ENTER();
  twin::TransposeBlocks<T>(params, [&](int i, auto& to, auto& from) ASCTWIN_LAMBDA {
    to = dst[i].endpoint();
    from = src[i].endpoint();
  });
}

// The addresses are in UB.
template <class T>
ASCTWIN_API void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                                const TransDataTo5HDParams& params) {
  ASCTWIN_ENTER();
  twin::TransposeBlocks<T>(params, [&](int i, auto& to, auto& from) ASCTWIN_LAMBDA {
    to.address = reinterpret_cast<uint8_t*>(twin::ReadAddress(dst.endpoint(), i));
    from.address = reinterpret_cast<uint8_t*>(twin::ReadAddress(src.endpoint(), i));
  });
}

// A matrix of 16 by 16.
template <class T>
ASCTWIN_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Transpose, sizeof(T) == 2);
  ASCTWIN_ACCEPTED(Transpose, "16x16", T);
  twin::Move(twin::Transposition(dst, src, 1, 16, 16));
}

template <class T>
ASCTWIN_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LocalTensor<uint8_t>& /*scratch*/,
                           const TransposeParamsExt& params) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Transpose, "NCHW", T);
  switch (params.transposeType) {
    case TransposeType::TRANSPOSE_TYPE_NONE:
      return;
    case TransposeType::TRANSPOSE_ND2ND_B16:
      asctwin::RequireInRange("the element size for TRANSPOSE_ND2ND_B16", sizeof(T), 2, 2);
      ASCTWIN_ACCEPTED(Transpose, "16x16", T);
      return twin::Move(twin::Transposition(dst, src, 1, 16, 16));
    case TransposeType::TRANSPOSE_NCHW2NHWC:
    case TransposeType::TRANSPOSE_NHWC2NCHW:
      return twin::MoveChannels(dst, src, params);
    default:
      asctwin::device::Fail(asctwin::device::Fault::kInvalidArgument,
                            "Transpose needs a tiling for transposeType %d",
                            static_cast<int>(params.transposeType));
  }
}

}  // namespace AscendC::inline ASCTWIN_ABI
