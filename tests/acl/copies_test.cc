// Copies of matrices and of batches.
#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <vector>

#include "asctwin/acl/runtime.h"

namespace {

class AclCopies : public testing::Test {
 protected:
  static constexpr size_t kBytes = 256;

  void SetUp() override {
    ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
    ASSERT_EQ(aclrtMalloc(&gm_, kBytes, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
    std::iota(counting_.begin(), counting_.end(), 0);
  }
  void TearDown() override { EXPECT_EQ(aclrtFree(gm_), ACL_SUCCESS); }

  void* gm_ = nullptr;
  std::vector<uint8_t> counting_ = std::vector<uint8_t>(kBytes);
};

TEST_F(AclCopies, AMatrixKeepsItsElementsThroughAnyPitches) {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    const size_t width = 1 + random() % 8, height = 1 + random() % 16;
    const size_t first = width + random() % 8, second = width + random() % 8;
    const size_t third = width + random() % 8;
    std::vector<uint8_t> back(kBytes), expected(kBytes);
    ASSERT_EQ(aclrtMemcpy2dAsync(gm_, second, counting_.data(), first, width, height,
                                 ACL_MEMCPY_HOST_TO_DEVICE, nullptr),
              ACL_SUCCESS);
    ASSERT_EQ(
        aclrtMemcpy2d(back.data(), third, gm_, second, width, height, ACL_MEMCPY_DEVICE_TO_HOST),
        ACL_SUCCESS);
    for (size_t i = 0; i < width * height; ++i) {
      expected[i / width * third + i % width] = i / width * first + i % width;
    }
    ASSERT_EQ(back, expected);
  }
}

TEST_F(AclCopies, AMatrixMustFitItsPitchesAndItsAllocation) {
  const auto upload = [&](size_t pitch, size_t width, size_t height) {
    return aclrtMemcpy2d(gm_, pitch, counting_.data(), 8, width, height, ACL_MEMCPY_HOST_TO_DEVICE);
  };
  ASSERT_EQ(aclrtFree(gm_) | aclrtMallocAlign32(&gm_, 32, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
  EXPECT_EQ(upload(8, 8, 4), ACL_SUCCESS);
  EXPECT_EQ(upload(8, 8, 5), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(upload(4, 8, 2), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(upload(1 << 20, 8, 2), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), ACL_ERROR_INVALID_PARAM);
}

TEST_F(AclCopies, ABatchMakesEachCopy) {
  constexpr aclrtMemLocation kHost{0, ACL_MEM_LOCATION_TYPE_HOST};
  constexpr aclrtMemLocation kDevice{0, ACL_MEM_LOCATION_TYPE_DEVICE};
  aclrtMemcpyBatchAttr up{kDevice, kHost, {}}, down{kHost, kDevice, {}};
  void* host[] = {&counting_[7], &counting_[40]};
  void* device[] = {gm_, static_cast<char*>(gm_) + 2};
  size_t bytes[] = {2, 1}, start = 0, failed = 0;
  EXPECT_EQ(aclrtMemcpyBatch(device, bytes, host, bytes, 2, &up, &start, 1, &failed), ACL_SUCCESS);
  EXPECT_EQ(failed, SIZE_MAX);
  std::vector<uint8_t> back(3);
  void* swapped[] = {&back[1], &back[0]};
  EXPECT_EQ(
      aclrtMemcpyBatchAsync(swapped, bytes, device, bytes, 2, &down, &start, 1, &failed, nullptr),
      ACL_SUCCESS);
  EXPECT_EQ(back, (std::vector<uint8_t>{40, 7, 8}));

  aclrtMemcpyBatchAttr places[] = {up, {kHost, kHost, {}}};
  size_t starts[] = {0, 1};
  EXPECT_EQ(aclrtMemcpyBatch(device, bytes, host, bytes, 2, places, starts, 2, &failed),
            ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(failed, 1U);
}

}  // namespace
