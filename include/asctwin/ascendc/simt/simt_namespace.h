// AscendC::Simt, the older spelling of the SIMT functions.
#pragma once

#include "asctwin/ascendc/simt/atomics.h"
#include "asctwin/ascendc/simt/convert.h"
#include "asctwin/ascendc/simt/float_math.h"
#include "asctwin/ascendc/simt/integer_math.h"
#include "asctwin/ascendc/simt/sync.h"
#include "asctwin/ascendc/simt/warp.h"

namespace asctwin::simt {
inline namespace ASCTWIN_ABI {

template <int kAxis>
ASCTWIN_INLINE uint32_t Along(const dim3& value) {
  static_assert(0 <= kAxis && kAxis <= 2, "the axis is 0, 1 or 2");
  return kAxis == 0 ? value.x : kAxis == 1 ? value.y : value.z;
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::simt

// It has no inline namespace, whose name would clash with AscendC's. Everything here is inlined.
namespace AscendC::Simt {

template <int kAxis = 0>
ASCTWIN_INLINE uint32_t GetThreadIdx() {
  return asctwin::simt::Along<kAxis>(threadIdx);
}
template <int kAxis = 0>
ASCTWIN_INLINE uint32_t GetThreadNum() {
  return asctwin::simt::Along<kAxis>(blockDim);
}
ASCTWIN_INLINE uint32_t GetBlockIdx() { return block_idx; }
ASCTWIN_INLINE uint32_t GetBlockNum() { return block_num; }
constexpr int32_t GetWarpSize() { return warpSize; }

ASCTWIN_INLINE void ThreadBarrier(asctwin::simt::Line line = ASCTWIN_CALLER) {
  asc_syncthreads(line);
}
ASCTWIN_INLINE void ThreadFence() { asc_threadfence(); }

#define ASCTWIN_RENAME_ATOMIC(name, intrinsic)                      \
  template <class T, class... Operands>                             \
  ASCTWIN_INLINE T Atomic##name(T* address, Operands... operands) { \
    return asc_atomic_##intrinsic(address, operands...);            \
  }
ASCTWIN_RENAME_ATOMIC(Add, add)
ASCTWIN_RENAME_ATOMIC(Sub, sub)
ASCTWIN_RENAME_ATOMIC(Max, max)
ASCTWIN_RENAME_ATOMIC(Min, min)
ASCTWIN_RENAME_ATOMIC(Exch, exch)
ASCTWIN_RENAME_ATOMIC(Cas, cas)
ASCTWIN_RENAME_ATOMIC(And, and)
ASCTWIN_RENAME_ATOMIC(Or, or)
ASCTWIN_RENAME_ATOMIC(Xor, xor)
ASCTWIN_RENAME_ATOMIC(Inc, inc)
ASCTWIN_RENAME_ATOMIC(Dec, dec)
#undef ASCTWIN_RENAME_ATOMIC

#define ASCTWIN_RENAME_SHUFFLE(name, intrinsic)                            \
  template <class T>                                                       \
  ASCTWIN_INLINE T name(T value, int32_t offset, int32_t width = warpSize, \
                        asctwin::simt::Line line = ASCTWIN_CALLER) {       \
    return intrinsic(value, offset, width, line);                          \
  }
ASCTWIN_RENAME_SHUFFLE(WarpShflSync, asc_shfl)
ASCTWIN_RENAME_SHUFFLE(WarpShflUpSync, asc_shfl_up)
ASCTWIN_RENAME_SHUFFLE(WarpShflDownSync, asc_shfl_down)
ASCTWIN_RENAME_SHUFFLE(WarpShflXorSync, asc_shfl_xor)
#undef ASCTWIN_RENAME_SHUFFLE

#define ASCTWIN_RENAME_FOLD(name, intrinsic)                                     \
  template <class T>                                                             \
  ASCTWIN_INLINE auto name(T value, asctwin::simt::Line line = ASCTWIN_CALLER) { \
    return intrinsic(value, line);                                               \
  }
ASCTWIN_RENAME_FOLD(WarpReduceAddSync, asc_reduce_add)
ASCTWIN_RENAME_FOLD(WarpReduceMaxSync, asc_reduce_max)
ASCTWIN_RENAME_FOLD(WarpReduceMinSync, asc_reduce_min)
ASCTWIN_RENAME_FOLD(AllSync, asc_all)
ASCTWIN_RENAME_FOLD(AnySync, asc_any)
ASCTWIN_RENAME_FOLD(BallotSync, asc_ballot)
#undef ASCTWIN_RENAME_FOLD

ASCTWIN_INLINE uint32_t ActiveMask(asctwin::simt::Line line = ASCTWIN_CALLER) {
  return asc_activemask(line);
}

#define ASCTWIN_RENAME_BITS(name, intrinsic) \
  template <asctwin::simt::Integer T>        \
  ASCTWIN_INLINE auto name(T value) {        \
    return intrinsic(value);                 \
  }
ASCTWIN_RENAME_BITS(Popc, __popc)
ASCTWIN_RENAME_BITS(Clz, __clz)
ASCTWIN_RENAME_BITS(Ffs, __ffs)
ASCTWIN_RENAME_BITS(Brev, __brev)
#undef ASCTWIN_RENAME_BITS

enum class SatMode { NO_SAT, SAT };

template <class To, class From, RoundMode kMode, SatMode kSaturation = SatMode::NO_SAT>
ASCTWIN_INLINE To Cast(From value) {
  return asctwin::simt::ConvertInThread<To, asctwin::RoundingOf(kMode)>(
      value, kSaturation == SatMode::SAT);
}

#define ASCTWIN_FLOAT_FUNCTION(name, Result, ...) \
  template <asctwin::simt::CommonFloat T>         \
  ASCTWIN_INLINE Result name(T value) {           \
    const float x = value;                        \
    return __VA_ARGS__;                           \
  }
ASCTWIN_FLOAT_FUNCTION(Sin, T, __builtin_sinf(x))
ASCTWIN_FLOAT_FUNCTION(Cos, T, __builtin_cosf(x))
ASCTWIN_FLOAT_FUNCTION(Tan, T, __builtin_tanf(x))
ASCTWIN_FLOAT_FUNCTION(Tanh, T, __builtin_tanhf(x))
ASCTWIN_FLOAT_FUNCTION(Exp, T, __builtin_expf(x))
ASCTWIN_FLOAT_FUNCTION(Log, T, __builtin_logf(x))
ASCTWIN_FLOAT_FUNCTION(Sqrt, T, __builtin_sqrtf(x))
ASCTWIN_FLOAT_FUNCTION(Asin, T, __builtin_asinf(x))
ASCTWIN_FLOAT_FUNCTION(Acos, T, __builtin_acosf(x))
ASCTWIN_FLOAT_FUNCTION(Atan, T, __builtin_atanf(x))
ASCTWIN_FLOAT_FUNCTION(Sinh, T, __builtin_sinhf(x))
ASCTWIN_FLOAT_FUNCTION(Cosh, T, __builtin_coshf(x))
ASCTWIN_FLOAT_FUNCTION(Asinh, T, __builtin_asinhf(x))
ASCTWIN_FLOAT_FUNCTION(Acosh, T, __builtin_acoshf(x))
ASCTWIN_FLOAT_FUNCTION(Atanh, T, __builtin_atanhf(x))
ASCTWIN_FLOAT_FUNCTION(Exp2, T, __builtin_exp2f(x))
ASCTWIN_FLOAT_FUNCTION(Expm1, T, __builtin_expm1f(x))
ASCTWIN_FLOAT_FUNCTION(Log2, T, __builtin_log2f(x))
ASCTWIN_FLOAT_FUNCTION(Log10, T, __builtin_log10f(x))
ASCTWIN_FLOAT_FUNCTION(Log1p, T, __builtin_log1pf(x))
ASCTWIN_FLOAT_FUNCTION(Cbrt, T, __builtin_cbrtf(x))
ASCTWIN_FLOAT_FUNCTION(Erf, T, __builtin_erff(x))
ASCTWIN_FLOAT_FUNCTION(Erfc, T, __builtin_erfcf(x))
ASCTWIN_FLOAT_FUNCTION(Erfinv, T, ::erfinvf(x))
ASCTWIN_FLOAT_FUNCTION(Rsqrt, T, ::rsqrtf(x))
ASCTWIN_FLOAT_FUNCTION(Floor, T, __builtin_floorf(x))
ASCTWIN_FLOAT_FUNCTION(Ceil, T, __builtin_ceilf(x))
ASCTWIN_FLOAT_FUNCTION(Rint, T, __builtin_rintf(x))
ASCTWIN_FLOAT_FUNCTION(Round, T, __builtin_roundf(x))
ASCTWIN_FLOAT_FUNCTION(Trunc, T, __builtin_truncf(x))
ASCTWIN_FLOAT_FUNCTION(Abs, T, __builtin_fabsf(x))
ASCTWIN_FLOAT_FUNCTION(IsNan, bool, __builtin_isnan(x))
ASCTWIN_FLOAT_FUNCTION(IsInf, bool, __builtin_isinf(x))
ASCTWIN_FLOAT_FUNCTION(IsFinite, bool, __builtin_isfinite(x))
#undef ASCTWIN_FLOAT_FUNCTION

ASCTWIN_INLINE float Pow(float x, float y) { return __builtin_powf(x, y); }
ASCTWIN_INLINE float Fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }

ASCTWIN_INLINE void Sincos(float x, float& sine, float& cosine) {
  sine = Sin(x);
  cosine = Cos(x);
}

constexpr int32_t MulHi(int32_t x, int32_t y) { return __mulhi(x, y); }
constexpr uint32_t MulHi(uint32_t x, uint32_t y) { return __umulhi(x, y); }
constexpr int64_t MulHi(int64_t x, int64_t y) { return __mul64hi(x, y); }
constexpr uint64_t MulHi(uint64_t x, uint64_t y) { return __umul64hi(x, y); }

template <class T>
requires std::is_integral_v<T> ASCTWIN_INLINE T Abs(T value) {
  return value > 0 ? value : asctwin::simt::Difference<T>(0, value);
}

template <class T>
ASCTWIN_INLINE T Max(T a, T b) {
  return asctwin::simt::Extreme<true>(a, b);
}

template <class T>
ASCTWIN_INLINE T Min(T a, T b) {
  return asctwin::simt::Extreme<false>(a, b);
}

}  // namespace AscendC::Simt
