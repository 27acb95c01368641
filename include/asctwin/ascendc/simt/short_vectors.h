// Values of two or four elements, aligned to their size.
#pragma once

#include "asctwin/ascendc/language/number_types.h"
#include "asctwin/ascendc/simt/builtins.h"

namespace asctwin::numbers {

template <class T>
struct alignas(2 * sizeof(T)) Pair {
  using Element = T;
  T x, y;
};

template <class T>
struct alignas(4 * sizeof(T)) Quad {
  T x, y, z, w;
};

// Only the 16-bit float pairs have arithmetic of their own.
#define ASCTWIN_PAIR_OPERATOR(op)                            \
  template <OneOf<half, bfloat16_t> T>                       \
  constexpr Pair<T> operator op(Pair<T> a, Pair<T> b) {      \
    return {a.x op b.x, a.y op b.y};                         \
  }                                                          \
  template <OneOf<half, bfloat16_t> T>                       \
  constexpr Pair<T>& operator op##=(Pair<T>& a, Pair<T> b) { \
    return a = a op b;                                       \
  }
ASCTWIN_PAIR_OPERATOR(+)
ASCTWIN_PAIR_OPERATOR(-)
ASCTWIN_PAIR_OPERATOR(*)
ASCTWIN_PAIR_OPERATOR(/)
#undef ASCTWIN_PAIR_OPERATOR

template <OneOf<half, bfloat16_t> T>
constexpr Pair<T> operator-(Pair<T> a) {
  return {-a.x, -a.y};
}

}  // namespace asctwin::numbers

namespace asctwin {
template <class T>
inline constexpr bool kIsPair = false;
template <class T>
inline constexpr bool kIsPair<numbers::Pair<T>> = true;
}  // namespace asctwin

using half2 = asctwin::numbers::Pair<half>;
using bfloat16x2_t = asctwin::numbers::Pair<bfloat16_t>;
using hifloat8x2_t = asctwin::numbers::Pair<hifloat8_t>;
using float8_e4m3x2_t = asctwin::numbers::Pair<float8_e4m3_t>;
using float8_e5m2x2_t = asctwin::numbers::Pair<float8_e5m2_t>;

constexpr half2 make_half2(half x, half y) { return {x, y}; }
constexpr bfloat16x2_t make_bfloat162(bfloat16_t x, bfloat16_t y) { return {x, y}; }

#define ASCTWIN_SHORT_VECTORS(name, T)                          \
  using name##2 = asctwin::numbers::Pair<T>;                    \
  using name##4 = asctwin::numbers::Quad<T>;                    \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; } \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
ASCTWIN_SHORT_VECTORS(char, signed char)
ASCTWIN_SHORT_VECTORS(uchar, unsigned char)
ASCTWIN_SHORT_VECTORS(short, short)
ASCTWIN_SHORT_VECTORS(ushort, unsigned short)
ASCTWIN_SHORT_VECTORS(int, int)
ASCTWIN_SHORT_VECTORS(uint, unsigned)
ASCTWIN_SHORT_VECTORS(long, long)
ASCTWIN_SHORT_VECTORS(ulong, unsigned long)
ASCTWIN_SHORT_VECTORS(longlong, long long)
ASCTWIN_SHORT_VECTORS(ulonglong, unsigned long long)
ASCTWIN_SHORT_VECTORS(float, float)
#undef ASCTWIN_SHORT_VECTORS
