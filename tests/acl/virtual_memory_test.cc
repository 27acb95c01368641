#include "asctwin/acl/virtual_memory.h"

#include <gtest/gtest.h>

namespace {

TEST(AclVirtualMemory, PhysicalMemoryKeepsItsBytesFromOneAddressToTheNext) {
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  aclrtPhysicalMemProp properties{};
  properties.memAttr = ACL_HBM_MEM_HUGE;
  properties.location.type = ACL_MEM_LOCATION_TYPE_DEVICE;
  size_t page = 0;
  void* first = nullptr;
  aclrtDrvMemHandle memory = nullptr;
  ASSERT_EQ(
      aclrtMemGetAllocationGranularity(&properties, ACL_RT_MEM_ALLOC_GRANULARITY_MINIMUM, &page),
      0);
  ASSERT_EQ(aclrtReserveMemAddress(&first, 2 * page, 0, nullptr, 0), ACL_SUCCESS);
  ASSERT_EQ(aclrtMallocPhysical(&memory, page, &properties, 0), ACL_SUCCESS);
  char* second = static_cast<char*>(first) + page;

  EXPECT_EQ(aclrtMapMem(second + 512, page, 0, memory, 0), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtMapMem(first, page, 0, memory, 0), ACL_SUCCESS);
  EXPECT_EQ(aclrtMemset(first, page, 7, page), ACL_SUCCESS);
  EXPECT_EQ(aclrtMapMem(second, page, 0, memory, 0), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtReleaseMemAddress(first), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtUnmapMem(first), ACL_SUCCESS);
  EXPECT_EQ(aclrtMapMem(second, page, 0, memory, 0), ACL_SUCCESS);
  char last = 0;
  EXPECT_EQ(aclrtMemcpy(&last, 1, second + page - 1, 1, ACL_MEMCPY_DEVICE_TO_HOST), ACL_SUCCESS);
  EXPECT_EQ(last, 7);

  EXPECT_EQ(aclrtUnmapMem(second), ACL_SUCCESS);
  EXPECT_EQ(aclrtFreePhysical(memory) | aclrtReleaseMemAddress(first), ACL_SUCCESS);
}

}  // namespace
