// Each scratch size helper, called as the reference declares it, gives sizes that a kernel can use.
#include "asctwin/op_host/scratch_sizes.h"

#include <gtest/gtest.h>

namespace {

using namespace AscendC;

// For inputs of at most 2 KiB, whatever a function needs fits in UB.
class ScratchSizes : public testing::Test {
 protected:
  static constexpr uint32_t kUnset = 0xDEADBEEF;
  static constexpr uint32_t kUbBytes = 248 * 1024;

  void ExpectRange(const char* call) {
    EXPECT_TRUE(least_ <= most_ && most_ <= kUbBytes) << call << ": " << least_ << " to " << most_;
    least_ = most_ = kUnset;
  }
  void ExpectFactors(const char* call) {
    EXPECT_LE(uint64_t{live_} * 2048 + extra_, kUbBytes) << call << ": " << live_ << ", " << extra_;
    live_ = extra_ = kUnset;
  }

  const platform_ascendc::PlatformAscendC& chip_ =
      *platform_ascendc::PlatformAscendCManager::GetInstance();
  const ge::Shape rows_{{8, 64}}, row_{{1, 64}}, batch_{{2, 4, 64}}, padded_batch_{{2, 4, 64, 64}};
  uint32_t most_ = kUnset, least_ = kUnset, live_ = kUnset, extra_ = kUnset;
};

#define EXPECT_RANGE(call) call, ExpectRange(#call)
#define EXPECT_FACTORS(call) call, ExpectFactors(#call)
#define EXPECT_BOUNDS(Api, ...)                                                          \
  most_ = Get##Api##MaxTmpSize(__VA_ARGS__), least_ = Get##Api##MinTmpSize(__VA_ARGS__), \
  ExpectRange(#Api)

// The two commonest pairs of signatures.
#define EXPECT_OLDER(Api)                                                \
  EXPECT_RANGE(Get##Api##MaxMinTmpSize(rows_, 4, false, most_, least_)); \
  EXPECT_FACTORS(Get##Api##TmpBufferFactorSize(4, live_, extra_))
#define EXPECT_NEWER(Api)                                                       \
  EXPECT_RANGE(Get##Api##MaxMinTmpSize(chip_, rows_, 4, false, most_, least_)); \
  EXPECT_FACTORS(Get##Api##TmpBufferFactorSize(chip_, 4, live_, extra_))

#define EXPECT_FIGURES(call, least, most) \
  call;                                   \
  EXPECT_EQ(std::pair(least_, most_), (std::pair<uint32_t, uint32_t>(least, most)))

// The vendor's figures for the 950, worked out by hand.
TEST_F(ScratchSizes, AreTheChipsForElementWiseFunctions) {
  const ge::Shape many({1000}), few({10}), one({1});
  EXPECT_FIGURES(GetErfMaxMinTmpSize(many, 4, false, most_, least_), 768, 12000);
  EXPECT_FIGURES(GetErfcMaxMinTmpSize(few, 2, false, most_, least_), 4096, 4096);
  EXPECT_FIGURES(GetSinMaxMinTmpSize(many, 4, true, most_, least_), 512, 8000);
  EXPECT_FIGURES(GetSinMaxMinTmpSize(SinConfig(), many, 4, false, most_, least_), 0, 0);
  const CosConfig reducing = {CosAlgo::RADIAN_REDUCTION};
  EXPECT_FIGURES(GetCosMaxMinTmpSize(reducing, many, 4, false, most_, least_), 8224, 8224);
  EXPECT_FIGURES(GetAcoshMaxMinTmpSize(few, 4, false, most_, least_), 256, 1024);
  EXPECT_FIGURES(GetExpMaxMinTmpSize(many, 2, false, most_, least_), 1024, 16000);
  EXPECT_FIGURES(GetGeluMaxMinTmpSize(many, 2, most_, least_), 768, 12000);
  EXPECT_FIGURES(GetLog2MaxMinTmpSize(many, 2, false, most_, least_), 256, 4000);
  EXPECT_FIGURES(GetClampMaxMinTmpSize(many, 2, false, most_, least_), 128, 1000);
  EXPECT_FIGURES(GetSwiGLUMaxMinTmpSize(many, 2, most_, least_, false), 1536, 12000);
  EXPECT_FIGURES(GetPowerMaxMinTmpSize(one, many, false, 2, false, most_, least_), 12000, 12000);
  EXPECT_FIGURES(GetPowerMaxMinTmpSize(many, one, true, 4, false, most_, least_), 0, 0);
  GetTanhTmpBufferFactorSize(2, live_, extra_);
  EXPECT_EQ(std::pair(live_, extra_), std::pair(4U, 0U));
}

TEST_F(ScratchSizes, AreTheChipsForRowFunctions) {
  const ge::Shape wide({32, 512}), odd({5, 100});
  EXPECT_EQ(GetSoftMaxMinTmpSize(wide, 4, false), 67712U);
  EXPECT_EQ(GetSoftMaxMaxTmpSize(wide, 2, false), 75776U);
  EXPECT_FIGURES(GetLayerNormMaxMinTmpSize(padded_batch_, 4, true, most_, least_), 576, 4160);
  EXPECT_FIGURES(GetLayerNormMaxMinTmpSize(wide, 4, false, false, false, most_, least_), 768, 768);
  EXPECT_FIGURES(GetRmsNormMaxMinTmpSize(batch_, 2, most_, least_), 544, 4160);
  EXPECT_FIGURES(GetWelfordFinalizeMaxMinTmpSize(row_, 4, false, most_, least_), 768, 768);
  EXPECT_FIGURES(GetCumSumMaxMinTmpSize(wide, 2, true, false, most_, least_), 49152, 98304);
  EXPECT_FIGURES(GetSumMaxMinTmpSize(1000, 4, false, most_, least_), 64, 64);
  using enum ReducePattern;
  constexpr ge::DataType kFloat = ge::DT_FLOAT;
  EXPECT_FIGURES(GetReduceSumMaxMinTmpSize(wide, kFloat, AR, true, false, most_, least_), 32768,
                 32768);
  EXPECT_FIGURES(GetReduceSumMaxMinTmpSize(wide, kFloat, AR, true, true, most_, least_), 0, 0);
  EXPECT_FIGURES(GetReduceSumMaxMinTmpSize(odd, kFloat, RA, true, false, most_, least_), 1664,
                 1664);
  EXPECT_FIGURES(GetReduceMaxMaxMinTmpSize(odd, ge::DT_BF16, AR, true, false, most_, least_), 160,
                 160);
  EXPECT_FIGURES(GetReduceProdMaxMinTmpSize(odd, kFloat, AR, true, false, most_, least_), 672, 672);
  EXPECT_FIGURES(GetReduceAnyMaxMinTmpSize(odd, ge::DT_UINT8, AR, true, true, most_, least_), 416,
                 416);
}

TEST_F(ScratchSizes, AreTheChipsForSorts) {
  const ge::Shape row({100});
  const SortConfig indexed = {.hasSrcIndex = true, .hasDstIndex = true};
  EXPECT_FIGURES(
      GetSortMaxMinTmpSize(row, ge::DT_FLOAT16, ge::DT_INT64, false, indexed, most_, least_), 2688,
      2688);
  EXPECT_FIGURES(
      GetSortMaxMinTmpSize(row, ge::DT_FLOAT16, ge::DT_INT64, true, indexed, most_, least_), 1408,
      1408);
  EXPECT_FIGURES(GetTopKMaxMinTmpSize(chip_, 32, 8, false, false, TopKMode::TOPK_NSMALL, true, 4,
                                      most_, least_),
                 3072, 3072);
  const TopKConfig radix = {.algo = TopKAlgo::RADIX_SELECT, .sorted = false};
  EXPECT_FIGURES(GetTopKMaxMinTmpSize(64, 1, 8, false, false, TopKMode::TOPK_NORMAL, true,
                                      ge::DT_FLOAT, radix, most_, least_),
                 1280, 1280);
  EXPECT_EQ(GetConcatTmpSize(chip_, 1024, 4), 0U);
}

TEST_F(ScratchSizes, AreLeftUnassignedWhereTheVendorsAre) {
  EXPECT_FIGURES(GetRoundMaxMinTmpSize(chip_, rows_, 2, false, most_, least_), kUnset, kUnset);
  EXPECT_FIGURES(GetBroadCastMaxMinTmpSize(chip_, row_, rows_, 4, false, most_, least_), kUnset,
                 kUnset);
  GetRoundTmpBufferFactorSize(chip_, 2, live_, extra_);
  EXPECT_EQ(live_, kUnset);
}

TEST_F(ScratchSizes, OfMath) {
  EXPECT_OLDER(Acos);
  EXPECT_OLDER(Acosh);
  EXPECT_OLDER(Asin);
  EXPECT_OLDER(Asinh);
  EXPECT_OLDER(Atan);
  EXPECT_OLDER(Atanh);
  EXPECT_OLDER(Axpy);
  EXPECT_OLDER(Ceil);
  EXPECT_OLDER(Clamp);
  EXPECT_OLDER(Cos);
  EXPECT_OLDER(Cosh);
  EXPECT_OLDER(Digamma);
  EXPECT_OLDER(Erf);
  EXPECT_OLDER(Erfc);
  EXPECT_OLDER(Exp);
  EXPECT_OLDER(Floor);
  EXPECT_OLDER(Fmod);
  EXPECT_OLDER(Frac);
  EXPECT_OLDER(Hypot);
  EXPECT_OLDER(Lgamma);
  EXPECT_OLDER(Log);
  EXPECT_OLDER(Log10);
  EXPECT_OLDER(Log2);
  EXPECT_OLDER(Sign);
  EXPECT_OLDER(Sin);
  EXPECT_OLDER(Sinh);
  EXPECT_OLDER(Tan);
  EXPECT_OLDER(Tanh);
  EXPECT_OLDER(Trunc);
  EXPECT_RANGE(GetXorMaxMinTmpSize(rows_, 2, false, most_, least_));
  EXPECT_FACTORS(GetXorTmpBufferFactorSize(2, live_, extra_));
  EXPECT_RANGE(GetPowerMaxMinTmpSize(rows_, rows_, false, 4, false, most_, least_));
  EXPECT_FACTORS(GetPowerTmpBufferFactorSize(true, true, false, 4, live_, extra_));
  EXPECT_RANGE(GetCumSumMaxMinTmpSize(rows_, 4, true, false, most_, least_));
}

TEST_F(ScratchSizes, OfMathThatAsksForTheChip) {
  EXPECT_NEWER(BitwiseAnd);
  EXPECT_NEWER(BitwiseNot);
  EXPECT_NEWER(BitwiseOr);
  EXPECT_NEWER(BitwiseXor);
  EXPECT_NEWER(Fma);
  EXPECT_NEWER(IsInf);
  EXPECT_NEWER(IsNan);
  EXPECT_NEWER(LogicalAnd);
  EXPECT_NEWER(LogicalAnds);
  EXPECT_NEWER(LogicalNot);
  EXPECT_NEWER(LogicalOr);
  EXPECT_NEWER(LogicalOrs);
  EXPECT_NEWER(LogicalXor);
  EXPECT_NEWER(Rint);
  EXPECT_NEWER(SinCos);
  EXPECT_NEWER(Where);
}

TEST_F(ScratchSizes, OfActivations) {
  EXPECT_OLDER(GeGLU);
  EXPECT_RANGE(GetSwiGLUMaxMinTmpSize(rows_, 4, most_, least_, false));
  EXPECT_FACTORS(GetSwiGLUTmpBufferFactorSize(4, live_, extra_));
  EXPECT_RANGE(GetReGluMaxMinTmpSize(rows_, 4, false, most_, least_));
  EXPECT_RANGE(GetSigmoidMaxMinTmpSize(rows_, 4, false, most_, least_));
  EXPECT_RANGE(GetSiluTmpSize(rows_, 4, false, most_, least_));
  EXPECT_RANGE(GetSwishTmpSize(rows_, 4, false, most_, least_));
  EXPECT_RANGE(GetGeluMaxMinTmpSize(rows_, 4, most_, least_));
  EXPECT_BOUNDS(Gelu, rows_, 4);
  EXPECT_BOUNDS(LogSoftMax, rows_, 4, false);
  EXPECT_BOUNDS(SoftMax, rows_, 4, false);
  EXPECT_BOUNDS(SoftMaxFlash, rows_, 4, true, false);
  EXPECT_BOUNDS(SoftMaxFlashV2, rows_, 2, 4, true);
  EXPECT_BOUNDS(SoftMaxGrad, rows_, 4, false, false);
  EXPECT_RANGE(GetSoftMaxFlashV3MaxMinTmpSize(rows_, 2, 4, most_, least_, true));
}

TEST_F(ScratchSizes, OfNorms) {
  EXPECT_RANGE(GetBatchNormMaxMinTmpSize(batch_, batch_, 4, false, most_, least_));
  EXPECT_RANGE(GetDeepNormMaxMinTmpSize(batch_, 4, false, false, most_, least_));
  EXPECT_RANGE(GetGroupNormMaxMinTmpSize(ge::Shape({2, 4, 8, 8}), 4, false, 2, most_, least_));
  EXPECT_RANGE(GetLayerNormMaxMinTmpSize(padded_batch_, 4, false, most_, least_));
  EXPECT_RANGE(GetLayerNormGradMaxMinTmpSize(padded_batch_, 4, false, most_, least_));
  EXPECT_RANGE(GetLayerNormGradBetaMaxMinTmpSize(padded_batch_, 4, false, most_, least_));
  EXPECT_RANGE(GetNormalizeMaxMinTmpSize(rows_, 4, 4, false, true, false, most_, least_));
  EXPECT_RANGE(GetRmsNormMaxMinTmpSize(batch_, 4, most_, least_));
  EXPECT_RANGE(GetWelfordUpdateMaxMinTmpSize(row_, 4, 4, false, false, most_, least_));
  EXPECT_RANGE(GetWelfordFinalizeMaxMinTmpSize(ge::Shape({64}), 4, false, most_, least_));
}

TEST_F(ScratchSizes, OfReductionsAndSorts) {
  constexpr ge::DataType kFloat = ge::DT_FLOAT;
  constexpr ReducePattern kAr = ReducePattern::AR;
  EXPECT_RANGE(GetReduceAllMaxMinTmpSize(rows_, kFloat, kAr, true, false, most_, least_));
  EXPECT_RANGE(GetReduceAnyMaxMinTmpSize(rows_, kFloat, kAr, true, false, most_, least_));
  EXPECT_RANGE(GetReduceMaxMaxMinTmpSize(rows_, kFloat, kAr, true, false, most_, least_));
  EXPECT_RANGE(GetReduceMeanMaxMinTmpSize(rows_, kFloat, kAr, true, false, most_, least_));
  EXPECT_RANGE(GetReduceMinMaxMinTmpSize(rows_, kFloat, kAr, true, false, most_, least_));
  EXPECT_RANGE(GetReduceProdMaxMinTmpSize(rows_, kFloat, kAr, true, false, most_, least_));
  EXPECT_RANGE(GetReduceSumMaxMinTmpSize(rows_, kFloat, kAr, true, false, most_, least_));
  EXPECT_RANGE(GetReduceXorSumMaxMinTmpSize(rows_, 2, false, most_, least_));
  EXPECT_RANGE(GetSumMaxMinTmpSize(64, 4, false, most_, least_));
  EXPECT_RANGE(GetMeanMaxMinTmpSize(64, 4, 4, false, most_, least_));
  EXPECT_FACTORS(GetMeanTmpBufferFactorSize(4, live_, extra_));
  const SortConfig config;
  EXPECT_RANGE(GetSortMaxMinTmpSize(row_, kFloat, ge::DT_UINT32, false, config, most_, least_));
  constexpr TopKMode kMode = TopKMode::TOPK_NORMAL;
  EXPECT_RANGE(GetTopKMaxMinTmpSize(chip_, 64, 8, false, true, kMode, true, 4, most_, least_));
  EXPECT_LE(GetConcatTmpSize(chip_, 64, 4), kUbBytes);
  EXPECT_EQ(GetSortTmpSize(chip_, 64, 4), 64U * 8);  // A record for each element.
}

TEST_F(ScratchSizes, OfQuantization) {
  constexpr ge::DataType kFrom = ge::DT_INT8, kTo = ge::DT_FLOAT16;
  EXPECT_RANGE(GetAscendQuantMaxMinTmpSize(rows_, 4, most_, least_));
  EXPECT_RANGE(GetQuantizeMaxMinTmpSize(rows_, 4, most_, least_));
  EXPECT_RANGE(GetAscendDequantMaxMinTmpSize(rows_, 4, most_, least_));
  EXPECT_RANGE(GetDequantizeMaxMinTmpSize(rows_, 4, most_, least_));
  EXPECT_RANGE(GetAscendAntiQuantMaxMinTmpSize(rows_, row_, false, kFrom, kTo, most_, least_));
  EXPECT_RANGE(GetAntiQuantizeMaxMinTmpSize(rows_, row_, false, kFrom, kTo, most_, least_));
  EXPECT_BOUNDS(AscendAntiQuant, rows_, row_, false, kFrom, kTo);
  EXPECT_FACTORS(GetAscendQuantTmpBufferFactorSize(live_, extra_));
  EXPECT_FACTORS(GetQuantizeTmpBufferFactorSize(live_, extra_));
  EXPECT_FACTORS(GetAscendDequantTmpBufferFactorSize(rows_, live_, extra_));
  EXPECT_FACTORS(GetDequantizeTmpBufferFactorSize(rows_, live_, extra_));
  EXPECT_FACTORS(
      GetAscendAntiQuantTmpBufferFactorSize(rows_, row_, false, kFrom, kTo, live_, extra_));
  EXPECT_FACTORS(GetAntiQuantizeTmpBufferFactorSize(rows_, row_, kFrom, kTo, live_, extra_));
}

TEST_F(ScratchSizes, OfRearrangements) {
  const ge::Shape one({1}), volume({1, 16, 1, 4, 8});
  const TransDataConfig formats = {DataFormat::NCDHW, DataFormat::NDC1HWC0};
  const ge::Shape blocked({1, 1, 1, 4, 8, 16});
  EXPECT_RANGE(GetArangeMaxMinTmpSize(most_, least_));
  EXPECT_RANGE(GetArithProgressionMaxMinTmpSize(most_, least_));
  EXPECT_RANGE(GetBroadCastMaxMinTmpSize(chip_, one, rows_, 4, false, most_, least_));
  EXPECT_RANGE(GetPadMaxMinTmpSize(rows_, 4, most_, least_));
  EXPECT_RANGE(GetUnPadMaxMinTmpSize(chip_, rows_, 4, most_, least_));
  EXPECT_RANGE(GetTransposeMaxMinTmpSize(rows_, 4, 7, most_, least_));
  EXPECT_RANGE(GetConfusionTransposeMaxMinTmpSize(rows_, 4, 7, most_, least_));
  EXPECT_RANGE(
      GetTransDataMaxMinTmpSize(chip_, volume, blocked, ge::DT_FLOAT16, formats, most_, least_));
  EXPECT_RANGE(GetDropOutMaxMinTmpSize(rows_, 4, false, most_, least_));
  EXPECT_BOUNDS(DropOut, rows_, 4, false);
  EXPECT_RANGE(GetSelectMaxMinTmpSize(rows_, one, 4, rows_, 1, false, most_, least_));
  EXPECT_BOUNDS(Select, rows_, one, 4, rows_, 1, false);
  EXPECT_RANGE(GetSelectWithBytesMaskMaxMinTmpSize(rows_, one, 4, rows_, 1, false, most_, least_));
  EXPECT_BOUNDS(SelectWithBytesMask, rows_, one, 4, rows_, 1, false);
}

}  // namespace
