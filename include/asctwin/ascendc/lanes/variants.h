// The element operations whose results differ between generations. The launch's chip picks one.
#pragma once

#include <type_traits>

#include "asctwin/arch/generation.h"
#include "asctwin/ascendc/lanes/operations.h"
#include "asctwin/numerics/estimates.h"

namespace asctwin::vec::inline ASCTWIN_ABI {

template <float (*kEstimate)(float)>
struct EstimateOp : FloatOperation {
  template <class T>
  static constexpr bool kPerElement = true;
  template <class T>
  ASCTWIN_INLINE static T One(T x) {
    return ConvertValue<T>(kEstimate(x));
  }
};

// A multiply-add that multiplies by the result's old value, as FusedMulAdd does.
template <class Op>
struct ByOldResult : Op {};

// a * b + c, rounded twice.
struct UnfusedOp : FloatOperation {
  template <class T, class V>
  ASCTWIN_INLINE static V Lanes(V a, V b, V c) {
    V product = hn::Mul(a, b);
    if constexpr (std::is_same_v<T, half>) {
      product = lanes::Decode<Dtype::kF16>(
          lanes::Encode<Dtype::kF16, Rounding::kRint>(product, Saturation::kOff));
    }
    return hn::Add(product, c);
  }
};

// `Type` takes an operation's place on a chip that has `kChosenBy`.
template <class Op>
struct Variant {};

template <class Op, bool arch::Arithmetic::*kRule>
struct ReplacedBy {
  using Type = Op;
  static constexpr auto kChosenBy = kRule;
};

template <class Op>
using KeepingSubnormals = ReplacedBy<Op, &arch::Arithmetic::keeps_subnormals>;
template <float (*kEstimate)(float)>
using Estimated = ReplacedBy<EstimateOp<kEstimate>, &arch::Arithmetic::estimates_reciprocals>;
template <class Op>
using Unfused = ReplacedBy<Op, &arch::Arithmetic::rounds_product>;

// clang-format off
template <> struct Variant<ExpOp<true>> : KeepingSubnormals<ExpOp<false>> {};
template <> struct Variant<SqrtOp<true>> : KeepingSubnormals<SqrtOp<false>> {};
template <> struct Variant<DivOp<true>> : KeepingSubnormals<DivOp<false>> {};
template <const LogBase& kBase> struct Variant<LogOp<kBase, true>> : KeepingSubnormals<LogOp<kBase, false>> {};
template <> struct Variant<ReciprocalOp<true>> : Estimated<EstimateReciprocal> {};
template <> struct Variant<RsqrtOp<true>> : Estimated<EstimateReciprocalSqrt> {};
template <> struct Variant<ByOldResult<FmaOp>> : Unfused<UnfusedOp> {};
template <> struct Variant<ByOldResult<ThenReluOp<FmaOp>>> : Unfused<ThenReluOp<UnfusedOp>> {};
template <> struct Variant<MulOp> : ReplacedBy<MulScalarOp, &arch::Arithmetic::saturates_product> {};
// clang-format on

// A product of floats never saturates, and the chips that differ have few other types.
template <class Op, class T>
concept HasVariant = requires {
  typename Variant<Op>::Type;
}
&&(std::is_same_v<Op, MulOp> ? OneOf<T, half, int16_t, int32_t> : HalfOrFloat<T>);

}  // namespace asctwin::vec::inline ASCTWIN_ABI
