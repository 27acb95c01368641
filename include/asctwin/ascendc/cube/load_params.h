// The parameter structs of the loads into L1, L0A and L0B, with the vendor's field names and
// widths. A fractal is 512 bytes.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/high_level/shared_structs.h"

namespace AscendC {

inline constexpr uint8_t PAD_SIZE = 4;

// One fractal for each repeat. Indices, strides and gaps count fractals.
struct LoadData2DParams {
  constexpr LoadData2DParams() {}
  constexpr LoadData2DParams(uint16_t first, uint8_t repeats, uint16_t source_stride, uint8_t id,
                             uint16_t target_gap, bool transposes, uint8_t walks_down)
      : startIndex(first),
        repeatTimes(repeats),
        srcStride(source_stride),
        sid(id),
        dstGap(target_gap),
        ifTranspose(transposes),
        addrMode(walks_down) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint8_t sid = 0;
  uint16_t dstGap = 0;
  bool ifTranspose = false;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

// A rectangle of an NZ matrix, in fractals. Strides lie between its steps along K.
struct LoadData2DParamsV2 {
  constexpr LoadData2DParamsV2() {}
  constexpr LoadData2DParamsV2(uint32_t first_m, uint32_t first_k, uint16_t m_steps,
                               uint16_t k_steps, int32_t source_stride, uint16_t target_stride,
                               bool transposes, uint8_t id)
      : mStartPosition(first_m),
        kStartPosition(first_k),
        mStep(m_steps),
        kStep(k_steps),
        srcStride(source_stride),
        dstStride(target_stride),
        ifTranspose(transposes),
        sid(id) {}

  uint32_t mStartPosition = 0;
  uint32_t kStartPosition = 0;
  uint16_t mStep = 0;
  uint16_t kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

// A rectangle of MX scales, in units of 32 bytes: 16 lines along x, by 64 values of K along y.
struct LoadData2DMxParams {
  constexpr LoadData2DMxParams() {}
  constexpr LoadData2DMxParams(uint16_t first_x, uint16_t first_y, uint8_t x_steps, uint8_t y_steps,
                               uint16_t source_stride, uint16_t target_stride)
      : xStartPosition(first_x),
        yStartPosition(first_y),
        xStep(x_steps),
        yStep(y_steps),
        srcStride(source_stride),
        dstStride(target_stride) {}

  uint16_t xStartPosition = 0;
  uint16_t yStartPosition = 0;
  uint8_t xStep = 0;
  uint8_t yStep = 0;
  uint16_t srcStride = 0;
  uint16_t dstStride = 0;
};

// One square for each repeat. The source counts squares, and the destination fractals.
struct LoadData2dTransposeParams {
  constexpr LoadData2dTransposeParams() {}
  constexpr LoadData2dTransposeParams(uint16_t first, uint8_t repeats, uint16_t source_stride,
                                      uint16_t target_gap, uint16_t target_fractal_gap,
                                      uint8_t walks_down = 0)
      : startIndex(first),
        repeatTimes(repeats),
        srcStride(source_stride),
        dstGap(target_gap),
        dstFracGap(target_fractal_gap),
        addrMode(walks_down) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint8_t addrMode = 0;
};

// Here the source counts fractals too.
struct LoadData2dTransposeParamsV2 {
  constexpr LoadData2dTransposeParamsV2() {}
  constexpr LoadData2dTransposeParamsV2(uint16_t first, uint8_t repeats, uint16_t source_stride,
                                        uint16_t target_gap, uint16_t target_fractal_gap,
                                        uint16_t source_fractal_gap, uint8_t walks_down = 0)
      : startIndex(first),
        repeatTimes(repeats),
        srcStride(source_stride),
        dstGap(target_gap),
        dstFracGap(target_fractal_gap),
        srcFracGap(source_fractal_gap),
        addrMode(walks_down) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint16_t srcFracGap = 0;
  uint8_t addrMode = 0;
};

// A block is 32 bytes in L1, and a fractal in L0A and L0B.
template <class T>
struct InitConstValueParams {
  constexpr InitConstValueParams() {}
  constexpr InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
      : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}

  uint16_t repeatTimes = 0;
  uint16_t blockNum = 0;
  uint16_t dstGap = 0;
  T initValue = {};
};

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

// Whether a 3D load takes the image's shape and its padding from its parameters.
struct IsResetLoad3dConfig {
  constexpr IsResetLoad3dConfig(bool sets_shape = true, bool sets_padding = true)
      : isSetFMatrix(sets_shape), isSetPadding(sets_padding) {}

  bool isSetFMatrix;
  bool isSetPadding;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG;

struct LoadDataRepeatParam {
  constexpr LoadDataRepeatParam(uint16_t stride = 0, uint8_t times = 1, uint8_t along_k = 0,
                                uint16_t target_stride = 0)
      : repeatStride(stride), repeatTime(times), repeatMode(along_k), dstStride(target_stride) {}

  uint16_t repeatStride;
  uint8_t repeatTime;
  uint8_t repeatMode;
  uint16_t dstStride;
};
using LoadDataRepeatParamWithStride = LoadDataRepeatParam;

}  // namespace AscendC

namespace asctwin::cube {

// The fields of a 3D load that do not depend on its type. Of the unfolded matrix, m counts windows
// and k the elements of one.
struct ImageParams {
  uint8_t padList[AscendC::PAD_SIZE] = {};  // Left, right, top, bottom.
  uint16_t l1H = 0;
  uint16_t l1W = 0;
  uint16_t channelSize = 0;
  uint16_t kExtension = 0;
  uint16_t mExtension = 0;
  uint16_t kStartPt = 0;
  uint16_t mStartPt = 0;
  uint8_t strideW = 1;
  uint8_t strideH = 1;
  uint8_t filterW = 1;
  uint8_t filterH = 1;
  uint8_t dilationFilterW = 1;
  uint8_t dilationFilterH = 1;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;  // Adds 256 to filterW.
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
};

}  // namespace asctwin::cube

namespace AscendC {

template <class T>
struct LoadData3DParamsV2 : asctwin::cube::ImageParams {
  constexpr LoadData3DParamsV2() {}
  constexpr LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width,
                               uint16_t channels, uint16_t k, uint16_t m, uint16_t first_k,
                               uint16_t first_m, uint8_t stride_w, uint8_t stride_h,
                               uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w,
                               uint8_t dilation_h, bool transposes, bool small_k, T padding,
                               bool wide_filter = false, bool tall_filter = false,
                               bool second_image = false)
      : ImageParams{{pads[0], pads[1], pads[2], pads[3]},
                    height,
                    width,
                    channels,
                    k,
                    m,
                    first_k,
                    first_m,
                    stride_w,
                    stride_h,
                    filter_w,
                    filter_h,
                    dilation_w,
                    dilation_h,
                    transposes,
                    small_k,
                    wide_filter,
                    tall_filter,
                    second_image},
        padValue(padding) {}

  T padValue = {};
};

// The same with packed fields. The image's shape and padding come from the registers.
struct LoadData3DParamsV2Pro {
  constexpr LoadData3DParamsV2Pro(uint16_t channels = 0, bool transposes = false,
                                  bool small_k = false, bool wide_filter = false,
                                  bool tall_filter = false, bool second_image = false,
                                  uint64_t extents = 0, uint64_t filter = 0x010101010101)
      : channelSize(channels),
        enTranspose(transposes),
        enSmallK(small_k),
        filterSizeW(wide_filter),
        filterSizeH(tall_filter),
        fMatrixCtrl(second_image),
        extConfig(extents),
        filterConfig(filter) {}

  uint16_t channelSize;
  bool enTranspose;
  bool enSmallK;
  bool filterSizeW;
  bool filterSizeH;
  bool fMatrixCtrl;
  uint64_t extConfig;     // From the lowest 16 bits up: kExtension, mExtension, kStartPt, mStartPt.
  uint64_t filterConfig;  // From the lowest byte up: strides, filter and dilations, W before H.
};

// Only older chips have this load. It is here so that a call is a finding.
template <class T>
struct LoadData3DParamsV1 {
  uint8_t padList[PAD_SIZE] = {};
  uint16_t l1H = 0;
  uint16_t l1W = 0;
  uint16_t c1Index = 0;
  uint8_t fetchFilterW = 0;
  uint8_t fetchFilterH = 0;
  int16_t leftTopW = 0;
  int16_t leftTopH = 0;
  uint8_t strideW = 0;
  uint8_t strideH = 0;
  uint8_t filterW = 0;
  uint8_t filterH = 0;
  uint8_t dilationFilterW = 0;
  uint8_t dilationFilterH = 0;
  uint8_t jumpStride = 0;
  uint8_t repeatMode = 0;
  uint8_t repeatTime = 0;
  uint8_t cSize = 0;
  T padValue = {};
};

}  // namespace AscendC
