// The float functions. Most are the C library's own; these are the rest, worked out in double.
#pragma once

#include <math.h>

#include "asctwin/ascendc/simt/builtins.h"

// The device's quicker forms. glibc declares these names too, but does not export them.
#define __expf(x) expf(x)
#define __floorf(x) floorf(x)
#define __logf(x) logf(x)

namespace asctwin::simt {

double SinPi(double x);
double CosPi(double x);
double InverseErf(double x);
double InverseErfc(double x);
double ScaledErfc(double x);
// The modified Bessel function of the first kind, of order 0 or 1.
double BesselI(int order, double x);

inline namespace ASCTWIN_ABI {

// An infinite term wins over NaN, and the first term always counts.
inline double Norm(int count, const float* terms) {
  double sum = 0;
  for (int i = 0; i == 0 || i < count; ++i) {
    if (__builtin_isinf(terms[i])) return __builtin_inf();
    sum += double{terms[i]} * terms[i];
  }
  return __builtin_sqrt(sum);
}

template <class... Terms>
double NormOf(Terms... terms) {
  const float all[] = {terms...};
  return Norm(sizeof...(terms), all);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::simt

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

// Templates, so that a newer C library's function of the same name is chosen without a clash.
#define ASCTWIN_FLOAT_FUNCTION(signature, ...) \
  template <class = void>                      \
  float signature {                            \
    return static_cast<float>(__VA_ARGS__);    \
  }
ASCTWIN_FLOAT_FUNCTION(fdividef(float x, float y), x / y)
ASCTWIN_FLOAT_FUNCTION(__fdividef(float x, float y), x / y)
ASCTWIN_FLOAT_FUNCTION(__saturatef(float x), x >= 1 ? 1 : x > 0 ? x : 0)
ASCTWIN_FLOAT_FUNCTION(rsqrtf(float x), 1 / __builtin_sqrt(x))
ASCTWIN_FLOAT_FUNCTION(rcbrtf(float x), 1 / __builtin_cbrt(x))
ASCTWIN_FLOAT_FUNCTION(sinpif(float x), simt::SinPi(x))
ASCTWIN_FLOAT_FUNCTION(cospif(float x), simt::CosPi(x))
ASCTWIN_FLOAT_FUNCTION(tanpif(float x), simt::SinPi(x) / simt::CosPi(x))
ASCTWIN_FLOAT_FUNCTION(erfinvf(float x), simt::InverseErf(x))
ASCTWIN_FLOAT_FUNCTION(erfcinvf(float x), simt::InverseErfc(x))
ASCTWIN_FLOAT_FUNCTION(erfcxf(float x), simt::ScaledErfc(x))
ASCTWIN_FLOAT_FUNCTION(normcdff(float x), __builtin_erfc(-x / M_SQRT2) / 2)
ASCTWIN_FLOAT_FUNCTION(normcdfinvf(float x), 0 - M_SQRT2 * simt::InverseErfc(2.0 * x))
ASCTWIN_FLOAT_FUNCTION(cyl_bessel_i0f(float x), simt::BesselI(0, x))
ASCTWIN_FLOAT_FUNCTION(cyl_bessel_i1f(float x), simt::BesselI(1, x))
ASCTWIN_FLOAT_FUNCTION(normf(int count, const float* terms), simt::Norm(count, terms))
ASCTWIN_FLOAT_FUNCTION(rnormf(int count, const float* terms), 1 / simt::Norm(count, terms))
ASCTWIN_FLOAT_FUNCTION(rhypotf(float a, float b), 1 / simt::NormOf(a, b))
ASCTWIN_FLOAT_FUNCTION(norm3df(float a, float b, float c), simt::NormOf(a, b, c))
ASCTWIN_FLOAT_FUNCTION(rnorm3df(float a, float b, float c), 1 / simt::NormOf(a, b, c))
ASCTWIN_FLOAT_FUNCTION(norm4df(float a, float b, float c, float d), simt::NormOf(a, b, c, d))
ASCTWIN_FLOAT_FUNCTION(rnorm4df(float a, float b, float c, float d), 1 / simt::NormOf(a, b, c, d))
#undef ASCTWIN_FLOAT_FUNCTION

inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
