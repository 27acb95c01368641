// The tilings of the Matmul class, held to the constraints that the reference lists.
#include "asctwin/op_host/matmul_tiling.h"

#include <gtest/gtest.h>

#include <random>

#include "asctwin/base/arithmetic.h"

namespace {

using namespace matmul_tiling;
using AscendC::tiling::TCubeTiling;
using asctwin::CeilDiv;

constexpr int kKib = 1024;
constexpr PlatformInfo kPlatforms[] = {{platform_ascendc::SocVersion::ASCEND910B, 512 * kKib,
                                        128 * kKib, 192 * kKib, 64 * kKib, 64 * kKib},
                                       {platform_ascendc::SocVersion::ASCEND950, 512 * kKib,
                                        256 * kKib, 248 * kKib, 64 * kKib, 64 * kKib}};

void ExpectLegal(const TCubeTiling& t, const PlatformInfo& platform, int64_t bits, int cores) {
  const auto a_bytes = t.baseM * bits * t.baseK / 8, b_bytes = t.baseN * bits * t.baseK / 8;
  EXPECT_LE(t.usedCoreNum, cores);
  EXPECT_EQ(t.usedCoreNum, CeilDiv(t.M, t.singleCoreM) * CeilDiv(t.N, t.singleCoreN) *
                               CeilDiv(t.Ka, t.singleCoreK));
  EXPECT_TRUE(t.singleCoreM <= t.M && t.singleCoreN <= t.N && t.singleCoreK <= t.Ka);
  EXPECT_TRUE(t.baseM % 16 == 0 && t.baseN % 16 == 0 && t.baseK * bits % 256 == 0);
  EXPECT_LE(a_bytes * t.dbL0A, platform.l0ASize);
  EXPECT_LE(b_bytes * t.dbL0B, platform.l0BSize);
  EXPECT_LE(uint64_t{4} * t.baseM * t.baseN * t.dbL0C, platform.l0CSize);
  EXPECT_LE(t.isBias * t.baseN * 4, kKib);
  EXPECT_LE(a_bytes * t.depthA1 + b_bytes * t.depthB1 + int64_t{4} * t.isBias * t.baseN,
            platform.l1Size);
  EXPECT_TRUE(t.depthA1 == t.stepM * t.stepKa || t.depthA1 == 2 * t.stepM * t.stepKa);
  EXPECT_TRUE(t.depthB1 == t.stepN * t.stepKb || t.depthB1 == 2 * t.stepN * t.stepKb);
  EXPECT_TRUE(t.stepKa % t.stepKb == 0 || t.stepKb % t.stepKa == 0);
  EXPECT_TRUE((t.stepM == 1 && t.stepN == 1) || t.stepKa * t.baseK >= t.singleCoreK);
}

TEST(MatmulTiling, RandomProblemsMeetEveryConstraintAndKeepAFixedSplit) {
  constexpr std::pair<DataType, int> kTypes[] = {
      {DataType::DT_FLOAT, 32}, {DataType::DT_BF16, 16}, {DataType::DT_INT8, 8}};
  std::mt19937 random(11);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int round = 0; round < 300; ++round) {
    const PlatformInfo& platform = kPlatforms[round % 2];
    const auto [type, bits] = kTypes[below(3)];
    const auto size = [&] { return 1 + below(2 << below(14)); };
    const int m = size(), n = size(), k = size(), cores = 1 + below(48);
    const DataType sum = bits == 8 ? DataType::DT_INT32 : DataType::DT_FLOAT;
    SCOPED_TRACE(::testing::Message() << m << " x " << n << " x " << k << ", round " << round);
    MultiCoreMatmulTiling search(platform);
    search.SetDim(cores);
    search.SetAType(TPosition::GM, CubeFormat::ND, type, below(2) != 0);
    search.SetBType(TPosition::GM, CubeFormat::ND, type, below(2) != 0);
    search.SetCType(below(2) != 0 ? TPosition::GM : TPosition::VECIN, CubeFormat::ND, sum);
    search.SetBiasType(TPosition::GM, CubeFormat::ND, sum);
    search.SetOrgShape(m, n, k);
    search.SetShape(m, n, k);
    search.EnableBias(below(2) != 0);
    search.EnableMultiCoreSplitK(below(4) == 0);
    const bool is_fixed = m >= 96 && n >= 64 && below(2) != 0;
    if (is_fixed) search.SetFixSplit(96, 64);
    TCubeTiling tiling;
    ASSERT_EQ(search.GetTiling(tiling), 0);
    ExpectLegal(tiling, platform, bits, cores);
    EXPECT_TRUE(!is_fixed || (search.GetBaseM() == 96 && search.GetBaseN() == 64));
    EXPECT_EQ(search.GetBaseK(), tiling.baseK);
  }
}

TEST(MatmulTiling, RangesAndSpacesBoundTheSearch) {
  MultiCoreMatmulTiling search(kPlatforms[0]);
  search.SetDim(16);
  search.SetOrgShape(1000, 1000, 4096);
  search.SetSingleRange(400, 400, -1, 200, 200);
  search.SetAlignSplit(96, 48, -1);
  search.SetSplitRange(64, 32, 64);
  search.SetBufferSpace(64 * kKib);
  search.SetTraverse(MatrixTraverse::FIRSTN);
  search.SetSplitK(false);
  search.SetBias(true);
  TCubeTiling tiling;
  ASSERT_EQ(search.GetTiling(tiling), 0);
  int32_t m = 0, n = 0, k = 0, all = 0, down = 0, across = 0;
  search.GetSingleShape(m, n, k);
  EXPECT_TRUE(m >= 200 && m <= 400 && m % 96 == 0 && n >= 200 && n <= 400 && n % 48 == 0);
  EXPECT_EQ(k, 4096);
  search.GetCoreNum(all, down, across);
  EXPECT_TRUE(down == CeilDiv(1000, m) && across == CeilDiv(1000, n) && all == down * across);
  EXPECT_TRUE(tiling.baseM <= 64 && tiling.baseN <= 32 && tiling.baseK <= 64);
  EXPECT_TRUE(tiling.iterateOrder == 1 && tiling.isBias == 1);
  SysTilingTempBufSize sizes, same;
  MatmulGetTmpBufSizeV2(tiling, sizes);
  EXPECT_TRUE(sizes.l1Size > 0 && sizes.l1Size <= 64 * kKib);
  MultiCoreMatmulGetTmpBufSizeV2(tiling, same);
  EXPECT_EQ(same.l1Size, sizes.l1Size);
  BatchMatmulGetTmpBufSizeV2(tiling, same);
  EXPECT_EQ(same.l0cSize, sizes.l0cSize);
}

TEST(MatmulTiling, WhatCannotFitGivesMinusOne) {
  MatmulApiTiling search(kPlatforms[0]);
  TCubeTiling tiling;
  EXPECT_EQ(search.GetTiling(tiling), -1);
  search.SetShape(512, 512, 512);
  search.SetFixSplit(256, 256);
  EXPECT_EQ(search.GetTiling(tiling), -1);
}

TEST(MatmulTiling, ScalesAndSparsityDeepenTheBaseBlock) {
  for (const bool is_sparse : {false, true}) {
    MatmulApiTiling search(kPlatforms[is_sparse ? 0 : 1]);
    const DataType type = is_sparse ? DataType::DT_INT8 : DataType::DT_FLOAT8_E4M3FN;
    search.SetAType(TPosition::GM, CubeFormat::ND, type);
    search.SetBType(TPosition::GM, CubeFormat::ND, type, true);
    search.SetScaleAType(TPosition::GM, CubeFormat::ND);
    search.SetScaleBType(TPosition::GM, CubeFormat::ND);
    search.SetMadType(is_sparse ? MatrixMadType::NORMAL : MatrixMadType::MXMODE);
    search.SetSparse(is_sparse);
    search.SetDequantType(DequantType::TENSOR);
    search.SetDoubleBuffer(true, true, true, true);
    search.SetMatmulConfigParams(1, false, ScheduleType::INNER_PRODUCT, MatrixTraverse::FIRSTM);
    search.SetSingleShape(20, 30, 70);
    search.SetOrgShape(20, 30, 70);
    TCubeTiling tiling;
    ASSERT_EQ(search.GetTiling(tiling), 0);
    EXPECT_TRUE(tiling.baseK % 64 == 0 && tiling.iterateOrder == 0);
    EXPECT_FALSE(search.EnableL1BankConflictOptimise());
  }
}

TEST(MatmulTiling, AnOperatorsTilingHoldsTheBatchLayouts) {
  BatchMatmulTiling search(kPlatforms[0]);
  search.SetShape(32, 48, 64);
  search.SetBatchInfoForNormal(6, 2, 32, 48, 64);
  optiling::TCubeTiling tiling;
  ASSERT_EQ(search.GetTiling(tiling), 0);
  EXPECT_TRUE(tiling.get_ALayoutInfoB() == 6 && tiling.get_BLayoutInfoB() == 2);
  search.SetALayout(2, 32, 1, 3, 64);
  search.SetBLayout(2, 48, 1, 3, 64);
  search.SetCLayout(2, 32, 1, 3, 48);
  search.SetBatchNum(3);
  ASSERT_EQ(search.GetTiling(tiling), 0);
  EXPECT_TRUE(tiling.get_ALayoutInfoG() == 3 && tiling.get_BLayoutInfoS() == 48);
  EXPECT_TRUE(tiling.get_CLayoutInfoS2() == 48 && tiling.get_BatchNum() == 3);
  int32_t counts[5] = {};
  search.GetCoreNum(counts[0], counts[1], counts[2], counts[3], counts[4]);
  EXPECT_EQ(std::ranges::count(counts, 1), 5);
  SysTilingTempBufSize sizes[3];
  MatmulGetTmpBufSize(tiling, sizes[0]);
  MultiCoreMatmulGetTmpBufSize(tiling, sizes[1]);
  BatchMatmulGetTmpBufSize(tiling, sizes[2]);
  for (const auto& size : sizes) EXPECT_GE(size.l1Size, (32 + 48) * 64 * 2);
}

static_assert(sizeof(TCubeTiling) == 200 && offsetof(TCubeTiling, baseM) == 32);

}  // namespace
