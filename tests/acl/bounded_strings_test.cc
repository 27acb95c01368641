#include "asctwin/acl/bounded_strings.h"

#include <gtest/gtest.h>

namespace {

TEST(BoundedStrings, WhatJustFitsIsWritten) {
  char text[6];
  EXPECT_EQ(strncpy_s(text, 6, "abcdefgh", 2), EOK);
  EXPECT_EQ(strcat_s(text, 6, "xyz"), EOK);
  EXPECT_STREQ(text, "abxyz");
  EXPECT_EQ(sprintf_s(text, 6, "%d", 12345), 5);
  EXPECT_EQ(memcpy_s(text, 2, "AB", 2), EOK);
  EXPECT_EQ(memset_s(text + 2, 1, '-', 1), EOK);
  EXPECT_STREQ(text, "AB-45");
}

TEST(BoundedStrings, OneByteMoreIsAnErrorThatStaysInBounds) {
  char text[] = "abc.guard";
  EXPECT_EQ(snprintf_s(text, 4, 3, "%d", 1234), -1);
  EXPECT_STREQ(text, "123");
  EXPECT_EQ(strcat_s(text, 4, "4"), ERANGE);
  EXPECT_STREQ(text, "");
  EXPECT_EQ(strcpy_s(text, 4, "1234"), ERANGE);
  EXPECT_EQ(sprintf_s(text, 4, "%d", 1234), -1);
  EXPECT_STREQ(text, "");
  EXPECT_EQ(memset_s(text, 4, 'x', 5), ERANGE);
  EXPECT_STREQ(text, "xxxxguard");
  EXPECT_EQ(memcpy_s(text, 4, "12345", 5), ERANGE);
  EXPECT_EQ(memcpy_s(nullptr, 4, "1", 1), EINVAL);
  EXPECT_STREQ(text + 3, "");
  EXPECT_STREQ(text + 4, "guard");
}

}  // namespace
