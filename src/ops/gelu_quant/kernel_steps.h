// The vector functions of the GeluQuant kernel. Each makes one pass over a tile in UB.
#pragma once

#include "kernel_operator.h"
#include "ops/gelu_quant/constants.h"
#include "ops/gelu_quant/tiling_data.h"
#include "ops/offload/kernel_casts.h"

namespace asctwin::kernels {

// Makes `count` floats of as many operands, or of one.
template <class T, Lanes kLanesAre>
__simd_vf__ inline void WidenOperands(__ubuf__ float* to, __ubuf__ T* from, uint32_t count) {
  Floats value;
  const uint16_t registers = RegistersFor<float>(count);
  for (uint16_t i = 0; i < registers; ++i) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(count);
    const uint32_t column = i * kFloatLanes;
    LoadFloats<T, kLanesAre>(value, kLanesAre == Lanes::kAllTheSame ? from : from + column, mask);
    Reg::StoreAlign(to + column, value, mask);
  }
}

template <class X>
__simd_vf__ inline void FindErfArguments(__ubuf__ float* to, __ubuf__ X* x, uint16_t rows,
                                         uint32_t columns) {
  Floats value;
  const uint16_t registers = RegistersFor<float>(columns);
  for (uint16_t row = 0; row < rows; ++row) {
    uint32_t left = columns;
    for (uint16_t i = 0; i < registers; ++i) {
      Reg::MaskReg mask = Reg::UpdateMask<float>(left);
      LoadFloats(value, x + row * UbPitch<X>(columns) + i * kFloatLanes, mask);
      Reg::Muls(value, value, gelu_constants::kSqrtHalf, mask);
      Reg::StoreAlign(to + row * UbPitch<float>(columns) + i * kFloatLanes, value, mask);
    }
  }
}

// (erf(x / sqrt 2) + 1) * x / 2
__simd_callee__ __forceinline__ void ErfGelu(Floats& x, __ubuf__ float* erf, Reg::MaskReg& mask) {
  Floats weight;
  Reg::LoadAlign(weight, erf);
  Reg::Adds(weight, weight, 1.0F, mask);
  Reg::Muls(x, x, 0.5F, mask);
  Reg::Mul(x, weight, x, mask);
}

// The tanh form, as a logistic of a cubic in x.
__simd_callee__ __forceinline__ void TanhGelu(Floats& x, Reg::MaskReg& mask) {
  Floats cubic, divisor;
  Reg::Mul(cubic, x, x, mask);
  Reg::Mul(cubic, cubic, x, mask);
  Reg::Axpy(cubic, x, gelu_constants::kLinearWeight, mask);
  Reg::Muls(cubic, cubic, gelu_constants::kExponentScale, mask);
  Reg::Exp(divisor, cubic, mask);
  Reg::Adds(divisor, divisor, 1.0F, mask);
  Reg::Div(x, x, divisor, mask);
}

// What Activate reads beside x. Each is null where it plays no part.
struct ActivationInputs {
  __ubuf__ float* erfs;     // One per element.
  __ubuf__ float* scales;   // One per column.
  __ubuf__ float* offsets;  // One per column.
};

// activation(x) * scale + offset
template <class X, Activation kActivation>
__simd_vf__ inline void Activate(__ubuf__ float* to, __ubuf__ X* x, ActivationInputs inputs,
                                 uint16_t rows, uint32_t columns) {
  Floats value, operand;
  const uint16_t registers = RegistersFor<float>(columns);
  for (uint16_t row = 0; row < rows; ++row) {
    uint32_t left = columns;
    for (uint16_t i = 0; i < registers; ++i) {
      Reg::MaskReg mask = Reg::UpdateMask<float>(left);
      const uint32_t column = i * kFloatLanes;
      const uint32_t at = row * UbPitch<float>(columns) + column;
      LoadFloats(value, x + row * UbPitch<X>(columns) + column, mask);
      if constexpr (kActivation == Activation::kErfGelu) ErfGelu(value, inputs.erfs + at, mask);
      if constexpr (kActivation == Activation::kTanhGelu) TanhGelu(value, mask);
      if (inputs.scales != nullptr) {
        Reg::LoadAlign(operand, inputs.scales + column);
        Reg::Mul(value, value, operand, mask);
      }
      if (inputs.offsets != nullptr) {
        Reg::LoadAlign(operand, inputs.offsets + column);
        Reg::Add(value, value, operand, mask);
      }
      Reg::StoreAlign(to + at, value, mask);
    }
  }
}

// Raises each row's peak to the largest magnitude in that row of the tile. Magnitudes order as
// their bits do, and NaN's bits are the largest.
__simd_vf__ inline void RaisePeaks(__ubuf__ float* peaks, __ubuf__ float* values, uint16_t rows,
                                   uint32_t columns) {
  using Bits = Reg::RegTensor<int32_t>;
  Floats value, peak;
  Reg::MaskReg all = Reg::CreateMask<float>();
  const uint16_t registers = RegistersFor<float>(columns);
  for (uint16_t row = 0; row < rows; ++row) {
    LoadFloats<float, Lanes::kAllTheSame>(peak, peaks + row, all);
    uint32_t left = columns;
    for (uint16_t i = 0; i < registers; ++i) {
      Reg::MaskReg mask = Reg::UpdateMask<float>(left);
      Reg::LoadAlign(value, values + row * UbPitch<float>(columns) + i * kFloatLanes);
      Reg::Abs(value, value, mask);  // It also zeroes the lanes past the row's end.
      Reg::Max((Bits&)peak, (Bits&)peak, (Bits&)value, all);
    }
    Reg::Reduce<AscendC::ReduceType::MAX>((Bits&)peak, (Bits&)peak, all);
    Reg::StoreAlign<float, Reg::StoreDist::DIST_FIRST_ELEMENT_B32>(peaks + row, peak, all);
  }
}

// The two ways can differ in the last bit. The device takes the first for rows that fit UB.
enum class PeakToScale { kTimesReciprocal, kDivide };

__simd_vf__ inline void TurnPeaksIntoScales(__ubuf__ float* peaks, uint32_t rows, float limit,
                                            PeakToScale how) {
  Floats peak, limits;
  Reg::Duplicate(limits, how == PeakToScale::kDivide ? limit : 1 / limit);
  const uint16_t registers = RegistersFor<float>(rows);
  for (uint16_t i = 0; i < registers; ++i) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(rows);
    Reg::LoadAlign(peak, peaks + i * kFloatLanes);
    if (how == PeakToScale::kDivide) {
      Reg::Div(peak, peak, limits, mask);
    } else {
      Reg::Mul(peak, peak, limits, mask);
    }
    Reg::StoreAlign(peaks + i * kFloatLanes, peak, mask);
  }
}

// round(value / its row's scale), or round(value) if `row_scales` is null.
template <class Y>
__simd_vf__ inline void RoundRows(__ubuf__ uint8_t* y, __ubuf__ float* values,
                                  __ubuf__ float* row_scales, uint16_t rows, uint32_t columns) {
  Floats value, scale;
  Reg::MaskReg all = Reg::CreateMask<float>();
  const uint16_t registers = RegistersFor<float>(columns);
  for (uint16_t row = 0; row < rows; ++row) {
    if (row_scales != nullptr) LoadFloats<float, Lanes::kAllTheSame>(scale, row_scales + row, all);
    uint32_t left = columns;
    for (uint16_t i = 0; i < registers; ++i) {
      Reg::MaskReg mask = Reg::UpdateMask<float>(left);
      Reg::LoadAlign(value, values + row * UbPitch<float>(columns) + i * kFloatLanes);
      if (row_scales != nullptr) Reg::Div(value, value, scale, mask);
      Y::Store(y + ByteOffset<Y::kBits>(row, i * kFloatLanes, columns), value, mask);
    }
  }
}

}  // namespace asctwin::kernels
