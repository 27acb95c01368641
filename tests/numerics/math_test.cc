#include "asctwin/numerics/math.h"

#include <gtest/gtest.h>

#include <cmath>

namespace asctwin {
namespace {

template <class Fn>
void ForSampledFloats(const Fn& fn) {
  for (uint64_t bits = 0; bits <= 0xFFFFFFFF; bits += 2039) {
    if (!std::isnan(F32FromBits(bits))) fn(F32FromBits(bits));
  }
}

TEST(Exp, IsWithinOneUlp) {
  double worst = 0;
  ForSampledFloats([&](float x) {
    const double exact = std::exp(static_cast<double>(x));
    if (exact > 0x1.FFFFFEp127) return;
    const double ulp = std::ldexp(1, std::max(std::ilogb(exact), -126) - 23);
    worst = std::max(worst, std::abs(Exp(x, Subnormals::kKeep) - exact) / ulp);
  });
  EXPECT_LT(worst, 1);
  EXPECT_GT(worst, 0.4);
}

TEST(Exp, FlushesAndOverflowsAtTheExactBoundaries) {
  for (const double boundary : {std::log(0x1p-126), std::log(0x1p128)}) {
    for (int step = -3; step <= 3; ++step) {
      const float x = F32FromBits(BitsOf(static_cast<float>(boundary)) + step);
      EXPECT_EQ(Exp(x) == 0, x < boundary && boundary < 0) << x;
      EXPECT_EQ(std::isinf(Exp(x)), x > boundary && boundary > 0) << x;
    }
  }
  EXPECT_EQ(Exp(0), 1);
  EXPECT_EQ(BitsOf(Exp(-kF32Infinity)), 0);
  EXPECT_EQ(BitsOf(Exp(-kF32Nan)), 0x7FFFFFFF);
}

TEST(Erf, IsWithinItsStatedError) {
  double worst = 0;
  ForSampledFloats(
      [&](float x) { worst = std::max(worst, std::abs(Erf(x) - std::erf(double{x}))); });
  EXPECT_LT(worst, 1e-7);
  EXPECT_EQ(Erf(-kF32Infinity), -1);
  EXPECT_EQ(BitsOf(Erf(-0.0F)), 0x80000000);
}

TEST(Div, FlushesOperandsAndResults) {
  EXPECT_EQ(BitsOf(Div(1, F32FromBits(0x8036A794))), 0xFF800000);
  EXPECT_EQ(BitsOf(Div(F32FromBits(0x0014440B), F32FromBits(0x0053E3CF))), 0x7FFFFFFF);
  EXPECT_EQ(BitsOf(Div(-0x1p-126F, 2)), 0x80000000);
  EXPECT_EQ(Div(0x1p-125F, 2), 0x1p-126F);
}

TEST(MaxAndMin, OrderZerosAndPropagateNan) {
  for (const float zero : {0.0F, -0.0F}) {
    EXPECT_EQ(BitsOf(Max(zero, -zero)), 0);
    EXPECT_EQ(BitsOf(Min(zero, -zero)), 0x80000000);
    EXPECT_EQ(BitsOf(Max(zero, -kF32Nan)), 0x7FFFFFFF);
    EXPECT_EQ(BitsOf(Min(-kF32Nan, zero)), 0x7FFFFFFF);
  }
}

}  // namespace
}  // namespace asctwin
