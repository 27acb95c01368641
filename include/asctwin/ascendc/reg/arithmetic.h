// Element-wise arithmetic and logic on registers. Any operand may be the result too.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/reg/execute.h"
#include "asctwin/ascendc/reg/masks.h"

namespace AscendC::Reg {

struct DivSpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  bool precisionMode = false;
  DivAlgo algo = DivAlgo::INTRINSIC;
};
struct SqrtSpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  bool precisionMode = false;
  SqrtAlgo algo = SqrtAlgo::INTRINSIC;
};
template <class Algo>
struct SpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  Algo algo = Algo::INTRINSIC;
};
using ExpSpecificMode = SpecificMode<ExpAlgo>;
using LnSpecificMode = SpecificMode<LnAlgo>;
using LogSpecificMode = SpecificMode<LogAlgo>;
using Log2SpecificMode = SpecificMode<Log2Algo>;
using Log10SpecificMode = SpecificMode<Log10Algo>;

}  // namespace AscendC::Reg

namespace asctwin::vec::inline ASCTWIN_ABI {

// An instruction's mode is a MaskMergeMode, or points to a SpecificMode.
constexpr MaskMergeMode MergeModeOf(MaskMergeMode mode) { return mode; }
constexpr MaskMergeMode MergeModeOf(const auto* mode) { return mode->mrgMode; }
constexpr bool Flushes(MaskMergeMode /*mode*/) { return true; }
constexpr bool Flushes(const auto* mode) { return FlushesSubnormals(mode->algo); }
constexpr bool Flushes(const AscendC::Reg::SqrtSpecificMode* mode) {
  return !mode->precisionMode && FlushesSubnormals(mode->algo);
}

// The carry out of a + b + carry_in, where subtraction adds the inverse of b.
template <bool kSubtract, class R>
ASCTWIN_INLINE void AddWithCarry(MaskReg& carry_out, R& dst, const R& a, const R& b,
                                 const MaskReg& carry_in, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE(Arithmetic with a carry, OneOf<ElementOf<R>, int32_t, uint32_t>);
  Register carries = Expand(carry_in);
  R sums;
  for (int i = 0; i < kLanesOf<R>; ++i) {
    const uint32_t addend = Read<uint32_t>(b.reg[0].bytes, i) ^ (kSubtract ? ~0U : 0);
    const uint64_t sum =
        uint64_t{Read<uint32_t>(a.reg[0].bytes, i)} + addend + carry_in.bits.Test(4 * i);
    Write<uint32_t>(sums.reg[0].bytes, i, sum);
    Write<uint32_t>(carries.bytes, i, sum >> 32);
  }
  Taint<4>(sums.reg[0], a.reg[0], b.reg[0]);
  TaintByMask(sums.reg[0], carry_in, 4);
  Taint<4>(carries, sums.reg[0]);
  Compute<CopyOp, MaskMergeMode::ZEROING>(dst, mask, sums);
  carry_out = Both(Contract(carries), mask);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

#define ASCTWIN_REG_UNARY(name, ...)                                                         \
  template <class T = DefaultType, auto kMode = MaskMergeMode::ZEROING, twin::AnyRegister U> \
  ASCTWIN_API_INLINE void name(U& dst, const U& src, const MaskReg& mask) {                  \
    using Op = twin::__VA_ARGS__;                                                            \
    ASCTWIN_REQUIRE_TYPE(name, Op::template kTakes<twin::ElementOf<U>>);                     \
    twin::Compute<Op, twin::MergeModeOf(kMode)>(dst, mask, src);                             \
  }

// The arguments after the operation are its operands.
#define ASCTWIN_REG_BINARY(name, operation, ...)                                             \
  template <class T = DefaultType, auto kMode = MaskMergeMode::ZEROING, twin::AnyRegister U> \
  ASCTWIN_API_INLINE void name(U& dst, const U& a, const U& b, const MaskReg& mask) {        \
    using Op = twin::operation;                                                              \
    ASCTWIN_REQUIRE_TYPE(name, Op::template kTakes<twin::ElementOf<U>>);                     \
    twin::Compute<Op, twin::MergeModeOf(kMode)>(dst, mask, __VA_ARGS__);                     \
  }

#define ASCTWIN_REG_SCALAR(name, operation, ...)                                          \
  template <class T = DefaultType, class U, MaskMergeMode kMode = MaskMergeMode::ZEROING, \
            twin::AnyRegister S>                                                          \
  ASCTWIN_API_INLINE void name(S& dst, const S& src, U scalar, const MaskReg& mask) {     \
    using Op = twin::operation;                                                           \
    ASCTWIN_REQUIRE_TYPE(name, Op::template kTakes<twin::ElementOf<S>>);                  \
    twin::Compute<Op, kMode>(dst, mask, src, __VA_ARGS__);                                \
  }

#define ASCTWIN_REG_SHIFT(name, left)                                                            \
  template <class T = DefaultType, class U = DefaultType,                                        \
            MaskMergeMode kMode = MaskMergeMode::ZEROING, twin::AnyRegister S,                   \
            twin::AnyRegister V>                                                                 \
  ASCTWIN_API_INLINE void name(S& dst, const S& src, const V& counts, const MaskReg& mask) {     \
    ASCTWIN_REQUIRE_TYPE(name,                                                                   \
                         twin::Integer<twin::ElementOf<S>>&& twin::Integer<twin::ElementOf<V>>&& \
                                     twin::kWidthOf<S> == twin::kWidthOf<V> &&                   \
                             S::REG_NUM == V::REG_NUM);                                          \
    twin::Compute<twin::ShiftOp<left>, kMode>(dst, mask, src, counts);                           \
  }                                                                                              \
  ASCTWIN_REG_SCALAR(name##s, ShiftOp<left>, twin::ScalarFor<S>(twin::ShiftCount(scalar)))

namespace AscendC::Reg::inline ASCTWIN_ABI {

ASCTWIN_REG_UNARY(Abs, AbsOp)
ASCTWIN_REG_UNARY(Neg, NegOp)
ASCTWIN_REG_UNARY(Relu, ReluOp)
ASCTWIN_REG_UNARY(Not, NotOp)
ASCTWIN_REG_UNARY(Exp, ExpOp<twin::Flushes(kMode)>)
ASCTWIN_REG_UNARY(Sqrt, SqrtOp<twin::Flushes(kMode)>)
ASCTWIN_REG_UNARY(Ln, LogOp<asctwin::kBaseE, twin::Flushes(kMode)>)
ASCTWIN_REG_UNARY(Log, LogOp<asctwin::kBaseE, twin::Flushes(kMode)>)
ASCTWIN_REG_UNARY(Log2, LogOp<asctwin::kBase2, twin::Flushes(kMode)>)
ASCTWIN_REG_UNARY(Log10, LogOp<asctwin::kBase10, twin::Flushes(kMode)>)

ASCTWIN_REG_BINARY(Add, AddOp, a, b)
ASCTWIN_REG_BINARY(Sub, SubOp, a, b)
ASCTWIN_REG_BINARY(Mul, MulOp, a, b)
ASCTWIN_REG_BINARY(Div, DivOp<twin::Flushes(kMode)>, a, b)
ASCTWIN_REG_BINARY(Max, MaxOp, a, b)
ASCTWIN_REG_BINARY(Min, MinOp, a, b)
ASCTWIN_REG_BINARY(Prelu, LeakyReluOp, a, b)
ASCTWIN_REG_BINARY(AbsSub, AbsSubOp, a, b)
ASCTWIN_REG_BINARY(And, AndOp, a, b)
ASCTWIN_REG_BINARY(Or, OrOp, a, b)
ASCTWIN_REG_BINARY(Xor, XorOp, a, b)
ASCTWIN_REG_BINARY(MulAddDst, FmaOp, a, b, dst)
ASCTWIN_REG_BINARY(MulDstAdd, FmaOp, dst, a, b)

ASCTWIN_REG_SCALAR(Adds, AddOp, twin::ScalarFor<S>(scalar))
ASCTWIN_REG_SCALAR(Muls, MulOp, twin::ScalarFor<S>(scalar))
ASCTWIN_REG_SCALAR(Maxs, MaxOp, twin::ScalarFor<S>(scalar))
ASCTWIN_REG_SCALAR(Mins, MinOp, twin::ScalarFor<S>(scalar))
ASCTWIN_REG_SCALAR(LeakyRelu, LeakyReluOp, twin::ScalarFor<S>(scalar))
ASCTWIN_REG_SCALAR(Axpy, FmaOp, twin::ScalarFor<S>(scalar), dst)

ASCTWIN_REG_SHIFT(ShiftLeft, true)
ASCTWIN_REG_SHIFT(ShiftRight, false)

template <class T = DefaultType, twin::SingleRegister U>
ASCTWIN_API void AddC(MaskReg& carry, U& dst, const U& a, const U& b, const MaskReg& carry_in,
                      const MaskReg& mask) {
  twin::AddWithCarry<false>(carry, dst, a, b, carry_in, mask);
}

template <class T = DefaultType, twin::SingleRegister U>
ASCTWIN_API void Add(MaskReg& carry, U& dst, const U& a, const U& b, const MaskReg& mask) {
  AddC(carry, dst, a, b, twin::KnownMask({}), mask);
}

// A set carry means that nothing was borrowed.
template <class T = DefaultType, twin::SingleRegister U>
ASCTWIN_API void SubC(MaskReg& carry, U& dst, const U& a, const U& b, const MaskReg& carry_in,
                      const MaskReg& mask) {
  twin::AddWithCarry<true>(carry, dst, a, b, carry_in, mask);
}

template <class T = DefaultType, twin::SingleRegister U>
ASCTWIN_API void Sub(MaskReg& carry, U& dst, const U& a, const U& b, const MaskReg& mask) {
  SubC(carry, dst, a, b, twin::KnownMask(twin::ByteMask::All()), mask);
}

template <class T = DefaultType, twin::SingleRegister U>
ASCTWIN_API_INLINE void Mull(U& low, U& high, const U& a, const U& b, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE(Mull, asctwin::OneOf<twin::ElementOf<U>, int32_t, uint32_t>);
  U product;
  Mul(product, a, b, mask);
  twin::Compute<twin::MulHighOp, MaskMergeMode::ZEROING>(high, mask, a, b);
  twin::Assign(low.reg[0], product.reg[0]);
}

// The magnitude of complex numbers. From a single register they fill the result's first half.
template <class T = DefaultType, class U = DefaultType,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, twin::SingleRegister S, twin::AnyRegister V>
requires twin::ComplexNumber<twin::ElementOf<V>> ASCTWIN_API void Abs(S& dst, const V& src,
                                                                      const MaskReg& mask) {
  using Part = twin::ElementOf<S>;
  ASCTWIN_REQUIRE_TYPE(Abs, std::is_same_v<twin::ElementOf<V>, Complex<Part>>);
  if constexpr (V::REG_NUM == 2) {
    twin::WriteMasked<kMode>(dst, mask, [&](twin::Register& result) ASCTWIN_LAMBDA {
      twin::ComputeFlat<twin::HypotOp, Part>(result, src.reg[0], src.reg[1]);
    });
  } else {
    twin::Contents<2> padded = {};
    twin::MoveBytes([](uint8_t* to, const uint8_t* from)
                        ASCTWIN_LAMBDA { twin::CopyChunks(to, from); },
                    padded, src.reg[0]);
    RegTensor<Complex<Part>, RegTraitNumTwo> parts;
    twin::Deinterleave<sizeof(Part)>(parts.reg[0], parts.reg[1], padded);
    MaskReg packed;
    Pack(packed, mask);
    Abs<T, U, kMode>(dst, parts, packed);
  }
}

}  // namespace AscendC::Reg::inline ASCTWIN_ABI

#undef ASCTWIN_REG_UNARY
#undef ASCTWIN_REG_BINARY
#undef ASCTWIN_REG_SCALAR
#undef ASCTWIN_REG_SHIFT
