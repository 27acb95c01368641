// How inline code that kernels include is kept apart per build mode and SIMD target.
#pragma once

#ifndef ASCTWIN_CHECKED
#define ASCTWIN_CHECKED 0
#endif

#if defined(__AVX512F__)
#define ASCTWIN_TARGET_NAME avx512
#elif defined(__AVX2__)
#define ASCTWIN_TARGET_NAME avx2
#elif defined(__ARM_NEON)
#define ASCTWIN_TARGET_NAME neon
#else
#define ASCTWIN_TARGET_NAME baseline
#endif

#define ASCTWIN_PASTE_TOKENS(a, b) a##b
#define ASCTWIN_PASTE(a, b) ASCTWIN_PASTE_TOKENS(a, b)

// For helpers. In a checked build they take on the instrumentation of whatever calls them. A fast
// build with -O0 or -Os leaves them out of line, so that large kernels compile quickly.
#if ASCTWIN_CHECKED || (defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__))
#define ASCTWIN_LAMBDA __attribute__((always_inline))
#else
#define ASCTWIN_LAMBDA
#endif
#define ASCTWIN_INLINE inline ASCTWIN_LAMBDA

// ASCTWIN_ABI names the inline namespace, without which the linker would merge checked with fast
// code, and AVX-512 with AVX2.
//
// ASCTWIN_API marks a function that kernels call, and ASCTWIN_API_INLINE one that must also vanish
// from a fast build's inner loops. In a checked build both stay out of line, so that their return
// address is the user's line, and their own loads and stores bypass the raw-pointer hooks.
#if ASCTWIN_CHECKED
#define ASCTWIN_ABI ASCTWIN_PASTE(checked_, ASCTWIN_TARGET_NAME)
#define ASCTWIN_API inline __attribute__((noinline, no_sanitize("thread")))
#define ASCTWIN_API_INLINE ASCTWIN_API
#else
#define ASCTWIN_ABI ASCTWIN_PASTE(fast_, ASCTWIN_TARGET_NAME)
#define ASCTWIN_API inline
#define ASCTWIN_API_INLINE ASCTWIN_INLINE
#endif

namespace asctwin {
inline namespace ASCTWIN_ABI {
inline constexpr bool kChecked = ASCTWIN_CHECKED;
}  // namespace ASCTWIN_ABI
}  // namespace asctwin
