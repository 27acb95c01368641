// Exact numbers, and the rules that round them.
#pragma once

#include <bit>
#include <cstdint>

namespace asctwin {

enum class Rounding : uint8_t {
  kRint,    // To nearest, ties to even.
  kRound,   // To nearest, ties away from zero.
  kFloor,   // Toward -infinity.
  kCeil,    // Toward +infinity.
  kTrunc,   // Toward zero.
  kOdd,     // An inexact result gets its last bit set. Needs a float result.
  kHybrid,  // HiFloat8's own rule (hifloat8.h). Needs an f32, f16 or bf16 source.
};

inline constexpr int kNumRoundings = static_cast<int>(Rounding::kHybrid) + 1;
inline constexpr const char* kRoundingNames[kNumRoundings] = {"rint",  "round", "floor", "ceil",
                                                              "trunc", "odd",   "hybrid"};

constexpr const char* Name(Rounding rounding) { return kRoundingNames[static_cast<int>(rounding)]; }

// What becomes of a value that is out of the destination's range after rounding. f32 and f64 never
// saturate; the 4-bit floats and e8m0 always do. NaN to an integer is always 0.
enum class Saturation : uint8_t {
  kOff,        // Floats overflow to infinity (e4m3fn: NaN). Integers keep their low bits.
  kOn,         // Overflow and infinity give the extreme finite value; NaN gives 0.
  kOnKeepNan,  // As kOn, but NaN stays NaN in e4m3fn and e5m2: control bit 50.
};

// Any element's value, exactly. A finite one is +-significand * 2^exponent.
struct Number {
  enum Kind : uint8_t { kFinite, kInfinite, kNan };

  Kind kind = kFinite;
  bool negative = false;
  uint64_t significand = 0;
  int exponent = 0;

  constexpr bool IsZero() const { return kind == kFinite && significand == 0; }
  // floor(log2 of the magnitude). Needs a finite, non-zero number.
  constexpr int Log2() const { return exponent + 63 - std::countl_zero(significand); }
};

// A magnitude as (whole + fraction / 2^64) steps. Bits beyond the fraction's set its last bit.
struct Steps {
  uint64_t whole;
  uint64_t fraction;
};

// Counts in steps of 2^step_exponent. `whole` wraps modulo 2^64.
constexpr Steps InSteps(const Number& number, int step_exponent) {
  const uint64_t digits = number.significand;
  const int dropped = step_exponent - number.exponent;
  if (dropped <= 0) return {dropped > -64 ? digits << -dropped : 0, 0};
  if (dropped < 64) return {digits >> dropped, digits << (64 - dropped)};
  if (dropped == 64) return {0, digits};
  return {0, digits != 0 ? uint64_t{1} : 0};
}

constexpr bool RoundsAway(Steps steps, bool negative, Rounding rounding) {
  constexpr uint64_t kHalf = uint64_t{1} << 63;
  const bool odd = (steps.whole & 1) != 0;
  const bool inexact = steps.fraction != 0;
  switch (rounding) {
    case Rounding::kRint:
      return steps.fraction > kHalf || (steps.fraction == kHalf && odd);
    case Rounding::kRound:
    case Rounding::kHybrid:
      return steps.fraction >= kHalf;
    case Rounding::kFloor:
      return inexact && negative;
    case Rounding::kCeil:
      return inexact && !negative;
    case Rounding::kTrunc:
      return false;
    case Rounding::kOdd:
      return inexact && !odd;
  }
  __builtin_unreachable();
}

// The magnitude, rounded once to a whole number of steps of 2^step_exponent.
constexpr uint64_t RoundToSteps(const Number& number, int step_exponent, Rounding rounding) {
  const Steps steps = InSteps(number, step_exponent);
  return steps.whole + (RoundsAway(steps, number.negative, rounding) ? 1 : 0);
}

}  // namespace asctwin
