#include "asctwin/numerics/estimates.h"

#include <cmath>

#include "asctwin/numerics/convert.h"

namespace asctwin {
namespace {

float Settled(float result) {
  return std::isnan(result) ? F32FromBits(CanonicalNan(Dtype::kF32)) : result;
}

// The middle of the step of that size which holds `fraction`.
double MiddleOfStep(double fraction, double step) {
  return (std::floor(fraction / step) + 0.5) * step;
}

double ToEightBits(double value) { return std::round(value * 256) / 256; }

}  // namespace

float EstimateReciprocal(float x) {
  if (x == 0 || !std::isfinite(x)) return Settled(1 / x);
  int exponent = 0;
  const double fraction = std::frexp(std::abs(static_cast<double>(x)), &exponent);
  const double estimate = ToEightBits(1 / MiddleOfStep(fraction, 0x1p-9));
  return std::copysign(std::ldexp(static_cast<float>(estimate), -exponent), x);
}

float EstimateReciprocalSqrt(float x) {
  if (!(x > 0) || std::isinf(x)) return Settled(1 / std::sqrt(x));
  int exponent = 0;
  const double fraction = std::frexp(static_cast<double>(x), &exponent);
  const int odd = exponent & 1;
  const double middle = std::ldexp(MiddleOfStep(fraction, 0x1p-8), -odd);
  return std::ldexp(static_cast<float>(ToEightBits(1 / std::sqrt(middle))), -(exponent + odd) / 2);
}

}  // namespace asctwin
