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

// Some algorithms take fewer types than their function does.
template <auto kMode, class T>
ASCTWIN_INLINE void AcceptAlgorithm() {
  using Mode = std::remove_cvref_t<std::remove_pointer_t<decltype(kMode)>>;
  if constexpr (std::is_same_v<Mode, AscendC::Reg::DivSpecificMode>) {
    using enum AscendC::DivAlgo;
    if constexpr (kMode->algo == DIFF_COMPENSATION) {
      ASCTWIN_ACCEPTED(Reg::Div, "DIFF_COMPENSATION", T);
    } else if constexpr (kMode->algo == PRECISION_0ULP_FTZ_TRUE) {
      ASCTWIN_ACCEPTED(Reg::Div, "PRECISION_0ULP_FTZ_TRUE", T);
    } else if constexpr (kMode->algo == PRECISION_0ULP_FTZ_FALSE) {
      ASCTWIN_ACCEPTED(Reg::Div, "PRECISION_0ULP_FTZ_FALSE", T);
    } else if constexpr (kMode->algo == PRECISION_1ULP_FTZ_FALSE) {
      ASCTWIN_ACCEPTED(Reg::Div, "PRECISION_1ULP_FTZ_FALSE", T);
    }
  } else if constexpr (std::is_same_v<Mode, AscendC::Reg::SqrtSpecificMode>) {
    using enum AscendC::SqrtAlgo;
    if constexpr (kMode->algo == FAST_INVERSE) {
      ASCTWIN_ACCEPTED(Reg::Sqrt, "FAST_INVERSE", T);
    } else if constexpr (kMode->algo == PRECISION_0ULP_FTZ_FALSE) {
      ASCTWIN_ACCEPTED(Reg::Sqrt, "PRECISION_0ULP_FTZ_FALSE", T);
    }
  }
}

// The carry out of a + b + carry_in, where subtraction adds the inverse of b.
template <class Op, class R>
ASCTWIN_INLINE void AddWithCarry(MaskReg& carry_out, R& dst, const R& a, const R& b,
                                 const MaskReg& carry_in, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE(Arithmetic with a carry, OneOf<ElementOf<R>, int32_t, uint32_t>);
  Register carries = Expand(carry_in);
  R sums;
  for (int i = 0; i < kLanesOf<R>; ++i) {
    const uint32_t addend =
        Read<uint32_t>(b.reg[0].bytes, i) ^ (std::is_same_v<Op, SubOp> ? ~0U : 0);
    const uint64_t sum =
        uint64_t{Read<uint32_t>(a.reg[0].bytes, i)} + addend + carry_in.bits.Test(4 * i);
    Write<uint32_t>(sums.reg[0].bytes, i, sum);
    Write<uint32_t>(carries.bytes, i, sum >> 32);
  }
  Taint<4>(sums.reg[0], a.reg[0], b.reg[0]);
  TaintByMask(sums.reg[0], carry_in, 4);
  Taint<4>(carries, sums.reg[0]);
  Apply<CopyOp, MaskMergeMode::ZEROING>(dst, mask, sums);
  carry_out = Both(Contract(carries), mask);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

#define ASCTWIN_REG_UNARY(name, ...)                                                         \
  template <class T = DefaultType, auto kMode = MaskMergeMode::ZEROING, twin::AnyRegister U> \
  ASCTWIN_API_INLINE void name(U& dst, const U& src, const MaskReg& mask) {                  \
    using Op = twin::__VA_ARGS__;                                                            \
    ASCTWIN_REQUIRE_TYPE(name, Op::template kTakes<twin::ElementOf<U>>);                     \
    ASCTWIN_ACCEPTED_IN_MODE(Reg::name, twin::MergeModeOf(kMode), twin::ElementOf<U>);       \
    twin::AcceptAlgorithm<kMode, twin::ElementOf<U>>();                                      \
    twin::Compute<Op, twin::MergeModeOf(kMode)>(__func__, dst, mask, src);                   \
  }

#define ASCTWIN_REG_BINARY(name, operation)                                                  \
  template <class T = DefaultType, auto kMode = MaskMergeMode::ZEROING, twin::AnyRegister U> \
  ASCTWIN_API_INLINE void name(U& dst, const U& a, const U& b, const MaskReg& mask) {        \
    using Op = twin::operation;                                                              \
    ASCTWIN_REQUIRE_TYPE(name, Op::template kTakes<twin::ElementOf<U>>);                     \
    ASCTWIN_ACCEPTED_IN_MODE(Reg::name, twin::MergeModeOf(kMode), twin::ElementOf<U>);       \
    twin::AcceptAlgorithm<kMode, twin::ElementOf<U>>();                                      \
    twin::Compute<Op, twin::MergeModeOf(kMode)>(__func__, dst, mask, a, b);                  \
  }

#define ASCTWIN_REG_SCALAR(name, operation)                                               \
  template <class T = DefaultType, class U, MaskMergeMode kMode = MaskMergeMode::ZEROING, \
            twin::AnyRegister S>                                                          \
  ASCTWIN_API_INLINE void name(S& dst, const S& src, U scalar, const MaskReg& mask) {     \
    using Op = twin::operation;                                                           \
    ASCTWIN_REQUIRE_TYPE(name, Op::template kTakes<twin::ElementOf<S>>);                  \
    ASCTWIN_ACCEPTED_IN_MODE(Reg::name, kMode, twin::ElementOf<S>);                       \
    twin::Compute<Op, kMode>(__func__, dst, mask, src, twin::ScalarFor<S>(scalar));       \
  }

#define ASCTWIN_REG_SHIFT(name, operation)                                                       \
  template <class T = DefaultType, class U = DefaultType,                                        \
            MaskMergeMode kMode = MaskMergeMode::ZEROING, twin::AnyRegister S,                   \
            twin::AnyRegister V>                                                                 \
  ASCTWIN_API_INLINE void name(S& dst, const S& src, const V& counts, const MaskReg& mask) {     \
    ASCTWIN_REQUIRE_TYPE(name,                                                                   \
                         twin::Integer<twin::ElementOf<S>>&& twin::Integer<twin::ElementOf<V>>&& \
                                     twin::kWidthOf<S> == twin::kWidthOf<V> &&                   \
                             S::REG_NUM == V::REG_NUM);                                          \
    ASCTWIN_ACCEPTED_IN_MODE(Reg::name, kMode, twin::ElementOf<S>, twin::ElementOf<V>);          \
    twin::Compute<twin::operation, kMode>(__func__, dst, mask, src, counts);                     \
  }                                                                                              \
  template <class T = DefaultType, class U, MaskMergeMode kMode = MaskMergeMode::ZEROING,        \
            twin::AnyRegister S>                                                                 \
  ASCTWIN_API_INLINE void name##s(S& dst, const S& src, U count, const MaskReg& mask) {          \
    ASCTWIN_REQUIRE_TYPE(name##s, twin::Integer<twin::ElementOf<S>>);                            \
    ASCTWIN_ACCEPTED_IN_MODE(Reg::name##s, kMode, twin::ElementOf<S>, U);                        \
    twin::Compute<twin::operation, kMode>(__func__, dst, mask, src,                              \
                                          twin::ScalarFor<S>(twin::ShiftCount(count)));          \
  }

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

ASCTWIN_REG_BINARY(Add, AddOp)
ASCTWIN_REG_BINARY(Sub, SubOp)
ASCTWIN_REG_BINARY(Mul, MulOp)
ASCTWIN_REG_BINARY(Div, DivOp<twin::Flushes(kMode)>)
ASCTWIN_REG_BINARY(Max, MaxOp)
ASCTWIN_REG_BINARY(Min, MinOp)
ASCTWIN_REG_BINARY(Prelu, LeakyReluOp)
ASCTWIN_REG_BINARY(AbsSub, AbsSubOp)
ASCTWIN_REG_BINARY(And, AndOp)
ASCTWIN_REG_BINARY(Or, OrOp)
ASCTWIN_REG_BINARY(Xor, XorOp)

ASCTWIN_REG_SCALAR(Adds, AddOp)
ASCTWIN_REG_SCALAR(Muls, MulScalarOp)
ASCTWIN_REG_SCALAR(Maxs, MaxOp)
ASCTWIN_REG_SCALAR(Mins, MinOp)
ASCTWIN_REG_SCALAR(LeakyRelu, LeakyReluOp)

ASCTWIN_REG_SHIFT(ShiftLeft, ShiftLeftOp)
ASCTWIN_REG_SHIFT(ShiftRight, ShiftRightOp)

template <class T = DefaultType, auto kMode = MaskMergeMode::ZEROING, twin::AnyRegister U>
ASCTWIN_API_INLINE void MulAddDst(U& dst, const U& a, const U& b, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE(MulAddDst, twin::FmaOp::kTakes<twin::ElementOf<U>>);
  ASCTWIN_ACCEPTED_IN_MODE(Reg::MulAddDst, twin::MergeModeOf(kMode), twin::ElementOf<U>);
  twin::Compute<twin::FmaOp, twin::MergeModeOf(kMode)>(__func__, dst, mask, a, b, dst);
}

template <class T = DefaultType, auto kMode = MaskMergeMode::ZEROING, twin::AnyRegister U>
ASCTWIN_API_INLINE void MulDstAdd(U& dst, const U& a, const U& b, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE(MulDstAdd, twin::FmaOp::kTakes<twin::ElementOf<U>>);
  ASCTWIN_ACCEPTED_IN_MODE(Reg::MulDstAdd, twin::MergeModeOf(kMode), twin::ElementOf<U>);
  twin::Compute<twin::FmaOp, twin::MergeModeOf(kMode)>(__func__, dst, mask, dst, a, b);
}

template <class T = DefaultType, class U, MaskMergeMode kMode = MaskMergeMode::ZEROING,
          twin::AnyRegister S>
ASCTWIN_API_INLINE void Axpy(S& dst, const S& src, U scalar, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE(Axpy, twin::FmaOp::kTakes<twin::ElementOf<S>>);
  ASCTWIN_ACCEPTED_IN_MODE(Reg::Axpy, kMode, twin::ElementOf<S>);
  twin::Compute<twin::FmaOp, kMode>(__func__, dst, mask, src, twin::ScalarFor<S>(scalar), dst);
}

template <class T = DefaultType, twin::SingleRegister U>
ASCTWIN_API void AddC(MaskReg& carry, U& dst, const U& a, const U& b, const MaskReg& carry_in,
                      const MaskReg& mask) {
  ASCTWIN_ISSUE(twin::Masked<U>(twin::Opcode::kAdd, 2), dst, carry, a, b, carry_in, mask);
  twin::AddWithCarry<twin::AddOp>(carry, dst, a, b, carry_in, mask);
}

template <class T = DefaultType, twin::SingleRegister U>
ASCTWIN_API void Add(MaskReg& carry, U& dst, const U& a, const U& b, const MaskReg& mask) {
  ASCTWIN_ISSUE(twin::Masked<U>(twin::Opcode::kAdd, 2), dst, carry, a, b, mask);
  twin::AddWithCarry<twin::AddOp>(carry, dst, a, b, twin::KnownMask({}), mask);
}

// A set carry means that nothing was borrowed.
template <class T = DefaultType, twin::SingleRegister U>
ASCTWIN_API void SubC(MaskReg& carry, U& dst, const U& a, const U& b, const MaskReg& carry_in,
                      const MaskReg& mask) {
  ASCTWIN_ISSUE(twin::Masked<U>(twin::Opcode::kAdd, 2), dst, carry, a, b, carry_in, mask);
  twin::AddWithCarry<twin::SubOp>(carry, dst, a, b, carry_in, mask);
}

template <class T = DefaultType, twin::SingleRegister U>
ASCTWIN_API void Sub(MaskReg& carry, U& dst, const U& a, const U& b, const MaskReg& mask) {
  ASCTWIN_ISSUE(twin::Masked<U>(twin::Opcode::kAdd, 2), dst, carry, a, b, mask);
  twin::AddWithCarry<twin::SubOp>(carry, dst, a, b, twin::KnownMask(twin::ByteMask::All()), mask);
}

template <class T = DefaultType, twin::SingleRegister U>
ASCTWIN_API_INLINE void Mull(U& low, U& high, const U& a, const U& b, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE(Mull, asctwin::OneOf<twin::ElementOf<U>, int32_t, uint32_t>);
  ASCTWIN_ISSUE(twin::Masked<U>(twin::Opcode::kMul, 2), low, high, a, b, mask);
  U product;
  twin::Apply<twin::MulOp, MaskMergeMode::ZEROING>(product, mask, a, b);
  twin::Apply<twin::MulHighOp, MaskMergeMode::ZEROING>(high, mask, a, b);
  twin::Assign(low.reg[0], product.reg[0]);
}

// The magnitude of complex numbers. From a single register they fill the result's first half.
template <class T = DefaultType, class U = DefaultType,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, twin::SingleRegister S, twin::AnyRegister V>
requires twin::ComplexNumber<twin::ElementOf<V>> ASCTWIN_API void Abs(S& dst, const V& src,
                                                                      const MaskReg& mask) {
  using Part = twin::ElementOf<S>;
  ASCTWIN_REQUIRE_TYPE(Abs, std::is_same_v<twin::ElementOf<V>, Complex<Part>>);
  if constexpr (kMode == MaskMergeMode::MERGING)
    ASCTWIN_ACCEPTED(Reg::Abs, "MERGING", twin::ElementOf<V>);
  ASCTWIN_ACCEPTED(Reg::Abs, "complex", twin::ElementOf<V>);
  ASCTWIN_ISSUE(twin::Masked<V>(twin::Opcode::kSqrt), dst, src, mask);
  const auto magnitudes = [&](const twin::Register* parts, const MaskReg& active) ASCTWIN_LAMBDA {
    twin::WriteMasked<kMode>(dst, active, [&](twin::Register& result) ASCTWIN_LAMBDA {
      twin::ComputeFlat<twin::HypotOp, Part>(result, parts[0], parts[1]);
    });
  };
  if constexpr (V::REG_NUM == 2) {
    magnitudes(src.reg, mask);
  } else {
    twin::Contents<2> padded = {};
    twin::MoveBytes([](uint8_t* to, const uint8_t* from)
                        ASCTWIN_LAMBDA { twin::CopyChunks(to, from); },
                    padded, src.reg[0]);
    twin::Register parts[2];
    twin::Deinterleave<sizeof(Part)>(parts[0], parts[1], padded);
    magnitudes(parts, twin::Packed<HighLowPart::LOWEST>(mask));
  }
  twin::Computed<Part>();
}

}  // namespace AscendC::Reg::inline ASCTWIN_ABI

#undef ASCTWIN_REG_UNARY
#undef ASCTWIN_REG_BINARY
#undef ASCTWIN_REG_SCALAR
#undef ASCTWIN_REG_SHIFT
