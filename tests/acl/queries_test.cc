// The runtime's questions and waits.
#include <gtest/gtest.h>

#include <array>

#include "asctwin/acl/bounded_strings.h"
#include "asctwin/acl/runtime.h"

namespace {

using Word = std::array<uint8_t, 4>;

TEST(AclQueries, DescribeOneDevice) {
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  int32_t device = -1;
  uint32_t count = 0;
  int64_t cores = 0;
  EXPECT_EQ(aclrtGetDevice(&device), ACL_SUCCESS);
  EXPECT_EQ(aclrtGetDeviceCount(&count), ACL_SUCCESS);
  EXPECT_EQ(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores), ACL_SUCCESS);
  EXPECT_EQ(std::tuple(device, count, cores), std::tuple(0, 1U, 64));
  EXPECT_STREQ(aclrtGetSocName(), "Ascend950");
}

TEST(AclQueries, OlderAndNewerCallsAgree) {
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  int64_t cube_cores = 0, architecture = 0;
  uint32_t vector_cores = 0;
  aclrtRunMode mode = ACL_DEVICE;
  void* flags = nullptr;
  EXPECT_EQ(aclGetDeviceCapability(0, ACL_DEVICE_INFO_AI_CORE_NUM, &cube_cores), ACL_SUCCESS);
  EXPECT_EQ(aclrtGetResInCurrentThread(ACL_RT_DEV_RES_VECTOR_CORE, &vector_cores), ACL_SUCCESS);
  EXPECT_EQ(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_NPU_ARCH, &architecture), ACL_SUCCESS);
  EXPECT_EQ(aclrtGetRunMode(&mode) | aclrtGetHardwareSyncAddr(&flags), ACL_SUCCESS);
  EXPECT_EQ(std::tuple(cube_cores, vector_cores, architecture, mode),
            std::tuple(32, 64U, 3510, ACL_HOST));
  EXPECT_NE(flags, nullptr);
  EXPECT_EQ(std::pair(aclDataTypeSize(ACL_BF16), aclDataTypeSize(ACL_INT64)), std::pair(2UL, 8UL));
}

TEST(AclQueries, TheCurrentContextIsTheLatest) {
  aclrtContext own = nullptr, current = nullptr;
  ASSERT_EQ(aclrtSetDevice(0) | aclrtCreateContext(&own, 0), ACL_SUCCESS);
  EXPECT_EQ(aclrtGetCurrentContext(&current), ACL_SUCCESS);
  EXPECT_EQ(current, own);
  EXPECT_EQ(aclrtResetDeviceForce(0), ACL_SUCCESS);
  EXPECT_EQ(aclrtGetCurrentContext(&current), ACL_ERROR_RT_CONTEXT_NULL);
  EXPECT_EQ(current, nullptr);
}

TEST(AclQueries, StreamsAndEventsAreCompleteWhenAsked) {
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  aclrtStream stream = nullptr;
  aclrtEvent event = nullptr;
  EXPECT_EQ(aclrtCreateStreamWithConfig(&stream, 0, 4), ACL_ERROR_INVALID_PARAM);
  ASSERT_EQ(aclrtCreateStreamWithConfig(&stream, 0, ACL_STREAM_FAST_SYNC), ACL_SUCCESS);
  ASSERT_EQ(aclrtCreateEventWithFlag(&event, ACL_EVENT_SYNC), ACL_SUCCESS);
  int calls = 0;
  EXPECT_EQ(aclrtLaunchHostFunc(
                stream, [](void* count) { ++*static_cast<int*>(count); }, &calls),
            0);
  EXPECT_EQ(aclrtRecordEvent(event, stream), ACL_SUCCESS);
  aclrtStreamStatus of_stream = ACL_STREAM_STATUS_NOT_READY;
  aclrtEventRecordedStatus of_event = ACL_EVENT_RECORDED_STATUS_NOT_READY;
  EXPECT_EQ(aclrtStreamQuery(stream, &of_stream) | aclrtQueryEventStatus(event, &of_event), 0);
  EXPECT_EQ(std::tuple(calls, of_stream, of_event),
            std::tuple(1, ACL_STREAM_STATUS_COMPLETE, ACL_EVENT_RECORDED_STATUS_COMPLETE));
  EXPECT_EQ(aclrtSynchronizeEventWithTimeout(event, 1) | aclrtSynchronizeDeviceWithTimeout(1), 0);
  float time = 0;
  EXPECT_EQ(aclrtResetEvent(event, stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtEventElapsedTime(&time, event, event), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtDestroyStreamForce(stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtStreamQuery(stream, &of_stream), ACL_ERROR_INVALID_PARAM);
}

TEST(AclQueries, AFillIsDoneAfterEitherWait) {
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  aclrtStream stream = nullptr;
  aclrtEvent filled = nullptr;
  void* memory = nullptr;
  ASSERT_EQ(aclrtCreateStream(&stream) | aclrtCreateEvent(&filled), ACL_SUCCESS);
  ASSERT_EQ(aclrtMalloc(&memory, 4, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
  const auto read = [&] {
    Word bytes = {};
    EXPECT_EQ(aclrtMemcpy(bytes.data(), 4, memory, 4, ACL_MEMCPY_DEVICE_TO_HOST), ACL_SUCCESS);
    return bytes;
  };
  EXPECT_EQ(aclrtMemsetAsync(memory, 4, 7, 4, stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream, 1000), ACL_SUCCESS);
  EXPECT_EQ(read(), (Word{7, 7, 7, 7}));
  EXPECT_EQ(aclrtMemsetAsync(memory, 4, 9, 3, stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtRecordEvent(filled, stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeEvent(filled), ACL_SUCCESS);
  EXPECT_EQ(read(), (Word{9, 9, 9, 7}));
  EXPECT_EQ(aclrtFree(memory) | aclrtDestroyEvent(filled) | aclrtDestroyStream(stream),
            ACL_SUCCESS);
}

[[gnu::format(printf, 3, 4)]] int Print(char* to, size_t capacity, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_s(to, capacity, capacity - 1, format, arguments);
  va_end(arguments);
  return length;
}

TEST(BoundedStrings, ScanTakesACapacityForEachText) {
  char word[4], letter = 0;
  int number = 0;
  EXPECT_EQ(sscanf_s("abc/skip 42% x", "%9[^/]/%*s %d%% %c", word, 4, &number, &letter, 1), 3);
  EXPECT_EQ(std::tuple(std::string(word), number, letter), std::tuple("abc", 42, 'x'));
  EXPECT_EQ(sscanf_s("abcd", "%s", word, 4), -1);
  EXPECT_EQ(sscanf_s("7 x", "%d %d", &number, &number), 1);
}

TEST(BoundedStrings, MoveAppendAndPrint) {
  char text[8];
  EXPECT_EQ(Print(text, 8, "%s%d", "ab", 12), 4);
  EXPECT_EQ(memmove_s(text + 1, 7, text, 5), EOK);
  EXPECT_EQ(strncat_s(text, 8, "xyz", 2), EOK);
  EXPECT_STREQ(text, "aab12xy");
  EXPECT_EQ(strncat_s(text, 8, "z", 1), ERANGE);
  EXPECT_EQ(Print(text, 4, "%d", 1234), -1);
}

}  // namespace
