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
