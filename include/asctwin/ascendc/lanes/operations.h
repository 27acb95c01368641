// What each vector instruction does to one element, and which types it takes. elementwise.h
// describes the members.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "asctwin/ascendc/lanes/elementwise.h"
#include "asctwin/ascendc/lanes/modes.h"
#include "asctwin/numerics/logarithm-inl.h"

namespace asctwin::vec::inline ASCTWIN_ABI {

template <class T>
concept WideInteger = Integer<T> &&(sizeof(T) > 1);
template <class T>
concept SignedInteger = Integer<T> && std::is_signed_v<T>;

#define ASCTWIN_TAKES(...) \
  template <class T>       \
  static constexpr bool kTakes = __VA_ARGS__
#define ASCTWIN_LANES         \
  template <class T, class V> \
  ASCTWIN_INLINE static V Lanes

struct WrappingAddOp : Operation {
  static constexpr Formula kFormula = Opcode::kAdd;
  ASCTWIN_TAKES(Integer<T> || Float<T> || ComplexNumber<T>);
  ASCTWIN_LANES(V a, V b) { return hn::Add(a, b); }
};

// Clamped() stands in while the control register clamps integer arithmetic.
struct AddOp : WrappingAddOp {
  template <ComplexNumber T>
  ASCTWIN_INLINE static T One(T a, T b) {
    return {a.real + b.real, a.imag + b.imag};
  }
  template <Integer T>
  ASCTWIN_INLINE static T Clamped(T a, T b) {
    T sum;
    if (!__builtin_add_overflow(a, b, &sum)) return sum;
    return b > 0 ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
  }
};

struct SubOp : Operation {
  static constexpr Formula kFormula = Opcode::kAdd;
  ASCTWIN_TAKES(AddOp::kTakes<T>);
  ASCTWIN_LANES(V a, V b) { return hn::Sub(a, b); }
  template <ComplexNumber T>
  ASCTWIN_INLINE static T One(T a, T b) {
    return {a.real - b.real, a.imag - b.imag};
  }
  template <Integer T>
  ASCTWIN_INLINE static T Clamped(T a, T b) {
    T difference;
    if (!__builtin_sub_overflow(a, b, &difference)) return difference;
    return b > 0 ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
  }
};

struct MulOp : Operation {
  static constexpr Formula kFormula = Opcode::kMul;
  ASCTWIN_TAKES(WideInteger<T> || Float<T> || ComplexNumber<T>);
  template <class T>
  static constexpr bool kOnCodes = Integer<T>;
  static constexpr bool kSaturatesHalf = false;
  ASCTWIN_LANES(V a, V b) { return hn::Mul(a, b); }
  template <ComplexNumber T>
  ASCTWIN_INLINE static T One(T a, T b) {
    const double real = a.real;
    const double imag = a.imag;
    return T(real * b.real - imag * b.imag, real * b.imag + imag * b.real);
  }
};

// Only with a scalar operand does a product saturate.
struct MulScalarOp : MulOp {
  static constexpr bool kSaturatesHalf = true;
  template <Integer T>
  ASCTWIN_INLINE static T Clamped(T a, T b) {
    T product;
    if (!__builtin_mul_overflow(a, b, &product)) return product;
    return (a > 0) == (b > 0) ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
  }
};

// The upper half of a 32-bit product.
struct MulHighOp : Operation {
  static constexpr Formula kFormula = {};  // It comes with the lower half.
  template <class T>
  static constexpr bool kPerElement = true;
  template <class T>
  ASCTWIN_INLINE static T One(T a, T b) {
    return static_cast<uint64_t>(a) * static_cast<uint64_t>(b) >> 32;
  }
};

// Integers round toward zero. The vendor leaves division by zero open; here it sets every bit.
template <bool kFlush>
struct DivOp : Operation {
  static constexpr Formula kFormula = Opcode::kDiv;
  ASCTWIN_TAKES(WideInteger<T> || HalfOrFloat<T> || ComplexNumber<T>);
  template <class T>
  static constexpr bool kPerElement = !HalfOrFloat<T>;
  template <class T>
  static constexpr bool kFlushes = kFlush;
  ASCTWIN_LANES(V a, V b) { return hn::Div(a, b); }
  template <Integer T>
  ASCTWIN_INLINE static T One(T a, T b) {
    if (b == 0) return static_cast<T>(-1);
    if (std::is_signed_v<T> && b == static_cast<T>(-1)) return 0 - static_cast<uint64_t>(a);
    return a / b;
  }
  // Smith's method, which the vendor's golden follows. An infinite divisor then gives zero.
  template <ComplexNumber T>
  ASCTWIN_INLINE static T One(T a, T b) {
    const double real = b.real;
    const double imag = b.imag;
    if (real == 0 && imag == 0)
      return T(a.real / __builtin_fabs(real), a.imag / __builtin_fabs(imag));
    const bool is_mostly_real = __builtin_fabs(real) >= __builtin_fabs(imag);
    const double x = is_mostly_real ? 1 : real / imag;
    const double y = is_mostly_real ? imag / real : 1;
    const double norm = real * x + imag * y;
    return T((a.real * x + a.imag * y) / norm, (a.imag * x - a.real * y) / norm);
  }
};

template <bool kLarger>
struct ExtremeOp : Operation {
  static constexpr Formula kFormula = Opcode::kExtreme;
  ASCTWIN_TAKES(Integer<T> || Float<T>);
  template <class T>
  static constexpr bool kOnCodes = kIsNarrowFloat<T>;
  static constexpr bool kSettlesNan = true;
  ASCTWIN_LANES(V a, V b) {
    if constexpr (Integer<T>) {
      return kLarger ? hn::Max(a, b) : hn::Min(a, b);
    } else if constexpr (std::is_same_v<T, float>) {
      return kLarger ? lanes::DeviceMax(a, b) : lanes::DeviceMin(a, b);
    } else {
      // As signed integers the codes are in order, except that two negative ones are reversed.
      const Tag<int16_t> d;
      const auto x = hn::BitCast(d, a);
      const auto y = hn::BitCast(d, b);
      const auto reversed = hn::BroadcastSignBit(hn::And(x, y));
      const auto extreme =
          hn::Xor(reversed, Lanes<int16_t>(hn::Xor(x, reversed), hn::Xor(y, reversed)));
      const auto nan = hn::Set(d, 0x7FFF);
      const auto is_nan = hn::Gt(hn::Max(hn::And(x, nan), hn::And(y, nan)),
                                 hn::Set(d, LayoutOf(kDtypeOf<T>).max_code + 1));
      return hn::BitCast(hn::DFromV<V>(), hn::IfThenElse(is_nan, nan, extreme));
    }
  }
};
using MaxOp = ExtremeOp<true>;
using MinOp = ExtremeOp<false>;

// On floats these two change only the sign bit. On integers they wrap.
struct AbsOp : Operation {
  static constexpr Formula kFormula = Opcode::kSign;
  ASCTWIN_TAKES(SignedInteger<T> || Float<T>);
  template <class T>
  static constexpr bool kOnCodes = Float<T>;
  ASCTWIN_LANES(V x) {
    if constexpr (Float<T>) {
      return hn::AndNot(hn::Set(hn::DFromV<V>(), SignBit(kDtypeOf<T>)), x);
    } else {
      return hn::Abs(x);
    }
  }
};

struct NegOp : AbsOp {
  ASCTWIN_LANES(V x) {
    if constexpr (Float<T>) {
      return hn::Xor(hn::Set(hn::DFromV<V>(), SignBit(kDtypeOf<T>)), x);
    } else {
      return hn::Neg(x);
    }
  }
};

struct ReluOp : MaxOp {
  ASCTWIN_LANES(V x) { return MaxOp::Lanes<T>(x, hn::Zero(hn::DFromV<V>())); }
};

struct FloatOperation : Operation {
  ASCTWIN_TAKES(HalfOrFloat<T>);
};

struct LeakyReluOp : FloatOperation {
  static constexpr Formula kFormula = Opcode::kMul;
  ASCTWIN_LANES(V x, V slope) {
    // The sign bit decides, so +0 stays whatever the slope is.
    const auto is_negative =
        hn::Lt(hn::CopySignToAbs(hn::Set(hn::DFromV<V>(), 1.0F), x), hn::Zero(hn::DFromV<V>()));
    return hn::IfThenElse(is_negative, hn::Mul(x, slope), x);
  }
};

struct AbsSubOp : Operation {
  static constexpr Formula kFormula = Opcode::kAdd;
  ASCTWIN_TAKES(HalfOrFloat<T> || std::is_same_v<T, int64_t>);
  ASCTWIN_LANES(V a, V b) { return hn::Abs(hn::Sub(a, b)); }
};

// a * b + c, rounded once.
struct FmaOp : Operation {
  static constexpr Formula kFormula = Opcode::kMulAdd;
  ASCTWIN_TAKES(WideInteger<T> || Float<T>);
  template <class T>
  static constexpr bool kOnCodes = Integer<T>;
  ASCTWIN_LANES(V a, V b, V c) {
    if constexpr (Integer<T>) {
      return hn::Add(hn::Mul(a, b), c);
    } else if constexpr (std::is_same_v<T, float>) {
      return lanes::Fma(a, b, c);
    } else {
      // The product is exact in f32. Rounding the sum to odd makes the later narrowing exact too.
      const Tag<uint32_t> du;
      const V sum = lanes::Fma(a, b, c);
      const V product = hn::Mul(a, b);
      const V c_part = hn::Sub(sum, product);
      const V error = hn::Add(hn::Sub(product, hn::Sub(sum, c_part)), hn::Sub(c, c_part));
      const auto inexact = hn::Gt(hn::Abs(error), hn::Zero(hn::DFromV<V>()));
      const auto truncated = hn::Add(hn::BitCast(du, sum), lanes::SignMask(hn::Xor(sum, error)));
      return hn::IfThenElse(inexact, hn::BitCast(Tag<float>(), hn::Or(truncated, hn::Set(du, 1))),
                            sum);
    }
  }
};

// Relu of another operation's result.
template <class Op>
struct ThenReluOp : Operation {
  static constexpr Formula kFormula = Op::kFormula;
  ASCTWIN_TAKES(WideInteger<T> || HalfOrFloat<T>);
  template <class T, class... V>
  ASCTWIN_INLINE static auto Lanes(V... operands) {
    return ReluOp::Lanes<std::conditional_t<Integer<T>, T, float>>(
        Op::template Lanes<T>(operands...));
  }
};

template <bool kFlush>
struct ExpOp : FloatOperation {
  static constexpr Formula kFormula = Opcode::kExp;
  static constexpr bool kSettlesNan = true;
  // lanes::Exp flushes f32 by itself.
  template <class T>
  static constexpr bool kFlushes = kFlush&& std::is_same_v<T, half>;
  static constexpr Subnormals kSubnormals = kFlush ? Subnormals::kFlush : Subnormals::kKeep;
  ASCTWIN_LANES(V x) { return lanes::Exp<kSubnormals>(x); }
};

struct ExpSubOp : ExpOp<true> {
  ASCTWIN_LANES(V a, V b) { return lanes::Exp(hn::Sub(a, b)); }
};

template <const LogBase& kBase, bool kFlush>
struct LogOp : FloatOperation {
  static constexpr Formula kFormula = Opcode::kLog;
  static constexpr bool kSettlesNan = true;
  template <class T>
  static constexpr bool kFlushes = kFlush;
  ASCTWIN_LANES(V x) { return lanes::Log(x, kBase); }
};

template <bool kFlush>
struct SqrtOp : FloatOperation {
  static constexpr Formula kFormula = Opcode::kSqrt;
  template <class T>
  static constexpr bool kFlushes = kFlush;
  ASCTWIN_LANES(V x) { return hn::Sqrt(x); }
};

template <bool kFlush>
struct RsqrtOp : SqrtOp<kFlush> {
  static constexpr Formula kFormula = Opcode::kReciprocal;
  ASCTWIN_LANES(V x) { return lanes::ReciprocalSqrt(x); }
};

template <bool kFlush>
struct ReciprocalOp : DivOp<kFlush> {
  static constexpr Formula kFormula = Opcode::kReciprocal;
  ASCTWIN_TAKES(HalfOrFloat<T> || OneOf<T, int64_t, uint64_t>);
  ASCTWIN_LANES(V x) { return hn::Div(hn::Set(hn::DFromV<V>(), 1.0F), x); }
  template <Integer T>
  ASCTWIN_INLINE static T One(T x) {
    return DivOp<kFlush>::One(T{1}, x);
  }
};

// Infinity outranks NaN.
struct HypotOp : Operation {
  static constexpr Formula kFormula = {Opcode::kMul, Opcode::kMulAdd, Opcode::kSqrt};
  ASCTWIN_TAKES(Float<T>);
  template <class T>
  static constexpr bool kPerElement = true;
  template <class T>
  ASCTWIN_INLINE static T One(T a, T b) {
    const double x = a;
    const double y = b;
    if (__builtin_isinf(x) || __builtin_isinf(y)) return kF32Infinity;
    return ConvertValue<T>(__builtin_sqrt(x * x + y * y));
  }
};

struct BitwiseOperation : Operation {
  static constexpr Formula kFormula = Opcode::kLogic;
  ASCTWIN_TAKES(std::is_integral_v<T> || Float<T>);
  template <class T>
  static constexpr bool kOnCodes = true;
  template <class T>
  static constexpr bool kPerElement = false;
  static constexpr Spread kSpread = Spread::kBits;
  static constexpr bool kSaturatesHalf = false;
};

struct CopyOp : BitwiseOperation {
  static constexpr Formula kFormula = Opcode::kMove;
  ASCTWIN_TAKES(true);
  ASCTWIN_LANES(V x) { return x; }
};
struct DuplicateOp : CopyOp {
  static constexpr Formula kFormula = Opcode::kDuplicate;
};
struct NotOp : BitwiseOperation {
  ASCTWIN_LANES(V x) { return hn::Not(x); }
};
struct AndOp : BitwiseOperation {
  static constexpr Spread kSpread = Spread::kAnd;
  ASCTWIN_LANES(V a, V b) { return hn::And(a, b); }
};
struct OrOp : BitwiseOperation {
  static constexpr Spread kSpread = Spread::kOr;
  ASCTWIN_LANES(V a, V b) { return hn::Or(a, b); }
};
struct XorOp : BitwiseOperation {
  ASCTWIN_LANES(V a, V b) { return hn::Xor(a, b); }
};

// A count that is negative, or at least the width, shifts everything out. Short of that, a signed
// value shifted left keeps its sign bit, as the reference's examples show.
template <bool kLeft>
struct ShiftOp : Operation {
  static constexpr Formula kFormula = Opcode::kShift;
  static constexpr Spread kSpread = Spread::kShifted;
  ASCTWIN_TAKES(Integer<T>);
  template <class T>
  static constexpr bool kOnCodes = true;
  ASCTWIN_LANES(V x, V count) {
    const hn::DFromV<V> d;
    constexpr int kBits = 8 * sizeof(T);
    const auto in_range = hn::Eq(hn::AndNot(hn::Set(d, kBits - 1), count), hn::Zero(d));
    const V bounded = hn::And(count, hn::Set(d, kBits - 1));
    const V sign = hn::And(x, hn::Set(d, SignBit(kDtypeOf<T>)));
    if constexpr (kLeft) {
      const V digits = hn::And(Shifted(x, bounded), hn::Set(d, IntegerMax(kDtypeOf<T>)));
      return hn::IfThenElseZero(in_range, hn::Or(sign, digits));
    } else {
      const V fill = lanes::SignMask(sign);
      return hn::Xor(fill, hn::IfThenElseZero(in_range, Shifted(hn::Xor(x, fill), bounded)));
    }
  }

 private:
  template <class V>
  ASCTWIN_INLINE static V Shifted(V x, V count) {
    if constexpr (sizeof(hn::TFromV<V>) > 1) {
      return kLeft ? hn::Shl(x, count) : hn::Shr(x, count);
    } else {
      for (int step = 1; step < 8; step *= 2) {
        x = hn::IfThenElse(hn::TestBit(count, hn::Set(hn::DFromV<V>(), step)),
                           kLeft ? hn::ShiftLeftSame(x, step) : hn::ShiftRightSame(x, step), x);
      }
      return x;
    }
  }
};

using ShiftLeftOp = ShiftOp</*kLeft=*/true>;
using ShiftRightOp = ShiftOp</*kLeft=*/false>;

// Adds the last bit that a signed value loses.
struct RoundingShiftRightOp : Operation {
  static constexpr Formula kFormula = Opcode::kShift;
  template <class T>
  static constexpr bool kPerElement = true;
  template <class T>
  ASCTWIN_INLINE static T One(T x, T count) {
    const int64_t shifted = static_cast<int64_t>(x) * 2 >> (count < 63 ? count : 63);
    return (shifted + 1) >> 1;
  }
};

// A scalar shift count that any element type can hold.
ASCTWIN_INLINE int ShiftCount(uint64_t count) { return count < 64 ? static_cast<int>(count) : 64; }

// Every comparison with NaN is false, except not-equal.
template <AscendC::CMPMODE kMode>
struct CompareOp : Operation {
  static constexpr Formula kFormula = Opcode::kCompare;
  ASCTWIN_TAKES(Integer<T> || Float<T> || std::is_same_v<T, double>);
  static constexpr bool kYieldsMask = true;
  ASCTWIN_LANES(V a, V b) {
    using enum AscendC::CMPMODE;
    const hn::DFromV<V> d;
    if constexpr (kMode == GT) return CompareOp<LT>::template Lanes<T>(b, a);
    if constexpr (kMode == GE) return CompareOp<LE>::template Lanes<T>(b, a);
    if constexpr (kMode == EQ) return hn::VecFromMask(d, hn::Eq(a, b));
    if constexpr (kMode == NE) return hn::Not(hn::VecFromMask(d, hn::Eq(a, b)));
    if constexpr (kMode == LT) return hn::VecFromMask(d, hn::Lt(a, b));
    if constexpr (kMode == LE && Integer<T>) return hn::Not(hn::VecFromMask(d, hn::Lt(b, a)));
    if constexpr (kMode == LE && !Integer<T>) return hn::VecFromMask(d, hn::Le(a, b));
  }
};

// On shadows: a bit is poison if that of any operand is.
struct UnionOp : BitwiseOperation {
  template <class T, class... V>
  ASCTWIN_INLINE static auto Lanes(V... shadows) {
    auto any = hn::Zero(UnsignedTag<sizeof(T)>());
    ((any = hn::Or(any, shadows)), ...);
    return any;
  }
};

// And an element is all poison if any bit of any operand is.
struct TaintOp : BitwiseOperation {
  template <class T, class... V>
  ASCTWIN_INLINE static auto Lanes(V... shadows) {
    const UnsignedTag<sizeof(T)> d;
    return hn::Not(hn::VecFromMask(d, hn::Eq(UnionOp::Lanes<T>(shadows...), hn::Zero(d))));
  }
};

// The shadow of And, Or and the shifts, bit by bit, from each operand and its shadow.
template <class Op>
struct ShadowOp : BitwiseOperation {
  template <class T, class V>
  ASCTWIN_INLINE static V Lanes(V a, V b, V a_shadow, V b_shadow) {
    if constexpr (Op::kSpread == Spread::kShifted) {
      return hn::Or(Op::template Lanes<T>(a_shadow, b), TaintOp::Lanes<T>(b_shadow));
    } else {
      // A known 0 settles And, and a known 1 settles Or.
      const auto open = [](V bits, V shadow) ASCTWIN_LAMBDA {
        return hn::Or(Op::kSpread == Spread::kAnd ? bits : hn::Not(bits), shadow);
      };
      return hn::And(hn::Or(a_shadow, b_shadow), hn::And(open(a, a_shadow), open(b, b_shadow)));
    }
  }
};

}  // namespace asctwin::vec::inline ASCTWIN_ABI
