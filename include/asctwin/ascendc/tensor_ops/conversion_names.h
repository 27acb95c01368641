// Each conversion on pointers: its name in the C API and as a built-in, its result and its source.
// A plain one has no rounding in its name. A rounded one has a name for each of the five.
#pragma once

// clang-format off
#define ASCTWIN_FOR_EACH_CONVERSION(PLAIN, ROUNDED) \
  PLAIN(float2half, f322f16, half, float) \
  ROUNDED(float2half, f322f16, half, float) \
  ROUNDED(float2float, f322f32, float, float) \
  ROUNDED(float2bfloat16, f322bf16, bfloat16_t, float) \
  ROUNDED(float2int16, f322s16, int16_t, float) \
  ROUNDED(float2int32, f322s32, int32_t, float) \
  ROUNDED(float2int64, f322s64, int64_t, float) \
  PLAIN(half2float, f162f32, float, half) \
  PLAIN(half2int4, f162s4, int4b_t, half) \
  ROUNDED(half2int4, f162s4, int4b_t, half) \
  PLAIN(half2int8, f162s8, int8_t, half) \
  ROUNDED(half2int8, f162s8, int8_t, half) \
  PLAIN(half2uint8, f162u8, uint8_t, half) \
  ROUNDED(half2uint8, f162u8, uint8_t, half) \
  ROUNDED(half2int16, f162s16, int16_t, half) \
  ROUNDED(half2int32, f162s32, int32_t, half) \
  PLAIN(bfloat162float, bf162f32, float, bfloat16_t) \
  ROUNDED(bfloat162int32, bf162s32, int32_t, bfloat16_t) \
  PLAIN(int42half, s42f16, half, int4b_t) \
  PLAIN(int82half, s82f16, half, int8_t) \
  PLAIN(uint82half, u82f16, half, uint8_t) \
  PLAIN(int162half, s162f16, half, int16_t) \
  ROUNDED(int162half, s162f16, half, int16_t) \
  PLAIN(int162float, s162f32, float, int16_t) \
  PLAIN(int322float, s322f32, float, int32_t) \
  ROUNDED(int322float, s322f32, float, int32_t) \
  PLAIN(int322int16, s322s16, int16_t, int32_t) \
  PLAIN(int322int64, s322s64, int64_t, int32_t) \
  ROUNDED(int642float, s642f32, float, int64_t) \
  PLAIN(int642int32, s642s32, int32_t, int64_t)
// clang-format on
