// Bit counting, wide products, averages, and division by a constant that is known ahead.
#pragma once

#include <bit>

#include "asctwin/ascendc/simt/builtins.h"

namespace asctwin::simt {

// The unsigned word that an integer of type T is passed as.
template <class T>
using Word = std::conditional_t<sizeof(T) <= 4, uint32_t, uint64_t>;

template <class T>
using DoubleWord = std::conditional_t<sizeof(T) <= 4, uint64_t, __uint128_t>;

template <class T>
concept Integer = std::is_integral_v<T>;

}  // namespace asctwin::simt

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

template <simt::Integer T>
constexpr int __popc(T x) {
  return std::popcount<simt::Word<T>>(x);
}

template <simt::Integer T>
constexpr int __clz(T x) {
  return std::countl_zero<simt::Word<T>>(x);
}

// Counts from 1, and gives 0 when no bit is set.
template <simt::Integer T>
constexpr int __ffs(T x) {
  return x == 0 ? 0 : std::countr_zero<simt::Word<T>>(x) + 1;
}

template <simt::Integer T>
constexpr simt::Word<T> __brev(T x) {
  uint64_t bits = __builtin_bswap64(x);
  bits = (bits & 0x0F0F0F0F0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F0F0F0F0F);
  bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
  bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
  return bits >> (sizeof(T) <= 4 ? 32 : 0);
}

// Each of the selector's low four nibbles picks one of the eight bytes.
constexpr unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const uint64_t bytes = uint64_t{high} << 32 | low;
  unsigned picked = 0;
  for (int i = 0; i < 4; ++i) picked |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xFF) << 8 * i;
  return picked;
}

constexpr int __mulhi(int x, int y) { return int64_t{x} * y >> 32; }
constexpr unsigned __umulhi(unsigned x, unsigned y) { return uint64_t{x} * y >> 32; }
constexpr long long __mul64hi(long long x, long long y) { return __int128_t{x} * y >> 64; }
constexpr unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return __uint128_t{x} * y >> 64;
}
// Templates, so that a test's own definition wins. The vendor's CPU debugger lacks these.
template <class = void>
constexpr long long __mul_i32toi64(int x, int y) {
  return int64_t{x} * y;
}
template <class = void>
constexpr unsigned long long __mul_i32toi64(unsigned x, unsigned y) {
  return uint64_t{x} * y;
}
constexpr int __mul24(int x, int y) { return int64_t{x << 8 >> 8} * (y << 8 >> 8); }
constexpr unsigned __umul24(unsigned x, unsigned y) { return (x & 0xFFFFFF) * (y & 0xFFFFFF); }

// Averages. Those with an r round up.
constexpr int __hadd(int x, int y) { return (int64_t{x} + y) >> 1; }
constexpr int __rhadd(int x, int y) { return (int64_t{x} + y + 1) >> 1; }
constexpr unsigned __uhadd(unsigned x, unsigned y) { return (uint64_t{x} + y) >> 1; }
constexpr unsigned __urhadd(unsigned x, unsigned y) { return (uint64_t{x} + y + 1) >> 1; }

constexpr unsigned __usad(unsigned x, unsigned y, unsigned z) {
  return (x < y ? y - x : x - y) + z;
}
constexpr unsigned __sad(int x, int y, unsigned z) {
  return (x < y ? int64_t{y} - x : int64_t{x} - y) + z;
}

#define ASCTWIN_EXTREMES(prefix, T)                           \
  constexpr T prefix##max(T x, T y) { return x < y ? y : x; } \
  constexpr T prefix##min(T x, T y) { return y < x ? y : x; }
ASCTWIN_EXTREMES(u, unsigned)
ASCTWIN_EXTREMES(ll, long long)
ASCTWIN_EXTREMES(ull, unsigned long long)
#undef ASCTWIN_EXTREMES

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics

namespace AscendC {
inline namespace ASCTWIN_ABI {

// Granlund and Montgomery's constants for Simt::UintDiv. Kernels ask for them for dimensions that
// they then never divide by, so a divisor of zero is no error here.
template <asctwin::simt::Integer T>
constexpr void GetUintDivMagicAndShift(T& magic, T& shift, std::type_identity_t<T> divisor) {
  using Wide = asctwin::simt::DoubleWord<T>;
  const asctwin::simt::Word<T> by = divisor == 0 ? 1 : divisor;
  shift = std::bit_width(by - 1);
  magic = (((Wide{1} << shift) - by) << 8 * sizeof by) / by + 1;
}

}  // namespace ASCTWIN_ABI

namespace Simt {

template <asctwin::simt::Integer T>
constexpr T UintDiv(T dividend, std::type_identity_t<T> magic, std::type_identity_t<T> shift) {
  using Word = asctwin::simt::Word<T>;
  const asctwin::simt::DoubleWord<T> wide = static_cast<Word>(dividend);
  return ((wide * static_cast<Word>(magic) >> 8 * sizeof(Word)) + wide) >> shift;
}

}  // namespace Simt
}  // namespace AscendC
