// The integer helpers, layouts and scalar conversions.
#include "asctwin/ascendc/language/scalars.h"

#include <gtest/gtest.h>

#include <cmath>

#include "asctwin/ascendc/language/layouts.h"

namespace {

using namespace AscendC;

TEST(Scalars, QuotientsRoundUp) {
  for (const uint32_t dividend : {0U, 1U, 31U, 32U, 33U, 1000000U}) {
    const auto exact = static_cast<uint32_t>(std::ceil(dividend / 32.0));
    EXPECT_EQ(Ceil(dividend, 32), exact);
    EXPECT_EQ(DivCeil(dividend, 32), exact);
    EXPECT_EQ(ConstCeil(dividend, 32), exact);
  }
}

static_assert(GetBitCount<1>(0xF00F) == 8 && GetBitCount<0>(0xF00F) == 56);
static_assert(ScalarCountLeadingZero(0x0FFF) == 52 && ScalarCountLeadingZero(0) == 64);
static_assert(ScalarGetSFFValue<1>(0b11100) == 2 && ScalarGetSFFValue<0>(0b1011) == 2);
static_assert(ScalarGetSFFValue<1>(0) == -1);
static_assert(SupportType<half, float, half>() && !SupportType<int, float, half>());

TEST(Scalars, RootsAndMagnitudes) {
  EXPECT_EQ(Std::abs(-7), 7);
  EXPECT_EQ(Std::abs(-2.5F), 2.5F);
  EXPECT_EQ(Std::sqrt(6.25F), 2.5F);
  EXPECT_EQ(Std::sqrt(int64_t{3037000499} * 3037000499 - 1), 3037000498);
}

TEST(Scalars, ConversionsOfBfloat16) {
  // 257 and 259 are ties, between multiples of 2.
  EXPECT_EQ(ToBfloat16(257).code, 0x4380);
  EXPECT_EQ(ToBfloat16(259).code, 0x4382);
  EXPECT_EQ(ToFloat(asctwin::FromCode<bfloat16_t>(0xBFC0)), -1.5F);
}

constexpr auto kLayout = MakeLayout(MakeShape(4, 2), MakeStride(1, 16));
static_assert(kLayout.GetShape() == std::tuple(4, 2) && kLayout.GetStride() == std::tuple(1, 16));

}  // namespace
