// The device's built-in number types, their dtypes, and the scalar casts between them.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "asctwin/numerics/convert.h"

// Arm's intrinsics claim two of the device's type names. Take them in first, under other names.
#if defined(__aarch64__)
#define bfloat16_t neon_bfloat16_t
#define float16_t neon_float16_t
#include <arm_neon.h>
#undef bfloat16_t
#undef float16_t
#endif

namespace asctwin {

template <class T, class... Choices>
concept OneOf = (std::is_same_v<T, Choices> || ...);

// Nothing else lives in this namespace, so argument-dependent lookup finds none of our functions.
namespace numbers {
template <Dtype kType>
struct NarrowFloat;
struct Int4;
struct Int4Pair;
}  // namespace numbers

template <class T>
inline constexpr bool kIsNarrowFloat = false;
template <Dtype kType>
inline constexpr bool kIsNarrowFloat<numbers::NarrowFloat<kType>> = true;

template <class T>
concept Real = std::is_arithmetic_v<T> || kIsNarrowFloat<T>;

template <class T>
constexpr Dtype DtypeOf() {
  if constexpr (std::is_integral_v<T>) {
    constexpr Dtype kSigned[] = {Dtype::kI8, Dtype::kI16, Dtype::kI32, Dtype::kI64};
    constexpr Dtype kUnsigned[] = {Dtype::kU8, Dtype::kU16, Dtype::kU32, Dtype::kU64};
    return (std::is_signed_v<T> ? kSigned : kUnsigned)[std::countr_zero(sizeof(T))];
  } else if constexpr (OneOf<T, float, double>) {
    return sizeof(T) == 4 ? Dtype::kF32 : Dtype::kF64;
  } else {
    return T::kDtype;
  }
}

// A pair of 4-bit values has the dtype of one of them.
template <class T>
inline constexpr Dtype kDtypeOf = DtypeOf<std::remove_cv_t<T>>();

template <int kBytes>
using UnsignedOfSize = std::conditional_t<
    kBytes == 1, uint8_t,
    std::conditional_t<kBytes == 2, uint16_t, std::conditional_t<kBytes == 4, uint32_t, uint64_t>>>;

// A checked build's API functions inline only what is forced, which std::bit_cast is not.
template <class T>
[[gnu::always_inline]] constexpr UnsignedOfSize<sizeof(T)> CodeOf(T value) {
  return __builtin_bit_cast(UnsignedOfSize<sizeof(T)>, value);
}

template <class T>
[[gnu::always_inline]] constexpr T FromCode(uint64_t code) {
  return __builtin_bit_cast(T, static_cast<UnsignedOfSize<sizeof(T)>>(code));
}

// Of a 4-bit pair, this reads or writes the low value.
template <class To, class From>
constexpr To ConvertValue(From value, Rounding rounding = Rounding::kRint,
                          Saturation saturation = Saturation::kOff) {
  const uint64_t code = CodeOf(value) & CodeMask(kDtypeOf<From>);
  return FromCode<To>(Convert<kDtypeOf<From>, kDtypeOf<To>>(code, rounding, saturation));
}

namespace numbers {

// A float that the host's compilers lack. It is trivial, so unions and raw memory can hold it.
// Conversions round once, to nearest, and do not saturate.
template <Dtype kType>
struct NarrowFloat {
  static constexpr Dtype kDtype = kType;
  static constexpr Rounding kRounding = kType == Dtype::kHif8 ? Rounding::kRound : Rounding::kRint;

  NarrowFloat() = default;
  template <Real T>
  constexpr NarrowFloat(T value) : code(ConvertValue<NarrowFloat>(value, kRounding).code) {}
  constexpr operator float() const { return ConvertValue<float>(*this); }

  // Kernels poll memory through volatile pointers. Templates leave the type trivially copyable.
  template <class = void>
  NarrowFloat(const volatile NarrowFloat& other) : code(other.code) {}
  template <class = void>
  void operator=(const NarrowFloat& other) volatile {
    code = other.code;
  }
  template <std::same_as<NarrowFloat> Same>
  NarrowFloat& operator=(const volatile Same& other) {
    code = other.code;
    return *this;
  }
  template <std::same_as<NarrowFloat> Same>
  void operator=(const volatile Same& other) volatile {
    code = other.code;
  }
  operator float() const volatile { return FromCode<NarrowFloat>(code); }

  constexpr NarrowFloat operator-() const { return FromCode<NarrowFloat>(code ^ SignBit(kType)); }
  constexpr NarrowFloat operator+() const { return *this; }
  constexpr NarrowFloat& operator+=(Real auto other) { return *this = *this + other; }
  constexpr NarrowFloat& operator-=(Real auto other) { return *this = *this - other; }
  constexpr NarrowFloat& operator*=(Real auto other) { return *this = *this * other; }
  constexpr NarrowFloat& operator/=(Real auto other) { return *this = *this / other; }
  constexpr NarrowFloat& operator++() { return *this += 1; }
  constexpr NarrowFloat& operator--() { return *this -= 1; }

  UnsignedOfSize<ItemBytes(kType)> code;
};

// As with built-in types, a narrow float keeps its type beside itself or an integer, and gives way
// to a wider float. f32 has enough digits that rounding a second time is harmless.
template <class A, class B>
requires(kIsNarrowFloat<A> && (std::is_same_v<A, B> || std::is_integral_v<B>)) ||
    (std::is_integral_v<A> &&
     kIsNarrowFloat<B>)using NarrowResult = std::conditional_t<kIsNarrowFloat<A>, A, B>;

#define ASCTWIN_NARROW_OPERATOR(op)                                        \
  template <class A, class B, class Result = NarrowResult<A, B>>           \
  constexpr Result operator op(A a, B b) {                                 \
    return static_cast<float>(Result(a)) op static_cast<float>(Result(b)); \
  }
ASCTWIN_NARROW_OPERATOR(+)
ASCTWIN_NARROW_OPERATOR(-)
ASCTWIN_NARROW_OPERATOR(*)
ASCTWIN_NARROW_OPERATOR(/)
#undef ASCTWIN_NARROW_OPERATOR

// One value in the low half of a byte. Tensors of it hold two to a byte.
struct Int4 {
  static constexpr Dtype kDtype = Dtype::kI4;

  Int4() = default;
  constexpr Int4(int64_t value) : code(value & 0xF) {}
  constexpr operator int8_t() const { return static_cast<int8_t>((code & 7) - (code & 8)); }

  uint8_t code;
};

struct Int4Pair {
  static constexpr Dtype kDtype = Dtype::kI4;

  uint8_t data;
};

template <class T>
struct Complex {
  using EleType = T;

  Complex() = default;
  constexpr Complex(T real_part, T imaginary_part) : real(real_part), imag(imaginary_part) {}
  constexpr Complex(Real auto real_part) : real(real_part), imag(0) {}
  friend constexpr bool operator==(const Complex& a, const Complex& b) {
    return a.real == b.real && a.imag == b.imag;
  }

  T real;
  T imag;
};

}  // namespace numbers

// The compile driver puts this around each arm of a `?:` that has a narrow float and another
// number.
template <class Other, class T>
[[gnu::always_inline]] constexpr auto ArmBeside(T value) {
  using U = std::remove_cvref_t<Other>;
  if constexpr (Real<T> && Real<U> && (kIsNarrowFloat<T> || kIsNarrowFloat<U>)) {
    return static_cast<decltype(value + U())>(value);
  } else {
    return value;
  }
}

}  // namespace asctwin

using half = asctwin::numbers::NarrowFloat<asctwin::Dtype::kF16>;
using bfloat16_t = asctwin::numbers::NarrowFloat<asctwin::Dtype::kBf16>;
using hifloat8_t = asctwin::numbers::NarrowFloat<asctwin::Dtype::kHif8>;
using fp8_e4m3fn_t = asctwin::numbers::NarrowFloat<asctwin::Dtype::kE4m3>;
using fp8_e5m2_t = asctwin::numbers::NarrowFloat<asctwin::Dtype::kE5m2>;
using fp8_e8m0_t = asctwin::numbers::NarrowFloat<asctwin::Dtype::kE8m0>;
using fp4x2_e2m1_t = asctwin::numbers::NarrowFloat<asctwin::Dtype::kE2m1>;
using fp4x2_e1m2_t = asctwin::numbers::NarrowFloat<asctwin::Dtype::kE1m2>;
using int4b_t = asctwin::numbers::Int4;
using int4x2_t = asctwin::numbers::Int4Pair;
using complex32 = asctwin::numbers::Complex<half>;
using complex64 = asctwin::numbers::Complex<float>;
using float32_t = float;
using float16_t = half;
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

namespace AscendC {

using ::bfloat16_t, ::half, ::hifloat8_t, ::fp8_e4m3fn_t, ::fp8_e5m2_t, ::fp8_e8m0_t;
using ::complex32, ::complex64, ::fp4x2_e1m2_t, ::fp4x2_e2m1_t, ::int4b_t, ::int4x2_t;
using asctwin::numbers::Complex;

enum class RoundMode : uint8_t {
  CAST_NONE = 0,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
  CAST_EVEN,  // The SIMT casts' name for CAST_RINT.
  CAST_ZERO,  // And for CAST_TRUNC.
  UNKNOWN = 0xFF,
};

}  // namespace AscendC

namespace asctwin {

constexpr Rounding RoundingOf(AscendC::RoundMode mode) {
  switch (mode) {
    case AscendC::RoundMode::CAST_FLOOR:
      return Rounding::kFloor;
    case AscendC::RoundMode::CAST_CEIL:
      return Rounding::kCeil;
    case AscendC::RoundMode::CAST_ROUND:
      return Rounding::kRound;
    case AscendC::RoundMode::CAST_TRUNC:
    case AscendC::RoundMode::CAST_ZERO:
      return Rounding::kTrunc;
    case AscendC::RoundMode::CAST_ODD:
      return Rounding::kOdd;
    case AscendC::RoundMode::CAST_HYBRID:
      return Rounding::kHybrid;
    default:
      return Rounding::kRint;
  }
}

}  // namespace asctwin

namespace AscendC {

template <class T, class U, RoundMode kMode>
constexpr U ScalarCast(T value) {
  static_assert(std::is_same_v<T, float> && asctwin::OneOf<U, half, int32_t>,
                "the scalar Cast with a RoundMode converts float to half or int32_t");
  constexpr bool kToHalf = std::is_same_v<U, half>;
  static_assert(kToHalf ? kMode == RoundMode::CAST_ODD
                        : kMode >= RoundMode::CAST_RINT && kMode <= RoundMode::CAST_ROUND,
                "the scalar Cast rounds to half by CAST_ODD, and to int32_t by CAST_RINT, "
                "CAST_FLOOR, CAST_CEIL or CAST_ROUND");
  return asctwin::ConvertValue<U>(value, asctwin::RoundingOf(kMode),
                                  kToHalf ? asctwin::Saturation::kOff : asctwin::Saturation::kOn);
}

constexpr bfloat16_t ToBfloat16(float value) { return value; }

template <class T, class U = float>
requires asctwin::kIsNarrowFloat<T>
constexpr U ToFloat(T value) { return value; }

template <class T, class U, RoundMode kMode>
constexpr U Cast(T value) {
  return ScalarCast<T, U, kMode>(value);
}

constexpr bfloat16_t Cast(float value) { return value; }

template <class T, class U = float>
requires asctwin::kIsNarrowFloat<T>
constexpr U Cast(T value) { return value; }

}  // namespace AscendC
