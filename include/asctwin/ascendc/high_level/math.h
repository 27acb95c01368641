// The high-level math and activation functions. Each meets the accuracy of every algorithm that its
// config can name.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/high_level/composite.h"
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
ASCTWIN_ALGORITHMS(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
ASCTWIN_ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
ASCTWIN_ALGORITHMS(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
inline constexpr CosConfig defaultCosConfig = {};
inline constexpr SinConfig defaultSinConfig = {};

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

// What sets a call of an element-wise function apart, beside its operands.
struct MathCall {
  Routine routine;
  ScratchSpace scratch = {};
  bool reuses_source = false;
  bool precise = false;  // Whether it names the costlier of its algorithms.

  template <class T>
  ASCTWIN_INLINE Call On(int64_t count, const LocalTensor<T>& dst, const auto&... operands) const {
    return {routine,
            {.dtype = kDtypeOrCode<T>,
             .columns = count,
             .reuses_source = reuses_source,
             .has_scalar = (!kIsTensor<std::remove_cvref_t<decltype(operands)>> || ...),
             .algorithm = precise ? arch::Algorithm::kPrecise : arch::Algorithm::kQuick},
            scratch,
            {First(count, dst)},
            {First(count, operands)...}};
  }
};

// A call that gives no count takes as many elements as its shortest source has.
ASCTWIN_INLINE int64_t CountOf(int64_t count, const auto&... operands) {
  if (count != kWholeTensor) return count;
  const auto shorten = [&](const auto& operand) ASCTWIN_LAMBDA {
    if constexpr (requires { operand.GetSize(); }) {
      if (operand.GetSize() < count) count = operand.GetSize();
    }
  };
  count = INT64_MAX;
  (shorten(operands), ...);
  return count;
}

// dst = Op(operands...), each a tensor or a number.
template <class Op, class T, class... Operands>
ASCTWIN_INLINE void MapValues(const MathCall& math, const LocalTensor<T>& dst, int64_t count,
                              const Operands&... operands) {
  count = CountOf(count, operands...);
  const Composite call(math.On(count, dst, operands...));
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

#define ASCTWIN_MATH_ACCEPTED(name, options)                                                \
  if constexpr (twin::MathCall{twin::Routine::k##name, {}, ASCTWIN_LIST options}.precise) { \
    ASCTWIN_ACCEPTED(name, "precise", T);                                                   \
  } else                                                                                    \
    ASCTWIN_ACCEPTED(name, "", T)

// The forms with and without a scratch tensor. Each list is in parentheses, and `options` are
// MathCall's last members.
#define ASCTWIN_MATH(name, operation, template_parameters, options, parameters, operands)          \
  template <ASCTWIN_LIST template_parameters>                                                      \
  ASCTWIN_API void name(const LocalTensor<T>& dst, ASCTWIN_LIST parameters,                        \
                        int64_t count = twin::kWholeTensor) {                                      \
    ASCTWIN_ENTER();                                                                               \
    ASCTWIN_REQUIRE_TYPE(name, twin::operation::template kTakes<T>);                               \
    ASCTWIN_MATH_ACCEPTED(name, options);                                                          \
    twin::MapValues<twin::operation>(                                                              \
        {twin::Routine::k##name, twin::kFreeUb, ASCTWIN_LIST options}, dst, count,                 \
        ASCTWIN_LIST operands);                                                                    \
  }                                                                                                \
  template <ASCTWIN_LIST template_parameters>                                                      \
  ASCTWIN_API void name(const LocalTensor<T>& dst, ASCTWIN_LIST parameters,                        \
                        const LocalTensor<uint8_t>& scratch, int64_t count = twin::kWholeTensor) { \
    ASCTWIN_ENTER();                                                                               \
    ASCTWIN_REQUIRE_TYPE(name, twin::operation::template kTakes<T>);                               \
    ASCTWIN_MATH_ACCEPTED(name, options);                                                          \
    twin::MapValues<twin::operation>(                                                              \
        {twin::Routine::k##name, twin::ScratchIn(scratch), ASCTWIN_LIST options}, dst, count,      \
        ASCTWIN_LIST operands);                                                                    \
  }

// The trailing arguments are further template parameters.
#define ASCTWIN_MATH_UNARY(name, operation, ...)                                                 \
  ASCTWIN_MATH(name, operation, (class T, bool kReuseSource = false __VA_OPT__(, ) __VA_ARGS__), \
               (kReuseSource), (const LocalTensor<T>& src), (src))
#define ASCTWIN_MATH_BINARY(name, operation, ...)                                                \
  ASCTWIN_MATH(name, operation, (class T, bool kReuseSource = false __VA_OPT__(, ) __VA_ARGS__), \
               (kReuseSource), (const LocalTensor<T>& a, const LocalTensor<T>& b), (a, b))
#define ASCTWIN_MATH_ELEMENTARY(name, ...) \
  ASCTWIN_MATH_UNARY(name, ElementaryOp<asctwin::elementary::name>, __VA_ARGS__)

namespace AscendC::inline ASCTWIN_ABI {

ASCTWIN_MATH_ELEMENTARY(Acos)
ASCTWIN_MATH_ELEMENTARY(Acosh)
ASCTWIN_MATH_ELEMENTARY(Asin)
ASCTWIN_MATH_ELEMENTARY(Asinh)
ASCTWIN_MATH_ELEMENTARY(Atanh)
ASCTWIN_MATH_ELEMENTARY(Cosh)
ASCTWIN_MATH_ELEMENTARY(Digamma)
ASCTWIN_MATH_ELEMENTARY(Erfc)
ASCTWIN_MATH_ELEMENTARY(Lgamma)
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
ASCTWIN_MATH(Gelu, GeluOp, (class T, bool kHighPrecision = false, bool kHighPerformance = false),
             (), (const LocalTensor<T>& src), (src))
ASCTWIN_MATH(FasterGelu, FasterGeluOp,
             (class T, bool kHighPrecision = false, bool kHighPerformance = false), (),
             (const LocalTensor<T>& src), (src))
ASCTWIN_MATH(FasterGeluV2, FasterGeluV2Op,
             (class T, bool kHighPrecision = false, bool kHighPerformance = false), (),
             (const LocalTensor<T>& src), (src))

ASCTWIN_MATH_BINARY(Hypot, HypotOp)
ASCTWIN_MATH_BINARY(Xor, XorOp)
ASCTWIN_MATH_BINARY(GeGLU, GatedOp<twin::GeluOp>)
ASCTWIN_MATH_BINARY(ReGlu, GatedOp<twin::ReluOp>)

ASCTWIN_MATH(Atan, ElementaryOp<asctwin::elementary::Atan>,
             (class T, bool kReuseSource = false, AtanConfig kConfig = defaultAtanConfig),
             (kReuseSource, kConfig.algo == AtanAlgo::POLYNOMIAL_APPROXIMATION),
             (const LocalTensor<T>& src), (src))
ASCTWIN_MATH(Fmod, ElementaryOp<asctwin::elementary::Fmod>,
             (class T, bool kReuseSource = false, FmodConfig kConfig = DEFAULT_FMOD_CONFIG),
             (kReuseSource, kConfig.algo == FmodAlgo::ITERATION_COMPENSATION),
             (const LocalTensor<T>& a, const LocalTensor<T>& b), (a, b))
ASCTWIN_MATH(Cos, ElementaryOp<asctwin::elementary::Cos>,
             (class T, bool kReuseSource = false, CosConfig kConfig = defaultCosConfig),
             (kReuseSource, kConfig.algo == CosAlgo::RADIAN_REDUCTION), (const LocalTensor<T>& src),
             (src))
ASCTWIN_MATH(Sin, ElementaryOp<asctwin::elementary::Sin>,
             (class T, bool kReuseSource = false, SinConfig kConfig = defaultSinConfig),
             (kReuseSource, kConfig.algo == SinAlgo::RADIAN_REDUCTION), (const LocalTensor<T>& src),
             (src))
ASCTWIN_MATH(Exp, ExpOp<true>, (class T, uint8_t kTaylorTerms, bool kReuseSource = false),
             (kReuseSource, kTaylorTerms != 0), (const LocalTensor<T>& src), (src))
ASCTWIN_MATH(Rint, WholeOp<asctwin::Rounding::kRint>,
             (RintConfig kConfig = DEFAULT_RINT_CONFIG, class T), (kConfig.isReuseSource),
             (const LocalTensor<T>& src), (src))
ASCTWIN_MATH(Power, PowerOp,
             (class T, bool kReuseSource = false, PowerConfig kConfig = defaultPowerConfig, class A,
              class B),
             (kReuseSource, kConfig.algo == PowerAlgo::DOUBLE_FLOAT_TECH),
             (const A& base, const B& exponent), (base, exponent))
ASCTWIN_MATH(Fma, FmaOp, (FmaConfig kConfig = DEFAULT_FMA_CONFIG, class T), (kConfig.isReuseSource),
             (const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c), (a, b, c))
ASCTWIN_MATH(Clamp, ClampOp,
             (ClampConfig kConfig = DEFAULT_CLAMP_CONFIG, class T, class A, class B),
             (kConfig.isReuseSource),
             (const LocalTensor<T>& src, const A& lowest, const B& highest), (src, lowest, highest))
ASCTWIN_MATH(SwiGLU, GatedOp<twin::SwishOp>, (class T, bool kReuseSource = false), (kReuseSource),
             (const LocalTensor<T>& x, const LocalTensor<T>& gate, float beta), (x, gate, beta))

template <class T, bool kReuseSource = false>
ASCTWIN_API void ClampMax(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const twin::OptionalScratch& scratch, std::type_identity_t<T> bound,
                          int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(ClampMax, "", T);
  twin::MapValues<twin::MinOp>({twin::Routine::kClampMax, scratch, kReuseSource}, dst, count, src,
                               bound);
}

template <class T, bool kReuseSource = false>
ASCTWIN_API void ClampMax(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          std::type_identity_t<T> bound, int64_t count) {
  ASCTWIN_ENTER();
  ClampMax<T, kReuseSource>(dst, src, twin::kFreeUb, bound, count);
}

template <class T, bool kReuseSource = false>
ASCTWIN_API void ClampMin(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const twin::OptionalScratch& scratch, std::type_identity_t<T> bound,
                          int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(ClampMin, "", T);
  twin::MapValues<twin::MaxOp>({twin::Routine::kClampMin, scratch, kReuseSource}, dst, count, src,
                               bound);
}

template <class T, bool kReuseSource = false>
ASCTWIN_API void ClampMin(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          std::type_identity_t<T> bound, int64_t count) {
  ASCTWIN_ENTER();
  ClampMin<T, kReuseSource>(dst, src, twin::kFreeUb, bound, count);
}

template <class T, bool kReuseSource = false>
ASCTWIN_API void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count,
                       std::type_identity_t<T> beta) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Swish, twin::HalfOrFloat<T>);
  twin::MapValues<twin::SwishOp>({twin::Routine::kSwish}, dst, count, src, beta);
}

template <class T, class U, bool kReuseSource = false>
ASCTWIN_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                      std::type_identity_t<U> scalar, const LocalTensor<uint8_t>& scratch,
                      int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Axpy, twin::HalfOrFloat<T> && asctwin::OneOf<U, T, half>);
  const twin::Composite call(
      twin::MathCall{twin::Routine::kAxpy, twin::ScratchIn(scratch), kReuseSource}.On(count, dst,
                                                                                      src));
  twin::MapMixed<twin::MulThenAddOp, T>(twin::Extent::Count(count), twin::Elements(dst),
                                        twin::Elements(src), twin::OneValue<U>(scalar),
                                        twin::Elements(dst));
}

template <SinCosConfig kConfig = DEFAULT_SINCOS_CONFIG, class T>
ASCTWIN_API void SinCos(const LocalTensor<T>& sine, const LocalTensor<T>& cosine,
                        const LocalTensor<T>& src, const twin::OptionalScratch& scratch,
                        int64_t count) {
  ASCTWIN_ENTER();
  using Sine = twin::ElementaryOp<asctwin::elementary::Sin>;
  using Cosine = twin::ElementaryOp<asctwin::elementary::Cos>;
  ASCTWIN_REQUIRE_TYPE(SinCos, Sine::kTakes<T>);
  twin::Call description =
      twin::MathCall{twin::Routine::kSinCos, scratch, kConfig.isReuseSource}.On(count, sine, src);
  description.results[1] = twin::First(count, cosine);
  const twin::Composite call(description);
  twin::Map<Sine>(twin::Extent::Count(count), twin::Elements(sine), twin::Elements(src));
  twin::Map<Cosine>(twin::Extent::Count(count), twin::Elements(cosine), twin::Elements(src));
}

template <SinCosConfig kConfig = DEFAULT_SINCOS_CONFIG, class T>
ASCTWIN_API void SinCos(const LocalTensor<T>& sine, const LocalTensor<T>& cosine,
                        const LocalTensor<T>& src, int64_t count) {
  ASCTWIN_ENTER();
  SinCos<kConfig>(sine, cosine, src, twin::kFreeUb, count);
}

}  // namespace AscendC::inline ASCTWIN_ABI

#undef ASCTWIN_ALGORITHMS
#undef ASCTWIN_LIST
#undef ASCTWIN_MATH
#undef ASCTWIN_MATH_ACCEPTED
#undef ASCTWIN_MATH_UNARY
#undef ASCTWIN_MATH_BINARY
#undef ASCTWIN_MATH_ELEMENTARY
