#include "asctwin/numerics/elementary.h"

#include <cmath>
#include <numbers>

#include "asctwin/numerics/math.h"

namespace asctwin::elementary {
namespace {

double Wide(float x) { return x; }
float Narrow(double x) { return Canonical(static_cast<float>(x)); }

}  // namespace

float Acos(float x) { return Narrow(std::acos(Wide(x))); }
float Acosh(float x) { return Narrow(std::acosh(Wide(x))); }
float Asin(float x) { return Narrow(std::asin(Wide(x))); }
float Asinh(float x) { return Narrow(std::asinh(Wide(x))); }
float Atan(float x) { return Narrow(std::atan(Wide(x))); }
float Atanh(float x) { return Narrow(std::atanh(Wide(x))); }
float Cos(float x) { return Narrow(std::cos(Wide(x))); }
float Cosh(float x) { return Narrow(std::cosh(Wide(x))); }
float Erfc(float x) { return Narrow(std::erfc(Wide(x))); }
float Fmod(float dividend, float divisor) { return Narrow(std::fmod(Wide(dividend), divisor)); }
float Power(float base, float exponent) { return Narrow(std::pow(Wide(base), exponent)); }
float Sin(float x) { return Narrow(std::sin(Wide(x))); }
float Sinh(float x) { return Narrow(std::sinh(Wide(x))); }
float Tan(float x) { return Narrow(std::tan(Wide(x))); }
float Tanh(float x) { return Narrow(std::tanh(Wide(x))); }

float Lgamma(float x) {
  int sign = 0;
  return Narrow(lgamma_r(x, &sign));
}

float Digamma(float x) {
  if (x == 0) return std::copysign(kF32Infinity, -x);
  if (x < 0 && x == std::floor(x)) return kF32Nan;
  double at = x;
  double sum = 0;
  if (at < 0) {
    sum = -std::numbers::pi / std::tan(std::numbers::pi * (at - std::round(at)));
    at = 1 - at;
  }
  // The asymptotic series is exact to a double from 16 on.
  while (at < 16) sum -= 1 / at++;
  const double r = 1 / (at * at);
  const double series =
      r * (1.0 / 12 - r * (1.0 / 120 - r * (1.0 / 252 - r * (1.0 / 240 - r / 132))));
  return Narrow(sum + std::log(at) - 0.5 / at - series);
}

}  // namespace asctwin::elementary
