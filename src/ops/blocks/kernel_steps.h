// The vector functions of the kernel for blocks. Each makes one pass over a tile in UB.
#pragma once

#include "kernel_operator.h"
#include "ops/blocks/scale_rule.h"
#include "ops/offload/kernel_casts.h"

namespace asctwin::kernels {

using AscendC::CMPMODE;
using Words = Reg::RegTensor<int32_t>;

template <class T>
__simd_vf__ inline void WidenRows(__ubuf__ float* to, __ubuf__ uint8_t* from, uint16_t rows,
                                  uint32_t columns) {
  Floats value;
  const uint16_t registers = RegistersFor<float>(columns);
  for (uint16_t row = 0; row < rows; ++row) {
    uint32_t left = columns;
    for (uint16_t i = 0; i < registers; ++i) {
      Reg::MaskReg mask = Reg::UpdateMask<float>(left);
      const uint32_t column = i * kFloatLanes;
      LoadFloats(value, (__ubuf__ T*)(from + ByteOffset<kBitsOf<T>>(row, column, columns)), mask);
      Reg::StoreAlign(to + row * UbPitch<float>(columns) + column, value, mask);
    }
  }
}

// Raises each column's peak to the largest magnitude in that column of the tile.
__simd_vf__ inline void RaiseColumnPeaks(__ubuf__ float* peaks, __ubuf__ float* values,
                                         uint16_t rows, uint32_t columns) {
  Floats value, peak;
  const uint32_t pitch = UbPitch<float>(columns);
  const uint16_t registers = RegistersFor<float>(columns);
  for (uint16_t i = 0; i < registers; ++i) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(columns);
    Reg::LoadAlign(peak, peaks + i * kFloatLanes);
    for (uint16_t row = 0; row < rows; ++row) {
      Reg::LoadAlign(value, values + row * pitch + i * kFloatLanes);
      Reg::Abs(value, value, mask);
      Reg::Max(peak, peak, value, mask);
    }
    Reg::StoreAlign(peaks + i * kFloatLanes, peak, mask);
  }
}

__simd_callee__ inline void SetWhere(Words& words, int32_t value, Reg::MaskReg& where) {
  Words values;
  Reg::Duplicate(values, value);
  Reg::Select(words, values, words, where);
}

// The f32 bits of e8m0 codes, or of NaN where `is_nan`.
__simd_callee__ inline void PowersOfTwo(Words& bits, Words& codes, Reg::MaskReg& is_nan,
                                        Reg::MaskReg& mask) {
  Reg::ShiftLefts(bits, codes, static_cast<int16_t>(mx::kExponentShift), mask);
  Reg::Maxs(bits, bits, mx::kLeastScaleBits, mask);
  SetWhere(bits, static_cast<int32_t>(CanonicalNan(Dtype::kF32)), is_nan);
}

// mx::ScaleCode() of each peak, which mx::Multiplier() then replaces.
__simd_vf__ inline void FindMxScales(__ubuf__ uint8_t* codes, __ubuf__ int32_t* peaks,
                                     uint32_t count, int32_t top_exponent, float reciprocal,
                                     bool rounds_up) {
  constexpr int16_t kShift = mx::kExponentShift;
  Words bits, code, inverse;
  Reg::MaskReg is_nan, is_least;
  const uint16_t registers = RegistersFor<float>(count);
  for (uint16_t i = 0; i < registers; ++i) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(count);
    Reg::LoadAlign(bits, peaks + i * kFloatLanes);
    Reg::Compares<int32_t, CMPMODE::GE>(is_nan, bits, mx::kInfinityBits, mask);
    if (rounds_up) {
      Reg::Muls((Floats&)bits, (Floats&)bits, reciprocal, mask);
      Reg::Compares<int32_t, CMPMODE::LE>(is_least, bits, mx::kLeastScaleBits, mask);
      Reg::Adds(code, bits, mx::kMantissaMask, mask);
      Reg::ShiftRights(code, code, kShift, mask);
    } else {
      Reg::ShiftRights(code, bits, kShift, mask);
      Reg::Adds(code, code, -top_exponent, mask);
      Reg::Compares<int32_t, CMPMODE::LE>(is_least, code, 0, mask);
    }
    SetWhere(code, 0, is_least);
    SetWhere(code, mx::kNanCode, is_nan);
    Reg::StoreAlign<uint8_t, Reg::StoreDist::DIST_PACK4_B32>(codes + i * kFloatLanes,
                                                             (Reg::RegTensor<uint8_t>&)code, mask);
    Reg::Duplicate(inverse, 2 * kE8m0Bias);
    Reg::Sub(inverse, inverse, code, mask);
    PowersOfTwo(bits, inverse, is_nan, mask);
    if (!rounds_up) SetWhere(bits, 0, is_least);
    Reg::StoreAlign(peaks + i * kFloatLanes, bits, mask);
  }
}

__simd_vf__ inline void WidenMxScales(__ubuf__ int32_t* to, __ubuf__ uint8_t* codes,
                                      uint32_t count) {
  Words code, bits;
  Reg::MaskReg is_nan;
  const uint16_t registers = RegistersFor<float>(count);
  for (uint16_t i = 0; i < registers; ++i) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(count);
    Reg::LoadAlign<uint8_t, Reg::LoadDist::DIST_UNPACK4_B8>((Reg::RegTensor<uint8_t>&)code,
                                                            codes + i * kFloatLanes);
    Reg::Compares<int32_t, CMPMODE::EQ>(is_nan, code, mx::kNanCode, mask);
    PowersOfTwo(bits, code, is_nan, mask);
    Reg::StoreAlign(to + i * kFloatLanes, bits, mask);
  }
}

// Multiplies or divides each value, in place, by the factor of its column or of its row.
__simd_vf__ inline void ApplyFactors(__ubuf__ float* values, __ubuf__ float* factors, uint16_t rows,
                                     uint32_t columns, bool per_column, bool divides) {
  Floats value, factor;
  const uint16_t registers = RegistersFor<float>(columns);
  for (uint16_t row = 0; row < rows; ++row) {
    uint32_t left = columns;
    for (uint16_t i = 0; i < registers; ++i) {
      Reg::MaskReg mask = Reg::UpdateMask<float>(left);
      __ubuf__ float* at = values + row * UbPitch<float>(columns) + i * kFloatLanes;
      Reg::LoadAlign(value, at);
      if (per_column) {
        Reg::LoadAlign(factor, factors + i * kFloatLanes);
      } else {
        LoadFloats<float, Lanes::kAllTheSame>(factor, factors + row, mask);
      }
      if (divides) {
        Reg::Div(value, value, factor, mask);
      } else {
        Reg::Mul(value, value, factor, mask);
      }
      Reg::StoreAlign(at, value, mask);
    }
  }
}

}  // namespace asctwin::kernels
