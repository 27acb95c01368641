// Tiling data against the vendor's published expectations, and against the documented rules.
#include <gtest/gtest.h>

#include <cstring>

#include "asctwin/base/error.h"
#include "ops/clip/tiling.h"
#include "ops/floor/tiling.h"
#include "ops/gelu_quant/tiling.h"
#include "ops/quantize/tiling.h"

namespace asctwin {
namespace {

using enum Dtype;

// For tiling data that is all int64.
std::string Words(const Plan& plan) {
  std::string words;
  for (size_t at = 0; at < plan.tiling.size(); at += sizeof(int64_t)) {
    int64_t word = 0;
    std::memcpy(&word, &plan.tiling[at], sizeof word);
    words += Concat(at == 0 ? "" : " ", word);
  }
  return words;
}

std::string Fields(const Plan& plan, std::initializer_list<std::string> names) {
  std::string text;
  for (const auto& [name, values] : plan.fields) {
    if (std::ranges::count(names, name) > 0) text += Concat(text.empty() ? "" : " ", values[0]);
  }
  return text;
}

TEST(FloorTiling, MatchesTheVendorsExample) {
  const Plan plan = TileFloor(kBf16, 16 * 4 * 4 * 8, {64, 262144});
  EXPECT_EQ(Words(plan), "2048 2048 32768 1 1 2048 2048 32768");
  EXPECT_EQ(plan.key, 100000000000100);
  EXPECT_EQ(plan.blocks, 1);
  EXPECT_EQ(plan.workspace_bytes, 32);
}

TEST(FloorTiling, FillsUbWithFourBuffers) {
  // 64 shares of 46875 round up to 47104, which is 2 * 15872 + 15360. The last is 32448.
  const Plan plan = TileFloor(kF32, 3'000'000, {});
  EXPECT_EQ(Words(plan), "3000000 47104 15872 3 3 15360 704 15872");
  EXPECT_EQ(plan.ub_bytes, 253952);
}

TEST(QuantizeTiling, MatchesTheVendorsExamples) {
  const auto words = [](Dtype x, const Dims& shape, Dtype zero_point, bool one_scale, int axis) {
    return Words(TileQuantize({shape, axis, one_scale, x, kF32, zero_point, kI32}, {}));
  };
  EXPECT_EQ(words(kF32, {2, 2, 2, 2}, kI32, true, 0), "1 1 1 1 16 2 1 32 16 1 32 1 0 0 0");
  EXPECT_EQ(words(kF16, {2, 3, 4, 5}, kI8, true, 2), "2 1 1 1 120 4 1 64 56 1 64 1 2 0 0");
  EXPECT_EQ(words(kF32, {2, 3, 4, 4096}, kI32, false, 3), "64 1 0 24 4096 4 1 64 64 24 64 1 3 0 0");
  EXPECT_EQ(words(kF32, {4096, 4, 3, 2}, kI32, false, 3),
            "64 0 0 49152 2 3 1 768 768 768 2 1 3 0 0");
  EXPECT_EQ(words(kF32, {4096, 2, 2, 2}, kI32, false, 0), "64 1 1 1 4096 8 64 64 64 64 32 1 0 0 0");
  EXPECT_EQ(words(kF16, {4096, 2, 2, 2}, kI8, false, 1), "64 0 0 4096 2 4 1 64 64 2 64 1 1 0 0");
  EXPECT_EQ(words(kF16, {4096, 2, 2, 2}, kI8, false, 2), "64 0 0 8192 2 2 1 128 128 2 64 1 2 0 0");
}

TEST(QuantizeTiling, DiffersFromAscendQuantsWhenOnlyOnesFollowTheAxis) {
  const QuantizeSignature call{{640, 40, 1}, 1, false, kF32, kF32, {}, kI8};
  EXPECT_EQ(TileQuantize(call, {}).strategy, "per-head");
  EXPECT_EQ(TileAscendQuant(call, Rounding::kRint, false, {}).strategy, "per-channel");
}

TEST(QuantizeTiling, FillsUnusedFieldsAsTheVendorDoes) {
  const QuantizeSignature call{{640, 40}, 1, false, kF32, kF32, {}, kI8};
  EXPECT_EQ(Fields(TileQuantize(call, {}), {"dim2", "axis"}), "0 1");
  EXPECT_EQ(Fields(TileAscendQuant(call, Rounding::kRint, false, {}), {"dim2", "axis"}), "1 0");
}

Plan ClipPlan(Dtype dtype, const Dims& x, const Dims& lo, const Dims& hi) {
  return TileClip(dtype, {x, lo, hi}, x, {});
}

TEST(ClipTiling, MatchesTheVendorsExamples) {
  const Dims x{48, 16, 16, 16};
  const Dims column{48, 16, 16, 1};
  EXPECT_EQ(ClipPlan(kF16, x, {1}, {1}).key, 2001100);
  EXPECT_EQ(Words(ClipPlan(kF16, x, {1}, {1})), "32 6144 6144 1 1 196608 1 1 196608");
  EXPECT_EQ(ClipPlan(kF16, x, column, column).key, 3000002);
  EXPECT_EQ(ClipPlan(kF32, x, column, column).key, 200000001000100);
  EXPECT_EQ(ClipPlan(kI32, x, column, column).key, 400000001000100);
  EXPECT_EQ(ClipPlan(kI64, x, column, column).key, 500000001000100);
  EXPECT_EQ(ClipPlan(kF16, {48, 16, 16, 15}, column, column).key, 100000001000100);
}

TEST(ClipTiling, FollowsTheRulesForRankAndCapacity) {
  EXPECT_EQ(ClipPlan(kF16, {2, 12288}, {2, 1}, {1}).key, 3000001);
  EXPECT_EQ(ClipPlan(kF16, {2, 88, 128}, {2, 1, 128}, {1}).key, 3000003);
  EXPECT_EQ(ClipPlan(kF16, {2, 2, 2, 2, 2, 2}, {2, 1, 2, 1, 2, 1}, {1}).key, 100000001001100);
  EXPECT_EQ(Fields(ClipPlan(kBf16, {697, 16}, {16}, {1}), {"buffSize", "runningRank"}), "11520 2");
  EXPECT_EQ(Fields(ClipPlan(kBf16, {696, 16}, {16}, {1}), {"elemNum"}), "15872");
  EXPECT_EQ(
      Fields(ClipPlan(kI64, {696, 16}, {16}, {1}), {"ubFormer", "ubOuter", "ubTail", "elemNum"}),
      "248 3 200 3968");
}

TEST(ClipTiling, HasTheVendorsFieldOrder) {
  const std::string nddma = Words(ClipPlan(kF32, {3, 5}, {3, 1}, {5}));
  const std::string ub_broadcast = Words(ClipPlan(kF16, {1000, 16}, {1000, 1}, {16}));
  const auto arrays = [](std::initializer_list<const char*> pairs) {
    std::string words;
    for (const char* pair : pairs) words += Concat(" ", pair, " 0 0 0 0 0 0");
    return words;
  };
  EXPECT_EQ(nddma, "1 1587 1 3 1 2 0 1 7936" +
                       arrays({"3 5", "3 1", "1 5", "3 5", "5 1", "5 1", "1 0", "0 1"}));
  EXPECT_EQ(ub_broadcast,
            "1 720 2 280 1 0 11520 2 2 2" +
                arrays({"1000 16", "1000 1", "1 16", "1000 16", "16 1", "16 1", "1 0", "0 1"}));
}

Plan GeluPlan(int64_t rows, int64_t columns, QuantMode mode) {
  return TileGeluQuant({rows, columns, mode, Activation::kErfGelu, OperandKind::kVector,
                        OperandKind::kAbsent, kF16, kF16, kI8, Rounding::kRint},
                       {});
}

TEST(GeluQuantTiling, FollowsTheRulesForStaticMode) {
  const auto tiles = [](int64_t rows, int64_t columns) {
    return Fields(
        GeluPlan(rows, columns, QuantMode::kStatic),
        {"rowOuter", "colOuter", "rowInner", "rowTail", "colInner", "colTail", "tilingKey"});
  };
  EXPECT_EQ(tiles(63, 100), "63 1 1 1 128 100 1021");
  EXPECT_EQ(tiles(64, 100), "1 1 1 1 1 1 1011");
  EXPECT_EQ(tiles(126, 100), "1 1 1 1 1 1 1011");
  EXPECT_EQ(tiles(127, 100), "64 1 2 1 100 100 1021");
  EXPECT_EQ(tiles(1000, 2793), "1 1 1 1 1 1 1011");
  EXPECT_EQ(tiles(4, 10000), "4 20 1 1 512 272 1021");
  EXPECT_EQ(tiles(1, 1'000'000), "1 180 1 1 5584 464 1021");
}

TEST(GeluQuantTiling, SpillsARowThatExceedsUb) {
  const Plan fits = GeluPlan(100, 4720, QuantMode::kDynamic);
  const Plan spills = GeluPlan(100, 4721, QuantMode::kDynamic);
  EXPECT_EQ(
      Fields(fits, {"usedCoreNum", "coexistentNodeNum", "coexistentNodeElementNum", "tilingKey"}),
      "50 13 4720 1031");
  EXPECT_EQ(fits.workspace_bytes, 20 << 20);
  EXPECT_EQ(spills.key, 1041);
  EXPECT_EQ(spills.workspace_bytes, (20 << 20) + 4 * 4721 * 50);
  EXPECT_EQ(spills.tiling.size(), 6 * 8 + 14 * 4);
}

}  // namespace
}  // namespace asctwin
