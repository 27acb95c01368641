// Conversions between LocalTensors, and the instructions that include one.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/lanes/conversions.h"
#include "asctwin/ascendc/tensor_ops/map.h"

namespace asctwin::vec::inline ASCTWIN_ABI {

template <class T>
struct PartsOf {
  using Type = T;
  static constexpr int kCount = 1;
};
template <class T>
struct PartsOf<AscendC::Complex<T>> {
  using Type = T;
  static constexpr int kCount = 2;
};

// A tensor instruction always asks for saturation. The control register may overrule it.
template <class From, class To, Rounding kRounding = Rounding::kRint>
ASCTWIN_INLINE void ConvertElements(uint8_t* dst, const uint8_t* src, int64_t count) {
  ConvertDense<kDtypeOf<From>, kDtypeOf<To>, kRounding>(
      dst, src, count, CurrentSaturation<From, To>(/*requested=*/true));
}

// One repeat of int32 to half, through the scale of SetDeqScale.
ASCTWIN_INLINE void ScaleToHalf(uint8_t* dst, const uint8_t* src) {
  constexpr int kCount = kRegisterBytes / sizeof(float);
  uint8_t floats[kRegisterBytes];
  ConvertElements<int32_t, float>(floats, src, kCount);
  const Scalar<float> scale = {FromCode<half>(device::CurrentCore().vector.dequant_scale)};
  Elementwise<MulOp, float>(floats, kRegisterBytes, static_cast<const uint8_t*>(floats), scale);
  ConvertElements<float, half>(dst, floats, kCount);
}

template <class From, class To>
ASCTWIN_INLINE void RequireScaleFor() {
  if constexpr (kChecked && std::is_same_v<From, int32_t> && std::is_same_v<To, half>)
    RequireScale(device::ScaleKind::kHalf);
}

template <class From, class To, Rounding kRounding, int kParts>
ASCTWIN_OUT_OF_LINE void CastKernel(uint8_t* dst, const uint8_t* const* sources, int64_t count) {
  if constexpr (std::is_same_v<From, int32_t> && std::is_same_v<To, half>) {
    for (int64_t at = 0; at < count * 4; at += kRegisterBytes)
      ScaleToHalf(dst + at / 2, sources[0] + at);
  } else {
    ConvertElements<From, To, kRounding>(dst, sources[0], count * kParts);
  }
}

// Null if the pair does not take the rounding.
template <class From, class To, int kParts, int kCandidate = 0>
ASCTWIN_INLINE Kernel CastKernelFor(Rounding rounding) {
  constexpr auto kRounding = static_cast<Rounding>(kCandidate);
  if constexpr (!Rounds(kDtypeOf<From>, kDtypeOf<To>) ||
                (std::is_same_v<From, int32_t> && std::is_same_v<To, half>)) {
    return CastKernel<From, To, EffectiveRounding(kDtypeOf<From>, kDtypeOf<To>, kRounding), kParts>;
  } else if constexpr (kCandidate == kNumRoundings) {
    return nullptr;
  } else {
    if constexpr (TakesRounding(kDtypeOf<From>, kDtypeOf<To>, kRounding)) {
      if (rounding == kRounding) return CastKernel<From, To, kRounding, kParts>;
    }
    return CastKernelFor<From, To, kParts, kCandidate + 1>(rounding);
  }
}

template <class To, class From>
ASCTWIN_INLINE void Cast(const Extent& extent, const Typed<To, false>& dst,
                         const Typed<From, false>& src, AscendC::RoundMode mode) {
  using FromPart = typename PartsOf<From>::Type;
  using ToPart = typename PartsOf<To>::Type;
  const char* const form = extent.counted ? "count" : "mask";
  const arch::Usage usage = {kElementOf<To>, kElementOf<From>, CastRoundingOf(mode)};
  Kernel kernel = nullptr;
  if constexpr (TensorsConvert(kDtypeOf<FromPart>, kDtypeOf<ToPart>) &&
                PartsOf<From>::kCount == PartsOf<To>::kCount) {
    kernel = CastKernelFor<FromPart, ToPart, PartsOf<To>::kCount>(RoundingOf(mode));
  }
  // The card's compiler takes every Cast, so only one that runs can be wrong.
  if (kernel == nullptr) FailCast(form, usage);
  if constexpr (kChecked) {
    static const arch::Generation* accepted_by[2]
                                              [static_cast<int>(arch::CastRounding::kUnknown) + 1];
    AskChip("Cast", form, usage, accepted_by[extent.counted][static_cast<int>(usage.rounding)]);
  }
  RequireScaleFor<From, To>();
  Run(Opcode::kCast, {kernel, Spread::kElements, dst.operand, {src.operand}}, extent);
}

// An operand of one repeat, widened to T if it is narrower.
template <class T, class Source>
struct Widened {
  ASCTWIN_INLINE auto operator()(const uint8_t* source) {
    if constexpr (std::is_same_v<T, typename Source::Element>) {
      return source;
    } else {
      ConvertElements<typename Source::Element, T>(bytes, source, kRegisterBytes / sizeof(T));
      return static_cast<const uint8_t*>(bytes);
    }
  }
  ASCTWIN_INLINE Scalar<T> operator()(Scalar<typename Source::Element> scalar) {
    return {static_cast<T>(scalar.value)};
  }

  uint8_t bytes[kRegisterBytes];
};

// Computes in Work, from operands that may be narrower, to a result that may be narrower.
template <class Op, class Work, class To, Rounding kRounding, class... Source>
ASCTWIN_OUT_OF_LINE void MixedKernel(uint8_t* dst, const uint8_t* const* sources, int64_t count) {
  constexpr int kLanes = kRegisterBytes / sizeof(Work);
  for (int64_t first = 0; first < count; first += kLanes) {
    uint8_t work[kRegisterBytes];
    uint8_t* const result = dst + first * sizeof(To);
    WithSources<Source...>(sources, first, [&](auto... operands) ASCTWIN_LAMBDA {
      Elementwise<Op, Work>(std::is_same_v<Work, To> ? result : work, kRegisterBytes,
                            Widened<Work, Source>()(operands)...);
    });
    if constexpr (std::is_same_v<Work, int32_t> && std::is_same_v<To, half>) {
      ScaleToHalf(result, work);
      if constexpr (std::is_same_v<Op, AddOp>) {
        Elementwise<ReluOp, half>(result, kRegisterBytes / 2, static_cast<const uint8_t*>(result));
      }
    } else if constexpr (!std::is_same_v<Work, To>) {
      ConvertElements<Work, To, kRounding>(result, work, kLanes);
    }
  }
}

template <class Op, class Work, Rounding kRounding = Rounding::kRint, class To, class... Source>
ASCTWIN_INLINE void MapMixed(const Extent& extent, const Typed<To, false>& dst,
                             const Source&... sources) {
  const Kernel kernel = ForThisChip<Op, Work>([]<class Chosen>() ASCTWIN_LAMBDA {
    return &MixedKernel<Chosen, Work, To, kRounding, Source...>;
  });
  Run(Op::kFormula, {kernel, Spread::kElements, dst.operand, {sources.operand...}}, extent);
}

// dst = a * b + dst, where a and b may be half and dst float.
template <class T, class A, class B>
ASCTWIN_INLINE void Accumulate(const Extent& extent, const Typed<T, false>& dst, const A& a,
                               const B& b) {
  using U = typename A::Element;
  ASCTWIN_REQUIRE_TYPE(
      Axpy or MulAddDst,
      FmaOp::kTakes<T> && (std::is_same_v<T, U> || (HalfOrFloat<T> && std::is_same_v<U, half>)));
  MapMixed<FmaOp, T>(extent, dst, a, b, dst);
}

template <class Op, class T, class U>
ASCTWIN_INLINE void ThenNarrow(const Extent& extent, const Typed<T, false>& dst,
                               const Typed<U, false>& a, const Typed<U, false>& b) {
  static_assert(
      sizeof(U) == 2 * sizeof(T) && (TensorsConvert(kDtypeOf<U>, kDtypeOf<T>) ||
                                     (std::is_same_v<U, int16_t> && std::is_same_v<T, int8_t>)),
      "this instruction does not convert this pair of types");
  RequireScaleFor<U, T>();
  MapMixed<std::conditional_t<std::is_same_v<U, int16_t>, BeforeNarrowing<Op>, Op>, U>(extent, dst,
                                                                                       a, b);
  if constexpr (kChecked && std::is_same_v<U, int32_t> && std::is_same_v<T, half>) UseReservedUb();
}

// AddDeqRelu's scale may be negative, so MixedKernel applies the Relu after it.
template <class To, class From>
using AddDeqOp = std::conditional_t<std::is_same_v<To, half> && std::is_same_v<From, int32_t>,
                                    AddOp, ThenReluOp<AddOp>>;

}  // namespace asctwin::vec::inline ASCTWIN_ABI

// The trailing arguments are a function of the extent and the three operands.
#define ASCTWIN_TENSOR_MIXED(name, ...)                                                    \
  template <class T, class U>                                                              \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& a,                \
                        const LocalTensor<U>& b, int64_t count) {                          \
    ASCTWIN_ENTER();                                                                       \
    ASCTWIN_ACCEPTED(name, "count", T, U);                                                 \
    twin::__VA_ARGS__(twin::Extent::Count(count), twin::Elements(dst), twin::Elements(a),  \
                      twin::Elements(b));                                                  \
  }                                                                                        \
  template <class T, class U, bool kSetMask = true>                                        \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& a,                \
                        const LocalTensor<U>& b, twin::MaskArgument mask, int64_t repeats, \
                        const BinaryRepeatParams& params) {                                \
    ASCTWIN_ENTER();                                                                       \
    ASCTWIN_ACCEPTED(name, "mask", T, U);                                                  \
    twin::__VA_ARGS__(twin::Extent::Repeats(mask, repeats, kSetMask),                      \
                      twin::Elements(dst, twin::DstStrides(params)),                       \
                      twin::Elements(a, twin::Src0Strides(params)),                        \
                      twin::Elements(b, twin::Src1Strides(params)));                       \
  }

namespace AscendC::inline ASCTWIN_ABI {

// float to float rounds to a whole number. int32_t to half applies the scale of SetDeqScale.
template <class T, class U>
ASCTWIN_API_INLINE void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode,
                             int64_t count) {
  ASCTWIN_ENTER();
  twin::Cast(twin::Extent::Count(count), twin::Elements(dst), twin::Elements(src), mode);
}

template <class T, class U, bool kSetMask = true>
ASCTWIN_API_INLINE void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode,
                             twin::MaskArgument mask, int64_t repeats,
                             const UnaryRepeatParams& params) {
  ASCTWIN_ENTER();
  twin::Cast(twin::Extent::Repeats(mask, repeats, kSetMask),
             twin::Elements(dst, twin::DstStrides(params)),
             twin::Elements(src, twin::SrcStrides(params)), mode);
}

template <class T, RoundMode kMode>
ASCTWIN_API void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Truncate, "count", T);
  if constexpr (kMode == RoundMode::CAST_NONE) ASCTWIN_ACCEPTED(Truncate, "CAST_NONE", T);
  if constexpr (kMode == RoundMode::CAST_ODD) ASCTWIN_ACCEPTED(Truncate, "CAST_ODD", T);
  if constexpr (kMode == RoundMode::CAST_HYBRID) ASCTWIN_ACCEPTED(Truncate, "CAST_HYBRID", T);
  ASCTWIN_REQUIRE_TYPE(Truncate, twin::Float<T>);
  twin::Run(twin::Opcode::kCast,
            {twin::CastKernel<T, T, asctwin::RoundingOf(kMode), 1>,
             twin::Spread::kElements,
             twin::Elements(dst).operand,
             {twin::Elements(src).operand}},
            twin::Extent::Count(count));
}

ASCTWIN_API_INLINE void SetDeqScale(half scale) {
  asctwin::device::VectorState& state = asctwin::device::CurrentCore().vector;
  state.dequant_scale = scale.code;
  state.scale_kind = asctwin::device::ScaleKind::kHalf;
}

ASCTWIN_TENSOR_MIXED(MulAddDst, Accumulate)
ASCTWIN_TENSOR_MIXED(MulCast, ThenNarrow<twin::MulOp>)
ASCTWIN_TENSOR_MIXED(AddReluCast, ThenNarrow<twin::ThenReluOp<twin::AddOp>>)
ASCTWIN_TENSOR_MIXED(SubReluCast, ThenNarrow<twin::ThenReluOp<twin::SubOp>>)
ASCTWIN_TENSOR_MIXED(AddDeqRelu, ThenNarrow<twin::AddDeqOp<T, U>>)

template <class T, class U>
ASCTWIN_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                      std::type_identity_t<U> scalar, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Axpy, "count", T, U);
  twin::Accumulate(twin::Extent::Count(count), twin::Elements(dst), twin::Elements(src),
                   twin::OneValue<U>(scalar));
}

template <class T, class U, bool kSetMask = true>
ASCTWIN_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                      std::type_identity_t<U> scalar, twin::MaskArgument mask, int64_t repeats,
                      const UnaryRepeatParams& params) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Axpy, "mask", T, U);
  twin::Accumulate(twin::Extent::Repeats(mask, repeats, kSetMask),
                   twin::Elements(dst, twin::DstStrides(params)),
                   twin::Elements(src, twin::SrcStrides(params)), twin::OneValue<U>(scalar));
}

template <class T, class U>
ASCTWIN_API void ExpSub(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b,
                        int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(ExpSub, "count", T, U);
  ASCTWIN_REQUIRE_TYPE(ExpSub, std::is_same_v<T, float> && twin::HalfOrFloat<U>);
  twin::MapMixed<twin::ExpSubOp, float>(twin::Extent::Count(count), twin::Elements(dst),
                                        twin::Elements(a), twin::Elements(b));
}

// Multiplies in float, then rounds to half with ties away from zero.
template <class = BinaryDefaultType, class = BinaryDefaultType,
          BinaryConfig kConfig = DEFAULT_BINARY_CONFIG, class A, class B>
ASCTWIN_API void MulsCast(const LocalTensor<half>& dst, const A& a, const B& b, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_NEEDS("MulsCast");
  twin::MapMixed<twin::MulOp, float, asctwin::Rounding::kRound>(
      twin::Extent::Count(count), twin::Elements(dst), twin::Side<0, float, kConfig>(a, b),
      twin::Side<1, float, kConfig>(b, a));
}

// The earlier names of those two.
template <class T, class U>
ASCTWIN_API void FusedExpSub(const LocalTensor<T>& dst, const LocalTensor<U>& a,
                             const LocalTensor<U>& b, int64_t count) {
  ASCTWIN_ENTER();
  ExpSub(dst, a, b, count);
}

template <class T = BinaryDefaultType, class U = BinaryDefaultType,
          BinaryConfig kConfig = DEFAULT_BINARY_CONFIG, class A, class B>
ASCTWIN_API void FusedMulsCast(const LocalTensor<half>& dst, const A& a, const B& b,
                               int64_t count) {
  ASCTWIN_ENTER();
  MulsCast<T, U, kConfig>(dst, a, b, count);
}

}  // namespace AscendC::inline ASCTWIN_ABI

#undef ASCTWIN_TENSOR_MIXED
