// LoadData in all its forms, the settings of its 3D form, and Fill.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/cube/load_params.h"
#include "asctwin/ascendc/memory/tensors.h"

// Each of these checks the documented rules, and translates the parameters for the device layer.
// On a vector core they do nothing.
namespace asctwin::cube {

using device::Endpoint;

void Load(const Endpoint& to, const Endpoint& from, Dtype dtype,
          const AscendC::LoadData2DParams& params);
void Load(const Endpoint& to, const Endpoint& from, Dtype dtype,
          const AscendC::LoadData2DParamsV2& params);
void Load(const Endpoint& to, const Endpoint& from, Dtype dtype,
          const AscendC::LoadData2dTransposeParams& params);
void Load(const Endpoint& to, const Endpoint& from, Dtype dtype,
          const AscendC::LoadData2dTransposeParamsV2& params);
void Load(const Endpoint& to, const Endpoint& from, Dtype dtype, const ImageParams& params);
void Load(const Endpoint& to, const Endpoint& from, Dtype dtype,
          const AscendC::LoadData3DParamsV2Pro& params);
void LoadScales(const Endpoint& to, const Endpoint& from,
                const AscendC::LoadData2DMxParams& params);
void LoadSparse(const Endpoint& to, const Endpoint& from, const Endpoint& indices, int64_t first,
                int64_t fractals);
void RequireImageStride();
void RefuseFirstImageLoad();
void Fill(const Endpoint& to, int64_t repeats, int64_t blocks, int64_t gap, uint64_t value,
          int value_bytes);

void SetImage(int64_t height, int64_t width, const uint8_t* pads, AscendC::FmatrixMode which);
void SetImagePadding(uint64_t code);
void SetImageRepeat(const AscendC::LoadDataRepeatParam& params);
void SetImageBoundary(uint64_t bytes);

}  // namespace asctwin::cube

namespace AscendC {
inline namespace ASCTWIN_ABI {

#define ASCTWIN_LOAD(name, From, Params)                                                       \
  template <class T>                                                                           \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const From<T>& src, const Params& params) { \
    ASCTWIN_ENTER();                                                                           \
    asctwin::cube::Load(dst.endpoint(), src.endpoint(), asctwin::kDtypeOf<T>, params);         \
  }
ASCTWIN_LOAD(LoadData, LocalTensor, LoadData2DParams)
ASCTWIN_LOAD(LoadData, GlobalTensor, LoadData2DParams)
ASCTWIN_LOAD(LoadData, LocalTensor, LoadData2DParamsV2)
ASCTWIN_LOAD(LoadData, GlobalTensor, LoadData2DParamsV2)
ASCTWIN_LOAD(LoadData, LocalTensor, LoadData3DParamsV2Pro)
ASCTWIN_LOAD(LoadDataWithTranspose, LocalTensor, LoadData2dTransposeParams)
ASCTWIN_LOAD(LoadDataWithTranspose, LocalTensor, LoadData2dTransposeParamsV2)
#undef ASCTWIN_LOAD

// Loads an MX matrix and its scales.
template <class T, class U = T>
ASCTWIN_API void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src,
                          const LocalTensor<fp8_e8m0_t>& scales, const LoadData2DParamsV2& params,
                          const LoadData2DMxParams& scale_params) {
  ASCTWIN_ENTER();
  asctwin::cube::Load(dst.endpoint(), src.endpoint(), asctwin::kDtypeOf<T>, params);
  asctwin::cube::LoadScales(dst.endpoint(), scales.endpoint(), scale_params);
}

template <class T = int8_t, class U = uint8_t>
ASCTWIN_API void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                    const LocalTensor<U>& indices, const LoadData2DParams& params) {
  static_assert(std::is_same_v<T, int8_t> && std::is_same_v<U, uint8_t>,
                "LoadDataWithSparse takes int8_t data and uint8_t indices");
  ASCTWIN_ENTER();
  asctwin::cube::LoadSparse(dst.endpoint(), src.endpoint(), indices.endpoint(), params.startIndex,
                            params.repeatTimes);
}

ASCTWIN_API void SetFmatrix(uint16_t height, uint16_t width, const uint8_t pads[PAD_SIZE],
                            const FmatrixMode& which) {
  ASCTWIN_ENTER();
  asctwin::cube::SetImage(height, width, pads, which);
}

ASCTWIN_INLINE void Load3DSetFMatrixCal(uint16_t height, uint16_t width,
                                        const uint8_t pads[PAD_SIZE]) {
  SetFmatrix(height, width, pads, FmatrixMode::FMATRIX_LEFT);
}

template <class T>
void SetLoadDataPaddingValue(T value) {
  asctwin::cube::SetImagePadding(asctwin::CodeOf(value));
}

template <class T>
void Load3DSetPaddingCal(T value) {
  SetLoadDataPaddingValue(value);
}

ASCTWIN_API void SetLoadDataRepeat(const LoadDataRepeatParam& params) {
  ASCTWIN_ENTER();
  asctwin::cube::SetImageRepeat(params);
}

ASCTWIN_INLINE void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params) {
  SetLoadDataRepeat(params);
}

ASCTWIN_API void SetLoadDataBoundary(uint32_t bytes) {
  ASCTWIN_ENTER();
  asctwin::cube::SetImageBoundary(bytes);
}

template <class T, IsResetLoad3dConfig kConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = T>
ASCTWIN_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const LoadData3DParamsV2<U>& params) {
  ASCTWIN_ENTER();
  if (kConfig.isSetFMatrix) {
    SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT);
  }
  if (kConfig.isSetPadding) SetLoadDataPaddingValue(params.padValue);
  asctwin::cube::Load(dst.endpoint(), src.endpoint(), asctwin::kDtypeOf<T>, params);
}

template <class T, IsResetLoad3dConfig kConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = T>
ASCTWIN_API void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                    const LoadData3DParamsV2<U>& params) {
  ASCTWIN_ENTER();
  asctwin::cube::RequireImageStride();
  LoadData<T, kConfig>(dst, src, params);
}

template <class T, IsResetLoad3dConfig kConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = T>
ASCTWIN_API void LoadData(const LocalTensor<T>&, const LocalTensor<T>&,
                          const LoadData3DParamsV1<U>&) {
  ASCTWIN_ENTER();
  asctwin::cube::RefuseFirstImageLoad();
}

// Fills a part of L1, L0A or L0B.
template <class T, class U = T>
ASCTWIN_API void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
  ASCTWIN_ENTER();
  asctwin::cube::Fill(dst.endpoint(), params.repeatTimes, params.blockNum, params.dstGap,
                      asctwin::CodeOf(params.initValue), sizeof(U));
}

template <class T, class U = T>
ASCTWIN_API void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
  ASCTWIN_ENTER();
  Fill<T, U>(dst, params);
}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
