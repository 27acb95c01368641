// The documented conversion intrinsics, and those that only move bits or a pair's halves.
#pragma once

#include "asctwin/ascendc/simt/conversion_table.h"
#include "asctwin/ascendc/simt/convert.h"

enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
using __asc_fp8x2_storage_t = uint16_t;

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

// As templates, they cost nothing to compile until they are called.
#define ASCTWIN_DEFINE_CONVERSION(name, From, To, rounding, wants_saturation) \
  template <Rounding kRounding = Rounding::rounding>                          \
  To name(From value) {                                                       \
    return simt::ConvertInThread<To, kRounding>(value, wants_saturation);     \
  }
ASCTWIN_FOR_EACH_SIMT_CONVERSION(ASCTWIN_DEFINE_CONVERSION)
#undef ASCTWIN_DEFINE_CONVERSION

template <Rounding kRounding = Rounding::kRint>
__asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 value, __asc_saturation_t saturation,
                                                __asc_fp8_interpretation_t type) {
  const bool saturates = saturation == __ASC_SATFINITE;
  return type == __ASC_E4M3
             ? CodeOf(simt::ConvertInThread<float8_e4m3x2_t, kRounding>(value, saturates))
             : CodeOf(simt::ConvertInThread<float8_e5m2x2_t, kRounding>(value, saturates));
}

#define ASCTWIN_REINTERPRET(name, From, To) \
  constexpr To name(From value) { return __builtin_bit_cast(To, value); }
ASCTWIN_REINTERPRET(__float_as_int, float, int)
ASCTWIN_REINTERPRET(__float_as_uint, float, unsigned)
ASCTWIN_REINTERPRET(__int_as_float, int, float)
ASCTWIN_REINTERPRET(__uint_as_float, unsigned, float)
ASCTWIN_REINTERPRET(__ushort_as_half, unsigned short, half)
ASCTWIN_REINTERPRET(__ushort_as_bfloat16, unsigned short, bfloat16_t)
#undef ASCTWIN_REINTERPRET

#define ASCTWIN_PAIR_MOVES(name, T, T2)                                  \
  constexpr T __low2##name(T2 pair) { return pair.x; }                   \
  constexpr T __high2##name(T2 pair) { return pair.y; }                  \
  constexpr T2 __low2##name##2(T2 pair) { return {pair.x, pair.x}; }     \
  constexpr T2 __high2##name##2(T2 pair) { return {pair.y, pair.y}; }    \
  constexpr T2 __lows2##name##2(T2 a, T2 b) { return {a.x, b.x}; }       \
  constexpr T2 __highs2##name##2(T2 a, T2 b) { return {a.y, b.y}; }      \
  constexpr T2 __halves2##name##2(T low, T high) { return {low, high}; } \
  constexpr T2 __lowhigh2highlow(T2 pair) { return {pair.y, pair.x}; }   \
  constexpr float __low2float(T2 pair) { return pair.x; }                \
  constexpr float __high2float(T2 pair) { return pair.y; }               \
  template <Rounding kRounding = Rounding::kRint>                        \
  T2 __floats2##name##2_rn(float low, float high) {                      \
    return simt::ConvertInThread<T2, kRounding>(float2{low, high});      \
  }
ASCTWIN_PAIR_MOVES(half, half, half2)
ASCTWIN_PAIR_MOVES(bfloat16, bfloat16_t, bfloat16x2_t)
#undef ASCTWIN_PAIR_MOVES

constexpr bfloat16x2_t __bfloat162bfloat162(bfloat16_t value) { return {value, value}; }

template <Rounding kRounding = Rounding::kRint>
bfloat16x2_t __float2bfloat162_rn(float value) {
  return __floats2bfloat162_rn<kRounding>(value, value);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
