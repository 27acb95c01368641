#include "asctwin/ascendc/language/number_types.h"

#include <gtest/gtest.h>

#include <cmath>
#include <type_traits>

namespace {

using AscendC::RoundMode;
using asctwin::CodeOf;
using asctwin::FromCode;

template <class... T>
constexpr bool kAllTrivial = (std::is_trivial_v<T> && ...);
static_assert(kAllTrivial<half, bfloat16_t, hifloat8_t, fp8_e4m3fn_t, fp8_e5m2_t, fp8_e8m0_t,
                          fp4x2_e2m1_t, fp4x2_e1m2_t, int4b_t, int4x2_t, complex32, complex64>);
static_assert(sizeof(half) == 2 && sizeof(fp4x2_e2m1_t) == 1 && sizeof(complex32) == 4);
static_assert(half(1.5f) * half(2) == 3.0f);

static_assert(std::is_same_v<decltype(half() + half()), half>);
static_assert(std::is_same_v<decltype(2 * bfloat16_t()), bfloat16_t>);
static_assert(std::is_same_v<decltype(half() * 2.0f), float>);
static_assert(std::is_same_v<decltype(half() / 2.0), double>);
static_assert(std::is_same_v<decltype(half() - bfloat16_t()), float>);

TEST(NumberTypes, HaveTheDocumentedCodes) {
  EXPECT_EQ(CodeOf(half(1.75f)), 0x3F00);
  EXPECT_EQ(CodeOf(bfloat16_t(1.75f)), 0x3FE0);
  EXPECT_EQ(CodeOf(hifloat8_t(1.0625f)), 0x09);
  EXPECT_EQ(CodeOf(fp8_e4m3fn_t(448)), 0x7E);
  EXPECT_EQ(CodeOf(fp8_e5m2_t(57344)), 0x7B);
  EXPECT_EQ(float(FromCode<fp8_e8m0_t>(130)), 8.0f);
  EXPECT_EQ(AscendC::Cast(FromCode<fp4x2_e2m1_t>(0x1F)), -6.0f);
  EXPECT_EQ(int4b_t(-8), -8);
  EXPECT_EQ(int4b_t(7), 7);
}

TEST(NumberTypes, RoundOnceFromIntegersAndDoubles) {
  EXPECT_EQ(CodeOf(bfloat16_t(16842753)), 0x4B81);
  EXPECT_EQ(CodeOf(half(1 + std::ldexp(1.0, -11) + std::ldexp(1.0, -40))), 0x3C01);
}

TEST(NumberTypes, ArithmeticRoundsToTheNarrowType) {
  half x = 2048;
  x += 1;
  EXPECT_EQ(float(x), 2048.0f);
  EXPECT_EQ(x + 1.0f, 2049.0f);
  EXPECT_EQ(CodeOf(-half(0)), 0x8000);
  EXPECT_TRUE(std::isinf(float(half(60000) + half(60000))));
  EXPECT_TRUE(half(0) == -half(0));
  EXPECT_FALSE(FromCode<half>(0x7E00) == FromCode<half>(0x7E00));
}

TEST(NumberTypes, PassThroughVolatileMemory) {
  half cell = 0;
  volatile half* pointer = &cell;
  *pointer = half(3);
  const half read = *pointer;
  EXPECT_EQ(float(read), 3.0f);
  half cells[2] = {};
  volatile half* other = cells;
  cells[1] = *pointer;
  *other = *pointer;
  EXPECT_EQ(float(*other) + cells[1], 6.0f);
}

TEST(ScalarCast, FollowsItsMode) {
  EXPECT_EQ((AscendC::Cast<float, int32_t, RoundMode::CAST_RINT>(2.5f)), 2);
  EXPECT_EQ((AscendC::Cast<float, int32_t, RoundMode::CAST_ROUND>(2.5f)), 3);
  EXPECT_EQ((AscendC::Cast<float, int32_t, RoundMode::CAST_FLOOR>(-2.5f)), -3);
  EXPECT_EQ((AscendC::ScalarCast<float, int32_t, RoundMode::CAST_CEIL>(3e9f)), INT32_MAX);
  EXPECT_EQ(float(AscendC::Cast<float, half, RoundMode::CAST_ODD>(2048.5f)), 2050.0f);
  EXPECT_EQ(CodeOf(AscendC::Cast(1.00390625f)), 0x3F80);
}

}  // namespace
