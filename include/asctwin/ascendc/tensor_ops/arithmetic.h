// Element-wise arithmetic and logic on LocalTensors, in the count and the mask-and-repeat form.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/tensor_ops/map.h"
#include "asctwin/device/argument_limits.h"

#define ASCTWIN_ALGORITHM_CONFIG(name, constant) \
  struct name##Config {                          \
    name##Algo algo = name##Algo::INTRINSIC;     \
  };                                             \
  inline constexpr name##Config constant = {};

namespace AscendC {
ASCTWIN_ALGORITHM_CONFIG(Div, DEFAULT_DIV_CONFIG)
ASCTWIN_ALGORITHM_CONFIG(Exp, DEFAULT_EXP_CONFIG)
ASCTWIN_ALGORITHM_CONFIG(Ln, DEFAULT_LN_CONFIG)
ASCTWIN_ALGORITHM_CONFIG(Reciprocal, DEFAULT_RECIPROCAL_CONFIG)
ASCTWIN_ALGORITHM_CONFIG(Rsqrt, DEFAULT_RSQRT_CONFIG)
ASCTWIN_ALGORITHM_CONFIG(Sqrt, DEFAULT_SQRT_CONFIG)
}  // namespace AscendC

// A macro's trailing arguments are further template parameters.
#define ASCTWIN_TENSOR_UNARY(name, operation, ...)                                             \
  template <class T __VA_OPT__(, ) __VA_ARGS__>                                                \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count) { \
    ASCTWIN_ENTER();                                                                           \
    ASCTWIN_ACCEPTED(name, "count", T);                                                        \
    ASCTWIN_REQUIRE_TYPE(name, twin::operation::template kTakes<T>);                           \
    twin::Map<twin::operation>(twin::Extent::Count(count), twin::Elements(dst),                \
                               twin::Elements(src));                                           \
  }                                                                                            \
  template <class T, bool kSetMask = true __VA_OPT__(, ) __VA_ARGS__>                          \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                  \
                        twin::MaskArgument mask, int64_t repeats,                              \
                        const UnaryRepeatParams& params) {                                     \
    ASCTWIN_ENTER();                                                                           \
    ASCTWIN_ACCEPTED(name, "mask", T);                                                         \
    ASCTWIN_REQUIRE_TYPE(name, twin::operation::template kTakes<T>);                           \
    twin::Map<twin::operation>(twin::Extent::Repeats(mask, repeats, kSetMask),                 \
                               twin::Elements(dst, twin::DstStrides(params)),                  \
                               twin::Elements(src, twin::SrcStrides(params)));                 \
  }

#define ASCTWIN_TENSOR_BINARY(name, operation, ...)                                        \
  template <class T __VA_OPT__(, ) __VA_ARGS__>                                            \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& a,                \
                        const LocalTensor<T>& b, int64_t count) {                          \
    ASCTWIN_ENTER();                                                                       \
    ASCTWIN_ACCEPTED(name, "count", T);                                                    \
    ASCTWIN_REQUIRE_TYPE(name, twin::operation::template kTakes<T>);                       \
    twin::MapBinary<twin::operation>(twin::Extent::Count(count), twin::Elements(dst),      \
                                     twin::Elements(a), twin::Elements(b));                \
  }                                                                                        \
  template <class T, bool kSetMask = true __VA_OPT__(, ) __VA_ARGS__>                      \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& a,                \
                        const LocalTensor<T>& b, twin::MaskArgument mask, int64_t repeats, \
                        const BinaryRepeatParams& params) {                                \
    ASCTWIN_ENTER();                                                                       \
    ASCTWIN_ACCEPTED(name, "mask", T);                                                     \
    ASCTWIN_REQUIRE_TYPE(name, twin::operation::template kTakes<T>);                       \
    twin::MapBinary<twin::operation>(twin::Extent::Repeats(mask, repeats, kSetMask),       \
                                     twin::Elements(dst, twin::DstStrides(params)),        \
                                     twin::Elements(a, twin::Src0Strides(params)),         \
                                     twin::Elements(b, twin::Src1Strides(params)));        \
  }

// The scalar is on either side, and may be a tensor's first element. The trailing arguments are
// the template parameters that a caller may spell out before isSetMask.
#define ASCTWIN_TENSOR_SCALAR_FORM(name, operation, ...)                                          \
  template <__VA_ARGS__, bool kSetMask = true, BinaryConfig kConfig = DEFAULT_BINARY_CONFIG,      \
            class T, class A, class B>                                                            \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const A& a, const B& b, int64_t count) {       \
    ASCTWIN_ENTER();                                                                              \
    ASCTWIN_ACCEPTED(name, "count", T);                                                           \
    ASCTWIN_REQUIRE_TYPE(name, twin::operation::template kTakes<T>);                              \
    twin::Map<twin::operation>(twin::Extent::Count(count, kSetMask), twin::Elements(dst),         \
                               twin::Side<0, T, kConfig>(a, b), twin::Side<1, T, kConfig>(b, a)); \
  }                                                                                               \
  template <__VA_ARGS__, bool kSetMask = true, BinaryConfig kConfig = DEFAULT_BINARY_CONFIG,      \
            class T, class A, class B>                                                            \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const A& a, const B& b,                        \
                        twin::MaskArgument mask, int64_t repeats,                                 \
                        const UnaryRepeatParams& params) {                                        \
    ASCTWIN_ENTER();                                                                              \
    ASCTWIN_ACCEPTED(name, "mask", T);                                                            \
    ASCTWIN_REQUIRE_TYPE(name, twin::operation::template kTakes<T>);                              \
    twin::Map<twin::operation>(twin::Extent::Repeats(mask, repeats, kSetMask),                    \
                               twin::Elements(dst, twin::DstStrides(params)),                     \
                               twin::Side<0, T, kConfig>(a, b, twin::SrcStrides(params)),         \
                               twin::Side<1, T, kConfig>(b, a, twin::SrcStrides(params)));        \
  }
#define ASCTWIN_TENSOR_SCALAR(name, operation)                           \
  ASCTWIN_TENSOR_SCALAR_FORM(name, operation, class = BinaryDefaultType) \
  ASCTWIN_TENSOR_SCALAR_FORM(name, operation, class, class)

#define ASCTWIN_TENSOR_SHIFT(name, operation)                                                      \
  template <class T, class U>                                                                      \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                      \
                        const LocalTensor<U>& counts, int64_t count) {                             \
    ASCTWIN_ENTER();                                                                               \
    ASCTWIN_ACCEPTED(name, "tensor", T, U);                                                        \
    ASCTWIN_REQUIRE_TYPE(name, twin::Integer<T>&& twin::Integer<U> && sizeof(T) == sizeof(U));     \
    twin::Map<twin::operation>(twin::Extent::Count(count), twin::Elements(dst),                    \
                               twin::Elements(src), twin::Elements(counts));                       \
  }                                                                                                \
  template <class T, bool kSetMask = true>                                                         \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t bits,       \
                        int64_t count) {                                                           \
    ASCTWIN_ENTER();                                                                               \
    ASCTWIN_ACCEPTED(name, "count", T);                                                            \
    ASCTWIN_REQUIRE_TYPE(name, twin::Integer<T>);                                                  \
    twin::Map<twin::operation>(twin::Extent::Count(count, kSetMask), twin::Elements(dst),          \
                               twin::Elements(src), twin::OneValue<T>(twin::ShiftCount(bits)));    \
  }                                                                                                \
  template <class T, bool kSetMask = true>                                                         \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t bits,       \
                        twin::MaskArgument mask, int64_t repeats, const UnaryRepeatParams& params, \
                        bool round = false) {                                                      \
    ASCTWIN_ENTER();                                                                               \
    ASCTWIN_ACCEPTED(name, "mask", T);                                                             \
    ASCTWIN_REQUIRE_TYPE(name, twin::Integer<T>);                                                  \
    twin::MapShift<twin::operation>(twin::Extent::Repeats(mask, repeats, kSetMask),                \
                                    twin::Elements(dst, twin::DstStrides(params)),                 \
                                    twin::Elements(src, twin::SrcStrides(params)),                 \
                                    twin::OneValue<T>(twin::ShiftCount(bits)), round);             \
  }

namespace asctwin::vec::inline ASCTWIN_ABI {

// A fused operation multiplies `a` by the result's old value.
template <class Op, class Tensor>
ASCTWIN_INLINE void MapBinary(const Extent& extent, const Tensor& dst, const Tensor& a,
                              const Tensor& b) {
  if constexpr (OneOf<Op, FmaOp, ThenReluOp<FmaOp>>) {
    Map<ByOldResult<Op>>(extent, dst, a, dst, b);
  } else {
    Map<Op>(extent, dst, a, b);
  }
}

template <class Op, class T>
ASCTWIN_INLINE void MapShift(const Extent& extent, const Typed<T, false>& dst,
                             const Typed<T, false>& src, const Typed<T, true>& count, bool round) {
  const bool can_round =
      std::is_same_v<Op, ShiftRightOp> && device::CurrentChip().vector.arithmetic.rounds_shifts;
  RequireInRange("roundEn", round, 0, can_round);
  if constexpr (std::is_same_v<Op, ShiftRightOp> && OneOf<T, int16_t, int32_t>) {
    if (round) return Map<RoundingShiftRightOp>(extent, dst, src, count);
  }
  Map<Op>(extent, dst, src, count);
}

template <bool kFlush>
using LnOp = LogOp<kBaseE, kFlush>;

template <class Part>
ASCTWIN_OUT_OF_LINE void MagnitudeKernel(uint8_t* dst, const uint8_t* const* sources,
                                         int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    Write(dst, i, HypotOp::One(Read<Part>(sources[0], 2 * i), Read<Part>(sources[0], 2 * i + 1)));
  }
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::inline ASCTWIN_ABI {

ASCTWIN_TENSOR_UNARY(Abs, AbsOp)
ASCTWIN_TENSOR_UNARY(Neg, NegOp)
ASCTWIN_TENSOR_UNARY(Not, NotOp)
ASCTWIN_TENSOR_UNARY(Relu, ReluOp)
ASCTWIN_TENSOR_UNARY(Exp, ExpOp<twin::FlushesSubnormals(kConfig.algo)>,
                     ExpConfig kConfig = DEFAULT_EXP_CONFIG)
ASCTWIN_TENSOR_UNARY(Ln, LnOp<twin::FlushesSubnormals(kConfig.algo)>,
                     LnConfig kConfig = DEFAULT_LN_CONFIG)
ASCTWIN_TENSOR_UNARY(Sqrt, SqrtOp<twin::FlushesSubnormals(kConfig.algo)>,
                     SqrtConfig kConfig = DEFAULT_SQRT_CONFIG)
ASCTWIN_TENSOR_UNARY(Rsqrt, RsqrtOp<twin::FlushesSubnormals(kConfig.algo)>,
                     RsqrtConfig kConfig = DEFAULT_RSQRT_CONFIG)
ASCTWIN_TENSOR_UNARY(Reciprocal, ReciprocalOp<twin::FlushesSubnormals(kConfig.algo)>,
                     ReciprocalConfig kConfig = DEFAULT_RECIPROCAL_CONFIG)

ASCTWIN_TENSOR_BINARY(Add, AddOp)
ASCTWIN_TENSOR_BINARY(Sub, SubOp)
ASCTWIN_TENSOR_BINARY(Mul, MulOp)
ASCTWIN_TENSOR_BINARY(Div, DivOp<twin::FlushesSubnormals(kConfig.algo)>,
                      DivConfig kConfig = DEFAULT_DIV_CONFIG)
ASCTWIN_TENSOR_BINARY(Max, MaxOp)
ASCTWIN_TENSOR_BINARY(Min, MinOp)
ASCTWIN_TENSOR_BINARY(And, AndOp)
ASCTWIN_TENSOR_BINARY(Or, OrOp)
ASCTWIN_TENSOR_BINARY(Prelu, LeakyReluOp)
ASCTWIN_TENSOR_BINARY(AbsSub, AbsSubOp)
ASCTWIN_TENSOR_BINARY(FusedAbsSub, AbsSubOp)
ASCTWIN_TENSOR_BINARY(AddRelu, ThenReluOp<twin::AddOp>)
ASCTWIN_TENSOR_BINARY(SubRelu, ThenReluOp<twin::SubOp>)
ASCTWIN_TENSOR_BINARY(FusedMulAdd, FmaOp)
ASCTWIN_TENSOR_BINARY(MulAddRelu, ThenReluOp<twin::FmaOp>)
ASCTWIN_TENSOR_BINARY(FusedMulAddRelu, ThenReluOp<twin::FmaOp>)

ASCTWIN_TENSOR_SCALAR(Adds, AddOp)
ASCTWIN_TENSOR_SCALAR(Subs, SubOp)
ASCTWIN_TENSOR_SCALAR(Muls, MulScalarOp)
ASCTWIN_TENSOR_SCALAR(Divs, DivOp<true>)
ASCTWIN_TENSOR_SCALAR(Maxs, MaxOp)
ASCTWIN_TENSOR_SCALAR(Mins, MinOp)
ASCTWIN_TENSOR_SCALAR(Ands, AndOp)
ASCTWIN_TENSOR_SCALAR(Ors, OrOp)
ASCTWIN_TENSOR_SCALAR(LeakyRelu, LeakyReluOp)

ASCTWIN_TENSOR_SHIFT(ShiftLeft, ShiftLeftOp)
ASCTWIN_TENSOR_SHIFT(ShiftRight, ShiftRightOp)

// The magnitude of complex numbers.
template <class T, twin::ComplexNumber U>
ASCTWIN_API void Abs(const LocalTensor<T>& dst, const LocalTensor<U>& src, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Abs, std::is_same_v<U, Complex<T>>);
  twin::Run(twin::HypotOp::kFormula,
            {twin::MagnitudeKernel<T>,
             twin::Spread::kElements,
             twin::Elements(dst).operand,
             {twin::Elements(src).operand}},
            twin::Extent::Count(count));
}

template <class T>
ASCTWIN_API void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high,
                      const LocalTensor<T>& a, const LocalTensor<T>& b, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Mull, "count", T);
  ASCTWIN_REQUIRE_TYPE(Mull, asctwin::OneOf<T, int32_t, uint32_t>);
  // Either result may be a source, so that one is written last.
  const bool low_is_source = low.data() == a.data() || low.data() == b.data();
  const auto map = [&]<class Op>(Op, const LocalTensor<T>& dst) ASCTWIN_LAMBDA {
    twin::Map<Op>(twin::Extent::Count(count), twin::Elements(dst), twin::Elements(a),
                  twin::Elements(b));
  };
  if (!low_is_source) map(twin::MulOp(), low);
  map(twin::MulHighOp(), high);
  if (low_is_source) map(twin::MulOp(), low);
}

}  // namespace AscendC::inline ASCTWIN_ABI

#undef ASCTWIN_ALGORITHM_CONFIG
#undef ASCTWIN_TENSOR_UNARY
#undef ASCTWIN_TENSOR_BINARY
#undef ASCTWIN_TENSOR_SCALAR_FORM
#undef ASCTWIN_TENSOR_SCALAR
#undef ASCTWIN_TENSOR_SHIFT
