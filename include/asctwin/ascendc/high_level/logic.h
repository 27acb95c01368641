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

template <class T, bool kScalar>
ASCTWIN_INLINE Stretch First(int64_t count, const Typed<T, kScalar>& source) {
  return {source.operand.start, kDtypeOrCode<T>, kScalar ? 0 : count};
}

template <class Op, Spread kSpread = Spread::kElements, class To, class... Source>
ASCTWIN_INLINE void MapEach(Routine routine, const ScratchSpace& scratch,
                            const LocalTensor<To>& dst, int64_t count, const Source&... sources) {
  Call description = {routine,
                      {kDtypeOrCode<To>, 1, count},
                      scratch,
                      {First(count, dst)},
                      {First(count, sources)...}};
  for (const Stretch& source : description.sources) {
    if (Bits(source.dtype) > Bits(description.workload.dtype))
      description.workload.dtype = source.dtype;
  }
  const Composite call(description);
  Run(Opcode::kSelect,
      {EachKernel<Op, To, Source...>, kSpread, Elements(dst).operand, {sources.operand...}},
      Extent::Count(count));
}

template <int kIndex>
inline constexpr AscendC::BinaryConfig kScalarAt = {kIndex};

}  // namespace asctwin::vec::inline ASCTWIN_ABI

#define ASCTWIN_CONFIG(name, constant)    \
  using name##Config = ReuseSourceConfig; \
  inline constexpr name##Config constant = {};
#define ASCTWIN_BITWISE(name, constant)                                              \
  ASCTWIN_CONFIG(Bitwise##name, constant)                                            \
  template <Bitwise##name##Config = constant, class T, class U>                      \
  ASCTWIN_API void Bitwise##name(const LocalTensor<T>& dst, const LocalTensor<U>& a, \
                                 const LocalTensor<U>& b, int64_t count) {           \
    ASCTWIN_ENTER();                                                                 \
    ASCTWIN_REQUIRE_TYPE(Bitwise##name, twin::Integer<T>&& std::is_same_v<T, U>);    \
    twin::MapValues<twin::name##Op>({twin::Routine::kBitwise}, dst, count, a, b);    \
  }
#define ASCTWIN_LOGICAL(name, constant)                                                       \
  ASCTWIN_CONFIG(name, constant)                                                              \
  template <name##Config = constant, class T, class U>                                        \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& a,                   \
                        const LocalTensor<U>& b, int64_t count) {                             \
    ASCTWIN_ENTER();                                                                          \
    twin::MapEach<twin::name##Op>(twin::Routine::kLogical, {}, dst, count, twin::Elements(a), \
                                  twin::Elements(b));                                         \
  }
#define ASCTWIN_LOGICAL_SCALAR(name, constant)                                                 \
  template <name##sConfig kConfig = constant, class T, class A, class B>                       \
  ASCTWIN_API void name##s(const LocalTensor<T>& dst, const A& a, const B& b, int64_t count) { \
    ASCTWIN_ENTER();                                                                           \
    using U = twin::TensorElement<A, B>;                                                       \
    twin::MapEach<twin::name##Op>(                                                             \
        twin::Routine::kLogical, {}, dst, count,                                               \
        twin::Side<0, U, twin::kScalarAt<kConfig.scalarTensorIndex>>(a, b),                    \
        twin::Side<1, U, twin::kScalarAt<kConfig.scalarTensorIndex>>(b, a));                   \
  }
#define ASCTWIN_TEST(name, constant)                                                           \
  ASCTWIN_CONFIG(name, constant)                                                               \
  template <name##Config = constant, class T, class U>                                         \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& src,                  \
                        const twin::OptionalScratch& scratch, int64_t count) {                 \
    ASCTWIN_ENTER();                                                                           \
    ASCTWIN_REQUIRE_TYPE(name, twin::Float<U>);                                                \
    twin::MapEach<twin::name##Op>(twin::Routine::k##name, scratch, dst, count,                 \
                                  twin::Elements(src));                                        \
  }                                                                                            \
  template <name##Config = constant, class T, class U>                                         \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, int64_t count) { \
    ASCTWIN_ENTER();                                                                           \
    name(dst, src, twin::kFreeUb, count);                                                      \
  }

namespace AscendC::inline ASCTWIN_ABI {

ASCTWIN_BITWISE(And, DEFAULT_BITWISE_AND_CONFIG)
ASCTWIN_BITWISE(Or, DEFAULT_BITWISE_OR_CONFIG)
ASCTWIN_BITWISE(Xor, DEFAULT_BITWISE_XOR_CONFIG)

ASCTWIN_CONFIG(BitwiseNot, DEFAULT_BITWISE_NOT_CONFIG)
template <BitwiseNotConfig = DEFAULT_BITWISE_NOT_CONFIG, class T, class U>
ASCTWIN_API void BitwiseNot(const LocalTensor<T>& dst, const LocalTensor<U>& src, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(BitwiseNot, twin::Integer<T> && std::is_same_v<T, U>);
  twin::MapValues<twin::NotOp>({twin::Routine::kBitwise}, dst, count, src);
}

ASCTWIN_LOGICAL(LogicalAnd, DEFAULT_LOGICAL_AND_CONFIG)
ASCTWIN_LOGICAL(LogicalOr, DEFAULT_LOGICAL_OR_CONFIG)
ASCTWIN_LOGICAL(LogicalXor, DEFAULT_LOGICAL_XOR_CONFIG)
ASCTWIN_LOGICAL_SCALAR(LogicalAnd, DEFAULT_LOGICAL_ANDS_CONFIG)
ASCTWIN_LOGICAL_SCALAR(LogicalOr, DEFAULT_LOGICAL_ORS_CONFIG)

ASCTWIN_CONFIG(LogicalNot, DEFAULT_LOGICAL_NOT_CONFIG)
template <LogicalNotConfig = DEFAULT_LOGICAL_NOT_CONFIG, class T, class U>
ASCTWIN_API void LogicalNot(const LocalTensor<T>& dst, const LocalTensor<U>& src, int64_t count) {
  ASCTWIN_ENTER();
  twin::MapEach<twin::LogicalNotOp>(twin::Routine::kLogical, {}, dst, count, twin::Elements(src));
}

ASCTWIN_TEST(IsNan, DEFAULT_IS_NAN_CONFIG)
ASCTWIN_TEST(IsInf, DEFAULT_IS_INF_CONFIG)

template <class T, class U>
ASCTWIN_API void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(IsFinite, twin::Float<T>);
  twin::MapEach<twin::IsFiniteOp>(twin::Routine::kIsFinite, {}, dst, count, twin::Elements(src));
}

template <class T, class A, class B>
ASCTWIN_API void Where(const LocalTensor<T>& dst, const A& if_true, const B& if_false,
                       const LocalTensor<bool>& condition, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Where, "", T);
  twin::MapEach<twin::WhereOp, twin::Spread::kChosen>(
      twin::Routine::kWhere, {}, dst, count, twin::Elements(condition),
      twin::ElementsOrValue<T>(if_true), twin::ElementsOrValue<T>(if_false));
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
  static constexpr T Max() { return asctwin::FromCode<T>(MaxCode()); }
  static constexpr T Lowest() {
    return asctwin::FromCode<T>(asctwin::SignBit(kDtype) | (kFloat ? MaxCode() : 0));
  }
  static constexpr T Min() {
    return kFloat ? asctwin::FromCode<T>(uint64_t{1} << asctwin::LayoutOf(kDtype).mantissa_bits)
                  : Lowest();
  }
  static constexpr T DeNormMin() { return asctwin::FromCode<T>(kFloat ? 1 : 0); }
  static constexpr T Infinity() { return NonFinite(/*negative=*/false, 0); }
  static constexpr T NegativeInfinity() { return NonFinite(/*negative=*/true, 0); }
  static constexpr T QuietNaN() { return NonFinite(/*negative=*/false, 2); }
  static constexpr T SignalingNaN() { return NonFinite(/*negative=*/false, 1); }

#define ASCTWIN_FILLS_WITH(name)                                            \
  ASCTWIN_API static void name(const LocalTensor<T>& dst, uint32_t count) { \
    ASCTWIN_ENTER();                                                        \
    Duplicate(dst, name(), count);                                          \
  }
  ASCTWIN_FILLS_WITH(Max)
  ASCTWIN_FILLS_WITH(Lowest)
  ASCTWIN_FILLS_WITH(Min)
  ASCTWIN_FILLS_WITH(DeNormMin)
  ASCTWIN_FILLS_WITH(Infinity)
  ASCTWIN_FILLS_WITH(NegativeInfinity)
  ASCTWIN_FILLS_WITH(QuietNaN)
  ASCTWIN_FILLS_WITH(SignalingNaN)
#undef ASCTWIN_FILLS_WITH
};

}  // namespace AscendC::inline ASCTWIN_ABI

#undef ASCTWIN_CONFIG
#undef ASCTWIN_BITWISE
#undef ASCTWIN_LOGICAL
#undef ASCTWIN_LOGICAL_SCALAR
#undef ASCTWIN_TEST
