// Every documented conversion intrinsic whose name gives its types and rounding. The functions and
// their tests both come from this table.
#pragma once

// Each of these calls DO(name, From, To, rounding, wants_saturation) for one family of suffixes.
#define ASCTWIN_PLAIN(DO, stem, From, To) DO(stem, From, To, kRint, false)
#define ASCTWIN_WITH_SAT(DO, name, From, To, rounding) \
  DO(name, From, To, rounding, false) DO(name##_sat, From, To, rounding, true)
#define ASCTWIN_WITHOUT_SAT(DO, name, From, To, rounding) DO(name, From, To, rounding, false)
#define ASCTWIN_FIVE_MODES(FORMS, DO, stem, From, To) \
  FORMS(DO, stem##_rn, From, To, kRint)               \
  FORMS(DO, stem##_rna, From, To, kRound)             \
  FORMS(DO, stem##_rd, From, To, kFloor)              \
  FORMS(DO, stem##_ru, From, To, kCeil)               \
  FORMS(DO, stem##_rz, From, To, kTrunc)
#define ASCTWIN_FIVE(DO, stem, From, To) ASCTWIN_FIVE_MODES(ASCTWIN_WITHOUT_SAT, DO, stem, From, To)
#define ASCTWIN_FIVE_SAT(DO, stem, From, To) \
  ASCTWIN_FIVE_MODES(ASCTWIN_WITH_SAT, DO, stem, From, To)
#define ASCTWIN_SIX_SAT(DO, stem, From, To) \
  ASCTWIN_FIVE_SAT(DO, stem, From, To) ASCTWIN_WITH_SAT(DO, stem##_ro, From, To, kOdd)
#define ASCTWIN_HIF8_SAT(DO, stem, From, To)         \
  ASCTWIN_WITH_SAT(DO, stem##_rna, From, To, kRound) \
  ASCTWIN_WITH_SAT(DO, stem##_rh, From, To, kHybrid)

#define ASCTWIN_FOR_EACH_SIMT_CONVERSION(DO)                       \
  ASCTWIN_FIVE(DO, __float2float, float, float)                    \
  ASCTWIN_FIVE(DO, __float2int, float, int)                        \
  ASCTWIN_FIVE(DO, __float2uint, float, unsigned)                  \
  ASCTWIN_FIVE(DO, __float2ll, float, long long)                   \
  ASCTWIN_FIVE(DO, __float2ull, float, unsigned long long)         \
  ASCTWIN_FIVE(DO, __int2float, int, float)                        \
  ASCTWIN_FIVE(DO, __uint2float, unsigned, float)                  \
  ASCTWIN_FIVE(DO, __ll2float, long long, float)                   \
  ASCTWIN_FIVE(DO, __ull2float, unsigned long long, float)         \
                                                                   \
  ASCTWIN_PLAIN(DO, __float2half, float, half)                     \
  ASCTWIN_SIX_SAT(DO, __float2half, float, half)                   \
  ASCTWIN_PLAIN(DO, __half2float, half, float)                     \
  ASCTWIN_FIVE(DO, __half2half, half, half)                        \
  ASCTWIN_FIVE(DO, __half2int, half, int)                          \
  ASCTWIN_FIVE(DO, __half2uint, half, unsigned)                    \
  ASCTWIN_FIVE(DO, __half2ll, half, long long)                     \
  ASCTWIN_FIVE(DO, __half2ull, half, unsigned long long)           \
  ASCTWIN_FIVE_SAT(DO, __int2half, int, half)                      \
  ASCTWIN_FIVE_SAT(DO, __uint2half, unsigned, half)                \
  ASCTWIN_FIVE(DO, __ll2half, long long, half)                     \
  ASCTWIN_FIVE(DO, __ull2half, unsigned long long, half)           \
  ASCTWIN_SIX_SAT(DO, __float22half2, float2, half2)               \
  ASCTWIN_PLAIN(DO, __half22float2, half2, float2)                 \
                                                                   \
  ASCTWIN_PLAIN(DO, __float2bfloat16, float, bfloat16_t)           \
  ASCTWIN_FIVE_SAT(DO, __float2bfloat16, float, bfloat16_t)        \
  ASCTWIN_PLAIN(DO, __bfloat162float, bfloat16_t, float)           \
  ASCTWIN_FIVE(DO, __bfloat162bfloat16, bfloat16_t, bfloat16_t)    \
  ASCTWIN_FIVE_SAT(DO, __bfloat162half, bfloat16_t, half)          \
  ASCTWIN_FIVE(DO, __half2bfloat16, half, bfloat16_t)              \
  ASCTWIN_FIVE(DO, __bfloat162int, bfloat16_t, int)                \
  ASCTWIN_FIVE(DO, __bfloat162uint, bfloat16_t, unsigned)          \
  ASCTWIN_FIVE(DO, __bfloat162ll, bfloat16_t, long long)           \
  ASCTWIN_FIVE(DO, __bfloat162ull, bfloat16_t, unsigned long long) \
  ASCTWIN_FIVE(DO, __int2bfloat16, int, bfloat16_t)                \
  ASCTWIN_FIVE(DO, __uint2bfloat16, unsigned, bfloat16_t)          \
  ASCTWIN_FIVE(DO, __ll2bfloat16, long long, bfloat16_t)           \
  ASCTWIN_FIVE(DO, __ull2bfloat16, unsigned long long, bfloat16_t) \
  ASCTWIN_FIVE_SAT(DO, __float22bfloat162, float2, bfloat16x2_t)   \
  ASCTWIN_PLAIN(DO, __bfloat1622float2, bfloat16x2_t, float2)      \
                                                                   \
  ASCTWIN_HIF8_SAT(DO, __float22hif82, float2, hifloat8x2_t)       \
  ASCTWIN_HIF8_SAT(DO, __half22hif82, half2, hifloat8x2_t)         \
  ASCTWIN_PLAIN(DO, __hif822float2, hifloat8x2_t, float2)          \
  ASCTWIN_PLAIN(DO, __hif822half2, hifloat8x2_t, half2)            \
  ASCTWIN_PLAIN(DO, __e4m3x22float2, float8_e4m3x2_t, float2)      \
  ASCTWIN_PLAIN(DO, __e5m2x22float2, float8_e5m2x2_t, float2)
