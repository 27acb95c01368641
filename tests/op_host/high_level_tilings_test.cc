// The tilings of the high-level functions carry the shapes that they were given.
#include "asctwin/op_host/high_level_tilings.h"

#include <gtest/gtest.h>

namespace {

using namespace AscendC;
using Fields = std::vector<uint32_t>;

constexpr uint32_t kScratch = 65536;

// A row's maximum and sum each fill a block of 32 bytes.
TEST(HighLevelTilings, OfTheSoftmaxes) {
  const auto fields = [](const auto& t) { return Fields{t.srcM, t.srcK, t.srcSize, t.outMaxK}; };
  const ge::Shape shape({2, 4, 64});
  tiling::SoftMaxTiling gradient, flash, second, third;
  tiling::LogSoftMaxTiling logarithm;
  LogSoftMaxTilingFunc(shape, 4, kScratch, logarithm);
  SoftMaxGradTilingFunc(shape, 2, kScratch, gradient);
  SoftMaxFlashTilingFunc(shape, 2, kScratch, flash);
  SoftMaxFlashV2TilingFunc(shape, 2, 4, kScratch, second, true);
  SoftMaxFlashV3TilingFunc(shape, 2, 4, kScratch, third, true);
  EXPECT_EQ(fields(logarithm), (Fields{8, 64, 512, 8}));
  EXPECT_EQ(fields(gradient), (Fields{8, 64, 512, 16}));
  EXPECT_EQ(fields(flash), (Fields{8, 64, 512, 16}));
  EXPECT_EQ(fields(second), (Fields{8, 64, 512, 8}));
  EXPECT_EQ(fields(third), (Fields{8, 64, 512, 8}));
}

TEST(HighLevelTilings, OfTheNorms) {
  const auto fields = [](const auto& t) {
    return Fields{t.bLength, t.sLength, t.hLength, t.originalHLength};
  };
  const ge::Shape both({2, 3, 16, 9}), padded({2, 3, 16}), valid({2, 3, 9});
  tiling::LayerNormGradTiling gradient;
  tiling::LayerNormGradBetaTiling beta;
  tiling::DeepNormTiling deep;
  GetLayerNormGradNDTilingInfo(both, kScratch, 4, false, gradient);
  GetLayerNormGradBetaNDTilingInfo(both, kScratch, 4, false, beta);
  EXPECT_TRUE(GetDeepNormTilingInfo(padded, valid, kScratch, 4, false, false, deep));
  EXPECT_EQ(fields(gradient), (Fields{2, 3, 16, 9}));
  EXPECT_EQ(fields(beta), (Fields{2, 3, 16, 9}));
  EXPECT_EQ(fields(deep), (Fields{2, 3, 16, 9}));
  EXPECT_FALSE(GetDeepNormTilingInfo(padded, valid, kScratch, 4, false, true, deep));
}

TEST(HighLevelTilings, OfPaddingAndTopK) {
  tiling::PadTiling pad;
  PadTilingFunc(ge::Shape({5, 32}), ge::Shape({5, 27}), kScratch, 2, pad);
  EXPECT_EQ((Fields{pad.srcHeight, pad.srcWidth, pad.srcOriWidth}), (Fields{5, 32, 27}));
  tiling::UnPadTiling unpad;
  UnPadTilingFunc(ge::Shape({5, 32}), kScratch, 2, unpad);
  EXPECT_EQ((Fields{unpad.srcHeight, unpad.srcWidth}), (Fields{5, 32}));

  const auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
  tiling::TopkTiling top;
  EXPECT_TRUE(TopKTilingFunc(platform, 64, 3, 5, 4, true, TopKMode::TOPK_NORMAL, true, top));
  EXPECT_EQ(top.allDataSize, 192U);
  EXPECT_FALSE(TopKTilingFunc(platform, 60, 3, 5, 4, true, TopKMode::TOPK_NORMAL, true, top));
}

}  // namespace
