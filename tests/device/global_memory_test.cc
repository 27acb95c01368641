#include "asctwin/device/global_memory.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <vector>

namespace asctwin::device {
namespace {

int64_t MappingCount() {
  std::ifstream maps("/proc/self/maps");
  return std::count(std::istreambuf_iterator(maps), {}, '\n');
}

TEST(GlobalMemoryTest, MoreAllocationsThanAProcessHasMappings) {
  const int64_t mappings_before = MappingCount();
  std::vector<uint8_t*> bases(100'000);
  for (uint8_t*& base : bases) base = AllocateGm(100);
  EXPECT_LT(MappingCount() - mappings_before, 1000);
  for (uint8_t* base : bases) FreeGm(base);
}

TEST(GlobalMemoryTest, SharedPagesKeepTheirSlackAndComeBackZeroed) {
  constexpr int64_t kBytes = 1 << 20;
  std::vector<uint8_t*> bases(100);
  for (int round = 0; round < 2; ++round) {
    for (uint8_t*& base : bases) {
      base = AllocateGm(kBytes);
      for (const int64_t offset : {-kGmSlackBytes, int64_t{0}, kBytes + kGmSlackBytes - 1}) {
        ASSERT_EQ(FindGm(base + offset).value_or(GmAllocation{}).base, base) << offset;
        ASSERT_EQ(base[offset]++, 0) << offset;
      }
    }
    for (uint8_t* base : bases) FreeGm(base);
  }
}

}  // namespace
}  // namespace asctwin::device
