// Padding the rows of a matrix, and moving a tensor to another order of axes or another format.
#pragma once

#include <cstdint>
#include <tuple>

#include "asctwin/ascendc/high_level/composite.h"
#include "asctwin/ascendc/high_level/kernel_structs.h"
#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/ascendc/language/layouts.h"
#include "asctwin/ascendc/tensor_ops/rearrange.h"

namespace AscendC {

struct PadParams {
  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
  int32_t padValue = 0;
};

struct UnPadParams {
  uint16_t leftPad = 0;  // The device ignores it.
  uint16_t rightPad = 0;
};

template <class From, class To>
struct TransDataParams {
  From srcLayout;
  To dstLayout;
};

}  // namespace AscendC

namespace asctwin::vec::inline ASCTWIN_ABI {

// The formats' padding is left out, so each operand is at least this large.
template <class T>
ASCTWIN_INLINE Call MovingCall(Routine routine, const ScratchSpace& scratch,
                               const LocalTensor<T>& dst, const LocalTensor<T>& src,
                               const Extents& extents) {
  RequireModest(extents);
  const Workload work = {kDtypeOrCode<T>, 1, extents[0] * extents[1] * extents[2] * extents[3]};
  return {routine, work, scratch, {First(work.count(), dst)}, {First(work.count(), src)}};
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::inline ASCTWIN_ABI {

// Each row of the result is as long as the source's, rounded up to whole blocks.
template <class T>
ASCTWIN_API void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,
                     const twin::OptionalScratch& scratch, const PadTiling& tiling) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Pad, sizeof(T) == 2 || sizeof(T) == 4);
  const twin::Rows rows = {tiling.srcHeight, tiling.srcOriWidth, tiling.srcOriWidth,
                           tiling.srcWidth};
  const int64_t written = rows.count * asctwin::RoundUp(rows.pitch, twin::kBlockBytes / sizeof(T));
  const twin::Composite call({twin::Routine::kPad,
                              twin::WorkloadOf(twin::ArrayOf(src), rows),
                              scratch,
                              {twin::First(written, dst)},
                              {twin::RowsIn(src, rows)}});
  twin::PadRows(twin::ArrayOf(dst), twin::ArrayOf(src), rows, params.leftPad, params.rightPad,
                asctwin::CodeOf(static_cast<T>(params.padValue)));
}

template <class T>
ASCTWIN_API void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,
                     const PadTiling& tiling) {
  ASCTWIN_ENTER();
  Pad(dst, src, params, twin::kFreeUb, tiling);
}

template <class T>
ASCTWIN_API void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const UnPadParams& params, const twin::OptionalScratch& scratch,
                       const UnPadTiling& tiling) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(UnPad, sizeof(T) == 2 || sizeof(T) == 4);
  asctwin::RequireInRange("UnPad's rightPad", params.rightPad, 0, tiling.srcWidth);
  const int64_t kept = tiling.srcWidth - params.rightPad;
  const twin::Workload work = {twin::kDtypeOrCode<T>, tiling.srcHeight, tiling.srcWidth};
  const twin::Composite call({twin::Routine::kUnPad,
                              work,
                              scratch,
                              {twin::First(work.rows * kept, dst)},
                              {twin::First(work.count(), src)}});
  twin::Move({dst.endpoint(),
              src.endpoint(),
              sizeof(T),
              2,
              {{tiling.srcHeight, kept, tiling.srcWidth}, {kept, 1, 1}}});
}

template <class T>
ASCTWIN_API void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const UnPadParams& params, const UnPadTiling& tiling) {
  ASCTWIN_ENTER();
  UnPad(dst, src, params, twin::kFreeUb, tiling);
}

// Between NCDHW, whose H by W planes are padded to whole blocks, and a format that splits axes.
template <TransDataConfig kConfig, class T, class From, class To>
ASCTWIN_API void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const twin::OptionalScratch& scratch,
                           const TransDataParams<From, To>& params) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(TransData, sizeof(T) == 2);
  constexpr bool kSplits = kConfig.srcFormat == DataFormat::NCDHW;
  constexpr DataFormat kSplit = kSplits ? kConfig.dstFormat : kConfig.srcFormat;
  static_assert((kSplits || kConfig.dstFormat == DataFormat::NCDHW) &&
                    (kSplit == DataFormat::NDC1HWC0 || kSplit == DataFormat::FRACTAL_Z_3D),
                "TransData converts between NCDHW and either NDC1HWC0 or FRACTAL_Z_3D");
  const auto [n, c, d, h, w] =
      std::get < kSplits ? 0 : 1 > (std::tie(params.srcLayout, params.dstLayout)).GetShape();
  const twin::Extents plain = {static_cast<int64_t>(n), static_cast<int64_t>(c),
                               static_cast<int64_t>(d),
                               static_cast<int64_t>(h) * static_cast<int64_t>(w)};
  const twin::Composite call(twin::MovingCall(twin::Routine::kTransData, scratch, dst, src, plain));
  twin::ChangeFormat(twin::ArrayOf(dst), twin::ArrayOf(src), plain,
                     kSplit == DataFormat::FRACTAL_Z_3D, kSplits);
}

template <TransDataConfig kConfig, class T, class From, class To>
ASCTWIN_API void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const TransDataParams<From, To>& params) {
  ASCTWIN_ENTER();
  TransData<kConfig>(dst, src, twin::kFreeUb, params);
}

template <class T>
ASCTWIN_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const twin::OptionalScratch& scratch, TransposeType type,
                           const ConfusionTransposeTiling& tiling) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Transpose, asctwin::kElementBits<T> >= 8 && sizeof(T) <= 4);
  const twin::Extents extents = {tiling.param0, tiling.param1, tiling.param2, tiling.param3};
  const twin::Routine routine = type >= TransposeType::TRANSPOSE_ND2ND_021
                                    ? twin::Routine::kPermuteAxes
                                    : twin::Routine::kTranspose;
  const twin::Composite call(twin::MovingCall(routine, scratch, dst, src, extents));
  twin::Reorder(twin::ArrayOf(dst), twin::ArrayOf(src), type, extents);
}

template <class T>
ASCTWIN_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, TransposeType type,
                           const ConfusionTransposeTiling& tiling) {
  ASCTWIN_ENTER();
  Transpose(dst, src, twin::kFreeUb, type, tiling);
}

}  // namespace AscendC::inline ASCTWIN_ABI
