// The forms of DataCopy that change a tensor's layout on the way: slices, ND to NZ, and NZ to ND.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/memory/tensors.h"
#include "asctwin/device/dma.h"

namespace AscendC {

// One dimension, innermost first. From startIndex to endIndex inclusive, pieces of burstLen
// alternate with gaps of `stride` elements. burstLen counts 32-byte blocks in dimension 0, and is 1
// in the others.
struct SliceInfo {
  constexpr SliceInfo() = default;
  constexpr SliceInfo(uint32_t start, uint32_t end, uint32_t gap, uint32_t burst,
                      uint32_t extent = 0)
      : startIndex(start), endIndex(end), stride(gap), burstLen(burst), shapeValue(extent) {}

  uint32_t startIndex = 0;
  uint32_t endIndex = 0;
  uint32_t stride = 0;
  uint32_t burstLen = 1;
  uint32_t shapeValue = 0;
};

// NZ cuts a matrix into columns that are 32 bytes wide.
struct Nd2NzParams {
  constexpr Nd2NzParams() = default;
  constexpr Nd2NzParams(uint16_t matrices, uint16_t rows, uint32_t width,
                        uint64_t source_matrix_pitch, uint64_t source_row_pitch,
                        uint16_t column_pitch, uint16_t row_pitch, uint32_t matrix_pitch)
      : ndNum(matrices),
        nValue(rows),
        dValue(width),
        srcNdMatrixStride(source_matrix_pitch),
        srcDValue(source_row_pitch),
        dstNzC0Stride(column_pitch),
        dstNzNStride(row_pitch),
        dstNzMatrixStride(matrix_pitch) {}

  uint16_t ndNum = 0;
  uint16_t nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcNdMatrixStride = 0;  // Elements.
  uint64_t srcDValue = 0;          // Elements between rows.
  uint16_t dstNzC0Stride = 0;      // 32-byte blocks between columns.
  uint16_t dstNzNStride = 0;       // 32-byte blocks between rows.
  uint32_t dstNzMatrixStride = 0;  // Elements.
};

// Here a column is 16 elements wide.
struct Nz2NdParamsFull {
  constexpr Nz2NdParamsFull() = default;
  constexpr Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t width,
                            uint16_t source_matrix_pitch, uint16_t column_pitch, uint16_t row_pitch,
                            uint16_t matrix_pitch)
      : ndNum(matrices),
        nValue(rows),
        dValue(width),
        srcNdMatrixStride(source_matrix_pitch),
        srcNStride(column_pitch),
        dstDStride(row_pitch),
        dstNdMatrixStride(matrix_pitch) {}

  uint16_t ndNum = 1;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 1;  // Units of 256 elements.
  uint16_t srcNStride = 0;         // Units of 16 elements between columns.
  uint16_t dstDStride = 0;         // Elements between rows.
  uint16_t dstNdMatrixStride = 1;  // Elements.
};

}  // namespace AscendC

namespace asctwin::copies {

void CopySlices(device::Route route, const device::Endpoint& to, const device::Endpoint& from,
                const AscendC::SliceInfo* to_slices, const AscendC::SliceInfo* from_slices,
                uint32_t rank, int32_t element_bytes);
void CopyNdToNz(const device::Endpoint& to, const device::Endpoint& from,
                const AscendC::Nd2NzParams& params, int32_t element_bytes, bool small_columns);
void CopyNzToNd(const device::Endpoint& to, const device::Endpoint& from,
                const AscendC::Nz2NdParamsFull& params, int32_t element_bytes);

}  // namespace asctwin::copies

namespace AscendC {
inline namespace ASCTWIN_ABI {

template <class T>
ASCTWIN_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                          const SliceInfo dst_slices[], const SliceInfo src_slices[],
                          uint32_t rank = 1) {
  ASCTWIN_ENTER();
  asctwin::copies::CopySlices(asctwin::device::kGmToUb, dst.endpoint(), src.endpoint(), dst_slices,
                              src_slices, rank, sizeof(T));
}

template <class T>
ASCTWIN_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                          const SliceInfo dst_slices[], const SliceInfo src_slices[],
                          uint32_t rank = 1) {
  ASCTWIN_ENTER();
  asctwin::copies::CopySlices(asctwin::device::kUbToGm, dst.endpoint(), src.endpoint(), dst_slices,
                              src_slices, rank, sizeof(T));
}

template <class T, bool kSmallColumns = false>
ASCTWIN_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                          const Nd2NzParams& params) {
  ASCTWIN_ENTER();
  asctwin::copies::CopyNdToNz(dst.endpoint(), src.endpoint(), params, sizeof(T), kSmallColumns);
}

template <class T>
ASCTWIN_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                          const Nz2NdParamsFull& params) {
  ASCTWIN_ENTER();
  asctwin::copies::CopyNzToNd(dst.endpoint(), src.endpoint(), params, sizeof(T));
}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
