// Names from the vendor's implementation that the 910B's kernels use. Each acts as the documented
// function that it stands for.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/copies/on_pointers.h"
#include "asctwin/ascendc/tensor_ops/on_pointers.h"

namespace AscendC {

inline constexpr uint16_t DEFAULT_DATA_COPY_NBURST = 1;
inline constexpr uint16_t DEFAULT_DATA_COPY_STRIDE = 0;
inline constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;
inline constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
inline constexpr int32_t B16_BYTE_SIZE = 2;
inline constexpr int32_t B32_BYTE_SIZE = 4;
inline constexpr int32_t B16_DATA_NUM_PER_BLOCK = ONE_BLK_SIZE / B16_BYTE_SIZE;
inline constexpr int32_t B32_DATA_NUM_PER_BLOCK = ONE_BLK_SIZE / B32_BYTE_SIZE;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = ONE_REPEAT_BYTE_SIZE / B16_BYTE_SIZE;
inline constexpr int32_t B32_DATA_NUM_PER_REPEAT = ONE_REPEAT_BYTE_SIZE / B32_BYTE_SIZE;

inline namespace ASCTWIN_ABI {

template <class T>
constexpr uint64_t GetScalarBitcodeValue(T value) {
  return asctwin::CodeOf(value);
}

// It declares a range to the vendor's own bounds check. asctwin knows each allocation's bounds.
template <class T>
void OOMCheckAddrRange(T* /*address*/, uint64_t /*bytes*/) {}

template <class T>
ASCTWIN_API void DuplicateImpl(T* dst, const std::type_identity_t<T>& value, int32_t count) {
  ASCTWIN_ENTER();
  asctwin::on_pointers::Duplicate(dst, value, count);
}

template <class T>
ASCTWIN_API void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& params) {
  ASCTWIN_ENTER();
  asctwin::on_pointers::CopyBlocks(asctwin::device::kUbToGm, dst, src, params.blockCount,
                                   params.blockLen, params.srcStride, params.dstStride);
}

template <class T, class Params, class Padding>
ASCTWIN_API void DataCopyPadGm2UBImpl(T* dst, T* src, const Params& params,
                                      const Padding& padding) {
  ASCTWIN_ENTER();
  GlobalTensor<T> from;
  from.SetGlobalBuffer(src);
  DataCopyPad(asctwin::on_pointers::Tensor(dst), from, params, padding);
}

template <class T, class Params>
ASCTWIN_API void DataCopyPadUB2GMImpl(T* dst, T* src, const Params& params) {
  ASCTWIN_ENTER();
  GlobalTensor<T> to;
  to.SetGlobalBuffer(dst);
  DataCopyPad(to, asctwin::on_pointers::Tensor(src), params);
}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
