// How much scratch UB the high-level APIs need.
//
// asctwin's high-level APIs work outside UB, and the reference gives no figures for the device's.
// So every size is one register, and the scratch that the device would need is not checked.
#pragma once

#include <cstdint>
#include <tuple>
#include <type_traits>

#include "asctwin/ascendc/high_level/shared_structs.h"
#include "asctwin/op_host/platform.h"
#include "asctwin/op_host/types.h"

namespace asctwin::op_host {

inline constexpr uint32_t kScratchBytes = kVectorRegisterBytes;

// Nearly every helper ends with its two results.
template <class... Arguments>
bool SetLastTwo(uint32_t first, uint32_t second, Arguments&... arguments) {
  constexpr size_t kCount = sizeof...(Arguments);
  std::get<kCount - 2>(std::tie(arguments...)) = first;
  std::get<kCount - 1>(std::tie(arguments...)) = second;
  return true;
}

}  // namespace asctwin::op_host

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

#define ASCTWIN_SIZE_RANGE(Function)                                                   \
  template <class... Arguments>                                                        \
  bool Function(Arguments&&... arguments) {                                            \
    using ::asctwin::op_host::kScratchBytes;                                           \
    return ::asctwin::op_host::SetLastTwo(kScratchBytes, kScratchBytes, arguments...); \
  }
#define ASCTWIN_SIZE(Function)                \
  template <class... Arguments>               \
  uint32_t Function(const Arguments&...) {    \
    return ::asctwin::op_host::kScratchBytes; \
  }
// The factors are a count of live buffers of the input's size, and a fixed number of bytes.
#define ASCTWIN_SCRATCH_HELPERS(Api)                             \
  ASCTWIN_SIZE_RANGE(Get##Api##MaxMinTmpSize)                    \
  ASCTWIN_SIZE(Get##Api##MaxTmpSize)                             \
  ASCTWIN_SIZE(Get##Api##MinTmpSize)                             \
  template <class... Arguments>                                  \
  void Get##Api##TmpBufferFactorSize(Arguments&&... arguments) { \
    ::asctwin::op_host::SetLastTwo(1, 0, arguments...);          \
  }

// clang-format off
#define ASCTWIN_HIGH_LEVEL_APIS(X)                                                                 \
  X(Acos) X(Acosh) X(AntiQuantize) X(Arange) X(ArithProgression) X(AscendAntiQuant)                \
  X(AscendDequant) X(AscendQuant) X(Asin) X(Asinh) X(Atan) X(Atanh) X(Axpy) X(BitwiseAnd)          \
  X(BitwiseNot) X(BitwiseOr) X(BitwiseXor) X(BroadCast) X(Ceil) X(Clamp) X(Cos) X(Cosh) X(CumSum)  \
  X(DeepNorm) X(Dequantize) X(Digamma) X(DropOut) X(Erf) X(Erfc) X(Exp) X(Floor) X(Fma) X(Fmod)    \
  X(Frac) X(GeGLU) X(Gelu) X(GroupNorm) X(Hypot) X(IsInf) X(IsNan) X(LayerNorm) X(LayerNormGrad)   \
  X(LayerNormGradBeta) X(Lgamma) X(Log) X(Log10) X(Log2) X(LogicalAnd) X(LogicalAnds)              \
  X(LogicalNot) X(LogicalOr) X(LogicalOrs) X(LogicalXor) X(LogSoftMax) X(Mean) X(Normalize) X(Pad) \
  X(Power) X(Quantize) X(ReduceAll) X(ReduceAny) X(ReduceMax) X(ReduceMean) X(ReduceMin)           \
  X(ReduceProd) X(ReduceSum) X(ReduceXorSum) X(ReGlu) X(Rint) X(Round) X(Select)                   \
  X(SelectWithBytesMask) X(Sigmoid) X(Sign) X(Sin) X(SinCos) X(Sinh) X(SoftMax) X(SoftMaxFlash)    \
  X(SoftMaxFlashV2) X(SoftMaxGrad) X(Sort) X(Sum) X(Tan) X(Tanh) X(TopK) X(Transpose) X(Trunc)     \
  X(UnPad) X(WelfordFinalize) X(WelfordUpdate) X(Where) X(Xor)
// clang-format on

ASCTWIN_HIGH_LEVEL_APIS(ASCTWIN_SCRATCH_HELPERS)
ASCTWIN_SIZE_RANGE(GetSiluTmpSize)
ASCTWIN_SIZE_RANGE(GetTransDataMaxMinTmpSize)
ASCTWIN_SIZE_RANGE(GetSwishTmpSize)
ASCTWIN_SIZE(GetConcatTmpSize)

#undef ASCTWIN_HIGH_LEVEL_APIS
#undef ASCTWIN_SCRATCH_HELPERS
#undef ASCTWIN_SIZE
#undef ASCTWIN_SIZE_RANGE

inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& /*shape*/, uint32_t /*type_bytes*/,
                                   uint32_t& most, uint32_t& least, bool /*reuse_source*/ = false) {
  most = least = asctwin::op_host::kScratchBytes;
}

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& /*shape*/, uint32_t /*type_bytes*/,
                                    uint32_t& most, uint32_t& least,
                                    bool /*is_basic_block*/ = false) {
  most = least = asctwin::op_host::kScratchBytes;
  return true;
}

inline bool GetBatchNormMaxMinTmpSize(const ge::Shape& /*padded*/, const ge::Shape& /*shape*/,
                                      uint32_t /*type_bytes*/, bool /*reuse_source*/,
                                      uint32_t& most, uint32_t& least,
                                      bool /*is_basic_block*/ = false) {
  most = least = asctwin::op_host::kScratchBytes;
  return true;
}

inline void GetSoftMaxFlashV3MaxMinTmpSize(const ge::Shape& /*shape*/, uint32_t /*value_bytes*/,
                                           uint32_t /*sum_bytes*/, uint32_t& most, uint32_t& least,
                                           bool /*is_update*/, bool /*is_basic_block*/ = false) {
  most = least = asctwin::op_host::kScratchBytes;
}

// The merge sort's scratch holds an 8-byte record per element.
inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                               uint32_t count, uint32_t /*type_bytes*/) {
  return count * 8;
}

}  // namespace AscendC
