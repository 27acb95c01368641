#include "asctwin/acl/profiling.h"

#include <gtest/gtest.h>

namespace {

TEST(AclProfiling, TakesItsCallsOnlyInOrder) {
  uint32_t device = 0;
  aclprofConfig* config =
      aclprofCreateConfig(&device, 1, ACL_AICORE_PIPE_UTILIZATION, nullptr, ACL_PROF_TASK_TIME);
  EXPECT_EQ(aclprofStart(config), ACL_ERROR_PROF_NOT_RUN);
  EXPECT_EQ(aclprofInit("out", 3), ACL_SUCCESS);
  EXPECT_EQ(aclprofInit("out", 3), ACL_ERROR_PROF_ALREADY_RUN);
  EXPECT_EQ(aclprofSetConfig(ACL_PROF_STORAGE_LIMIT, "200MB", 5), ACL_SUCCESS);
  testing::internal::CaptureStderr();
  EXPECT_EQ(aclprofStart(config), ACL_SUCCESS);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("collects nothing"), std::string::npos);
  EXPECT_EQ(aclprofStop(config) | aclprofDestroyConfig(config), ACL_SUCCESS);
  EXPECT_EQ(aclprofStart(config), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclprofFinalize(), ACL_SUCCESS);
  EXPECT_EQ(aclprofFinalize(), ACL_ERROR_PROF_NOT_RUN);
}

TEST(AclProfiling, RangesNest) {
  aclprofEventAttributes attributes{};
  EXPECT_EQ(aclprofRangePushEx(&attributes) | aclprofMarkEx("here", 4, nullptr), ACL_SUCCESS);
  EXPECT_EQ(aclprofRangePop(), ACL_SUCCESS);
  EXPECT_EQ(aclprofRangePop(), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclprofStr2Id("add"), aclprofStr2Id(std::string("add").c_str()));
  EXPECT_NE(aclprofStr2Id("add"), aclprofStr2Id("sub"));
}

}  // namespace
