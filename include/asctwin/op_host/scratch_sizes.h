// The size helpers: how much scratch UB each high-level function needs.
#pragma once

#include <cstdint>
#include <tuple>
#include <utility>

#include "asctwin/op_host/scratch_figures.h"

namespace asctwin::op_host {

inline constexpr uint32_t kScratchBytes = figures::kUnknownSize.least;

// Nearly every helper ends with its two results.
template <class... Arguments>
bool SetLastTwo(int64_t first, int64_t second, Arguments&... arguments) {
  constexpr size_t kCount = sizeof...(Arguments);
  std::get<kCount - 2>(std::tie(arguments...)) = static_cast<uint32_t>(first);
  std::get<kCount - 1>(std::tie(arguments...)) = static_cast<uint32_t>(second);
  return true;
}

// Sets those to ask(the arguments before them), unless that gives nothing.
template <class... Arguments>
bool Answer(auto ask, Arguments&... arguments) {
  const auto answer = [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    return ask(std::get<kIndex>(std::tie(arguments...))...);
  }
  (std::make_index_sequence<sizeof...(Arguments) - 2>());
  if (!answer) return false;
  if constexpr (requires { answer->most; }) {
    return SetLastTwo(answer->most, answer->least, arguments...);
  } else {
    return SetLastTwo(answer->per_byte, answer->extra_bytes, arguments...);
  }
}

// Where each function's helpers get their figures.
namespace helpers {

#define ASCTWIN_FIGURES(Api, routine, Figure)                          \
  struct Api {                                                         \
    static constexpr auto kSize = [](const auto&... arguments) {       \
      return figures::Figure(arch::Routine::routine, arguments...);    \
    };                                                                 \
    static constexpr auto kFactors = [](const auto&... arguments) {    \
      return figures::FactorsOf(arch::Routine::routine, arguments...); \
    };                                                                 \
  };
ASCTWIN_FIGURES(Acos, kAcos, OfMatrix)
ASCTWIN_FIGURES(Acosh, kAcosh, OfMatrix)
ASCTWIN_FIGURES(Arange, kArange, OfNothing)
ASCTWIN_FIGURES(ArithProgression, kArange, OfNothing)
ASCTWIN_FIGURES(Atan, kAtan, OfMatrix)
ASCTWIN_FIGURES(BroadCast, kBroadcast, OfBroadcast)
ASCTWIN_FIGURES(Ceil, kCeil, OfMatrix)
ASCTWIN_FIGURES(Clamp, kClamp, OfMatrix)
ASCTWIN_FIGURES(Concat, kConcat, OfRecords)
ASCTWIN_FIGURES(Cos, kCos, OfMatrix)
ASCTWIN_FIGURES(CumSum, kCumSum, OfCumSum)
ASCTWIN_FIGURES(Erf, kErf, OfMatrix)
ASCTWIN_FIGURES(Erfc, kErfc, OfMatrix)
ASCTWIN_FIGURES(Exp, kExp, OfMatrix)
ASCTWIN_FIGURES(Floor, kFloor, OfMatrix)
ASCTWIN_FIGURES(Fma, kFma, OfMatrix)
ASCTWIN_FIGURES(Fmod, kFmod, OfMatrix)
ASCTWIN_FIGURES(FullSort, kFullSort, OfRecords)
ASCTWIN_FIGURES(Gelu, kGelu, OfMatrix)
ASCTWIN_FIGURES(LayerNorm, kLayerNorm, OfLayerNorm)
ASCTWIN_FIGURES(Log, kLog, OfMatrix)
ASCTWIN_FIGURES(Log10, kLog10, OfMatrix)
ASCTWIN_FIGURES(Log2, kLog2, OfMatrix)
ASCTWIN_FIGURES(Normalize, kNormalize, OfNormalize)
ASCTWIN_FIGURES(Power, kPower, OfPower)
ASCTWIN_FIGURES(ReduceAll, kReduceAll, OfReduction)
ASCTWIN_FIGURES(ReduceAny, kReduceAny, OfReduction)
ASCTWIN_FIGURES(ReduceMax, kReduceMax, OfReduction)
ASCTWIN_FIGURES(ReduceMean, kReduceMean, OfReduction)
ASCTWIN_FIGURES(ReduceMin, kReduceMin, OfReduction)
ASCTWIN_FIGURES(ReduceProd, kReduceProd, OfReduction)
ASCTWIN_FIGURES(ReduceSum, kReduceSum, OfReduction)
ASCTWIN_FIGURES(RmsNorm, kRmsNorm, OfMatrix)
ASCTWIN_FIGURES(Round, kRound, OfMatrix)
ASCTWIN_FIGURES(Sigmoid, kSigmoid, OfMatrix)
ASCTWIN_FIGURES(Sign, kSign, OfMatrix)
ASCTWIN_FIGURES(Silu, kSilu, OfMatrix)
ASCTWIN_FIGURES(Sin, kSin, OfMatrix)
ASCTWIN_FIGURES(SoftMax, kSoftMax, OfMatrix)
ASCTWIN_FIGURES(Sort, kRadixSort, OfSort)
ASCTWIN_FIGURES(Sum, kSum, OfSum)
ASCTWIN_FIGURES(SwiGLU, kSwiGLU, OfMatrix)
ASCTWIN_FIGURES(Swish, kSwish, OfMatrix)
ASCTWIN_FIGURES(Tanh, kTanh, OfMatrix)
ASCTWIN_FIGURES(TopK, kMergeTopK, OfTopK)
ASCTWIN_FIGURES(Trunc, kTrunc, OfMatrix)
ASCTWIN_FIGURES(WelfordFinalize, kWelfordFinalize, OfMatrix)
ASCTWIN_FIGURES(WelfordUpdate, kWelfordUpdate, OfWelfordUpdate)
ASCTWIN_FIGURES(Xor, kXor, OfMatrix)
#undef ASCTWIN_FIGURES

struct Unknown {
  static constexpr auto kSize = [](const auto&...) { return figures::Size(figures::kUnknownSize); };
  static constexpr auto kFactors = [](const auto&...) {
    return std::optional(figures::kUnknownFactors);
  };
};
// clang-format off
#define ASCTWIN_WITHOUT_FIGURES(X) \
  X(AntiQuantize) X(AscendAntiQuant) X(AscendDequant) X(AscendQuant) X(Asin) X(Asinh) X(Atanh) \
  X(Axpy) X(BitwiseAnd) X(BitwiseNot) X(BitwiseOr) X(BitwiseXor) X(ConfusionTranspose) X(Cosh) \
  X(DeepNorm) X(Dequantize) X(Digamma) X(DropOut) X(Frac) X(GeGLU) X(GroupNorm) X(Hypot) \
  X(IsInf) X(IsNan) X(LayerNormGrad) X(LayerNormGradBeta) X(Lgamma) X(LogSoftMax) X(LogicalAnd) \
  X(LogicalAnds) X(LogicalNot) X(LogicalOr) X(LogicalOrs) X(LogicalXor) X(Mean) X(Pad) \
  X(Quantize) X(ReGlu) X(ReduceXorSum) X(Rint) X(Select) X(SelectWithBytesMask) X(SinCos) \
  X(Sinh) X(SoftMaxFlash) X(SoftMaxFlashV2) X(SoftMaxGrad) X(Tan) X(TransData) X(Transpose) \
  X(UnPad) X(Where)
// clang-format on
#define ASCTWIN_UNKNOWN(Api) using Api = Unknown;
ASCTWIN_WITHOUT_FIGURES(ASCTWIN_UNKNOWN)
#undef ASCTWIN_UNKNOWN
#undef ASCTWIN_WITHOUT_FIGURES

}  // namespace helpers
}  // namespace asctwin::op_host

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

#define ASCTWIN_SIZE_RANGE(Function, Api)                                                     \
  template <class... Arguments>                                                               \
  bool Function(Arguments&&... arguments) {                                                   \
    return ::asctwin::op_host::Answer(::asctwin::op_host::helpers::Api::kSize, arguments...); \
  }
#define ASCTWIN_SIZE(Function, Api, bound)                                   \
  template <class... Arguments>                                              \
  uint32_t Function(const Arguments&... arguments) {                         \
    const auto size = ::asctwin::op_host::helpers::Api::kSize(arguments...); \
    return size ? size->bound : 0;                                           \
  }
#define ASCTWIN_RANGE(Api) ASCTWIN_SIZE_RANGE(Get##Api##MaxMinTmpSize, Api)
#define ASCTWIN_BOUNDS(Api) \
  ASCTWIN_SIZE(Get##Api##MaxTmpSize, Api, most) ASCTWIN_SIZE(Get##Api##MinTmpSize, Api, least)
// The factors are a count of live buffers of the input's size, and a fixed number of bytes.
#define ASCTWIN_FACTORS(Api)                                                              \
  template <class... Arguments>                                                           \
  void Get##Api##TmpBufferFactorSize(Arguments&&... arguments) {                          \
    ::asctwin::op_host::Answer(::asctwin::op_host::helpers::Api::kFactors, arguments...); \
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
ASCTWIN_SIZE_RANGE(GetSiluTmpSize, Silu)
ASCTWIN_SIZE_RANGE(GetSwishTmpSize, Swish)
ASCTWIN_SIZE(GetConcatTmpSize, Concat, least)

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

inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& shape, uint32_t type_bytes, uint32_t& most,
                                   uint32_t& least, bool reuse_source = false) {
  asctwin::op_host::Answer(asctwin::op_host::helpers::SwiGLU::kSize, shape, type_bytes,
                           reuse_source, most, least);
}

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& shape, uint32_t type_bytes, uint32_t& most,
                                    uint32_t& least, bool /*is_basic_block*/ = false) {
  return asctwin::op_host::Answer(asctwin::op_host::helpers::RmsNorm::kSize, shape, type_bytes,
                                  most, least);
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

inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t count,
                               uint32_t type_bytes) {
  return asctwin::op_host::helpers::FullSort::kSize(platform, count, type_bytes).value().least;
}

}  // namespace AscendC
