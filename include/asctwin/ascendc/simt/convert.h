// The one conversion behind every SIMT intrinsic, and the compiler's own __cvt_* forms of it.
#pragma once

#include "asctwin/ascendc/lanes/saturation.h"
#include "asctwin/ascendc/simt/short_vectors.h"

enum class ROUND {
  CAST_RINT,
  CAST_ROUND,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
  R = CAST_RINT,
  A = CAST_ROUND,
  F = CAST_FLOOR,
  C = CAST_CEIL,
  Z = CAST_TRUNC,
  O = CAST_ODD,
  H = CAST_HYBRID,
};

enum class RoundingSaturation { RS_DISABLE_VALUE, RS_ENABLE_VALUE };

namespace asctwin::simt {

static_assert(static_cast<Rounding>(ROUND::H) == Rounding::kHybrid, "the two have one order");

template <class T>
concept Float16 = OneOf<T, half, bfloat16_t>;
template <class T>
concept CommonFloat = Float16<T> || std::is_same_v<T, float>;
template <class T>
concept WideInteger = std::is_integral_v<T> && sizeof(T) >= 4;

template <class From, class To>
constexpr bool HasConversion(Rounding rounding) {
  if constexpr (kIsPair<From> && kIsPair<To>) {
    return HasConversion<typename From::Element, typename To::Element>(rounding);
  } else if constexpr (std::is_same_v<To, hifloat8_t>) {
    return OneOf<From, float, half> &&
           (rounding == Rounding::kRound || rounding == Rounding::kHybrid);
  } else if constexpr (OneOf<To, float8_e4m3_t, float8_e5m2_t>) {
    return std::is_same_v<From, float> && rounding == Rounding::kRint;
  } else if constexpr (WideInteger<To> || std::is_same_v<From, To>) {
    return CommonFloat<From> && rounding < Rounding::kOdd;
  } else {
    return CommonFloat<To> && (CommonFloat<From> || kIsNarrowFloat<From> ||
                               WideInteger<From>)&&rounding != Rounding::kHybrid;
  }
}

inline namespace ASCTWIN_ABI {

// Host code that prepares a kernel's data converts as a kernel does at its start.
ASCTWIN_API_INLINE uint64_t Control() {
  return device::current_core ? device::current_core->control : arch::kTarget.control.at_launch;
}

// Converts a value or both of a pair. To its own type, a float is rounded to a whole number.
// `wants_saturation` counts only where the control register leaves it the choice.
template <class To, Rounding kRounding, class From>
To ConvertInThread(From value, bool wants_saturation = false) {
  static_assert(HasConversion<From, To>(kRounding),
                "SIMT has no conversion between these types with this rounding");
  if constexpr (kIsPair<To>) {
    using Element = typename To::Element;
    return {ConvertInThread<Element, kRounding>(value.x, wants_saturation),
            ConvertInThread<Element, kRounding>(value.y, wants_saturation)};
  } else if constexpr (std::is_integral_v<To>) {
    return ConvertValue<To>(value, kRounding, Saturation::kOn);
  } else if constexpr (sizeof(From) == 8 && sizeof(To) == 2) {
    // The device rounds these twice.
    return ConvertInThread<To, kRounding>(ConvertValue<float>(value, kRounding), wants_saturation);
  } else {
    // Unlike a vector's Cast, a thread's from half to bfloat16_t saturates as arithmetic does.
    constexpr bool kGainsRange = std::is_same_v<From, half> && std::is_same_v<To, bfloat16_t>;
    constexpr Dtype kFrom = kGainsRange ? kDtypeOf<To> : kDtypeOf<From>;
    const Saturation saturation =
        sizeof(To) == 4 ? Saturation::kOff
                        : vec::CastSaturation(kFrom, kDtypeOf<To>, wants_saturation, Control());
    if constexpr (std::is_same_v<From, To>) {
      return FromCode<To>(RoundToIntegral(CodeOf(value), kDtypeOf<To>, kRounding, saturation));
    } else {
      return ConvertValue<To>(value, kRounding, saturation);
    }
  }
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::simt

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

#define ASCTWIN_CVT(To, default_saturation)                                                      \
  template <ROUND kRounding = ROUND::CAST_RINT,                                                  \
            RoundingSaturation kSaturation = RoundingSaturation::default_saturation, class From> \
  To __cvt_##To(From value) {                                                                    \
    constexpr bool kSaturates = kSaturation == RoundingSaturation::RS_ENABLE_VALUE;              \
    static_assert(kSaturates || !std::is_integral_v<To>,                                         \
                  "a conversion to an integer always saturates: use RS_ENABLE_VALUE");           \
    return simt::ConvertInThread<To, static_cast<Rounding>(kRounding)>(value, kSaturates);       \
  }
ASCTWIN_CVT(float, RS_DISABLE_VALUE)
ASCTWIN_CVT(half, RS_DISABLE_VALUE)
ASCTWIN_CVT(bfloat16_t, RS_DISABLE_VALUE)
ASCTWIN_CVT(int32_t, RS_ENABLE_VALUE)
ASCTWIN_CVT(uint32_t, RS_ENABLE_VALUE)
ASCTWIN_CVT(int64_t, RS_ENABLE_VALUE)
ASCTWIN_CVT(uint64_t, RS_ENABLE_VALUE)
ASCTWIN_CVT(float2, RS_DISABLE_VALUE)
ASCTWIN_CVT(half2, RS_DISABLE_VALUE)
ASCTWIN_CVT(bfloat16x2_t, RS_DISABLE_VALUE)
ASCTWIN_CVT(hifloat8x2_t, RS_DISABLE_VALUE)
ASCTWIN_CVT(float8_e4m3x2_t, RS_DISABLE_VALUE)
ASCTWIN_CVT(float8_e5m2x2_t, RS_DISABLE_VALUE)
#undef ASCTWIN_CVT

// Templates, since the C library has functions of these names for double.
template <simt::CommonFloat T>
constexpr bool __isnan(T value) {
  return __builtin_isnan(static_cast<float>(value));
}

template <simt::CommonFloat T>
constexpr bool __isinf(T value) {
  return __builtin_isinf(static_cast<float>(value));
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
