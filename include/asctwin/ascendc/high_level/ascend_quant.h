// AscendQuant, AscendDequant and AscendAntiQuant: the earlier spellings of quantize.h's functions.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/high_level/quantize.h"
#include "asctwin/device/argument_limits.h"

namespace AscendC {

using AscendQuantPolicy = QuantizePolicy;
using AscendDeQuantPolicy = QuantizePolicy;
using AscendAntiQuantPolicy = QuantizePolicy;

struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t scratch)
      : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(scratch) {}
  constexpr AscendQuantConfig(bool has_offset, int32_t axis = 1,
                              RoundMode mode = RoundMode::CAST_RINT)
      : hasOffset(has_offset), kDim(axis), roundMode(mode) {}

  uint32_t calcCount = 0;
  uint32_t offsetCount = 0;
  uint32_t scaleCount = 0;
  uint32_t workLocalSize = 0;
  bool hasOffset = false;
  int32_t kDim = 1;
  RoundMode roundMode = RoundMode::CAST_RINT;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

struct AscendDeQuantConfig {
  bool hasOffset;
  int32_t kDim = 1;
};

struct AscendAntiQuantConfig {
  bool hasOffset;
  bool isTranspose;
  int32_t kDim = 1;
};

struct AscendQuantParam {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
  uint32_t groupSize = 0;
};
using AscendDeQuantParam = AscendQuantParam;
using AscendAntiQuantParam = AscendQuantParam;

enum class DeQuantMode { DEQUANT_WITH_SINGLE_ROW = 0, DEQUANT_WITH_MULTI_ROW };
struct DequantParams {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;  // In each row.
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

}  // namespace AscendC

namespace asctwin::vec::inline ASCTWIN_ABI {

template <AscendC::QuantizePolicy kPolicy, bool kHasOffset, int kAxis,
          AscendC::RoundMode kMode = AscendC::RoundMode::CAST_RINT>
inline constexpr AscendC::QuantizeConfig kQuantizeConfig = {kPolicy, kHasOffset, kMode, kAxis};

ASCTWIN_INLINE AscendC::QuantizeParams CountedRows(const AscendC::AscendQuantParam& shape) {
  return {shape.n == 0 ? 0 : shape.calCount / shape.n, shape.n, shape.groupSize};
}

// `count` elements, in rows that have a scale for each column. The int8_t form computes in half.
template <class To, class From, class Scale, class Offset>
ASCTWIN_INLINE void QuantizeRows(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                                 const ScratchSpace& scratch, const Scale& scale,
                                 const Offset& offset, int64_t columns, int64_t count) {
  ASCTWIN_REQUIRE_TYPE(AscendQuant, QuantizedByte<To> && Float<From>);
  if (count == 0) return;
  if (columns == 0 || count % columns != 0) {
    device::Fail(device::Fault::kInvalidArgument,
                 "AscendQuant of %ld elements: expected a multiple of the %ld scales", count,
                 columns);
  }
  RunRescaling(Routine::kAscendQuant, scratch,
               {.dst = ArrayOf(dst),
                .src = ArrayOf(src),
                .rows = count / columns,
                .columns = columns,
                .scale = FactorOf(scale),
                .offset = FactorOf(offset),
                .group_rows = count / columns,
                .rounding = RoundingOrDefault<To>(AscendC::RoundMode::CAST_RINT),
                .in_half = std::is_same_v<To, int8_t> && HalfOrFloat<From>});
}

// The counts are those of the scales, of the offsets and of the elements, where each applies.
template <AscendC::AscendQuantConfig kConfig, class To, class From, class Scale, class Offset,
          class... Rest>
ASCTWIN_INLINE void QuantizeCounted(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                                    const ScratchSpace& scratch, const Scale& scale,
                                    const Offset& offset, const Rest&... rest) {
  if constexpr (std::is_same_v<Scale, LocalTensor<uint8_t>>) {
    QuantizeCounted<kConfig>(dst, src, ScratchIn(scale), offset,
                             rest...);  // That was the scratch tensor.
  } else {
    constexpr int kCounts = 1 + kIsTensor<Scale> + kIsTensor<Offset>;
    static_assert(
        sizeof...(Rest) == 0 || sizeof...(Rest) == kCounts,
        "AscendQuant takes a count for each tensor of factors and for the source, or none");
    int64_t counts[kCounts] = {static_cast<int64_t>(rest)...};
    if constexpr (sizeof...(Rest) == 0) {
      if constexpr (kIsTensor<Scale>) counts[0] = scale.GetSize();
      counts[kCounts - 1] = src.GetSize();
    }
    if (kConfig.calcCount != 0) counts[kCounts - 1] = kConfig.calcCount;
    if (kConfig.scaleCount != 0 && kIsTensor<Scale>) counts[0] = kConfig.scaleCount;
    QuantizeRows(dst, src, scratch, scale, offset, counts[0], counts[kCounts - 1]);
  }
}

// The source is k by n, or n by k if it is transposed. Groups of k's elements share their factors.
template <bool kTransposed, class To, class From, class Scale, class Offset>
ASCTWIN_INLINE void AntiQuantizeAlongK(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                                       const Offset& offset, const Scale& scale,
                                       const ScratchSpace& scratch, int64_t k,
                                       const AscendC::AntiQuantShapeInfo& shape) {
  ASCTWIN_REQUIRE_TYPE(AscendAntiQuant, (OneOf<To, half, bfloat16_t>)&&Quantized<From>);
  RequireInRange("AscendAntiQuant's k", k, 1, INT32_MAX);
  const int64_t n = src.GetSize() / k;
  Rescaling job = {
      ArrayOf(dst),     ArrayOf(src), kTransposed ? n : k, kTransposed ? k : n, FactorOf(scale),
      FactorOf(offset), true};
  job.in_half = std::is_same_v<To, half> && !Float4<From>;
  int64_t& group = kTransposed ? job.group_columns : job.group_rows;
  if constexpr (Float4<From>) {
    group = 32;
  } else if constexpr (kIsTensor<Scale>) {
    int64_t groups = kTransposed ? shape.scaleWidth : shape.scaleHeight;
    if (groups == 0) groups = scale.GetShapeInfo().shape[kTransposed ? 1 : 0];
    if constexpr (kIsTensor<Offset>) {
      if (groups == 0) groups = kTransposed ? shape.offsetWidth : shape.offsetHeight;
      if (groups == 0) groups = offset.GetShapeInfo().shape[kTransposed ? 1 : 0];
    }
    RequireInRange("the extent along k of AscendAntiQuant's scale", groups, 1, k);
    group = k / groups;
  }
  RunRescaling(Routine::kAntiQuantize, scratch, job);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::inline ASCTWIN_ABI {

// src * scale + offset. `rest` is the scratch tensor if any, those two, and the counts if any.
template <class T, bool kReuseSource = false, AscendQuantConfig kConfig = ASCEND_QUANT_DEFAULT_CFG,
          class... Rest>
ASCTWIN_API void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,
                             const Rest&... rest) {
  ASCTWIN_ENTER();
  twin::QuantizeCounted<kConfig>(dst, src, twin::kFreeUb, rest...);
}

template <class To, class From, bool kReuseSource = false, class... Rest>
ASCTWIN_API void AscendQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                             const Rest&... rest) {
  ASCTWIN_ENTER();
  twin::QuantizeCounted<ASCEND_QUANT_DEFAULT_CFG>(dst, src, twin::kFreeUb, rest...);
}

template <class To, class From, class Scale, bool kReuseSource, AscendQuantConfig kConfig,
          AscendQuantPolicy kPolicy, class Offset>
ASCTWIN_API void AscendQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                             const twin::OptionalScratch& scratch, const LocalTensor<Scale>& scale,
                             const Offset& offset, const AscendQuantParam& shape) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(AscendQuant, twin::Quantized<To> && twin::Float<From>);
  twin::Rescaling job = twin::RescalingOf<
      twin::kQuantizeConfig<kPolicy, kConfig.hasOffset, kConfig.kDim, kConfig.roundMode>>(
      dst, src, scale, offset, twin::CountedRows(shape));
  job.rounding = twin::RoundingOrDefault<To>(kConfig.roundMode);
  twin::RunRescaling(twin::Routine::kAscendQuant, scratch, job);
}

template <class To, class From, class Scale, bool kReuseSource, AscendQuantConfig kConfig,
          AscendQuantPolicy kPolicy, class Offset>
ASCTWIN_API void AscendQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                             const LocalTensor<Scale>& scale, const Offset& offset,
                             const AscendQuantParam& shape) {
  ASCTWIN_ENTER();
  AscendQuant<To, From, Scale, kReuseSource, kConfig, kPolicy, Offset>(dst, src, twin::kFreeUb,
                                                                       scale, offset, shape);
}

// `scale` is a number, or has one for each column. The result's rows are padded to whole blocks.
template <class To, class Named = void, DeQuantMode kMode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW,
          class Scale>
ASCTWIN_API void AscendDequant(const LocalTensor<To>& dst, const LocalTensor<int32_t>& src,
                               const Scale& scale, const twin::OptionalScratch& scratch,
                               DequantParams shape) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(AscendDequant, twin::Float<To>);
  asctwin::RequireInRange("AscendDequant's calCount", shape.calCount, 1, shape.n);
  constexpr uint32_t kPerBlock = twin::kBlockBytes / sizeof(To);
  if (kMode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW && shape.m == 1 &&
      shape.calCount % kPerBlock == 0 && shape.n % shape.calCount == 0) {
    shape = {shape.n / shape.calCount, shape.calCount, shape.calCount};
  }
  twin::RunRescaling(twin::Routine::kDequantize, scratch,
                     {.dst = twin::ArrayOf(dst),
                      .src = twin::ArrayOf(src),
                      .rows = shape.m,
                      .columns = shape.calCount,
                      .scale = twin::FactorOf(scale),
                      .group_rows = shape.m,
                      .dst_gap = (shape.n + kPerBlock - 1) / kPerBlock * kPerBlock - shape.calCount,
                      .src_gap = shape.n - shape.calCount});
}

template <class To, class Named = void, DeQuantMode kMode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW,
          class Scale>
ASCTWIN_API void AscendDequant(const LocalTensor<To>& dst, const LocalTensor<int32_t>& src,
                               const Scale& scale, DequantParams shape) {
  ASCTWIN_ENTER();
  AscendDequant<To, Named, kMode, Scale>(dst, src, scale, twin::kFreeUb, shape);
}

template <class To, class From, class Scale, AscendDeQuantConfig kConfig,
          AscendDeQuantPolicy kPolicy>
ASCTWIN_API void AscendDequant(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                               const LocalTensor<Scale>& scale, const LocalTensor<Scale>& offset,
                               const twin::OptionalScratch& scratch,
                               const AscendDeQuantParam& shape) {
  ASCTWIN_ENTER();
  // The device does not use the offset, whatever the configuration says.
  static constexpr DequantizeConfig kSame = {kPolicy, false, kConfig.kDim};
  Dequantize<kSame>(dst, src, scale, offset, scratch, twin::CountedRows(shape));
}

template <class To, class From, class Scale, AscendDeQuantConfig kConfig,
          AscendDeQuantPolicy kPolicy>
ASCTWIN_API void AscendDequant(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                               const LocalTensor<Scale>& scale, const LocalTensor<Scale>& offset,
                               const AscendDeQuantParam& shape) {
  ASCTWIN_ENTER();
  AscendDequant<To, From, Scale, kConfig, kPolicy>(dst, src, scale, offset, twin::kFreeUb, shape);
}

// (src + offset) * scale, where the two are numbers or tensors.
template <class From, class To, bool kTransposed, class Offset, class Scale>
ASCTWIN_API void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                                 const Offset& offset, const Scale& scale, uint32_t k,
                                 const AntiQuantShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  if constexpr (std::is_same_v<Scale, LocalTensor<uint8_t>>) {
    // The form with a scale and the scratch tensor.
    twin::AntiQuantizeAlongK<kTransposed>(dst, src, -0.0F, offset, twin::ScratchIn(scale), k,
                                          shape);
  } else {
    twin::AntiQuantizeAlongK<kTransposed>(dst, src, offset, scale, twin::kFreeUb, k, shape);
  }
}

template <class From, class To, bool kTransposed, class Offset, class Scale>
ASCTWIN_API void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                                 const Offset& offset, const Scale& scale,
                                 const LocalTensor<uint8_t>& scratch, uint32_t k,
                                 const AntiQuantShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  twin::AntiQuantizeAlongK<kTransposed>(dst, src, offset, scale, twin::ScratchIn(scratch), k,
                                        shape);
}

template <class From, class To, bool kTransposed>
ASCTWIN_API void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                                 const LocalTensor<fp8_e8m0_t>& scale, uint32_t k,
                                 const AntiQuantShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  twin::AntiQuantizeAlongK<kTransposed>(dst, src, -0.0F, scale, twin::kFreeUb, k, shape);
}

template <class To, class From, class Scale, AscendAntiQuantConfig kConfig,
          AscendAntiQuantPolicy kPolicy>
ASCTWIN_API void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                                 const LocalTensor<Scale>& scale, const LocalTensor<Scale>& offset,
                                 const twin::OptionalScratch& scratch,
                                 const AscendAntiQuantParam& shape) {
  ASCTWIN_ENTER();
  static constexpr AntiQuantizeConfig kSame = {kPolicy, kConfig.hasOffset,
                                               (kConfig.kDim != 0) != kConfig.isTranspose};
  AntiQuantize<kSame>(dst, src, scale, offset, scratch, twin::CountedRows(shape));
}

template <class To, class From, class Scale, AscendAntiQuantConfig kConfig,
          AscendAntiQuantPolicy kPolicy>
ASCTWIN_API void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                                 const LocalTensor<Scale>& scale, const LocalTensor<Scale>& offset,
                                 const AscendAntiQuantParam& shape) {
  ASCTWIN_ENTER();
  AscendAntiQuant<To, From, Scale, kConfig, kPolicy>(dst, src, scale, offset, twin::kFreeUb, shape);
}

}  // namespace AscendC::inline ASCTWIN_ABI
