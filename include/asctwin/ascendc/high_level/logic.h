// The high-level tests, logic and bitwise functions, and NumericLimits.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/high_level/math.h"
#include "asctwin/ascendc/tensor_ops/fill.h"

namespace AscendC {

struct LogicalAndsConfig {
  bool isReuseSource = false;
  int8_t scalarTensorIndex = 1;
};
using LogicalOrsConfig = LogicalAndsConfig;
inline constexpr LogicalAndsConfig DEFAULT_LOGICAL_ANDS_CONFIG, DEFAULT_LOGICAL_ORS_CONFIG;

}  // namespace AscendC

namespace asctwin::vec::inline ASCTWIN_ABI {

// A bool in UB may hold any byte.
template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;

template <class Op, class To, class... Source>
ASCTWIN_OUT_OF_LINE void EachKernel(uint8_t* dst, const uint8_t* const* sources, int64_t count) {
  WithSources<Source...>(sources, 0, [&](auto... operands) ASCTWIN_LAMBDA {
    for (int64_t i = 0; i < count; ++i) {
      Write<Stored<To>>(dst, i,
                        Op::One(FetchOne<Stored<typename Source::Element>>(operands, i)...));
    }
  });
}

template <class Op, Spread kSpread = Spread::kElements, class To, class... Source>
ASCTWIN_INLINE void MapEach(const LocalTensor<To>& dst, int64_t count, const Source&... sources) {
  Run(Opcode::kSelect,
      {EachKernel<Op, To, Source...>, kSpread, Elements(dst).operand, {sources.operand...}},
      Extent::Count(count));
}

template <int kIndex>
inline constexpr AscendC::BinaryConfig kScalarAt = {kIndex};

}  // namespace asctwin::vec::inline ASCTWIN_ABI

// The trailing arguments are statements on dst, count and the operands in `parameters`.
#define ASCTWIN_LIST(...) __VA_ARGS__
#define ASCTWIN_CONFIGURED(name, constant, parameters, ...)                                  \
  using name##Config = ReuseSourceConfig;                                                    \
  inline constexpr name##Config constant = {};                                               \
  template <name##Config = constant, class T, class U>                                       \
  ASCTWIN_API void name(const LocalTensor<T>& dst, ASCTWIN_LIST parameters, int64_t count) { \
    ASCTWIN_ENTER();                                                                         \
    __VA_ARGS__;                                                                             \
  }
#define ASCTWIN_BITWISE(name, constant)                                                            \
  ASCTWIN_CONFIGURED(Bitwise##name, constant, (const LocalTensor<U>& a, const LocalTensor<U>& b),  \
                     ASCTWIN_REQUIRE_TYPE(Bitwise##name, twin::Integer<T>&& std::is_same_v<T, U>); \
                     twin::MapValues<twin::name##Op>(dst, count, a, b))
#define ASCTWIN_LOGICAL(name, constant)                                   \
  ASCTWIN_CONFIGURED(                                                     \
      name, constant, (const LocalTensor<U>& a, const LocalTensor<U>& b), \
      twin::MapEach<twin::name##Op>(dst, count, twin::Elements(a), twin::Elements(b)))
#define ASCTWIN_LOGICAL_SCALAR(name, constant)                                                 \
  template <name##sConfig kConfig = constant, class T, class A, class B>                       \
  ASCTWIN_API void name##s(const LocalTensor<T>& dst, const A& a, const B& b, int64_t count) { \
    ASCTWIN_ENTER();                                                                           \
    using U = twin::TensorElement<A, B>;                                                       \
    twin::MapEach<twin::name##Op>(                                                             \
        dst, count, twin::Side<0, U, twin::kScalarAt<kConfig.scalarTensorIndex>>(a, b),        \
        twin::Side<1, U, twin::kScalarAt<kConfig.scalarTensorIndex>>(b, a));                   \
  }
#define ASCTWIN_TEST(name, constant)                                                 \
  ASCTWIN_CONFIGURED(name, constant, (const LocalTensor<U>& src),                    \
                     ASCTWIN_REQUIRE_TYPE(name, twin::Float<U>);                     \
                     twin::MapEach<twin::name##Op>(dst, count, twin::Elements(src))) \
  template <name##Config = constant, class T, class U>                               \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& src,        \
                        const LocalTensor<uint8_t>& /*scratch*/, int64_t count) {    \
    ASCTWIN_ENTER();                                                                 \
    name(dst, src, count);                                                           \
  }

namespace AscendC::inline ASCTWIN_ABI {

ASCTWIN_BITWISE(And, DEFAULT_BITWISE_AND_CONFIG)
ASCTWIN_BITWISE(Or, DEFAULT_BITWISE_OR_CONFIG)
ASCTWIN_BITWISE(Xor, DEFAULT_BITWISE_XOR_CONFIG)
ASCTWIN_CONFIGURED(BitwiseNot, DEFAULT_BITWISE_NOT_CONFIG, (const LocalTensor<U>& src),
                   ASCTWIN_REQUIRE_TYPE(BitwiseNot, twin::Integer<T>&& std::is_same_v<T, U>);
                   twin::MapValues<twin::NotOp>(dst, count, src))

ASCTWIN_LOGICAL(LogicalAnd, DEFAULT_LOGICAL_AND_CONFIG)
ASCTWIN_LOGICAL(LogicalOr, DEFAULT_LOGICAL_OR_CONFIG)
ASCTWIN_LOGICAL(LogicalXor, DEFAULT_LOGICAL_XOR_CONFIG)
ASCTWIN_LOGICAL_SCALAR(LogicalAnd, DEFAULT_LOGICAL_ANDS_CONFIG)
ASCTWIN_LOGICAL_SCALAR(LogicalOr, DEFAULT_LOGICAL_ORS_CONFIG)
ASCTWIN_CONFIGURED(LogicalNot, DEFAULT_LOGICAL_NOT_CONFIG, (const LocalTensor<U>& src),
                   twin::MapEach<twin::LogicalNotOp>(dst, count, twin::Elements(src)))

ASCTWIN_TEST(IsNan, DEFAULT_IS_NAN_CONFIG)
ASCTWIN_TEST(IsInf, DEFAULT_IS_INF_CONFIG)

template <class T, class U>
ASCTWIN_API void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(IsFinite, twin::Float<T>);
  twin::MapEach<twin::IsFiniteOp>(dst, count, twin::Elements(src));
}

template <class T, class A, class B>
ASCTWIN_API void Where(const LocalTensor<T>& dst, const A& if_true, const B& if_false,
                       const LocalTensor<bool>& condition, int64_t count) {
  ASCTWIN_ENTER();
  twin::MapEach<twin::WhereOp, twin::Spread::kChosen>(dst, count, twin::Elements(condition),
                                                      twin::ElementsOrValue<T>(if_true),
                                                      twin::ElementsOrValue<T>(if_false));
}

// Each limit is a value, or fills a tensor.
template <class T>
class NumericLimits {
  static constexpr asctwin::Dtype kDtype = asctwin::kDtypeOf<T>;
  static constexpr bool kFloat = asctwin::IsFloat(kDtype);

  // `top_bits` go into the top two bits of the mantissa.
  static constexpr T NonFinite(bool negative, uint64_t top_bits) {
    static_assert(twin::Float<T>, "only half, bfloat16_t and float have infinities and NaNs");
    constexpr asctwin::FloatLayout kLayout = asctwin::LayoutOf(kDtype);
    return asctwin::FromCode<T>((negative ? asctwin::SignBit(kDtype) : 0) | (kLayout.max_code + 1) |
                                top_bits << (kLayout.mantissa_bits - 2));
  }
  static constexpr uint64_t MaxCode() {
    return kFloat ? asctwin::LayoutOf(kDtype).max_code : asctwin::IntegerMax(kDtype);
  }

 public:
#define ASCTWIN_LIMIT(name, ...)                                            \
  static constexpr T name() { return __VA_ARGS__; }                         \
  ASCTWIN_API static void name(const LocalTensor<T>& dst, uint32_t count) { \
    ASCTWIN_ENTER();                                                        \
    Duplicate(dst, name(), count);                                          \
  }
  ASCTWIN_LIMIT(Max, asctwin::FromCode<T>(MaxCode()))
  ASCTWIN_LIMIT(Lowest, asctwin::FromCode<T>(asctwin::SignBit(kDtype) | (kFloat ? MaxCode() : 0)))
  ASCTWIN_LIMIT(Min, kFloat ? asctwin::FromCode<T>(uint64_t{1}
                                                   << asctwin::LayoutOf(kDtype).mantissa_bits)
                            : Lowest())
  ASCTWIN_LIMIT(DeNormMin, asctwin::FromCode<T>(kFloat ? 1 : 0))
  ASCTWIN_LIMIT(Infinity, NonFinite(false, 0))
  ASCTWIN_LIMIT(NegativeInfinity, NonFinite(true, 0))
  ASCTWIN_LIMIT(QuietNaN, NonFinite(false, 2))
  ASCTWIN_LIMIT(SignalingNaN, NonFinite(false, 1))
#undef ASCTWIN_LIMIT
};

}  // namespace AscendC::inline ASCTWIN_ABI

#undef ASCTWIN_LIST
#undef ASCTWIN_CONFIGURED
#undef ASCTWIN_BITWISE
#undef ASCTWIN_LOGICAL
#undef ASCTWIN_LOGICAL_SCALAR
#undef ASCTWIN_TEST
