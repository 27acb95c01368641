// What stands in for opbase and for the toolkit's logging headers.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <string>

#include "log/log.h"
#include "platform/platform_info.h"
#include "tiling/tiling_api.h"
#include "toolchain/slog.h"
#include "util/math_util.h"
#include "util/shape_util.h"

namespace {

using namespace Ops::Base;

TEST(CommonUtilities, RoundAsRealDivisionDoes) {
  for (int x = -20; x <= 20; ++x) {
    for (const int y : {-3, 1, 4, 7}) {
      const double quotient = static_cast<double>(x) / y;
      EXPECT_EQ(CeilDiv(x, y), std::ceil(quotient));
      EXPECT_EQ(CeilAlign(x, y), std::ceil(quotient) * y);
      EXPECT_EQ(FloorDiv(x, y), std::trunc(quotient));
      EXPECT_EQ(FloorAlign(x, y), std::trunc(quotient) * y);
    }
  }
  EXPECT_EQ(CeilDiv(5, 0), 5);
  EXPECT_EQ(CeilAlign(UINT32_MAX, 32U), UINT32_MAX);
}

TEST(CommonUtilities, MarkUnknownShapes) {
  gert::Shape shape = {2, 3};
  EXPECT_FALSE(IsUnknownRank(shape) || IsUnknownShape(shape));
  SetUnknownShape(3, shape);
  EXPECT_TRUE(IsUnknownShape(shape));
  EXPECT_EQ(ToString(shape), "[-1, -1, -1]");
  SetUnknownRank(shape);
  EXPECT_TRUE(IsUnknownRank(shape));
}

TEST(CommonUtilities, TellWhereATensorIs) {
  EXPECT_TRUE(gert::TensorPlacementUtils::IsOnDevice(gert::Tensor().GetPlacement()));
  EXPECT_FALSE(gert::TensorPlacementUtils::IsOnHost(gert::Tensor().GetPlacement()));
}

TEST(CommonUtilities, KnowSoftmaxsBasicBlocks) {
  AscendC::tiling::SoftMaxTiling plain;
  optiling::SoftMaxTiling field;
  AscendC::SoftMaxTilingFunc(ge::Shape({8, 64}), 4, 0, plain);
  AscendC::SoftMaxTilingFunc(ge::Shape({7, 128}), 2, 0, field);
  EXPECT_TRUE(AscendC::IsBasicBlockInSoftMax(plain, 4));
  EXPECT_FALSE(AscendC::IsBasicBlockInSoftMax(plain, 2));
  EXPECT_FALSE(AscendC::IsBasicBlockInSoftMax(field));
}

TEST(CommonUtilities, NameTheChipWithoutAContext) {
  fe::PlatformInfo platform;
  fe::OptionalInfo optional;
  EXPECT_EQ(
      fe::PlatformInfoManager::Instance().GetPlatformInfoWithOutSocVersion(platform, optional), 0U);
  EXPECT_EQ(platform.str_info.short_soc_version, "Ascend950");
}

TEST(ModuleLog, ShowsErrorsAlone) {
  testing::internal::CaptureStderr();
  dlog_info(OP, "quiet");
  AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_ERROR, "loud %d", 1);
  OP_LOGE_FOR_INVALID_DTYPE("Op", "x", std::string("int8"), "float");
  const std::string log = testing::internal::GetCapturedStderr();
  EXPECT_THAT(log, testing::StartsWith("loud 1\n"));
  EXPECT_THAT(log, testing::EndsWith("Op: x has the dtype int8; expected float\n"));
  EXPECT_EQ(AlogCheckDebugLevel(OP, DLOG_EVENT), 0);
}

}  // namespace
