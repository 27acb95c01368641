#include "asctwin/ascendc/simt/float_math.h"

#include <cmath>
#include <limits>
#include <numbers>

namespace asctwin::simt {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kErfSlope = 2 * std::numbers::inv_sqrtpi;

// Halley's method on erf(x) - target, given as `excess`. From Winitzki's estimate, which is good to
// 0.2%, three steps reach far beyond a float's precision. `log_gap` is log(1 - target^2).
template <class Excess>
double SolveErf(double log_gap, Excess excess) {
  constexpr double kShape = 0.147;
  const double middle = 2 / (kPi * kShape) + log_gap / 2;
  const double rest = -log_gap / kShape;
  double x = std::sqrt(rest / (std::sqrt(middle * middle + rest) + middle));
  for (int step = 0; step < 3; ++step) {
    const double newton = excess(x) / (kErfSlope * std::exp(-x * x));
    x -= newton / (1 + x * newton);
  }
  return x;
}

}  // namespace

// The reduction is exact, so whole and half turns give exact results however large they are.
double SinPi(double x) {
  const double turn = std::remainder(x, 2);
  const double folded = std::abs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn;
  return folded == 0 ? std::copysign(0, x) : std::sin(kPi * folded);
}

double CosPi(double x) { return std::sin(kPi * (0.5 - std::abs(std::remainder(x, 2)))); }

double InverseErf(double x) {
  const double size = std::abs(x);
  if (!(size <= 0.5)) return size <= 1 ? std::copysign(InverseErfc(1 - size), x) : kNan;
  const auto excess = [size](double guess) { return std::erf(guess) - size; };
  return std::copysign(SolveErf(std::log1p(-size * size), excess), x);
}

double InverseErfc(double x) {
  if (!(x >= 0 && x <= 2)) return kNan;
  if (x == 0) return kInfinity;
  if (x >= 0.5) return InverseErf(1 - x);
  return SolveErf(std::log(x * (2 - x)), [x](double guess) { return x - std::erfc(guess); });
}

double ScaledErfc(double x) {
  constexpr double kBeforeUnderflow = 25;
  if (x < kBeforeUnderflow) return std::exp(x * x) * std::erfc(x);
  const double ratio = 1 / (2 * x * x);
  return std::numbers::inv_sqrtpi / x * (1 - ratio * (1 - 3 * ratio * (1 - 5 * ratio)));
}

// The power series has no cancellation, and is short wherever the result fits a float.
double BesselI(int order, double x) {
  constexpr double kPastFloatRange = 100;
  double term = order == 0 ? 1 : x / 2;
  if (!(std::abs(x) < kPastFloatRange)) return term * std::abs(x) * kInfinity;
  double sum = term;
  for (int k = 1; std::abs(term) > 0x1p-60 * std::abs(sum); ++k) {
    term *= x * x / (4.0 * k * (k + order));
    sum += term;
  }
  return sum;
}

}  // namespace asctwin::simt
