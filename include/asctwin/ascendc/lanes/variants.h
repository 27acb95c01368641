// The element operations whose results differ between generations. The launch's chip picks one.
#pragma once

#include <limits>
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

// a * b + c, where the product overflows or saturates by itself, and may be rounded too.
template <bool kRoundsProduct>
struct SteppedFmaOp : FloatOperation {
  template <class T, class V>
  ASCTWIN_INLINE static V Lanes(V a, V b, V c) {
    const V exact = hn::Mul(a, b);
    V product = exact;
    if constexpr (std::is_same_v<T, half>) {
      const bool saturates = HalfArithmeticSaturates(device::CurrentCore().control);
      product = lanes::Decode<Dtype::kF16>(lanes::Encode<Dtype::kF16, Rounding::kRint>(
          exact, saturates ? Saturation::kOn : Saturation::kOff));
    }
    if constexpr (kRoundsProduct) return hn::Add(product, c);
    const float largest = std::is_same_v<T, half> ? 65504 : std::numeric_limits<float>::max();
    const auto fits = hn::Le(hn::Abs(exact), hn::Set(hn::DFromV<V>(), largest));
    return hn::IfThenElse(fits, FmaOp::Lanes<T>(a, b, c), hn::Add(product, c));
  }
};

// NaN is not unequal to anything either.
struct OrderedUnequalOp : CompareOp<AscendC::CMPMODE::NE> {
  template <class T, class V>
  ASCTWIN_INLINE static V Lanes(V a, V b) {
    return hn::VecFromMask(hn::DFromV<V>(), hn::Or(hn::Lt(a, b), hn::Lt(b, a)));
  }
};

// An operation whose result is then cast to a narrower type.
template <class Op>
struct BeforeNarrowing : Op {};

template <class Op>
struct ClampedThenReluOp : Operation {
  template <class T>
  static constexpr bool kPerElement = true;
  template <class T>
  ASCTWIN_INLINE static T One(T a, T b) {
    const T result = Op::Clamped(a, b);
    return result > 0 ? result : 0;
  }
};

// `Type` takes an operation's place, for those element types, on a chip that has `kChosenBy`.
template <class Op>
struct Variant {
  template <class T>
  static constexpr bool kCovers = false;
};

template <class Op, bool arch::Arithmetic::*kRule, class... Element>
struct ReplacedBy {
  using Type = Op;
  static constexpr auto kChosenBy = kRule;
  template <class T>
  static constexpr bool kCovers = OneOf<T, Element...>;
};

template <class Op>
using KeepingSubnormals = ReplacedBy<Op, &arch::Arithmetic::keeps_subnormals, half, float>;
template <float (*kEstimate)(float)>
using Estimated =
    ReplacedBy<EstimateOp<kEstimate>, &arch::Arithmetic::estimates_reciprocals, half, float>;
template <class Op>
using Stepped = ReplacedBy<Op, &arch::Arithmetic::multiplies_then_adds, half, float>;

// clang-format off
template <> struct Variant<ExpOp<true>> : KeepingSubnormals<ExpOp<false>> {};
template <> struct Variant<SqrtOp<true>> : KeepingSubnormals<SqrtOp<false>> {};
template <> struct Variant<DivOp<true>> : KeepingSubnormals<DivOp<false>> {};
template <const LogBase& kBase> struct Variant<LogOp<kBase, true>> : KeepingSubnormals<LogOp<kBase, false>> {};
template <> struct Variant<ReciprocalOp<true>> : Estimated<EstimateReciprocal> {};
template <> struct Variant<RsqrtOp<true>> : Estimated<EstimateReciprocalSqrt> {};
template <> struct Variant<FmaOp> : Stepped<SteppedFmaOp<false>> {};
template <> struct Variant<ByOldResult<FmaOp>> : Stepped<SteppedFmaOp<true>> {};
template <> struct Variant<ByOldResult<ThenReluOp<FmaOp>>> : Stepped<ThenReluOp<SteppedFmaOp<true>>> {};
template <> struct Variant<MulOp>
    : ReplacedBy<MulScalarOp, &arch::Arithmetic::saturates_product, half, int16_t, int32_t> {};
template <> struct Variant<CompareOp<AscendC::CMPMODE::NE>>
    : ReplacedBy<OrderedUnequalOp, &arch::Arithmetic::nan_fails_every_test, half, float> {};
template <class Op> struct Variant<BeforeNarrowing<ThenReluOp<Op>>>
    : ReplacedBy<ClampedThenReluOp<Op>, &arch::Arithmetic::narrows_whole_sum, int16_t> {};
// clang-format on

// kernel_of.template operator()<Op>(), for the operation that the launch's chip has.
template <class Op, class T, class KernelOf>
ASCTWIN_INLINE auto ForThisChip(KernelOf kernel_of) {
  if constexpr (Variant<Op>::template kCovers<T>) {
    if (device::CurrentChip().vector.arithmetic.*Variant<Op>::kChosenBy)
      return kernel_of.template operator()<typename Variant<Op>::Type>();
  }
  return kernel_of.template operator()<Op>();
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI
