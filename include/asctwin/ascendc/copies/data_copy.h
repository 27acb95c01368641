// DataCopy and DataCopyPad that keep a layout, and their loop mode.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/copies/params.h"
#include "asctwin/ascendc/memory/tensors.h"
#include "asctwin/device/dma.h"

// Each of these checks the documented ranges, and translates the parameters for the device layer.
namespace asctwin::copies {

using device::Endpoint;
using device::Route;

// The routes below name UB for any LocalTensor. This gives the memories that they are in.
Route ActualRoute(Route route, const Endpoint& to, const Endpoint& from);

void CopyContiguous(Route route, const Endpoint& to, const Endpoint& from, int64_t bytes,
                    int32_t element_bytes);
void CopyBlocks(Route route, const Endpoint& to, const Endpoint& from,
                const AscendC::DataCopyParams& params, int32_t element_bytes);
void CopyInPadded(const Endpoint& to, const Endpoint& from,
                  const AscendC::DataCopyExtParams& params, const device::Padding& padding);
void CopyOutPadded(const Endpoint& to, const Endpoint& from,
                   const AscendC::DataCopyExtParams& params, int32_t element_bytes, bool compact);
void CopyNd(const device::NdCopy& copy);
void SetLoopMode(AscendC::DataCopyMVType type, const AscendC::LoopModeParams& params);

ASCTWIN_INLINE AscendC::DataCopyExtParams Widen(const AscendC::DataCopyParams& params) {
  return {params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0};
}

template <class T, class Value>
ASCTWIN_INLINE device::Padding PaddingOf(const AscendC::DataCopyPadExtParams<Value>& pad,
                                         AscendC::PaddingMode mode) {
  constexpr int32_t kBytes = sizeof(T);
  return {kBytes,    pad.leftPadding * kBytes, pad.rightPadding * kBytes,
          pad.isPad, CodeOf(pad.paddingValue), mode == AscendC::PaddingMode::Compact};
}

}  // namespace asctwin::copies

namespace AscendC {
inline namespace ASCTWIN_ABI {

// A count is rounded down to a multiple of 32 bytes.
#define ASCTWIN_DATA_COPY(To, From, route)                                                        \
  template <class T>                                                                              \
  ASCTWIN_API void DataCopy(const To<T>& dst, const From<T>& src, uint32_t count) {               \
    ASCTWIN_ENTER();                                                                              \
    asctwin::copies::CopyContiguous(asctwin::device::route, dst.endpoint(), src.endpoint(),       \
                                    asctwin::BytesOf<T>(count), sizeof(T));                       \
  }                                                                                               \
  template <class T>                                                                              \
  ASCTWIN_API void DataCopy(const To<T>& dst, const From<T>& src, const DataCopyParams& params) { \
    ASCTWIN_ENTER();                                                                              \
    asctwin::copies::CopyBlocks(asctwin::device::route, dst.endpoint(), src.endpoint(), params,   \
                                sizeof(T));                                                       \
  }
ASCTWIN_DATA_COPY(LocalTensor, GlobalTensor, kGmToUb)
ASCTWIN_DATA_COPY(GlobalTensor, LocalTensor, kUbToGm)
ASCTWIN_DATA_COPY(LocalTensor, LocalTensor, kUbToUb)
#undef ASCTWIN_DATA_COPY

template <class T, PaddingMode kMode = PaddingMode::Normal>
ASCTWIN_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                             const DataCopyExtParams& params, const DataCopyPadExtParams<T>& pad) {
  ASCTWIN_ENTER();
  asctwin::copies::CopyInPadded(dst.endpoint(), src.endpoint(), params,
                                asctwin::copies::PaddingOf<T>(pad, kMode));
}

template <class T, PaddingMode kMode = PaddingMode::Normal>
ASCTWIN_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                             const DataCopyParams& params, const DataCopyPadParams& pad) {
  ASCTWIN_ENTER();
  asctwin::copies::CopyInPadded(dst.endpoint(), src.endpoint(), asctwin::copies::Widen(params),
                                asctwin::copies::PaddingOf<T>(pad, kMode));
}

template <class T, PaddingMode kMode = PaddingMode::Normal>
ASCTWIN_API void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                             const DataCopyExtParams& params) {
  ASCTWIN_ENTER();
  asctwin::copies::CopyOutPadded(dst.endpoint(), src.endpoint(), params, sizeof(T),
                                 kMode == PaddingMode::Compact);
}

template <class T, PaddingMode kMode = PaddingMode::Normal>
ASCTWIN_API void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                             const DataCopyParams& params) {
  ASCTWIN_ENTER();
  DataCopyPad<T, kMode>(dst, src, asctwin::copies::Widen(params));
}

template <class T, TPosition kPosition = TPosition::MAX>
void SetPadValue(T value) {
  asctwin::device::SetPadValue(asctwin::CodeOf(value));
}

ASCTWIN_API void SetLoopModePara(const LoopModeParams& params, DataCopyMVType type) {
  ASCTWIN_ENTER();
  asctwin::copies::SetLoopMode(type, params);
}

ASCTWIN_API void ResetLoopModePara(DataCopyMVType type) {
  ASCTWIN_ENTER();
  asctwin::copies::SetLoopMode(type, {.loop1Size = 1, .loop2Size = 1});
}

template <class T, uint8_t kRank, NdDmaConfig kConfig = kDefaultNdDmaConfig>
ASCTWIN_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                          const NdDmaParams<T, kRank>& params) {
  static_assert(kRank >= 1 && kRank <= asctwin::device::kMaxNdDimensions,
                "an NDDMA DataCopy has 1 to 5 dimensions");
  ASCTWIN_ENTER();
  asctwin::device::NdCopy copy{dst.endpoint(), src.endpoint(), sizeof(T), kRank};
  copy.pad_with_nearest = kConfig.isNearestValueMode;
  copy.pad_value = asctwin::CodeOf(params.constantValue);
  const NdDmaLoopInfo<kRank>& loops = params.loopInfo;
  for (int axis = 0; axis < kRank; ++axis) {
    copy.dimensions[axis] = {
        loops.loopSize[axis], loops.loopDstStride[axis],
        static_cast<int64_t>(loops.loopSrcStride[axis]),
        kConfig.loopLpSize == NdDmaConfig::unsetPad ? loops.loopLpSize[axis] : kConfig.loopLpSize,
        kConfig.loopRpSize == NdDmaConfig::unsetPad ? loops.loopRpSize[axis] : kConfig.loopRpSize};
  }
  asctwin::copies::CopyNd(copy);
}

// The copy reads GM directly here, so only the checker has a cache to refresh.
ASCTWIN_API void NdDmaDci() {
  ASCTWIN_ENTER();
  ASCTWIN_NEEDS("NdDmaDci");
  ASCTWIN_EMIT(OnNdCacheInvalidate);
}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
