// The scalar definition against documented values and against a search among all codes.
#include "asctwin/numerics/convert.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "support/reference_data.h"
#include "support/tensors.h"

namespace asctwin::test {
namespace {

using enum Dtype;
using enum Rounding;
using enum Saturation;

TEST(Convert, GivesEveryDocumentedExample) {
  ASCTWIN_SKIP_WITHOUT_REFERENCE();
  const auto rows = ReadReferenceTable("conversion_examples.csv");
  ASSERT_GT(rows.size(), 1000);
  for (const ReferenceRow& row : rows) {
    const Dtype to = DtypeCell(row.at("dst"));
    const Rounding rounding = RoundingCell(row.at("mode"));
    for (const Saturation saturation : {kOff, kOn}) {
      if (row.at("saturation") == (saturation == kOn ? "NO_SAT" : "SAT")) continue;
      Dtype from = DtypeCell(row.at("src"));
      uint64_t code = HexCell(row.at("input_bits"));
      const bool to_integral = from == to;
      if ((from == kI64 || from == kU64) && (to == kF16 || to == kBf16)) {
        // These intrinsics are documented to go through f32.
        code = Convert(code, std::exchange(from, kF32), kF32, rounding, saturation);
      }
      const uint64_t got = to_integral ? RoundToIntegral(code, to, rounding, saturation)
                                       : Convert(code, from, to, rounding, saturation);
      const std::string& states = row.at("doc_states");
      EXPECT_TRUE(states == "nan"    ? Unpack(got, to).kind == Number::kNan
                  : states == "zero" ? Unpack(got, to).IsZero()
                                     : got == HexCell(row.at("output_bits")))
          << row.at("doc_page") << ' ' << row.at("input_bits") << " gave " << std::hex << got;
    }
  }
}

TEST(Hifloat8, DecodesAsTheTableSays) {
  ASCTWIN_SKIP_WITHOUT_REFERENCE();
  const auto rows = ReadReferenceTable("hifloat8_values.csv");
  ASSERT_EQ(rows.size(), 256);
  for (const ReferenceRow& row : rows) {
    const uint64_t code = HexCell(row.at("code"));
    EXPECT_EQ((Convert<kHif8, kF32>(code)), HexCell(row.at("fp32_bits"))) << code;
    EXPECT_EQ((Convert<kHif8, kF16>(code)), HexCell(row.at("fp16_bits"))) << code;
  }
}

TEST(Hifloat8, HybridTakesItsThresholdFromTheSource) {
  const struct {
    Dtype from;
    uint64_t bits, round, hybrid;
  } cases[] = {{kF32, 0x3F880000, 0x09, 0x09}, {kF32, 0x41780000, 0x40, 0x40},
               {kF32, 0x41800000, 0x40, 0x41}, {kF32, 0x41800001, 0x40, 0x40},
               {kF32, 0x47000000, 0x6E, 0x6F}, {kF32, 0x47203FFF, 0x6F, 0x6E},
               {kF32, 0x34000000, 0x01, 0x01}, {kF32, 0x34003FFF, 0x01, 0x00},
               {kF32, 0x34800000, 0x01, 0x02}, {kF32, 0xB3FFC000, 0x00, 0x00},
               {kF16, 0x4C00, 0x40, 0x40},     {kF16, 0x4C40, 0x40, 0x41},
               {kF16, 0x4C81, 0x41, 0x40},     {kF16, 0x0005, 0x01, 0x02},
               {kBf16, 0x4180, 0x40, 0x41}};
  for (const auto& [from, bits, round, hybrid] : cases) {
    EXPECT_EQ(Convert(bits, from, kHif8, kRound, kOff), round) << std::hex << bits;
    EXPECT_EQ(Convert(bits, from, kHif8, kHybrid, kOff), hybrid) << std::hex << bits;
  }
}

TEST(Convert, TreatsOverflowInfinityAndNanAsDocumented) {
  const struct {
    Dtype to;
    uint64_t overflow, infinity, nan, limit, saturated_nan, kept_nan;
  } cases[] = {{kF16, 0x7C00, 0x7C00, 0x7FFF, 0x7BFF, 0, 0},
               {kBf16, 0x7F80, 0x7F80, 0x7FFF, 0x7F7F, 0, 0},
               {kE5m2, 0x7C, 0x7C, 0x7F, 0x7B, 0, 0x7F},
               {kE4m3, 0x7F, 0x7F, 0x7F, 0x7E, 0, 0x7F},
               {kHif8, 0x6F, 0x6F, 0x80, 0x6E, 0, 0},
               {kE2m1, 7, 7, 0, 7, 0, 0},
               {kE1m2, 7, 7, 0, 7, 0, 0},
               {kE8m0, 0xFE, 0xFE, 0xFF, 0xFE, 0xFF, 0xFF},
               {kI8, 0, 0x7F, 0, 0x7F, 0, 0},
               {kU64, 0, ~uint64_t{0}, 0, ~uint64_t{0}, 0, 0}};
  for (const auto& c : cases) {
    SCOPED_TRACE(Name(c.to));
    EXPECT_EQ(Convert(0x7F7FFFFF, kF32, c.to, kRint, kOff), c.overflow);
    EXPECT_EQ(Convert(0x7F800000, kF32, c.to, kRint, kOff), c.infinity);
    EXPECT_EQ(Convert(0xFFC00001, kF32, c.to, kRint, kOff), c.nan);
    EXPECT_EQ(Convert(0x7F7FFFFF, kF32, c.to, kRint, kOn), c.limit);
    EXPECT_EQ(Convert(0x7F800000, kF32, c.to, kRint, kOn), c.limit);
    EXPECT_EQ(Convert(0xFFC00001, kF32, c.to, kRint, kOn), c.saturated_nan);
    EXPECT_EQ(Convert(0xFFC00001, kF32, c.to, kRint, kOnKeepNan), c.kept_nan);
  }
  EXPECT_EQ((Convert<kF32, kE4m3>(BitsOf(-465.0F))), 0x7F);
  EXPECT_EQ((Convert<kF32, kE4m3>(BitsOf(-464.0F))), 0xFE);
  EXPECT_EQ((Convert<kF64, kF32>(std::bit_cast<uint64_t>(1e300), kRint, kOn)), 0x7F800000);
}

TEST(Convert, OverflowsAlikeInEveryMode) {
  EXPECT_EQ((Convert<kF32, kF16>(BitsOf(65535.0F), kTrunc)), 0x7BFF);
  EXPECT_EQ((Convert<kF32, kF16>(BitsOf(65536.0F), kTrunc)), 0x7C00);
  EXPECT_EQ((Convert<kF32, kF16>(BitsOf(-70000.0F), kCeil)), 0xFC00);
}

TEST(Convert, RoundsOnlyOnce) {
  EXPECT_EQ((Convert<kI32, kBf16>(16842753)), 0x4B81);
  EXPECT_EQ((Convert<kI32, kBf16>(16842751, kRound)), 0x4B80);
  EXPECT_EQ((Convert<kF64, kBf16>(std::bit_cast<uint64_t>(1 + 0x1p-8 + 0x1p-40))), 0x3F81);
  EXPECT_EQ((Convert<kF32, kF16>(0x33000001)), 0x0001);
  EXPECT_EQ((Convert<kI32, kF32>(16777217, kOdd)), 0x4B800001);
}

TEST(Convert, E8m0KeepsTheExponentField) {
  for (uint64_t code = 0; code < 0x7F80; ++code) {
    ASSERT_EQ((Convert<kBf16, kE8m0>(code | 0x8000, kTrunc)), code >> 7);
  }
  EXPECT_EQ((Convert<kE8m0, kBf16>(0)), 0);
  EXPECT_EQ((Convert<kE8m0, kBf16>(0xFF)), 0x7FC0);
  EXPECT_EQ(F32FromBits(Convert<kE8m0, kF32>(0)), 0x1p-127F);
}

TEST(RoundToIntegral, LosesTheSignOfZero) {
  EXPECT_EQ(RoundToIntegral(BitsOf(-0.25F), kF32, kCeil), 0);
  EXPECT_EQ(RoundToIntegral(BitsOf(-0.0F), kF32, kFloor), 0);
  EXPECT_EQ(RoundToIntegral(BitsOf(-0.25F), kF32, kFloor), BitsOf(-1.0F));
}

double ValueOf(uint64_t code, Dtype dtype) {
  return std::bit_cast<double>(Convert(code, dtype, kF64, kRint, kOff));
}

// Of the two neighbours of a value, the one that each mode names.
double Neighbour(double value, double below, double above, Rounding rounding) {
  const bool up_is_away = value > 0;
  if (value == below) return below;
  switch (rounding) {
    case kFloor:
      return below;
    case kCeil:
      return above;
    case kTrunc:
      return up_is_away ? below : above;
    default:
      const bool below_is_even = std::fmod(below / (above - below), 2) == 0;
      if (rounding == kOdd) return below_is_even ? above : below;
      if (value != (below + above) / 2) return value < (below + above) / 2 ? below : above;
      return (rounding == kRound ? up_is_away : !below_is_even) ? above : below;
  }
}

TEST(Convert, PicksTheNeighbourThatEachModeNames) {
  for (const Dtype to : {kF16, kBf16, kE4m3, kE5m2, kHif8, kE2m1, kE1m2, kI4, kI8, kU8, kI16}) {
    std::vector<double> grid;
    for (uint64_t code = 0; code <= CodeMask(to); ++code) {
      if (std::isfinite(ValueOf(code, to))) grid.push_back(ValueOf(code, to));
    }
    std::ranges::sort(grid);
    for (size_t i = 1; i < grid.size(); ++i) {
      const double below = grid[i - 1];
      const double above = grid[i];
      if (below == above) continue;
      for (const double part : {0.0, 0x1p-30, 0.5 - 0x1p-30, 0.5, 0.5 + 0x1p-30, 1 - 0x1p-30}) {
        const double value = below + part * (above - below);
        for (const Rounding rounding : {kRint, kRound, kFloor, kCeil, kTrunc, kOdd}) {
          if (!IsValidRounding(kF64, to, rounding)) continue;
          const uint64_t got = Convert(std::bit_cast<uint64_t>(value), kF64, to, rounding, kOff);
          ASSERT_EQ(ValueOf(got, to), Neighbour(value, below, above, rounding))
              << Name(to) << ' ' << Name(rounding) << ' ' << std::hexfloat << value;
        }
      }
    }
  }
}

TEST(Convert, AgreesWithTheCompilerOnWideTypes) {
  Random random(1);
  for (int i = 0; i < 100'000; ++i) {
    const auto integer = static_cast<int64_t>(random()) >> (random() % 64);
    const auto code = static_cast<uint64_t>(integer);
    ASSERT_EQ((Convert<kI64, kF32>(code)), BitsOf(static_cast<float>(integer)));
    ASSERT_EQ((Convert<kU64, kF64>(code)), std::bit_cast<uint64_t>(static_cast<double>(code)));
    ASSERT_EQ((Convert<kI64, kU16>(code)), static_cast<uint16_t>(integer));
    ASSERT_EQ((Convert<kI64, kU16>(code, kRint, kOn)), std::clamp<int64_t>(integer, 0, 65535));
    const double real = std::ldexp(static_cast<double>(integer), -static_cast<int>(1 + i % 200));
    const auto bits = std::bit_cast<uint64_t>(real);
    ASSERT_EQ((Convert<kF64, kF32>(bits)), BitsOf(static_cast<float>(real)));
    ASSERT_EQ((Convert<kF64, kI64>(bits, kRound)), static_cast<uint64_t>(std::llround(real)));
    ASSERT_EQ((Convert<kF64, kU8>(bits, kTrunc)), static_cast<uint8_t>(static_cast<int64_t>(real)));
  }
}

}  // namespace
}  // namespace asctwin::test
