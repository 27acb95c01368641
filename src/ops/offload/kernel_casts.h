// Ascend C that the quantizing kernels share: from any input type to float lanes, and from float
// lanes to a quantized type. A register holds 64 floats, and a narrower value sits at the low end
// of its float's lane.
#pragma once

#include "kernel_operator.h"
#include "ops/offload/kernel_tiles.h"

namespace asctwin::kernels {

using AscendC::RoundMode;
using Floats = Reg::RegTensor<float>;

inline constexpr uint32_t kFloatLanes = kLanes<float>;

inline constexpr Reg::CastTrait kWiden{Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                       Reg::MaskMergeMode::ZEROING, RoundMode::UNKNOWN};
inline constexpr Reg::CastTrait kNearest{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                         Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
template <RoundMode kMode>
inline constexpr Reg::CastTrait kSaturate{Reg::RegLayout::ZERO, Reg::SatMode::SAT,
                                          Reg::MaskMergeMode::ZEROING, kMode};

__aicore__ constexpr uint32_t BitsOfType(uint32_t type) {
  if (type == DT_FLOAT || type == DT_INT32) return 32;
  if (type == DT_FLOAT16 || type == DT_BF16) return 16;
  return type == DT_INT4 || type == DT_FLOAT4_E2M1 || type == DT_FLOAT4_E1M2 ? 4 : 8;
}

template <class T>
inline constexpr bool kIsFp4 = std::is_same_v<T, fp4x2_e2m1_t> || std::is_same_v<T, fp4x2_e1m2_t>;
template <class T>
inline constexpr uint32_t kBitsOf = kIsFp4<T> || std::is_same_v<T, int4x2_t> ? 4 : 8 * sizeof(T);

// Where an element of a tile is, in bytes.
template <uint32_t kBits>
__simd_callee__ constexpr uint32_t ByteOffset(uint32_t row, uint32_t column, uint32_t columns) {
  return row * UbPitch<uint8_t>(columns * kBits / 8) + column * kBits / 8;
}

// While it lives, casts saturate as their traits ask. A TPipe resets that, so make the pipe first.
class SaturateByTrait {
 public:
  __aicore__ SaturateByTrait() { AscendC::SetCtrlSpr<kBit, kBit>(0); }
  __aicore__ ~SaturateByTrait() { AscendC::SetCtrlSpr<kBit, kBit>(saved_); }

 private:
  static constexpr int8_t kBit = 60;
  const int64_t saved_ = AscendC::GetCtrlSpr<kBit, kBit>();
};

enum class Lanes { kConsecutive, kAllTheSame };

template <class T, Lanes kLanesAre>
__aicore__ constexpr Reg::LoadDist OnePerLane() {
  using enum Reg::LoadDist;
  if (kLanesAre == Lanes::kAllTheSame) {
    return sizeof(T) == 4 ? DIST_BRC_B32 : sizeof(T) == 2 ? DIST_BRC_B16 : DIST_BRC_B8;
  }
  return sizeof(T) == 4 ? DIST_NORM : sizeof(T) == 2 ? DIST_UNPACK_B16 : DIST_UNPACK4_B8;
}

template <class T, Lanes kLanesAre = Lanes::kConsecutive>
__simd_callee__ __forceinline__ void LoadFloats(Floats& floats, __ubuf__ T* from,
                                                Reg::MaskReg& mask) {
  if constexpr (std::is_same_v<T, float>) {
    Reg::LoadAlign<float, OnePerLane<T, kLanesAre>()>(floats, from);
  } else {
    Reg::RegTensor<T> loaded;
    Reg::LoadAlign<T, OnePerLane<T, kLanesAre>()>(loaded, from);
    if constexpr (kIsFp4<T>) {
      // Each byte gives two neighbours in one lane, so they must then be spread out.
      Reg::RegTensor<bfloat16_t> pairs;
      Reg::MaskReg packed_mask;
      Reg::Pack(packed_mask, mask);
      Reg::Cast<bfloat16_t, T, kWiden>(pairs, loaded, packed_mask);
      Reg::UnPack((Reg::RegTensor<uint32_t>&)pairs, (Reg::RegTensor<uint16_t>&)pairs);
      Reg::Cast<float, bfloat16_t, kWiden>(floats, pairs, mask);
    } else if constexpr (sizeof(T) == 1 && std::is_integral_v<T>) {
      Reg::RegTensor<half> halves;
      Reg::Cast<half, T, kWiden>(halves, loaded, mask);
      Reg::Cast<float, half, kWiden>(floats, halves, mask);
    } else if constexpr (std::is_same_v<T, bfloat16_t>) {
      // It is the upper half of a float. Unlike a cast, this leaves a NaN's bits as they are.
      using Bits = Reg::RegTensor<uint32_t>;
      Reg::ShiftLefts((Bits&)floats, (Bits&)loaded, int16_t{16}, mask);
    } else if constexpr (sizeof(T) <= 2) {
      Reg::Cast<float, T, kWiden>(floats, loaded, mask);
    } else {
      Reg::Cast<float, T, kSaturate<RoundMode::CAST_RINT>>(floats, loaded, mask);
    }
  }
}

// Scales or offsets in UB. They are mostly floats, so any other type is a switch.
struct Operands {
  __ubuf__ uint8_t* data;  // Null if there are none.
  uint32_t type;
};

template <Lanes kLanesAre>
__simd_callee__ inline void LoadOtherOperands(Floats& floats, const Operands& from, uint32_t index,
                                              Reg::MaskReg& mask) {
  switch (from.type) {
    case DT_FLOAT16:
      return LoadFloats<half, kLanesAre>(floats, (__ubuf__ half*)from.data + index, mask);
    case DT_BF16:
      return LoadFloats<bfloat16_t, kLanesAre>(floats, (__ubuf__ bfloat16_t*)from.data + index,
                                               mask);
    case DT_INT32:
      return LoadFloats<int32_t, kLanesAre>(floats, (__ubuf__ int32_t*)from.data + index, mask);
    case DT_INT8:
      return LoadFloats<int8_t, kLanesAre>(floats, (__ubuf__ int8_t*)from.data + index, mask);
    default:
      return LoadFloats<uint8_t, kLanesAre>(floats, from.data + index, mask);
  }
}

template <Lanes kLanesAre>
__simd_callee__ __forceinline__ void LoadOperands(Floats& floats, const Operands& from,
                                                  uint32_t index, Reg::MaskReg& mask) {
  if (from.type == DT_FLOAT) {
    LoadFloats<float, kLanesAre>(floats, (__ubuf__ float*)from.data + index, mask);
  } else {
    // With copies, a CPU can keep the caller's registers out of memory.
    Floats converted;
    Reg::MaskReg active = mask;
    LoadOtherOperands<kLanesAre>(converted, from, index, active);
    floats = converted;
  }
}

// Two neighbours make a byte of a 4-bit type, so they must first share a lane.
template <class Y, class Half, RoundMode kMode>
__simd_callee__ __forceinline__ void StorePairs(__ubuf__ uint8_t* to, Reg::RegTensor<Half>& values,
                                                Reg::MaskReg& mask) {
  Reg::RegTensor<Y> pairs;
  Reg::MaskReg packed_mask;
  Reg::Pack((Reg::RegTensor<uint16_t>&)values, (Reg::RegTensor<uint32_t>&)values);
  Reg::Pack(packed_mask, mask);
  Reg::Cast<Y, Half, kSaturate<kMode>>(pairs, values, packed_mask);
  Reg::StoreAlign<uint8_t, Reg::StoreDist::DIST_PACK4_B32>(to, (Reg::RegTensor<uint8_t>&)pairs,
                                                           packed_mask);
}

// A quantized type and the rounding that leads to it. Store() rounds, saturates and writes the
// active lanes without gaps.
template <class Y, RoundMode kMode>
struct Format {
  static constexpr uint32_t kBits = kBitsOf<Y>;

  __simd_callee__ static void Store(__ubuf__ uint8_t* to, Floats& values, Reg::MaskReg& mask) {
    constexpr auto kLowBytes = Reg::StoreDist::DIST_PACK4_B32;
    if constexpr (std::is_same_v<Y, int32_t>) {
      Reg::RegTensor<int32_t> whole;
      Reg::Cast<int32_t, float, kSaturate<kMode>>(whole, values, mask);
      Reg::StoreAlign((__ubuf__ int32_t*)to, whole, mask);
    } else if constexpr (std::is_integral_v<Y>) {
      // No cast leads from float to 8 bits. Each lane's upper 16 bits are zero, and stay so.
      Reg::RegTensor<int16_t> whole;
      Reg::MaskReg all = Reg::CreateMask<int16_t>();
      Reg::Cast<int16_t, float, kSaturate<kMode>>(whole, values, mask);
      Reg::Maxs(whole, whole, std::is_signed_v<Y> ? -128 : 0, all);
      Reg::Mins(whole, whole, std::is_signed_v<Y> ? 127 : 255, all);
      Reg::StoreAlign<uint8_t, kLowBytes>(to, (Reg::RegTensor<uint8_t>&)whole, mask);
    } else if constexpr (std::is_same_v<Y, int4x2_t>) {
      Reg::RegTensor<int16_t> whole;
      Reg::Cast<int16_t, float, kSaturate<kMode>>(whole, values, mask);
      StorePairs<Y, int16_t, RoundMode::UNKNOWN>(to, whole, mask);
    } else if constexpr (kIsFp4<Y>) {
      // Only bf16 casts to these. Rounding to odd on the way leaves that rounding the only one.
      using Bits = Reg::RegTensor<uint32_t>;
      Bits odd, low_half;
      Reg::Duplicate(low_half, 0xFFFFU);
      Reg::And(odd, (Bits&)values, low_half, mask);
      Reg::Add(odd, odd, low_half, mask);
      Reg::Or(odd, odd, (Bits&)values, mask);
      Reg::ShiftRights(odd, odd, int16_t{16}, mask);
      StorePairs<Y, bfloat16_t, kMode>(to, (Reg::RegTensor<bfloat16_t>&)odd, mask);
    } else {
      Reg::RegTensor<Y> codes;
      Reg::Cast<Y, float, kSaturate<kMode>>(codes, values, mask);
      Reg::StoreAlign<uint8_t, kLowBytes>(to, (Reg::RegTensor<uint8_t>&)codes, mask);
    }
  }
};

// The same for f32, f16 and bf16, which do not saturate.
template <class T>
struct WideFormat {
  static constexpr uint32_t kBits = kBitsOf<T>;

  __simd_callee__ static void Store(__ubuf__ uint8_t* to, Floats& values, Reg::MaskReg& mask) {
    if constexpr (std::is_same_v<T, float>) {
      Reg::StoreAlign((__ubuf__ float*)to, values, mask);
    } else {
      Reg::RegTensor<T> halves;
      Reg::Cast<T, float, kNearest>(halves, values, mask);
      Reg::StoreAlign<T, Reg::StoreDist::DIST_PACK_B32>((__ubuf__ T*)to, halves, mask);
    }
  }
};

// Calls use(format) with the Format of int8 or an 8-bit float, under its usual rounding.
template <class Use>
__aicore__ inline void WithByteFormat(uint32_t type, bool hybrid, Use use) {
  if (type == DT_INT8) return use(Format<int8_t, RoundMode::CAST_RINT>());
  if (type == DT_FLOAT8_E4M3FN) return use(Format<fp8_e4m3fn_t, RoundMode::CAST_RINT>());
  if (type == DT_FLOAT8_E5M2) return use(Format<fp8_e5m2_t, RoundMode::CAST_RINT>());
  if (hybrid) return use(Format<hifloat8_t, RoundMode::CAST_HYBRID>());
  use(Format<hifloat8_t, RoundMode::CAST_ROUND>());
}

}  // namespace asctwin::kernels
