// The forms of DataCopy that only the cube's memories have.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/copies/data_copy.h"
#include "asctwin/ascendc/copies/layout_changes.h"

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
