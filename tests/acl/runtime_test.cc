#include "asctwin/acl/runtime.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <thread>

namespace {

using Bytes = std::array<uint8_t, 8>;

void ExpectRefused(aclError status, const std::string& cause) {
  EXPECT_EQ(status, ACL_ERROR_INVALID_PARAM);
  const char* message = aclGetRecentErrMsg();
  ASSERT_NE(message, nullptr);
  EXPECT_NE(std::string(message).find(cause), std::string::npos) << message;
}

class AclMemory : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(aclrtMalloc(reinterpret_cast<void**>(&device_), 8, ACL_MEM_MALLOC_HUGE_FIRST), 0);
    ASSERT_EQ(aclrtMemcpy(device_, 8, kStart.data(), 8, ACL_MEMCPY_HOST_TO_DEVICE), 0);
  }
  void TearDown() override { EXPECT_EQ(aclrtFree(device_), ACL_SUCCESS); }

  Bytes Read() {
    Bytes bytes{};
    EXPECT_EQ(aclrtMemcpy(bytes.data(), 8, device_, 8, ACL_MEMCPY_DEVICE_TO_HOST), ACL_SUCCESS);
    return bytes;
  }

  static constexpr Bytes kStart = {1, 2, 3, 4, 5, 6, 7, 8};
  uint8_t* device_ = nullptr;
};

TEST_F(AclMemory, CopiesAndFillsUpToTheLastByte) {
  EXPECT_EQ(aclrtMemset(device_ + 6, 2, 0x1FF, 2), ACL_SUCCESS);
  EXPECT_EQ(aclrtMemcpyAsync(device_, 8, device_ + 4, 3, ACL_MEMCPY_DEVICE_TO_DEVICE, nullptr), 0);
  EXPECT_EQ(aclrtMemcpy(device_ + 8, 0, nullptr, 0, ACL_MEMCPY_HOST_TO_DEVICE), ACL_SUCCESS);
  EXPECT_EQ(Read(), (Bytes{5, 6, 255, 4, 5, 6, 255, 255}));
}

TEST_F(AclMemory, RefusesRangesThatLeaveTheAllocationAndWritesNothing) {
  Bytes host{};
  constexpr auto kKind = ACL_MEMCPY_DEFAULT;
  ExpectRefused(aclrtMemcpy(device_ + 1, 8, host.data(), 8, kKind), "8 bytes at offset 1");
  ExpectRefused(aclrtMemcpy(host.data(), 8, device_ + 1, 8, kKind), "the source");
  ExpectRefused(aclrtMemcpy(device_, 7, host.data(), 8, kKind), "stated 7");
  ExpectRefused(aclrtMemcpy(device_, 8, nullptr, 8, kKind), "source is null");
  ExpectRefused(aclrtMemset(device_ - 1, 8, 0, 2), "offset -1");
  ExpectRefused(aclrtMemset(device_, SIZE_MAX, 0, SIZE_MAX), "allocation of 8 bytes");
  EXPECT_EQ(Read(), kStart);
  EXPECT_EQ(host, Bytes{});
}

TEST(AclRuntime, RefusesBadAllocationsAndFrees) {
  void* address = &address;
  ExpectRefused(aclrtMallocHost(&address, 0), "size is 0");
  EXPECT_EQ(address, nullptr);
  ExpectRefused(aclrtMallocHost(nullptr, 1), "is null");
  EXPECT_EQ(aclrtMalloc(&address, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_BAD_ALLOC);
  ASSERT_EQ(aclrtMallocHost(&address, 1), ACL_SUCCESS);
  EXPECT_EQ(aclrtFreeHost(address), ACL_SUCCESS);
  ExpectRefused(aclrtFreeHost(address), "aclrtFreeHost");
}

TEST(AclRuntime, DestroyedHandlesAreRefused) {
  aclrtStream stream = nullptr;
  ASSERT_EQ(aclrtCreateStream(&stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtDestroyStream(stream), ACL_SUCCESS);
  ExpectRefused(aclrtSynchronizeStream(stream), "stream was never created, or has been destroyed");

  aclrtContext context = nullptr;
  ASSERT_EQ(aclrtCreateContext(&context, 0), ACL_SUCCESS);
  EXPECT_EQ(aclrtSetCurrentContext(context), ACL_SUCCESS);
  EXPECT_EQ(aclrtDestroyContext(context), ACL_SUCCESS);
  ExpectRefused(aclrtDestroyContext(context), "context");
}

TEST(AclRuntime, EventsMeasureTheTimeBetweenThem) {
  aclrtEvent start = nullptr;
  aclrtEvent end = nullptr;
  float milliseconds = 0;
  ASSERT_EQ(aclrtCreateEvent(&start), ACL_SUCCESS);
  ASSERT_EQ(aclrtCreateEventExWithFlag(&end, ACL_EVENT_SYNC), ACL_SUCCESS);
  EXPECT_EQ(aclrtRecordEvent(start, nullptr), ACL_SUCCESS);
  ExpectRefused(aclrtEventElapsedTime(&milliseconds, start, end), "not been recorded");
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  EXPECT_EQ(aclrtRecordEvent(end, nullptr), ACL_SUCCESS);
  EXPECT_EQ(aclrtEventElapsedTime(&milliseconds, start, end), ACL_SUCCESS);
  EXPECT_GE(milliseconds, 2);
  EXPECT_EQ(aclrtDestroyEvent(start), ACL_SUCCESS);
  ExpectRefused(aclrtStreamWaitEvent(nullptr, start), "event");
}

TEST(AclRuntime, TheRecentErrorIsPerThreadAndReadOnce) {
  EXPECT_EQ(aclrtSetDevice(-1), ACL_ERROR_INVALID_PARAM);
  std::thread([] { EXPECT_EQ(aclGetRecentErrMsg(), nullptr); }).join();
  EXPECT_STREQ(aclGetRecentErrMsg(), "aclrtSetDevice: the device id -1 is negative");
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), ACL_SUCCESS);
}

TEST(AclRuntime, ConvertsFloat16) {
  EXPECT_EQ(aclFloat16ToFloat(0xC100), -2.5f);
  EXPECT_EQ(aclFloat16ToFloat(0x0001), std::ldexp(1.0f, -24));
  EXPECT_EQ(aclFloatToFloat16(2049.0f), 0x6800);  // A tie, to the even 2048.
  EXPECT_EQ(aclFloatToFloat16(1e6f), 0x7C00);
}

}  // namespace
