// Scaling the elements of a matrix to or from a narrow type, and masking them. The arithmetic is in
// float.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/high_level/composite.h"
#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/ascendc/lanes/conversions.h"
#include "asctwin/ascendc/tensor_ops/map.h"

namespace AscendC {

enum class QuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
using DequantizePolicy = QuantizePolicy;
using AntiQuantizePolicy = QuantizePolicy;

struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  RoundMode roundMode = RoundMode::CAST_RINT;
  int32_t kDim = 1;
};
struct DequantizeConfig {
  QuantizePolicy policy;
  bool hasOffset = false;
  int32_t kDim = 1;
};
using AntiQuantizeConfig = DequantizeConfig;

struct QuantizeParams {
  uint32_t m;
  uint32_t n;
  uint32_t groupSize = 0;
};
using DequantizeParams = QuantizeParams;
using AntiQuantizeParams = QuantizeParams;

struct DropOutShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};
using SelectWithBytesMaskShapeInfo = DropOutShapeInfo;

}  // namespace AscendC

namespace asctwin::vec::inline ASCTWIN_ABI {

template <class T>
concept QuantizedByte = OneOf<T, int8_t, hifloat8_t, fp8_e4m3fn_t, fp8_e5m2_t>;
template <class T>
concept Float4 = OneOf<T, fp4x2_e2m1_t, fp4x2_e1m2_t>;
template <class T>
concept Quantized = QuantizedByte<T> || Float4<T>;

// A mode that the type does not take falls back to the type's default.
template <class To>
constexpr Rounding RoundingOrDefault(AscendC::RoundMode mode) {
  if (TakesRounding(Dtype::kF32, kDtypeOf<To>, RoundingOf(mode))) return RoundingOf(mode);
  return std::is_same_v<To, hifloat8_t> ? Rounding::kRound : Rounding::kRint;
}

template <class Value>
ASCTWIN_INLINE Factor FactorOf(const Value& value) {
  if constexpr (std::is_same_v<Value, LocalTensor<uint64_t>>) {
    // Each has a float in its low half.
    return {.values = {value.endpoint(), Dtype::kF32, true}, .stride = 2};
  } else if constexpr (kIsTensor<Value>) {
    static_assert(Float<typename Value::PrimType> || OneOf<typename Value::PrimType, fp8_e8m0_t>,
                  "scales and offsets must be floating-point");
    return {ArrayOf(value)};
  } else {
    return {{}, static_cast<float>(value)};
  }
}

template <auto kConfig, class To, class From, class Scale, class Offset>
ASCTWIN_INLINE Rescaling RescalingOf(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                                     const Scale& scale, const Offset& offset,
                                     const AscendC::QuantizeParams& shape) {
  using enum AscendC::QuantizePolicy;
  static_assert(kIsTensor<Scale> != (kConfig.policy == PER_TENSOR),
                "PER_TENSOR takes a number as its scale, and the other policies take a tensor");
  Rescaling job = {ArrayOf(dst), ArrayOf(src), shape.m, shape.n, FactorOf(scale)};
  constexpr bool kHasFloat4 = Float4<To> || Float4<From>;
  static_assert(!kHasFloat4 || kConfig.policy == PER_GROUP, "the 4-bit floats take PER_GROUP only");
  if constexpr (kConfig.hasOffset && !kHasFloat4) job.offset = FactorOf(offset);
  if (kConfig.policy == PER_CHANNEL) job.group_rows = shape.m;
  if (kConfig.policy == PER_TOKEN) job.group_columns = shape.n;
  if (kConfig.policy == PER_GROUP) {
    (kConfig.kDim == 0 ? job.group_rows : job.group_columns) = shape.groupSize;
  }
  return job;
}

template <class T, class U>
ASCTWIN_INLINE Masking MaskingOf(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                 const LocalTensor<U>& mask,
                                 const AscendC::DropOutShapeInfo& shape) {
  ASCTWIN_REQUIRE_TYPE(masking, Float<T> && std::is_integral_v<U>);
  return {.dst = ArrayOf(dst),
          .src = ArrayOf(src),
          .rows = shape.firstAxis,
          .columns = shape.srcLastAxis,
          .mask = mask.endpoint(),
          .mask_bits = 8 * sizeof(U),
          .mask_pitch = static_cast<int64_t>(shape.maskLastAxis * sizeof(U))};
}

ASCTWIN_INLINE void RunRescaling(Routine routine, const ScratchSpace& scratch,
                                 const Rescaling& job) {
  const auto rows = [&](int64_t gap) ASCTWIN_LAMBDA {
    return Rows{job.rows, job.columns, job.columns, job.columns + gap};
  };
  // The arithmetic is in float, whatever the operands are.
  const Composite call({routine,
                        {Dtype::kF32, job.rows, job.columns},
                        scratch,
                        {RowsIn(job.dst, rows(job.dst_gap))},
                        {RowsIn(job.src, rows(job.src_gap))}});
  Rescale(job);
}

ASCTWIN_INLINE void RunMasking(Routine routine, const ScratchSpace& scratch, const Masking& job) {
  const Workload work = {job.src.dtype, job.rows, job.columns};
  const int64_t row_bytes = CeilDiv(job.columns * job.mask_bits, 8);
  const Composite call(
      {routine,
       work,
       scratch,
       {First(work.count(), job.dst)},
       {First(work.count(), job.src), RowsIn(Array{job.mask, Dtype::kU8, true},
                                             {job.rows, row_bytes, row_bytes, job.mask_pitch})}});
  ApplyMask(job);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::inline ASCTWIN_ABI {

// src * scale + offset
template <QuantizeConfig kConfig, class To, class From, class Scale, class Offset>
ASCTWIN_API void Quantize(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                          const twin::OptionalScratch& scratch, const Scale& scale,
                          const Offset& offset, const QuantizeParams& shape) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Quantize, twin::Quantized<To> && twin::Float<From>);
  twin::Rescaling job = twin::RescalingOf<kConfig>(dst, src, scale, offset, shape);
  job.rounding = twin::RoundingOrDefault<To>(kConfig.roundMode);
  twin::RunRescaling(twin::Routine::kQuantize, scratch, job);
}

template <QuantizeConfig kConfig, class To, class From, class Scale, class Offset>
ASCTWIN_API void Quantize(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                          const Scale& scale, const Offset& offset, const QuantizeParams& shape) {
  ASCTWIN_ENTER();
  Quantize<kConfig>(dst, src, twin::kFreeUb, scale, offset, shape);
}

// (src + offset) * scale
template <AntiQuantizeConfig kConfig, class To, class From, class Scale, class Offset>
ASCTWIN_API void AntiQuantize(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                              const Scale& scale, const Offset& offset,
                              const twin::OptionalScratch& scratch,
                              const AntiQuantizeParams& shape) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(AntiQuantize, twin::Float<To> && twin::Quantized<From>);
  twin::Rescaling job = twin::RescalingOf<kConfig>(dst, src, scale, offset, shape);
  job.offset_first = true;
  twin::RunRescaling(twin::Routine::kAntiQuantize, scratch, job);
}

template <AntiQuantizeConfig kConfig, class To, class From, class Scale, class Offset>
ASCTWIN_API void AntiQuantize(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                              const Scale& scale, const Offset& offset,
                              const AntiQuantizeParams& shape) {
  ASCTWIN_ENTER();
  AntiQuantize<kConfig>(dst, src, scale, offset, twin::kFreeUb, shape);
}

template <DequantizeConfig kConfig, class To, class From, class Scale, class Offset>
ASCTWIN_API void Dequantize(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                            const Scale& scale, const Offset& offset,
                            const twin::OptionalScratch& scratch, const DequantizeParams& shape) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Dequantize, twin::Float<To> && asctwin::OneOf<From, int32_t, float>);
  static_assert(!kConfig.hasOffset, "Dequantize takes no offset");
  twin::RunRescaling(twin::Routine::kDequantize, scratch,
                     twin::RescalingOf<kConfig>(dst, src, scale, offset, shape));
}

template <DequantizeConfig kConfig, class To, class From, class Scale, class Offset>
ASCTWIN_API void Dequantize(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                            const Scale& scale, const Offset& offset,
                            const DequantizeParams& shape) {
  ASCTWIN_ENTER();
  Dequantize<kConfig>(dst, src, scale, offset, twin::kFreeUb, shape);
}

// Modes 1 and 2 have a byte of the mask for each element, 3 and 4 a bit, and 0 goes by the shape.
template <class T, bool kInitBitMode = false, uint32_t kMode = 0>
ASCTWIN_API void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                         const LocalTensor<uint8_t>& mask, const twin::OptionalScratch& scratch,
                         float keep_probability, const DropOutShapeInfo& shape) {
  ASCTWIN_ENTER();
  twin::Masking job = twin::MaskingOf(dst, src, mask, shape);
  if (kMode == 0 ? shape.maskLastAxis < shape.srcLastAxis : kMode > 2) job.mask_bits = 1;
  job.scale = static_cast<T>(1 / keep_probability);
  twin::RunMasking(twin::Routine::kDropOut, scratch, job);
}

template <class T, bool kInitBitMode = false, uint32_t kMode = 0>
ASCTWIN_API void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                         const LocalTensor<uint8_t>& mask, float keep_probability,
                         const DropOutShapeInfo& shape) {
  ASCTWIN_ENTER();
  DropOut<T, kInitBitMode, kMode>(dst, src, mask, twin::kFreeUb, keep_probability, shape);
}

// The first source where the mask's element is zero, else the second. One of them is a number.
template <class T, class U, bool kReuseMask = true, class A, class B>
requires(twin::kIsTensor<A> != twin::kIsTensor<B>) ASCTWIN_API
    void Select(const LocalTensor<T>& dst, const A& if_zero, const B& otherwise,
                const LocalTensor<U>& mask, const LocalTensor<uint8_t>& scratch,
                const SelectWithBytesMaskShapeInfo& shape) {
  ASCTWIN_ENTER();
  const auto apply = [&](const LocalTensor<T>& src, T filler) ASCTWIN_LAMBDA {
    twin::Masking job = twin::MaskingOf(dst, src, mask, shape);
    job.keep_where_set = twin::kIsTensor<B>;
    job.filler = filler;
    twin::RunMasking(twin::Routine::kSelect, twin::ScratchIn(scratch), job);
  };
  if constexpr (twin::kIsTensor<A>) {
    apply(if_zero, otherwise);
  } else {
    apply(otherwise, if_zero);
  }
}

// Its earlier name.
template <class T, class U, bool kReuseMask = true, class A, class B>
ASCTWIN_API void SelectWithBytesMask(const LocalTensor<T>& dst, const A& if_zero,
                                     const B& otherwise, const LocalTensor<U>& mask,
                                     const LocalTensor<uint8_t>& scratch,
                                     const SelectWithBytesMaskShapeInfo& shape) {
  ASCTWIN_ENTER();
  Select<T, U, kReuseMask>(dst, if_zero, otherwise, mask, scratch, shape);
}

}  // namespace AscendC::inline ASCTWIN_ABI
