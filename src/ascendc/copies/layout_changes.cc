#include "asctwin/ascendc/copies/layout_changes.h"

#include "asctwin/ascendc/copies/data_copy.h"
#include "asctwin/ascendc/cube/copies.h"
#include "asctwin/device/argument_limits.h"

namespace asctwin::copies {
namespace {

using AscendC::SliceInfo;
using device::Endpoint;
using device::Route;

// The pieces that a SliceInfo picks from one dimension, in bytes.
struct Pieces {
  int64_t start;
  int64_t pitch;
  int64_t count;
};

Pieces PiecesOf(const SliceInfo* slices, int axis, int32_t element_bytes) {
  int64_t step = element_bytes;
  for (int inner = 0; inner < axis; ++inner) {
    RequireInRange("DataCopy: a slice's endIndex", slices[inner].endIndex, 0,
                   slices[inner].shapeValue);
    step *= slices[inner].shapeValue;
  }
  const SliceInfo& slice = slices[axis];
  RequireInRange("DataCopy: a slice's burstLen", slice.burstLen, 1, axis == 0 ? 65535 : 1);
  RequireInRange("DataCopy: a slice's startIndex", slice.startIndex, 0, slice.endIndex);
  const int64_t length = axis == 0 ? slice.burstLen * kUbBlockBytes / element_bytes : 1;
  const int64_t pitch = length + slice.stride;
  return {slice.startIndex * step, pitch * step,
          (int64_t{slice.endIndex} - slice.startIndex + 1 + slice.stride) / pitch};
}

}  // namespace

void CopySlices(Route route, const Endpoint& to, const Endpoint& from, const SliceInfo* to_slices,
                const SliceInfo* from_slices, uint32_t rank, int32_t element_bytes) {
  RequireInRange("DataCopy: dimValue", rank, 1, AscendC::K_MAX_DIM);
  const int axis = static_cast<int>(rank) - 1;
  const Pieces target = PiecesOf(to_slices, axis, element_bytes);
  const Pieces source = PiecesOf(from_slices, axis, element_bytes);
  RequireInRange("DataCopy: the number of pieces in a destination slice", target.count,
                 source.count, source.count);
  if (axis == 0) {
    const int64_t blocks = from_slices[0].burstLen;
    RequireInRange("DataCopy: the destination's burstLen", to_slices[0].burstLen, blocks, blocks);
    return device::Copy({route, Offset(to, target.start), Offset(from, source.start),
                         blocks * kUbBlockBytes, source.count, target.pitch, source.pitch});
  }
  for (int64_t piece = 0; piece < source.count; ++piece) {
    CopySlices(route, Offset(to, target.start + piece * target.pitch),
               Offset(from, source.start + piece * source.pitch), to_slices, from_slices, axis,
               element_bytes);
  }
}

void CopyNdToNz(const Endpoint& to, const Endpoint& from, const AscendC::Nd2NzParams& params,
                int32_t element_bytes, bool small_columns) {
  if (small_columns || cube::Serves(ActualRoute(device::kGmToUb, to, from))) {
    return cube::CopyToColumns(to, from, params, {element_bytes, false, small_columns});
  }
  RequireInRange("DataCopy: ndNum", params.ndNum, 0, 4095);
  RequireInRange("DataCopy: nValue", params.nValue, 0, 16384);
  RequireInRange("DataCopy: dValue", params.dValue, 0, 65535);
  const int64_t row_bytes = int64_t{params.dValue} * element_bytes;
  for (int64_t matrix = 0; matrix < params.ndNum; ++matrix) {
    for (int64_t start = 0; start < row_bytes; start += kUbBlockBytes) {
      // Zeros fill the last column.
      const int32_t bytes = min(kUbBlockBytes, row_bytes - start);
      device::CopyPadded({device::kGmToUb,
                          Offset(to, matrix * params.dstNzMatrixStride * element_bytes +
                                         start * params.dstNzC0Stride),
                          Offset(from, matrix * params.srcNdMatrixStride * element_bytes + start),
                          bytes, params.nValue, params.dstNzNStride * kUbBlockBytes,
                          static_cast<int64_t>(params.srcDValue * element_bytes)},
                         {element_bytes, 0, static_cast<int32_t>(kUbBlockBytes - bytes), true, 0});
    }
  }
}

void CopyNzToNd(const Endpoint& to, const Endpoint& from, const AscendC::Nz2NdParamsFull& params,
                int32_t element_bytes) {
  constexpr int64_t kColumnWidth = 16;
  RequireInRange("DataCopy: ndNum", params.ndNum, 0, 4095);
  RequireInRange("DataCopy: nValue", params.nValue, 1, 8192);
  RequireInRange("DataCopy: dValue", params.dValue, 1, 8192);
  RequireInRange("DataCopy: dValue modulo 16", params.dValue % kColumnWidth, 0, 0);
  const int64_t column_bytes = kColumnWidth * element_bytes;
  for (int64_t matrix = 0; matrix < params.ndNum; ++matrix) {
    for (int64_t column = 0; column < params.dValue / kColumnWidth; ++column) {
      const int64_t source =
          matrix * params.srcNdMatrixStride * kColumnWidth + column * params.srcNStride;
      device::Copy(
          {device::kUbToGm,
           Offset(to, matrix * params.dstNdMatrixStride * element_bytes + column * column_bytes),
           Offset(from, source * column_bytes), column_bytes, params.nValue,
           int64_t{params.dstDStride} * element_bytes, column_bytes});
    }
  }
}

}  // namespace asctwin::copies
