// What the vendor's compiler knows without any include: qualifiers, built-in types and constants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "asctwin/arch/target.h"
#include "asctwin/arch/target_macros.h"
#include "asctwin/ascendc/language/number_types.h"
#include "asctwin/device/events.h"

#ifndef ASC_DEVKIT_MAJOR
#define ASC_DEVKIT_MAJOR 9
#endif

// The compile driver defines these as themselves, to find them in the preprocessed text.
#ifndef __global__
#define __global__
#endif
#ifndef __ubuf__
#define __ubuf__
#endif
#ifndef __cbuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __biasbuf__
#endif
#ifndef __vector__
#define __vector__
#endif
#ifndef __mix__
#define __cube__
#define __mix__(cube_cores, vector_cores)
#endif
#ifndef __kfc_workspace__
#define __kfc_workspace__
#endif
#ifndef __aicore__
#define __aicore__
#endif
#ifndef __gm__
#define __gm__
#endif

#define __host__
#define __host_aicore__ __aicore__
#define __maxnreg__(registers)
#define __force_inline__ inline __attribute__((always_inline))
#define __schedmode__(mode)
#define __local_mem__ __ubuf__
#define __tiling_data_ptr__
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __simd_callee__ __aicore__

// A vector function may be called directly, so the driver puts a VectorScope in its body. Without
// the driver it stays out of line, where its entry and exit reach the checker.
#ifndef __simd_vf__
#if ASCTWIN_CHECKED
#define __simd_vf__ __attribute__((noinline))
#else
#define __simd_vf__
#endif
#endif
#define __VEC_SCOPE__                                             \
  if (const ::asctwin::VectorScope asctwin_vector_scope; false) { \
  } else

// The driver gives such a variable the type BlockLocal.
#ifndef __BLOCK_LOCAL__
#define __BLOCK_LOCAL__ _Pragma("GCC error \"__BLOCK_LOCAL__ needs a build by asctwin's driver\"")
#endif

#define __aicpu__ _Pragma("GCC error \"__aicpu__: asctwin does not have the AI CPU\"")
#define __sk__ _Pragma("GCC error \"__sk__: asctwin does not have super kernels\"")
#define __ssbuf__ _Pragma("GCC error \"__ssbuf__: asctwin does not have the SSBuffer\"")

#define GM_ADDR __gm__ uint8_t*

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };

enum event_t : int32_t {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7,
};

namespace AscendC {
inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;
}  // namespace AscendC

// Only macros differ between the builds for the two kinds of core, so that the text of these
// headers is the same in both. The tests are written as `if ASCEND_IS_AIV {`.
inline constexpr int32_t asctwin_cube_core_type = AscendC::AIC;
inline constexpr int32_t asctwin_vector_core_type = AscendC::AIV;
#ifdef ASCTWIN_CUBE_BUILD
#define g_coreType asctwin_cube_core_type
#define ASCEND_IS_AIC constexpr(true)
#define ASCEND_IS_AIV constexpr(false)
#else
#define g_coreType asctwin_vector_core_type
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_AIV constexpr(true)
#endif
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV

// Two type parameters and an empty pack, so that std::min and a kernel's own min win over these.
template <asctwin::Real A, asctwin::Real B, std::same_as<void>... None>
constexpr auto min(A a, B b, None... /*none*/) {
  using Result = std::conditional_t<std::is_same_v<A, B>, A, decltype(a + b)>;
  return Result(b) < Result(a) ? Result(b) : Result(a);
}

template <asctwin::Real A, asctwin::Real B, std::same_as<void>... None>
constexpr auto max(A a, B b, None... /*none*/) {
  using Result = std::conditional_t<std::is_same_v<A, B>, A, decltype(a + b)>;
  return Result(a) < Result(b) ? Result(b) : Result(a);
}

// A struct from its bytes, while the kernel is compiled.
template <class T>
constexpr T convert_from_bytes(const uint8_t* bytes) {
  uint8_t copy[sizeof(T)];
  for (size_t i = 0; i < sizeof(T); ++i) copy[i] = bytes[i];
  return __builtin_bit_cast(T, copy);
}
