// Runs an element operation (operations.h) over bytes. Registers and tensors both come here.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/lanes/accepted.h"
#include "asctwin/ascendc/lanes/bytes.h"
#include "asctwin/ascendc/lanes/saturation.h"
#include "asctwin/ascendc/language/number_types.h"
#include "asctwin/device/core.h"
#include "asctwin/device/vector/engine.h"
#include "asctwin/numerics/convert-inl.h"
#include "asctwin/numerics/math-inl.h"

// The compiler's note on the instantiation names the type.
#define ASCTWIN_REQUIRE_TYPE(name, ...) \
  static_assert(__VA_ARGS__, #name " does not take this element type")

namespace asctwin::vec::inline ASCTWIN_ABI {

namespace lanes = ::asctwin::HWY_NAMESPACE;

template <class T>
concept Integer = std::is_integral_v<T> && !std::is_same_v<T, bool>;
template <class T>
concept HalfOrFloat = OneOf<T, half, float>;
template <class T>
concept Float = OneOf<T, half, bfloat16_t, float>;
template <class T>
concept ComplexNumber = OneOf<T, complex32, complex64>;

// The dtype that describes an operand of any type: that of a complex number's parts, or plain bits.
template <class T>
inline constexpr Dtype kOperandDtype = [] {
  if constexpr (ComplexNumber<T>) {
    return kDtypeOf<typename T::EleType>;
  } else if constexpr (std::is_arithmetic_v<T> || requires { T::kDtype; }) {
    return kDtypeOf<T>;
  } else {
    return UnsignedDtype(sizeof(T));
  }
}();

// What an operation is unless it says otherwise. It defines kTakes<T> and Lanes<T>(vectors...),
// whose lanes are T for an integer and f32 for every float.
struct Operation {
  // What the card issues for it.
  static constexpr Formula kFormula = Opcode::kMove;

  // Lanes<T> gets T's codes, in unsigned lanes.
  template <class T>
  static constexpr bool kOnCodes = false;
  // No CPU has it as an instruction: One(elements...) is called in place of Lanes.
  template <class T>
  static constexpr bool kPerElement = ComplexNumber<T>;
  // Subnormal operands and results become zero.
  template <class T>
  static constexpr bool kFlushes = false;

  static constexpr Spread kSpread = Spread::kElements;

  static constexpr bool kYieldsMask = false;    // Lanes<T> gives all ones or zeros, not a number.
  static constexpr bool kSettlesNan = false;    // Its NaN is canonical already.
  static constexpr bool kSaturatesHalf = true;  // When the control register asks.
};

// An operand that is the same in every lane. The other kind is a pointer to bytes.
template <class T>
struct Scalar {
  T value;
};

template <class D>
ASCTWIN_INLINE hn::Vec<D> Fetch(D d, const uint8_t* bytes, int64_t at) {
  return LoadChunk(d, bytes + at);
}
template <class D, class T>
ASCTWIN_INLINE hn::Vec<D> Fetch(D d, Scalar<T> scalar, int64_t /*at*/) {
  return hn::BitCast(d, hn::Set(UnsignedTag<sizeof(T)>(), CodeOf(scalar.value)));
}

template <class T>
ASCTWIN_INLINE T FetchOne(const uint8_t* bytes, int64_t index) {
  return Read<T>(bytes, index);
}
template <class T>
ASCTWIN_INLINE T FetchOne(Scalar<T> scalar, int64_t /*index*/) {
  return scalar.value;
}

// The Highway lane for an integer or double T: it knows neither `char` nor `long long`.
template <class T>
using LaneOf = std::conditional_t<
    std::is_floating_point_v<T>, T,
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<UnsignedOfSize<sizeof(T)>>,
                       UnsignedOfSize<sizeof(T)>>>;

template <class Op, class T, class V>
ASCTWIN_INLINE V FlushFor(V codes) {
  if constexpr (Op::template kFlushes<T> && std::is_same_v<T, half>) {
    const Tag<uint16_t> d;
    const auto halves = hn::BitCast(d, codes);
    const auto subnormal = hn::Eq(hn::And(halves, hn::Set(d, 0x7C00)), hn::Zero(d));
    const auto size = hn::IfThenElseZero(subnormal, hn::And(halves, hn::Set(d, 0x7FFF)));
    return hn::BitCast(hn::DFromV<V>(), hn::Xor(halves, size));
  } else if constexpr (Op::template kFlushes<T> && std::is_same_v<T, float>) {
    return lanes::FlushSubnormal(codes);
  } else {
    return codes;
  }
}

// For a 16-bit float: the low (0) or high (1) element of each 32-bit lane, computed in f32.
template <class Op, class T, int kPart, class... V>
ASCTWIN_INLINE hn::Vec<Tag<uint32_t>> ComputePart(V... pairs) {
  const Tag<uint32_t> d;
  const auto low = hn::Set(d, 0xFFFF);
  const auto result = Op::template Lanes<T>(
      lanes::Decode<kDtypeOf<T>>(kPart == 0 ? hn::And(pairs, low) : hn::ShiftRight<16>(pairs))...);
  if constexpr (Op::kYieldsMask) {
    return hn::ShiftLeft<16 * kPart>(hn::And(hn::BitCast(d, result), low));
  } else {
    return hn::ShiftLeft<16 * kPart>(
        lanes::Encode<kDtypeOf<T>, Rounding::kRint>(result, Saturation::kOff));
  }
}

template <class Op, class T, class... Source>
ASCTWIN_INLINE auto ComputeChunk(int64_t at, Source... sources) {
  if constexpr (Op::template kOnCodes<T>) {
    return Op::template Lanes<T>(Fetch(UnsignedTag<sizeof(T)>(), sources, at)...);
  } else if constexpr (std::is_same_v<T, half> && lanes::kCpuConvertsF16 && !Op::kYieldsMask) {
    const Tag<uint16_t> d;
    const hn::Half<decltype(d)> dh;
    const auto compute = [&](auto... codes) ASCTWIN_LAMBDA {
      const hn::Rebind<hwy::float16_t, decltype(dh)> df;
      const auto result =
          Op::template Lanes<T>(hn::PromoteTo(Tag<float>(), hn::BitCast(df, codes))...);
      return hn::BitCast(dh, hn::DemoteTo(df, lanes::Canonical(result)));
    };
    return FlushFor<Op, T>(
        hn::Combine(d, compute(hn::UpperHalf(dh, FlushFor<Op, T>(Fetch(d, sources, at)))...),
                    compute(hn::LowerHalf(dh, FlushFor<Op, T>(Fetch(d, sources, at)))...)));
  } else if constexpr (kIsNarrowFloat<T>) {
    const Tag<uint32_t> d;
    return FlushFor<Op, T>(
        hn::Or(ComputePart<Op, T, 0>(FlushFor<Op, T>(Fetch(d, sources, at))...),
               ComputePart<Op, T, 1>(FlushFor<Op, T>(Fetch(d, sources, at))...)));
  } else {
    const auto result = FlushFor<Op, T>(
        Op::template Lanes<T>(FlushFor<Op, T>(Fetch(Tag<LaneOf<T>>(), sources, at))...));
    if constexpr (std::is_same_v<T, float> && !Op::kSettlesNan && !Op::kYieldsMask) {
      return lanes::Canonical(result);
    } else {
      return result;
    }
  }
}

ASCTWIN_OUT_OF_LINE void SaturateHalves(uint8_t* halves, int64_t bytes) {
  for (int64_t i = 0; i < bytes / 2; ++i) {
    const auto code = Read<uint16_t>(halves, i);
    const int size = code & 0x7FFF;
    if (size >= 0x7C00) Write<uint16_t>(halves, i, size == 0x7C00 ? code - 1 : 0);
  }
}

template <class Op, class T, class... Source>
ASCTWIN_OUT_OF_LINE void ComputeClamped(uint8_t* dst, int64_t bytes, Source... sources) {
  for (int64_t i = 0; i < bytes / static_cast<int64_t>(sizeof(T)); ++i) {
    Write<T>(dst, i, Op::Clamped(FetchOne<T>(sources, i)...));
  }
}

// dst[i] = Op(sources[i]...) over whole chunks. `dst` may be a source.
template <class Op, class T, class... Source>
ASCTWIN_INLINE void Elementwise(uint8_t* dst, int64_t bytes, Source... sources) {
  if constexpr (requires(T x) { Op::Clamped(x, x); }) {
    if (ControlBit(device::CurrentCore().control, device::kClampIntegerMathBit)) [[unlikely]] {
      return ComputeClamped<Op, T>(dst, bytes, sources...);
    }
  }
  if constexpr (Op::template kPerElement<T>) {
    for (int64_t i = 0; i < bytes / static_cast<int64_t>(sizeof(T)); ++i) {
      Write<T>(dst, i, Op::One(FetchOne<T>(sources, i)...));
    }
  } else {
    ForChunks(bytes, [&](int64_t at) ASCTWIN_LAMBDA {
      StoreChunk(ComputeChunk<Op, T>(at, sources...), dst + at);
    });
  }
  if constexpr (std::is_same_v<T, half> && Op::kSaturatesHalf && !Op::kYieldsMask) {
    if (HalfArithmeticSaturates(device::CurrentCore().control)) [[unlikely]] {
      SaturateHalves(dst, bytes);
    }
  }
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI
