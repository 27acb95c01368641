// The element operations of the high-level interface. vector/elementwise.h describes the members.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/lanes/operations.h"
#include "asctwin/numerics/elementary.h"

namespace asctwin::vec::inline ASCTWIN_ABI {

template <class V>
ASCTWIN_INLINE V Constant(V /*like*/, float value) {
  return hn::Set(hn::DFromV<V>(), value);
}

// Calls a function of elementary.h on each lane.
template <auto kFunction>
struct ElementaryOp : FloatOperation {
  static constexpr bool kSettlesNan = true;
  template <class T, class V, class... Rest>
  ASCTWIN_INLINE static V Lanes(V first, Rest... rest) {
    struct Spilled {
      ASCTWIN_INLINE explicit Spilled(V vector) { hn::StoreU(vector, Tag<float>(), values); }
      float values[kChunkBytes / sizeof(float)];
    };
    Spilled result(first);
    [&](const auto&... others) ASCTWIN_LAMBDA {
      for (size_t i = 0; i < hn::MaxLanes(Tag<float>()); ++i) {
        result.values[i] = kFunction(result.values[i], others.values[i]...);
      }
    }(Spilled(rest)...);
    return hn::LoadU(Tag<float>(), result.values);
  }
};

// A negative power of an integer rounds toward zero.
struct PowerOp : ElementaryOp<elementary::Power> {
  ASCTWIN_TAKES(Integer<T> || Float<T>);
  template <class T>
  static constexpr bool kPerElement = Integer<T>;
  template <Integer T>
  ASCTWIN_INLINE static T One(T base, T exponent) {
    if constexpr (std::is_signed_v<T>) {
      if (exponent < 0) return base == -1 ? (exponent % 2 == 0 ? 1 : -1) : base == 1;
    }
    uint64_t result = 1;
    for (uint64_t square = base; exponent != 0; exponent /= 2, square *= square) {
      if (exponent % 2 != 0) result *= square;
    }
    return result;
  }
};

// The device's Pade variant is unpublished, so this one serves for both algorithms.
struct ErfOp : FloatOperation {
  ASCTWIN_LANES(V x) { return lanes::ErfAnyNan(x); }
};

template <Rounding kRounding>
struct WholeOp : FloatOperation {
  ASCTWIN_LANES(V x) { return lanes::RoundToIntegral<kRounding>(x); }
};

struct FracOp : FloatOperation {
  ASCTWIN_LANES(V x) { return hn::Sub(x, hn::Trunc(x)); }
};

struct SignOp : Operation {
  ASCTWIN_TAKES(HalfOrFloat<T> || SignedInteger<T>);
  ASCTWIN_LANES(V x) {
    const V zero = hn::Zero(hn::DFromV<V>());
    return hn::Sub(hn::IfThenElseZero(hn::Gt(x, zero), Constant(x, 1)),
                   hn::IfThenElseZero(hn::Lt(x, zero), Constant(x, 1)));
  }
};

// The upper bound wins when the two cross.
struct ClampOp : MaxOp {
  ASCTWIN_LANES(V x, V lowest, V highest) {
    return MinOp::Lanes<T>(MaxOp::Lanes<T>(x, lowest), highest);
  }
};

// x / (1 + e^-t).
template <class V>
ASCTWIN_INLINE V TimesSigmoid(V x, V t) {
  return hn::Div(x, hn::Add(Constant(x, 1), lanes::Exp(hn::Neg(t))));
}

struct SigmoidOp : FloatOperation {
  ASCTWIN_LANES(V x) { return TimesSigmoid(Constant(x, 1), x); }
};

struct SwishOp : FloatOperation {
  ASCTWIN_LANES(V x) { return TimesSigmoid(x, x); }
  ASCTWIN_LANES(V x, V beta) { return TimesSigmoid(x, hn::Mul(x, beta)); }
};

// By the tanh approximation.
struct GeluOp : FloatOperation {
  ASCTWIN_LANES(V x) {
    const V cubic = lanes::Fma(hn::Mul(hn::Mul(x, x), Constant(x, 0.044715F)), x, x);
    return TimesSigmoid(x, hn::Mul(cubic, Constant(x, 1.595769122F)));
  }
};

struct FasterGeluOp : FloatOperation {
  ASCTWIN_LANES(V x) { return TimesSigmoid(x, hn::Mul(x, Constant(x, 1.702F))); }
};

// With erf replaced by a clipped parabola.
struct FasterGeluV2Op : FloatOperation {
  ASCTWIN_LANES(V x) {
    const V knee = Constant(x, 1.769F);
    const V gap = hn::Sub(hn::Min(hn::Mul(hn::Abs(x), Constant(x, 0.7071F)), knee), knee);
    const V half_erf = lanes::Fma(hn::Mul(gap, gap), Constant(x, -0.1444F), Constant(x, 0.5F));
    return hn::Mul(x, hn::Add(hn::CopySignToAbs(half_erf, x), Constant(x, 0.5F)));
  }
};

// The first operand times an activation of the others.
template <class Activation>
struct GatedOp : Operation {
  ASCTWIN_TAKES(Float<T>);
  template <class T, class V, class... Rest>
  ASCTWIN_INLINE static V Lanes(V x, Rest... gate) {
    return hn::Mul(x, Activation::template Lanes<float>(gate...));
  }
};

// The product is rounded before the sum.
struct MulThenAddOp : FloatOperation {
  ASCTWIN_LANES(V a, V b, V c) { return hn::Add(hn::Mul(a, b), c); }
};

// Operations between types of any width, which compute one element at a time.
struct IsNanOp {
  ASCTWIN_INLINE static bool One(float x) { return __builtin_isnan(x); }
};
struct IsInfOp {
  ASCTWIN_INLINE static bool One(float x) { return __builtin_isinf(x); }
};
struct IsFiniteOp {
  ASCTWIN_INLINE static bool One(float x) { return __builtin_isfinite(x); }
};
struct LogicalNotOp {
  ASCTWIN_INLINE static bool One(auto x) { return x == 0; }
};
struct LogicalAndOp {
  ASCTWIN_INLINE static bool One(auto a, auto b) { return a != 0 && b != 0; }
};
struct LogicalOrOp {
  ASCTWIN_INLINE static bool One(auto a, auto b) { return a != 0 || b != 0; }
};
struct LogicalXorOp {
  ASCTWIN_INLINE static bool One(auto a, auto b) { return (a != 0) != (b != 0); }
};
struct WhereOp {
  ASCTWIN_INLINE static auto One(uint8_t condition, auto a, auto b) {
    return condition != 0 ? a : b;
  }
};

}  // namespace asctwin::vec::inline ASCTWIN_ABI
