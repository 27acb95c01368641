// The forms of the cube's parameters whose fields are packed as the instruction takes them.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/cube/loads.h"
#include "asctwin/ascendc/cube/mmad.h"
#include "asctwin/device/control_register.h"

// SetName and GetName, for bits `first` to `last` of a word.
#define ASCTWIN_BIT_FIELD(Name, Type, word, first, last)                    \
  constexpr void Set##Name(Type value) {                                    \
    word = asctwin::device::WithBits(word, first, last, value);             \
  }                                                                         \
  constexpr Type Get##Name() const {                                        \
    return static_cast<Type>(asctwin::device::ReadBits(word, first, last)); \
  }

namespace AscendC {

class Load2DBitModeParam {
 public:
  constexpr Load2DBitModeParam() {}
  constexpr Load2DBitModeParam(const LoadData2DParamsV2& params) : transposes_(params.ifTranspose) {
    SetMStartPosition(params.mStartPosition);
    SetKStartPosition(params.kStartPosition);
    SetMStep(params.mStep);
    SetKStep(params.kStep);
    SetSrcStride(params.srcStride);
    SetDstStride(params.dstStride);
  }

  ASCTWIN_BIT_FIELD(Config0, uint64_t, config0_, 0, 63)
  ASCTWIN_BIT_FIELD(MStartPosition, uint32_t, config0_, 0, 15)
  ASCTWIN_BIT_FIELD(KStartPosition, uint32_t, config0_, 16, 31)
  ASCTWIN_BIT_FIELD(MStep, uint16_t, config0_, 32, 39)
  ASCTWIN_BIT_FIELD(KStep, uint16_t, config0_, 40, 47)
  ASCTWIN_BIT_FIELD(Config1, uint64_t, config1_, 0, 63)
  ASCTWIN_BIT_FIELD(SrcStride, int16_t, config1_, 0, 15)
  ASCTWIN_BIT_FIELD(DstStride, uint16_t, config1_, 16, 31)
  ASCTWIN_BIT_FIELD(IfTranspose, bool, transposes_, 0, 0)

 private:
  uint64_t config0_ = 0;
  uint64_t config1_ = 0;
  uint64_t transposes_ = 0;
};

class Load3DBitModeParam {
 public:
  constexpr Load3DBitModeParam() {}
  constexpr Load3DBitModeParam(const asctwin::cube::ImageParams& params) {
    SetKExtension(params.kExtension);
    SetMExtension(params.mExtension);
    SetKStartPt(params.kStartPt);
    SetMStartPt(params.mStartPt);
    SetStrideW(params.strideW);
    SetStrideH(params.strideH);
    SetFilterW(params.filterW);
    SetFilterH(params.filterH);
    SetDilationFilterW(params.dilationFilterW);
    SetDilationFilterH(params.dilationFilterH);
    SetFilterSizeW(params.filterSizeW);
    SetFilterSizeH(params.filterSizeH);
    SetTranspose(params.enTranspose);
    SetFmatrixCtrl(params.fMatrixCtrl);
    SetChannelSize(params.channelSize);
  }

  ASCTWIN_BIT_FIELD(Config0, uint64_t, config0_, 0, 63)
  ASCTWIN_BIT_FIELD(KExtension, uint16_t, config0_, 0, 15)
  ASCTWIN_BIT_FIELD(MExtension, uint16_t, config0_, 16, 31)
  ASCTWIN_BIT_FIELD(KStartPt, uint16_t, config0_, 32, 47)
  ASCTWIN_BIT_FIELD(MStartPt, uint16_t, config0_, 48, 63)
  ASCTWIN_BIT_FIELD(Config1, uint64_t, config1_, 0, 63)
  ASCTWIN_BIT_FIELD(StrideW, uint8_t, config1_, 0, 5)
  ASCTWIN_BIT_FIELD(StrideH, uint8_t, config1_, 6, 11)
  ASCTWIN_BIT_FIELD(FilterW, uint8_t, config1_, 12, 19)
  ASCTWIN_BIT_FIELD(FilterH, uint8_t, config1_, 20, 27)
  ASCTWIN_BIT_FIELD(DilationFilterW, uint8_t, config1_, 28, 35)
  ASCTWIN_BIT_FIELD(DilationFilterH, uint8_t, config1_, 36, 43)
  ASCTWIN_BIT_FIELD(FilterSizeW, bool, config1_, 44, 44)
  ASCTWIN_BIT_FIELD(FilterSizeH, bool, config1_, 45, 45)
  ASCTWIN_BIT_FIELD(Transpose, bool, config1_, 46, 46)
  ASCTWIN_BIT_FIELD(FmatrixCtrl, bool, config1_, 47, 47)
  ASCTWIN_BIT_FIELD(ChannelSize, uint16_t, config1_, 48, 63)

 private:
  uint64_t config0_ = 0;
  uint64_t config1_ = 0;
};

class SetFMatrixBitModeParams {
 public:
  constexpr SetFMatrixBitModeParams() {}
  constexpr SetFMatrixBitModeParams(const asctwin::cube::ImageParams& params) {
    SetL1H(params.l1H);
    SetL1W(params.l1W);
    SetPadList(params.padList);
  }

  ASCTWIN_BIT_FIELD(Config0, uint64_t, config0_, 0, 63)
  // The reference lists the height first, but kernels that pack the word put the width there.
  ASCTWIN_BIT_FIELD(L1W, uint16_t, config0_, 0, 15)
  ASCTWIN_BIT_FIELD(L1H, uint16_t, config0_, 16, 31)
  constexpr void SetPadList(const uint8_t pads[PAD_SIZE]) {
    for (int side = 0; side < PAD_SIZE; ++side) {
      config0_ = asctwin::device::WithBits(config0_, 32 + 8 * side, 39 + 8 * side, pads[side]);
    }
  }

 private:
  uint64_t config0_ = 0;
};

class MmadBitModeParams {
 public:
  constexpr MmadBitModeParams() { SetCmatrixInitVal(true); }
  constexpr MmadBitModeParams(const MmadParams& params) {
    SetM(params.m);
    SetK(params.k);
    SetN(params.n);
    SetUnitFlag(params.unitFlag);
    SetDisableGemv(params.disableGemv);
    SetCmatrixSource(params.cmatrixSource);
    SetCmatrixInitVal(params.cmatrixInitVal);
  }

  ASCTWIN_BIT_FIELD(Config0, uint64_t, config0_, 0, 63)
  ASCTWIN_BIT_FIELD(M, uint16_t, config0_, 0, 11)
  ASCTWIN_BIT_FIELD(K, uint16_t, config0_, 12, 23)
  ASCTWIN_BIT_FIELD(N, uint16_t, config0_, 24, 35)
  ASCTWIN_BIT_FIELD(UnitFlag, uint8_t, config0_, 55, 56)
  ASCTWIN_BIT_FIELD(DisableGemv, bool, config0_, 61, 61)
  ASCTWIN_BIT_FIELD(CmatrixSource, bool, config0_, 62, 62)
  ASCTWIN_BIT_FIELD(CmatrixInitVal, bool, config0_, 63, 63)

  // So every form of Mmad takes it.
  constexpr operator MmadParams() const {
    MmadParams params(GetM(), GetN(), GetK(), GetUnitFlag(), GetCmatrixSource(),
                      GetCmatrixInitVal());
    params.disableGemv = GetDisableGemv();
    return params;
  }

 private:
  uint64_t config0_ = 0;
};
#undef ASCTWIN_BIT_FIELD

}  // namespace AscendC

namespace asctwin::cube {

void Load(const Endpoint& to, const Endpoint& from, Dtype dtype,
          const AscendC::Load2DBitModeParam& params);
void Load(const Endpoint& to, const Endpoint& from, Dtype dtype,
          const AscendC::Load3DBitModeParam& params);
void SetImage(const AscendC::SetFMatrixBitModeParams& params, AscendC::FmatrixMode which);

}  // namespace asctwin::cube

namespace AscendC {
inline namespace ASCTWIN_ABI {

// The tensors' own addresses say where they are.
template <TPosition kTo, TPosition kFrom, class T>
ASCTWIN_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const Load2DBitModeParam& params) {
  ASCTWIN_ENTER();
  asctwin::cube::Load(dst.endpoint(), src.endpoint(), asctwin::kDtypeOf<T>, params);
}

template <TPosition kTo, TPosition kFrom, class T>
ASCTWIN_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const Load3DBitModeParam& params) {
  ASCTWIN_ENTER();
  asctwin::cube::Load(dst.endpoint(), src.endpoint(), asctwin::kDtypeOf<T>, params);
}

ASCTWIN_API void SetFmatrix(const SetFMatrixBitModeParams& params, const FmatrixMode& which) {
  ASCTWIN_ENTER();
  asctwin::cube::SetImage(params, which);
}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
