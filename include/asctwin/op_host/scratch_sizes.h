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
#define ASCTWIN_RANGE(Api) ASCTWIN_SIZE_RANGE(Get##Api##MaxMinTmpSize)
#define ASCTWIN_BOUNDS(Api) ASCTWIN_SIZE(Get##Api##MaxTmpSize) ASCTWIN_SIZE(Get##Api##MinTmpSize)
// The factors are a count of live buffers of the input's size, and a fixed number of bytes.
#define ASCTWIN_FACTORS(Api)                                     \
  template <class... Arguments>                                  \
  void Get##Api##TmpBufferFactorSize(Arguments&&... arguments) { \
    ::asctwin::op_host::SetLastTwo(1, 0, arguments...);          \
  }

// The functions, by the helpers that the reference gives them.
// clang-format off
#define ASCTWIN_WITH_RANGE_AND_FACTORS(X)                                                          \
  X(Acos) X(Acosh) X(AntiQuantize) X(AscendDequant) X(AscendQuant) X(Asin) X(Asinh) X(Atan)        \
  X(Atanh) X(Axpy) X(BitwiseAnd) X(BitwiseNot) X(BitwiseOr) X(BitwiseXor) X(Ceil) X(Clamp) X(Cos)  \
  X(Cosh) X(Dequantize) X(Digamma) X(Erf) X(Erfc) X(Exp) X(Floor) X(Fma) X(Fmod) X(Frac) X(GeGLU)  \
  X(Hypot) X(IsInf) X(IsNan) X(Lgamma) X(Log) X(Log10) X(Log2) X(LogicalAnd) X(LogicalAnds)        \
  X(LogicalNot) X(LogicalOr) X(LogicalOrs) X(LogicalXor) X(Mean) X(Power) X(Quantize) X(Rint)      \
  X(Round) X(Sign) X(Sin) X(SinCos) X(Sinh) X(Tan) X(Tanh) X(Trunc) X(Where) X(Xor)
#define ASCTWIN_WITH_RANGE(X)                                                                      \
  X(Arange) X(ArithProgression) X(BroadCast) X(CumSum) X(DeepNorm) X(GroupNorm) X(LayerNorm)       \
  X(LayerNormGrad) X(LayerNormGradBeta) X(Normalize) X(Pad) X(ReduceAll) X(ReduceAny) X(ReduceMax) \
  X(ReduceMean) X(ReduceMin) X(ReduceProd) X(ReduceSum) X(ReduceXorSum) X(ReGlu) X(Sigmoid)        \
  X(Sort) X(Sum) X(TopK) X(Transpose) X(UnPad) X(WelfordFinalize) X(WelfordUpdate)
#define ASCTWIN_WITH_RANGE_AND_BOUNDS(X) X(DropOut) X(Gelu) X(Select) X(SelectWithBytesMask)
#define ASCTWIN_WITH_BOUNDS(X)                                                                     \
  X(LogSoftMax) X(SoftMax) X(SoftMaxFlash) X(SoftMaxFlashV2) X(SoftMaxGrad)
// clang-format on

ASCTWIN_WITH_RANGE_AND_FACTORS(ASCTWIN_RANGE)
ASCTWIN_WITH_RANGE_AND_FACTORS(ASCTWIN_FACTORS)
ASCTWIN_WITH_RANGE(ASCTWIN_RANGE)
ASCTWIN_WITH_RANGE_AND_BOUNDS(ASCTWIN_RANGE)
ASCTWIN_WITH_RANGE_AND_BOUNDS(ASCTWIN_BOUNDS)
ASCTWIN_WITH_BOUNDS(ASCTWIN_BOUNDS)
ASCTWIN_RANGE(AscendAntiQuant)
ASCTWIN_BOUNDS(AscendAntiQuant)
ASCTWIN_FACTORS(AscendAntiQuant)
ASCTWIN_RANGE(ConfusionTranspose)
ASCTWIN_RANGE(TransData)
ASCTWIN_FACTORS(SwiGLU)
ASCTWIN_SIZE_RANGE(GetSiluTmpSize)
ASCTWIN_SIZE_RANGE(GetSwishTmpSize)
ASCTWIN_SIZE(GetConcatTmpSize)

// Spellings that the reference lacks and a release accepted. The API page leaves them out.
inline namespace unlisted {
ASCTWIN_WITH_RANGE_AND_FACTORS(ASCTWIN_BOUNDS)
ASCTWIN_WITH_RANGE(ASCTWIN_BOUNDS)
ASCTWIN_WITH_RANGE(ASCTWIN_FACTORS)
ASCTWIN_WITH_RANGE_AND_BOUNDS(ASCTWIN_FACTORS)
ASCTWIN_WITH_BOUNDS(ASCTWIN_RANGE)
ASCTWIN_WITH_BOUNDS(ASCTWIN_FACTORS)
}  // namespace unlisted

#undef ASCTWIN_WITH_BOUNDS
#undef ASCTWIN_WITH_RANGE_AND_BOUNDS
#undef ASCTWIN_WITH_RANGE
#undef ASCTWIN_WITH_RANGE_AND_FACTORS
#undef ASCTWIN_FACTORS
#undef ASCTWIN_BOUNDS
#undef ASCTWIN_RANGE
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
