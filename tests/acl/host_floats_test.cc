#include "asctwin/acl/host_floats.h"

#include <gtest/gtest.h>

#include <cmath>

namespace {

TEST(HostFloats, EveryFiniteHalfHasTheValueOfItsFields) {
  for (uint32_t code = 0; code < 0x10000; ++code) {
    const int exponent = code >> 10 & 31, fraction = code & 1023;
    op::fp16_t number;
    number.val = code;
    if (exponent == 31) {
      ASSERT_TRUE(fraction == 0 ? std::isinf(float{number}) : std::isnan(float{number}));
      continue;
    }
    const double size =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    const double value = code < 0x8000 ? size : -size;
    ASSERT_EQ(float{number}, value);
    ASSERT_EQ(op::fp16_t(value).val, code);
  }
}

TEST(HostFloats, ArithmeticRoundsToTheType) {
  op::bfloat16 sum = 256;
  sum += 1;  // A tie, which goes to the even 256.
  EXPECT_EQ(sum.value, 0x4380);
  EXPECT_EQ(sum + 1.0F, 257.0F);
  op::fp16_t x = 3;
  x *= 4;
  x -= 2;
  x /= -op::fp16_t(4);
  EXPECT_EQ(float{x}, -2.5F);
}

}  // namespace
