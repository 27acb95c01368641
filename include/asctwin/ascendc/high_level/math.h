// The high-level math and activation functions. None needs the scratch tensor that it accepts, and
// each meets the accuracy of every algorithm that its config can name.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/high_level/operations.h"
#include "asctwin/ascendc/tensor_ops/cast.h"
#include "asctwin/ascendc/tensor_ops/map.h"

#define ASCTWIN_ALGORITHMS(name, constant, first, second) \
  enum class name##Algo{first = 0, second};               \
  struct name##Config {                                   \
    name##Algo algo = name##Algo::first;                  \
  };                                                      \
  inline constexpr name##Config constant = {};

namespace AscendC {

ASCTWIN_ALGORITHMS(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
ASCTWIN_ALGORITHMS(Cos, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
ASCTWIN_ALGORITHMS(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
ASCTWIN_ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
ASCTWIN_ALGORITHMS(Sin, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
ASCTWIN_ALGORITHMS(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)

inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL = 0, ITERATION_COMPENSATION };
struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG = {};

// All that most newer functions can be told.
struct ReuseSourceConfig {
  bool isReuseSource = false;
};
using ClampConfig = ReuseSourceConfig;
using FmaConfig = ReuseSourceConfig;
using RintConfig = ReuseSourceConfig;
using SinCosConfig = ReuseSourceConfig;
inline constexpr ReuseSourceConfig DEFAULT_CLAMP_CONFIG, DEFAULT_FMA_CONFIG, DEFAULT_RINT_CONFIG,
    DEFAULT_SINCOS_CONFIG;

}  // namespace AscendC

namespace asctwin::vec::inline ASCTWIN_ABI {

// The count of a call that gives none.
inline constexpr int64_t kWholeTensor = INT64_MIN;

// dst = Op(operands...), each a tensor or a number.
template <class Op, class T, class... Operands>
ASCTWIN_INLINE void MapValues(const LocalTensor<T>& dst, int64_t count,
                              const Operands&... operands) {
  if (count == kWholeTensor) {
    const auto shorten = [&](const auto& operand) ASCTWIN_LAMBDA {
      if constexpr (requires { operand.GetSize(); }) {
        if (operand.GetSize() < count) count = operand.GetSize();
      }
    };
    count = INT64_MAX;
    (shorten(operands), ...);
  }
  if constexpr (std::is_same_v<Op, GatedOp<SwishOp>>) {
    // SwiGLU's beta is a float, whatever the tensors hold.
    [&](const auto& x, const auto& gate, float beta) ASCTWIN_LAMBDA {
      MapMixed<Op, float>(Extent::Count(count), Elements(dst), Elements(x), Elements(gate),
                          OneValue<float>(beta));
    }(operands...);
  } else {
    Map<Op>(Extent::Count(count), Elements(dst), ElementsOrValue<T>(operands)...);
  }
}

template <const LogBase& kBase>
using FlushingLogOp = LogOp<kBase, true>;

}  // namespace asctwin::vec::inline ASCTWIN_ABI

#define ASCTWIN_LIST(...) __VA_ARGS__

// The forms with and without a scratch tensor. Each list is in parentheses.
#define ASCTWIN_MATH(name, operation, template_parameters, parameters, operands) \
  template <ASCTWIN_LIST template_parameters>                                    \
  ASCTWIN_API void name(const LocalTensor<T>& dst, ASCTWIN_LIST parameters,      \
                        int64_t count = twin::kWholeTensor) {                    \
    ASCTWIN_ENTER();                                                             \
    ASCTWIN_REQUIRE_TYPE(name, twin::operation::template kTakes<T>);             \
    twin::MapValues<twin::operation>(dst, count, ASCTWIN_LIST operands);         \
  }                                                                              \
  template <ASCTWIN_LIST template_parameters>                                    \
  ASCTWIN_API void name(const LocalTensor<T>& dst, ASCTWIN_LIST parameters,      \
                        const LocalTensor<uint8_t>& /*scratch*/,                 \
                        int64_t count = twin::kWholeTensor) {                    \
    ASCTWIN_ENTER();                                                             \
    ASCTWIN_REQUIRE_TYPE(name, twin::operation::template kTakes<T>);             \
    twin::MapValues<twin::operation>(dst, count, ASCTWIN_LIST operands);         \
  }

// The trailing arguments are further template parameters.
#define ASCTWIN_MATH_UNARY(name, operation, ...)                                    \
  ASCTWIN_MATH(name, operation, (class T, bool = false __VA_OPT__(, ) __VA_ARGS__), \
               (const LocalTensor<T>& src), (src))
#define ASCTWIN_MATH_BINARY(name, operation, ...)                                   \
  ASCTWIN_MATH(name, operation, (class T, bool = false __VA_OPT__(, ) __VA_ARGS__), \
               (const LocalTensor<T>& a, const LocalTensor<T>& b), (a, b))
#define ASCTWIN_MATH_ELEMENTARY(name, ...) \
  ASCTWIN_MATH_UNARY(name, ElementaryOp<asctwin::elementary::name>, __VA_ARGS__)

namespace AscendC::inline ASCTWIN_ABI {

ASCTWIN_MATH_ELEMENTARY(Acos)
ASCTWIN_MATH_ELEMENTARY(Acosh)
ASCTWIN_MATH_ELEMENTARY(Asin)
ASCTWIN_MATH_ELEMENTARY(Asinh)
ASCTWIN_MATH_ELEMENTARY(Atan, AtanConfig = defaultAtanConfig)
ASCTWIN_MATH_ELEMENTARY(Atanh)
ASCTWIN_MATH_ELEMENTARY(Cos, CosConfig = defaultCosConfig)
ASCTWIN_MATH_ELEMENTARY(Cosh)
ASCTWIN_MATH_ELEMENTARY(Digamma)
ASCTWIN_MATH_ELEMENTARY(Erfc)
ASCTWIN_MATH_ELEMENTARY(Lgamma)
ASCTWIN_MATH_ELEMENTARY(Sin, SinConfig = defaultSinConfig)
ASCTWIN_MATH_ELEMENTARY(Sinh)
ASCTWIN_MATH_ELEMENTARY(Tan)
ASCTWIN_MATH_ELEMENTARY(Tanh, TanhConfig = DEFAULT_TANH_CONFIG)

ASCTWIN_MATH_UNARY(Erf, ErfOp, ErfConfig = defaultErfConfig)
ASCTWIN_MATH_UNARY(Log, FlushingLogOp<asctwin::kBaseE>)
ASCTWIN_MATH_UNARY(Log2, FlushingLogOp<asctwin::kBase2>)
ASCTWIN_MATH_UNARY(Log10, FlushingLogOp<asctwin::kBase10>)
ASCTWIN_MATH_UNARY(Ceil, WholeOp<asctwin::Rounding::kCeil>)
ASCTWIN_MATH_UNARY(Floor, WholeOp<asctwin::Rounding::kFloor>)
ASCTWIN_MATH_UNARY(Round, WholeOp<asctwin::Rounding::kRint>)
ASCTWIN_MATH_UNARY(Trunc, WholeOp<asctwin::Rounding::kTrunc>)
ASCTWIN_MATH_UNARY(Frac, FracOp)
ASCTWIN_MATH_UNARY(Sign, SignOp)
ASCTWIN_MATH_UNARY(Sigmoid, SigmoidOp)
ASCTWIN_MATH_UNARY(Silu, SwishOp)
ASCTWIN_MATH_UNARY(Gelu, GeluOp, bool = false)
ASCTWIN_MATH_UNARY(FasterGelu, FasterGeluOp, bool = false)
ASCTWIN_MATH_UNARY(FasterGeluV2, FasterGeluV2Op, bool = false)

ASCTWIN_MATH_BINARY(Fmod, ElementaryOp<asctwin::elementary::Fmod>, FmodConfig = DEFAULT_FMOD_CONFIG)
ASCTWIN_MATH_BINARY(Hypot, HypotOp)
ASCTWIN_MATH_BINARY(Xor, XorOp)
ASCTWIN_MATH_BINARY(GeGLU, GatedOp<twin::GeluOp>)
ASCTWIN_MATH_BINARY(ReGlu, GatedOp<twin::ReluOp>)

ASCTWIN_MATH(Exp, ExpOp<true>, (class T, uint8_t kTaylorTerms, bool = false),
             (const LocalTensor<T>& src), (src))
ASCTWIN_MATH(Rint, WholeOp<asctwin::Rounding::kRint>, (RintConfig = DEFAULT_RINT_CONFIG, class T),
             (const LocalTensor<T>& src), (src))
ASCTWIN_MATH(Power, PowerOp,
             (class T, bool = false, PowerConfig = defaultPowerConfig, class A, class B),
             (const A& base, const B& exponent), (base, exponent))
ASCTWIN_MATH(Fma, FmaOp, (FmaConfig = DEFAULT_FMA_CONFIG, class T),
             (const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c), (a, b, c))
ASCTWIN_MATH(Clamp, ClampOp, (ClampConfig = DEFAULT_CLAMP_CONFIG, class T, class A, class B),
             (const LocalTensor<T>& src, const A& lowest, const B& highest), (src, lowest, highest))
ASCTWIN_MATH(SwiGLU, GatedOp<twin::SwishOp>, (class T, bool = false),
             (const LocalTensor<T>& x, const LocalTensor<T>& gate, float beta), (x, gate, beta))

#define ASCTWIN_MATH_BOUND(name, operation)                                                     \
  template <class T, bool = false>                                                              \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                   \
                        std::type_identity_t<T> bound, int64_t count) {                         \
    ASCTWIN_ENTER();                                                                            \
    twin::MapValues<twin::operation>(dst, count, src, bound);                                   \
  }                                                                                             \
  template <class T, bool = false>                                                              \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                   \
                        const LocalTensor<uint8_t>& /*scratch*/, std::type_identity_t<T> bound, \
                        int64_t count) {                                                        \
    ASCTWIN_ENTER();                                                                            \
    name(dst, src, bound, count);                                                               \
  }
ASCTWIN_MATH_BOUND(ClampMax, MinOp)
ASCTWIN_MATH_BOUND(ClampMin, MaxOp)
#undef ASCTWIN_MATH_BOUND

template <class T, bool = false>
ASCTWIN_API void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count,
                       std::type_identity_t<T> beta) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Swish, twin::HalfOrFloat<T>);
  twin::MapValues<twin::SwishOp>(dst, count, src, beta);
}

template <class T, class U, bool = false>
ASCTWIN_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                      std::type_identity_t<U> scalar, const LocalTensor<uint8_t>& /*scratch*/,
                      int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Axpy, twin::HalfOrFloat<T> && asctwin::OneOf<U, T, half>);
  twin::MapMixed<twin::MulThenAddOp, T>(twin::Extent::Count(count), twin::Elements(dst),
                                        twin::Elements(src), twin::OneValue<U>(scalar),
                                        twin::Elements(dst));
}

template <SinCosConfig = DEFAULT_SINCOS_CONFIG, class T>
ASCTWIN_API void SinCos(const LocalTensor<T>& sine, const LocalTensor<T>& cosine,
                        const LocalTensor<T>& src, int64_t count) {
  ASCTWIN_ENTER();
  Sin(sine, src, count);
  Cos(cosine, src, count);
}

template <SinCosConfig = DEFAULT_SINCOS_CONFIG, class T>
ASCTWIN_API void SinCos(const LocalTensor<T>& sine, const LocalTensor<T>& cosine,
                        const LocalTensor<T>& src, const LocalTensor<uint8_t>& /*scratch*/,
                        int64_t count) {
  ASCTWIN_ENTER();
  SinCos(sine, cosine, src, count);
}

}  // namespace AscendC::inline ASCTWIN_ABI

#undef ASCTWIN_ALGORITHMS
#undef ASCTWIN_LIST
#undef ASCTWIN_MATH
#undef ASCTWIN_MATH_UNARY
#undef ASCTWIN_MATH_BINARY
#undef ASCTWIN_MATH_ELEMENTARY
