// The C spelling of the conversions between registers.
//
// A name is FROM2TO, then its rounding, then _sat if it saturates, then _v2 to _v4 for the second
// to fourth place among the narrower type's elements.
#pragma once

#include "asctwin/ascendc/c_api/register_compute.h"

// clang-format off
#define ASCTWIN_PLACES_1(X, name, ...) X(name, __VA_ARGS__, UNKNOWN)
#define ASCTWIN_PLACES_2(X, name, ...) X(name, __VA_ARGS__, ZERO) X(name##_v2, __VA_ARGS__, ONE)
#define ASCTWIN_PLACES_4(X, name, ...) \
  ASCTWIN_PLACES_2(X, name, __VA_ARGS__) X(name##_v3, __VA_ARGS__, TWO) X(name##_v4, __VA_ARGS__, THREE)

#define ASCTWIN_SAT_NONE(X, name, places, ...) ASCTWIN_PLACES_##places(X, name, __VA_ARGS__, UNKNOWN)
#define ASCTWIN_SAT_BOTH(X, name, places, ...) \
  ASCTWIN_PLACES_##places(X, name, __VA_ARGS__, NO_SAT) ASCTWIN_PLACES_##places(X, name##_sat, __VA_ARGS__, SAT)

#define ASCTWIN_ROUNDING(X, name, mode, To, From, sat, places) ASCTWIN_SAT_##sat(X, name, places, To, From, mode)
#define ASCTWIN_ROUND_EXACT(X, name, ...) ASCTWIN_ROUNDING(X, name, UNKNOWN, __VA_ARGS__)
#define ASCTWIN_ROUND_NEAREST(X, name, ...) ASCTWIN_ROUNDING(X, name##_rn, CAST_RINT, __VA_ARGS__)
#define ASCTWIN_ROUND_HIFLOAT(X, name, ...) \
  ASCTWIN_ROUNDING(X, name##_rna, CAST_ROUND, __VA_ARGS__) ASCTWIN_ROUNDING(X, name##_rh, CAST_HYBRID, __VA_ARGS__)
#define ASCTWIN_ROUND_FIVE(X, name, ...) \
  ASCTWIN_ROUND_NEAREST(X, name, __VA_ARGS__) ASCTWIN_ROUNDING(X, name##_rna, CAST_ROUND, __VA_ARGS__) \
  ASCTWIN_ROUNDING(X, name##_rd, CAST_FLOOR, __VA_ARGS__) ASCTWIN_ROUNDING(X, name##_ru, CAST_CEIL, __VA_ARGS__) \
  ASCTWIN_ROUNDING(X, name##_rz, CAST_TRUNC, __VA_ARGS__)
#define ASCTWIN_ROUND_SIX(X, name, ...) \
  ASCTWIN_ROUND_FIVE(X, name, __VA_ARGS__) ASCTWIN_ROUNDING(X, name##_ro, CAST_ODD, __VA_ARGS__)

// A row has the roundings, the result, the source, whether it may saturate, and the places.
// X gets each name with its To, From, RoundMode, SatMode and RegLayout.
#define ASCTWIN_FOR_EACH_REGISTER_CONVERSION(X) \
  ASCTWIN_ROUND_FIVE(X, asc_bfloat162e1m2x2, fp4x2_e1m2_t, bfloat16_t, NONE, 4) \
  ASCTWIN_ROUND_FIVE(X, asc_bfloat162e2m1x2, fp4x2_e2m1_t, bfloat16_t, NONE, 4) \
  ASCTWIN_ROUND_EXACT(X, asc_bfloat162float, float, bfloat16_t, NONE, 2) \
  ASCTWIN_ROUND_FIVE(X, asc_bfloat162half, half, bfloat16_t, BOTH, 1) \
  ASCTWIN_ROUND_FIVE(X, asc_bfloat162int32, int32_t, bfloat16_t, BOTH, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_e1m2x22bfloat16, bfloat16_t, fp4x2_e1m2_t, NONE, 4) \
  ASCTWIN_ROUND_EXACT(X, asc_e2m1x22bfloat16, bfloat16_t, fp4x2_e2m1_t, NONE, 4) \
  ASCTWIN_ROUND_EXACT(X, asc_e4m32float, float, fp8_e4m3fn_t, NONE, 4) \
  ASCTWIN_ROUND_EXACT(X, asc_e5m22float, float, fp8_e5m2_t, NONE, 4) \
  ASCTWIN_ROUND_FIVE(X, asc_float2bfloat16, bfloat16_t, float, BOTH, 2) \
  ASCTWIN_ROUND_NEAREST(X, asc_float2e4m3, fp8_e4m3fn_t, float, BOTH, 4) \
  ASCTWIN_ROUND_NEAREST(X, asc_float2e5m2, fp8_e5m2_t, float, BOTH, 4) \
  ASCTWIN_ROUND_SIX(X, asc_float2half, half, float, BOTH, 2) \
  ASCTWIN_ROUND_HIFLOAT(X, asc_float2hif8, hifloat8_t, float, BOTH, 4) \
  ASCTWIN_ROUND_FIVE(X, asc_float2int16, int16_t, float, BOTH, 2) \
  ASCTWIN_ROUND_FIVE(X, asc_float2int32, int32_t, float, BOTH, 1) \
  ASCTWIN_ROUND_FIVE(X, asc_float2int64, int64_t, float, BOTH, 2) \
  ASCTWIN_ROUND_FIVE(X, asc_half2bfloat16, bfloat16_t, half, NONE, 1) \
  ASCTWIN_ROUND_EXACT(X, asc_half2float, float, half, NONE, 2) \
  ASCTWIN_ROUND_HIFLOAT(X, asc_half2hif8, hifloat8_t, half, BOTH, 2) \
  ASCTWIN_ROUND_FIVE(X, asc_half2int16, int16_t, half, BOTH, 1) \
  ASCTWIN_ROUND_FIVE(X, asc_half2int32, int32_t, half, NONE, 2) \
  ASCTWIN_ROUND_FIVE(X, asc_half2int4x2, int4x2_t, half, BOTH, 4) \
  ASCTWIN_ROUND_FIVE(X, asc_half2int8, int8_t, half, BOTH, 2) \
  ASCTWIN_ROUND_FIVE(X, asc_half2uint8, uint8_t, half, BOTH, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_hif82float, float, hifloat8_t, NONE, 4) \
  ASCTWIN_ROUND_EXACT(X, asc_hif82half, half, hifloat8_t, NONE, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_int162float, float, int16_t, NONE, 2) \
  ASCTWIN_ROUND_FIVE(X, asc_int162half, half, int16_t, NONE, 1) \
  ASCTWIN_ROUND_EXACT(X, asc_int162int32, int32_t, int16_t, NONE, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_int162uint32, uint32_t, int16_t, NONE, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_int162uint8, uint8_t, int16_t, BOTH, 2) \
  ASCTWIN_ROUND_FIVE(X, asc_int322float, float, int32_t, NONE, 1) \
  ASCTWIN_ROUND_EXACT(X, asc_int322int16, int16_t, int32_t, BOTH, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_int322int64, int64_t, int32_t, NONE, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_int322uint16, uint16_t, int32_t, BOTH, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_int322uint8, uint8_t, int32_t, BOTH, 4) \
  ASCTWIN_ROUND_EXACT(X, asc_int4x22bfloat16, bfloat16_t, int4x2_t, NONE, 4) \
  ASCTWIN_ROUND_EXACT(X, asc_int4x22half, half, int4x2_t, NONE, 4) \
  ASCTWIN_ROUND_EXACT(X, asc_int4x22int16, int16_t, int4x2_t, NONE, 4) \
  ASCTWIN_ROUND_FIVE(X, asc_int642float, float, int64_t, NONE, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_int642int32, int32_t, int64_t, BOTH, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_int82half, half, int8_t, NONE, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_int82int16, int16_t, int8_t, NONE, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_int82int32, int32_t, int8_t, NONE, 4) \
  ASCTWIN_ROUND_EXACT(X, asc_uint162uint32, uint32_t, uint16_t, NONE, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_uint162uint8, uint8_t, uint16_t, BOTH, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_uint322int16, int16_t, uint32_t, BOTH, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_uint322uint16, uint16_t, uint32_t, BOTH, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_uint322uint8, uint8_t, uint32_t, BOTH, 4) \
  ASCTWIN_ROUND_EXACT(X, asc_uint82half, half, uint8_t, NONE, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_uint82uint16, uint16_t, uint8_t, NONE, 2) \
  ASCTWIN_ROUND_EXACT(X, asc_uint82uint32, uint32_t, uint8_t, NONE, 4)
// clang-format on

namespace asctwin::c_api::inline ASCTWIN_ABI {

template <class To, class From, AscendC::RoundMode kRound, Reg::SatMode kSat, Reg::RegLayout kPlace>
struct Conversion {};

template <class To, class From, auto kRound, auto kSat, auto kPlace>
ASCTWIN_INLINE void ConvertAs(Conversion<To, From, kRound, kSat, kPlace> /*form*/,
                              Reg::RegTensor<To>& dst, const Reg::RegTensor<From>& src,
                              const vector_bool& mask) {
  constexpr Reg::CastTrait kTrait = {kPlace, kSat, Reg::MaskMergeMode::ZEROING, kRound};
  Reg::Cast<To, From, kTrait>(dst, src, mask);
}

}  // namespace asctwin::c_api::inline ASCTWIN_ABI

namespace asctwin::intrinsics::inline ASCTWIN_ABI {

#define ASCTWIN_CONVERSION(name, To, From, round, sat, place)                                  \
  template <class Dst, class Src>                                                              \
  ASCTWIN_INLINE void name(Dst& dst, const Src& src, const vector_bool& mask) {                \
    ConvertAs(c_api::Conversion<To, From, AscendC::RoundMode::round, c_api::Reg::SatMode::sat, \
                                c_api::Reg::RegLayout::place>(),                               \
              dst, src, mask);                                                                 \
  }
ASCTWIN_FOR_EACH_REGISTER_CONVERSION(ASCTWIN_CONVERSION)
#undef ASCTWIN_CONVERSION

// These keep the type.
ASCTWIN_C_REGISTERS(asc_rint, c_api::Reg::Truncate<DefaultType, AscendC::RoundMode::CAST_RINT>)
ASCTWIN_C_REGISTERS(asc_round, c_api::Reg::Truncate<DefaultType, AscendC::RoundMode::CAST_ROUND>)
ASCTWIN_C_REGISTERS(asc_floor, c_api::Reg::Truncate<DefaultType, AscendC::RoundMode::CAST_FLOOR>)
ASCTWIN_C_REGISTERS(asc_ceil, c_api::Reg::Truncate<DefaultType, AscendC::RoundMode::CAST_CEIL>)
ASCTWIN_C_REGISTERS(asc_trunc, c_api::Reg::Truncate<DefaultType, AscendC::RoundMode::CAST_TRUNC>)

}  // namespace asctwin::intrinsics::inline ASCTWIN_ABI
