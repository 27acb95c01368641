// Arithmetic, comparisons and functions of half, bfloat16_t and their pairs. Each result is worked
// out in a wider type and rounded to nearest.
#pragma once

#include "asctwin/ascendc/simt/arithmetic.h"
#include "asctwin/ascendc/simt/convert.h"

namespace asctwin::simt {
inline namespace ASCTWIN_ABI {

template <class T, class Wide>
T Narrow(Wide value) {
  const bool saturates = vec::HalfArithmeticSaturates(Control());
  return ConvertValue<T>(value, Rounding::kRint, saturates ? Saturation::kOn : Saturation::kOff);
}

// For sums, products and negation, which never saturate in bfloat16_t.
template <class T, class Wide>
T NarrowPolynomial(Wide value) {
  return std::is_same_v<T, half> ? Narrow<T>(value) : T(value);
}

// a * b + c with an inexact result made odd, so that rounding it again is as good as rounding once.
inline double FusedToOdd(double a, double b, double c) {
  const double product = a * b;  // Exact for 16-bit floats.
  const double sum = product + c;
  const double of_c = sum - product;
  const double lost = (product - (sum - of_c)) + (c - of_c);
  if (!__builtin_isfinite(sum) || lost == 0) return sum;
  return FromCode<double>((CodeOf(sum) - ((lost < 0) != (sum < 0) ? 1 : 0)) | 1);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::simt

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

// Each defines `name` on values, from an expression in x, y and z, and `pair_name` on both halves.
#define ASCTWIN_UNARY(name, pair_name, ...)        \
  template <simt::Float16 T>                       \
  T name(T value) {                                \
    [[maybe_unused]] const float x = value;        \
    return __VA_ARGS__;                            \
  }                                                \
  template <simt::Float16 T>                       \
  numbers::Pair<T> pair_name(numbers::Pair<T> a) { \
    return {name(a.x), name(a.y)};                 \
  }
#define ASCTWIN_BINARY(name, pair_name, ...)                           \
  template <simt::Float16 T>                                           \
  T name(T first, std::type_identity_t<T> second) {                    \
    [[maybe_unused]] const float x = first, y = second;                \
    return __VA_ARGS__;                                                \
  }                                                                    \
  template <simt::Float16 T>                                           \
  numbers::Pair<T> pair_name(numbers::Pair<T> a, numbers::Pair<T> b) { \
    return {name(a.x, b.x), name(a.y, b.y)};                           \
  }
#define ASCTWIN_TERNARY(name, pair_name, ...)                                              \
  template <simt::Float16 T>                                                               \
  T name(T x, std::type_identity_t<T> y, std::type_identity_t<T> z) {                      \
    return __VA_ARGS__;                                                                    \
  }                                                                                        \
  template <simt::Float16 T>                                                               \
  numbers::Pair<T> pair_name(numbers::Pair<T> a, numbers::Pair<T> b, numbers::Pair<T> c) { \
    return {name(a.x, b.x, c.x), name(a.y, b.y, c.y)};                                     \
  }
#define ASCTWIN_FUNCTION(name, ...) ASCTWIN_UNARY(h##name, h2##name, simt::Narrow<T>(__VA_ARGS__))
#define ASCTWIN_TO_WHOLE(name, rounding) \
  ASCTWIN_UNARY(h##name, h2##name, simt::ConvertInThread<T, Rounding::rounding>(value))

ASCTWIN_FUNCTION(exp, __builtin_exp(x))
ASCTWIN_FUNCTION(exp2, __builtin_exp2(x))
ASCTWIN_FUNCTION(exp10, __builtin_pow(10, x))
ASCTWIN_FUNCTION(log, __builtin_log(x))
ASCTWIN_FUNCTION(log2, __builtin_log2(x))
ASCTWIN_FUNCTION(log10, __builtin_log10(x))
ASCTWIN_FUNCTION(sin, __builtin_sin(x))
ASCTWIN_FUNCTION(cos, __builtin_cos(x))
ASCTWIN_FUNCTION(tanh, __builtin_tanh(x))
ASCTWIN_FUNCTION(sqrt, __builtin_sqrt(x))
ASCTWIN_FUNCTION(rsqrt, 1 / __builtin_sqrt(x))
ASCTWIN_FUNCTION(rcp, 1.0 / x)
ASCTWIN_TO_WHOLE(rint, kRint)
ASCTWIN_TO_WHOLE(floor, kFloor)
ASCTWIN_TO_WHOLE(ceil, kCeil)
ASCTWIN_TO_WHOLE(trunc, kTrunc)

ASCTWIN_UNARY(__habs, __habsx2, T(__builtin_fabsf(x)))
ASCTWIN_UNARY(__hneg, __hnegx2, simt::NarrowPolynomial<T>(-x))
ASCTWIN_BINARY(__hadd, __haddx2, simt::NarrowPolynomial<T>(x + y))
ASCTWIN_BINARY(__hsub, __hsubx2, simt::NarrowPolynomial<T>(x - y))
ASCTWIN_BINARY(__hmul, __hmulx2, simt::NarrowPolynomial<T>(double{x} * y))
ASCTWIN_BINARY(__hdiv, __hdivx2, simt::Narrow<T>(double{x} / y))
ASCTWIN_BINARY(__hmax, __hmaxx2, simt::Extreme<true>(first, second))
ASCTWIN_BINARY(__hmin, __hminx2, simt::Extreme<false>(first, second))
ASCTWIN_BINARY(__hmax_nan, __hmaxx2_nan, T(Max(x, y)))
ASCTWIN_BINARY(__hmin_nan, __hminx2_nan, T(Min(x, y)))
ASCTWIN_TERNARY(__hfma, __hfmax2, simt::NarrowPolynomial<T>(simt::FusedToOdd(x, y, z)))
ASCTWIN_TERNARY(__hfma_relu, __hfmax2_relu, __hmax_nan(__hfma(x, y, z), T(0)))
#undef ASCTWIN_TO_WHOLE
#undef ASCTWIN_FUNCTION
#undef ASCTWIN_TERNARY
#undef ASCTWIN_BINARY
#undef ASCTWIN_UNARY

// a * b + c, of complex numbers.
template <simt::Float16 T>
numbers::Pair<T> __hcmadd(numbers::Pair<T> a, numbers::Pair<T> b, numbers::Pair<T> c) {
  return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

// Pairs are compared three ways: to 1 or 0 in each half, to a mask, and to whether both hold.
#define ASCTWIN_COMPARISON(name, holds, pair_holds)                           \
  template <simt::Float16 T>                                                  \
  bool __h##name(T first, std::type_identity_t<T> second) {                   \
    const float x = first, y = second;                                        \
    return holds;                                                             \
  }                                                                           \
  template <simt::Float16 T>                                                  \
  unsigned __h##name##x2_mask(numbers::Pair<T> a, numbers::Pair<T> b) {       \
    const auto test = [](float x, float y) { return pair_holds; };            \
    return (test(a.x, b.x) ? 0xFFFF : 0) | (test(a.y, b.y) ? 0xFFFF0000 : 0); \
  }                                                                           \
  template <simt::Float16 T>                                                  \
  numbers::Pair<T> __h##name##x2(numbers::Pair<T> a, numbers::Pair<T> b) {    \
    const unsigned mask = __h##name##x2_mask(a, b);                           \
    return {T(mask & 1), T(mask >> 31)};                                      \
  }                                                                           \
  template <simt::Float16 T>                                                  \
  bool __hb##name##x2(numbers::Pair<T> a, numbers::Pair<T> b) {               \
    return __h##name##x2_mask(a, b) == 0xFFFFFFFF;                            \
  }
// The form that ends in u also holds when an operand is NaN.
#define ASCTWIN_COMPARISONS(name, holds, pair_holds)                  \
  ASCTWIN_COMPARISON(name, holds, pair_holds)                         \
  ASCTWIN_COMPARISON(name##u, __builtin_isunordered(x, y) || (holds), \
                     __builtin_isunordered(x, y) || (holds))
ASCTWIN_COMPARISONS(eq, x == y, x == y)
ASCTWIN_COMPARISONS(lt, x < y, x < y)
ASCTWIN_COMPARISONS(le, x <= y, x <= y)
ASCTWIN_COMPARISONS(gt, x > y, x > y)
ASCTWIN_COMPARISONS(ge, x >= y, x >= y)
// Only a single half counts NaN as not equal.
ASCTWIN_COMPARISONS(ne, (std::is_same_v<T, half> ? x != y : __builtin_islessgreater(x, y)),
                    __builtin_islessgreater(x, y))
#undef ASCTWIN_COMPARISONS
#undef ASCTWIN_COMPARISON

template <simt::Float16 T>
bool __hisnan(T value) {
  return __isnan(value);
}

template <simt::Float16 T>
bool __hisinf(T value) {
  return __isinf(value);
}

template <simt::Float16 T>
numbers::Pair<T> __isnanx2(numbers::Pair<T> pair) {
  return {T(__isnan(pair.x) ? 1 : 0), T(__isnan(pair.y) ? 1 : 0)};
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
