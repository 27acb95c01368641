// Padding the rows of a matrix, and moving a tensor to another order of axes or another format.
#pragma once

#include <cstdint>
#include <tuple>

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

inline namespace ASCTWIN_ABI {

// Each row of the result is as long as the source's, rounded up to whole blocks.
template <class T>
ASCTWIN_API void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,
                     const PadTiling& tiling) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Pad, sizeof(T) == 2 || sizeof(T) == 4);
  twin::PadRows(twin::ArrayOf(dst), twin::ArrayOf(src),
                {tiling.srcHeight, tiling.srcOriWidth, tiling.srcOriWidth, tiling.srcWidth},
                params.leftPad, params.rightPad, asctwin::CodeOf(static_cast<T>(params.padValue)));
}

template <class T>
ASCTWIN_API void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,
                     const LocalTensor<uint8_t>& /*scratch*/, const PadTiling& tiling) {
  ASCTWIN_ENTER();
  Pad(dst, src, params, tiling);
}

template <class T>
ASCTWIN_API void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const UnPadParams& params, const UnPadTiling& tiling) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(UnPad, sizeof(T) == 2 || sizeof(T) == 4);
  asctwin::RequireInRange("UnPad's rightPad", params.rightPad, 0, tiling.srcWidth);
  const int64_t kept = tiling.srcWidth - params.rightPad;
  twin::Move({dst.endpoint(),
              src.endpoint(),
              sizeof(T),
              2,
              {{tiling.srcHeight, kept, tiling.srcWidth}, {kept, 1, 1}}});
}

template <class T>
ASCTWIN_API void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const UnPadParams& params, const LocalTensor<uint8_t>& /*scratch*/,
                       const UnPadTiling& tiling) {
  ASCTWIN_ENTER();
  UnPad(dst, src, params, tiling);
}

// Between NCDHW, whose H by W planes are padded to whole blocks, and a format that splits axes.
template <TransDataConfig kConfig, class T, class From, class To>
ASCTWIN_API void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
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
  twin::ChangeFormat(twin::ArrayOf(dst), twin::ArrayOf(src),
                     {static_cast<int64_t>(n), static_cast<int64_t>(c), static_cast<int64_t>(d),
                      static_cast<int64_t>(h) * static_cast<int64_t>(w)},
                     kSplit == DataFormat::FRACTAL_Z_3D, kSplits);
}

template <TransDataConfig kConfig, class T, class From, class To>
ASCTWIN_API void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LocalTensor<uint8_t>& /*scratch*/,
                           const TransDataParams<From, To>& params) {
  ASCTWIN_ENTER();
  TransData<kConfig>(dst, src, params);
}

template <class T>
ASCTWIN_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, TransposeType type,
                           const ConfusionTransposeTiling& tiling) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Transpose, asctwin::kElementBits<T> >= 8 && sizeof(T) <= 4);
  twin::Reorder(twin::ArrayOf(dst), twin::ArrayOf(src), type,
                {tiling.param0, tiling.param1, tiling.param2, tiling.param3});
}

template <class T>
ASCTWIN_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LocalTensor<uint8_t>& /*scratch*/, TransposeType type,
                           const ConfusionTransposeTiling& tiling) {
  ASCTWIN_ENTER();
  Transpose(dst, src, type, tiling);
}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
