// The forms of DataCopy that only the cube's memories have.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/copies/data_copy.h"
#include "asctwin/ascendc/copies/layout_changes.h"

enum pad_t : uint8_t { PAD_NONE };

namespace AscendC {

// As Nd2NzParams, for a source in which each of the dValue columns is contiguous.
struct Dn2NzParams {
  constexpr Dn2NzParams() = default;
  constexpr Dn2NzParams(uint16_t matrices, uint16_t rows, uint32_t width,
                        uint64_t source_matrix_pitch, uint64_t source_column_pitch,
                        uint16_t column_pitch, uint16_t row_pitch, uint32_t matrix_pitch)
      : dnNum(matrices),
        nValue(rows),
        dValue(width),
        srcDnMatrixStride(source_matrix_pitch),
        srcDValue(source_column_pitch),
        dstNzC0Stride(column_pitch),
        dstNzNStride(row_pitch),
        dstNzMatrixStride(matrix_pitch) {}

  uint16_t dnNum = 0;
  uint16_t nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcDnMatrixStride = 0;
  uint64_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE,
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// Only the 310P uses these. The reference says that the other chips make the plain copy.
struct DataCopyEnhancedParams {
  constexpr DataCopyEnhancedParams(BlockMode blocks = BlockMode::BLOCK_MODE_NORMAL,
                                   DeqScale scaling = DeqScale::DEQ_NONE, uint64_t scale = 0,
                                   uint8_t half_block = 0, bool relu = false, pad_t pad = PAD_NONE,
                                   uint64_t pad_value = 0)
      : blockMode(blocks),
        deqScale(scaling),
        deqValue(scale),
        sidStoreMode(half_block),
        isRelu(relu),
        padMode(pad),
        padValue(pad_value) {}

  BlockMode blockMode;
  DeqScale deqScale;
  uint64_t deqValue;
  uint8_t sidStoreMode;
  bool isRelu;
  pad_t padMode;
  uint64_t padValue;
  uint64_t deqTensorAddr = 0;
};

}  // namespace AscendC

// Each kind of core passes over the copies that are the other's.
namespace asctwin::cube {

using device::Endpoint, device::Route;

constexpr bool Serves(Route route) {
  return route != device::kGmToUb && route != device::kUbToGm && route != device::kUbToUb;
}

// One between L1 and UB reaches that core of the block.
void Copy(const device::BlockCopy& copy, int sub_block = 0);
void CopyBlocks(Route route, const Endpoint& to, const Endpoint& from,
                const AscendC::DataCopyParams& params, int sub_block = 0);
// To the bias table, from 16-bit floats.
void CopyWidened(const Endpoint& to, const Endpoint& from, const AscendC::DataCopyParams& params,
                 Dtype from_dtype);

struct ColumnSource {
  int32_t element_bytes;
  bool column_major = false;
  bool small_columns = false;
};
void CopyToColumns(const Endpoint& to, const Endpoint& from, const AscendC::Nd2NzParams& params,
                   ColumnSource source);
// As if `runs` went from UB to GM, and `params` from there to L1.
void CopyRunsToColumns(const Endpoint& to, const Endpoint& from,
                       const AscendC::DataCopyExtParams& runs, AscendC::Nd2NzParams params,
                       int32_t element_bytes);

}  // namespace asctwin::cube

namespace AscendC {
inline namespace ASCTWIN_ABI {

template <class T, bool kSmallColumns = false>
ASCTWIN_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                          const Dn2NzParams& params) {
  ASCTWIN_ENTER();
  asctwin::cube::CopyToColumns(
      dst.endpoint(), src.endpoint(),
      {params.dnNum, params.nValue, params.dValue, params.srcDnMatrixStride, params.srcDValue,
       params.dstNzC0Stride, params.dstNzNStride, params.dstNzMatrixStride},
      {sizeof(T), true, kSmallColumns});
}

// From UB to L1.
template <class T>
ASCTWIN_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const Nd2NzParams& params) {
  ASCTWIN_ENTER();
  asctwin::cube::CopyToColumns(dst.endpoint(), src.endpoint(), params, {sizeof(T)});
}

template <class T>
ASCTWIN_API void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                             const DataCopyExtParams& runs, const Nd2NzParams& params) {
  ASCTWIN_ENTER();
  asctwin::cube::CopyRunsToColumns(dst.endpoint(), src.endpoint(), runs, params, sizeof(T));
}

// From L1 to the bias table. blockLen counts the source's bytes.
template <class T, class U>
requires(!std::is_same_v<T, U>) ASCTWIN_API
    void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                  const DataCopyParams& params) {
  ASCTWIN_ENTER();
  if constexpr (std::is_same_v<T, float> && asctwin::OneOf<U, half, bfloat16_t>) {
    asctwin::cube::CopyWidened(dst.endpoint(), src.endpoint(), params, asctwin::kDtypeOf<U>);
  } else {
    asctwin::device::Fail(asctwin::device::Fault::kUnsupported,
                          "DataCopy turns only half or bfloat16 into float, not %s into %s",
                          Name(asctwin::kDtypeOf<U>), Name(asctwin::kDtypeOf<T>));
  }
}

template <class To, class From>
ASCTWIN_API void DataCopy(const To& dst, const From& src, const DataCopyParams& params,
                          const DataCopyEnhancedParams& /*unused*/) {
  ASCTWIN_ENTER();
  DataCopy(dst, src, params);
}

template <class T, uint8_t kSubBlock = 0>
ASCTWIN_API void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                const DataCopyParams& params) {
  ASCTWIN_ENTER();
  asctwin::cube::CopyBlocks({asctwin::arch::Space::kL1, asctwin::arch::Space::kUb}, dst.endpoint(),
                            src.endpoint(), params, kSubBlock);
}

template <class T, uint8_t kSubBlock = 0>
ASCTWIN_API void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                uint32_t count) {
  ASCTWIN_ENTER();
  DataCopyL1ToUB<T, kSubBlock>(
      dst, src, DataCopyParams(1, asctwin::BytesOf<T>(count) / asctwin::kUbBlockBytes, 0, 0));
}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
