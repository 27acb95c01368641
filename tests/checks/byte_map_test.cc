#include "checks/byte_map.h"

#include <gtest/gtest.h>

#include <random>

namespace asctwin::checks {
namespace {

TEST(ByteMapTest, BehavesAsAPlainArray) {
  constexpr int64_t kBytes = 1500;
  std::mt19937 random(1);
  std::vector<uint32_t> expected(kBytes);
  ByteMap map;
  map.Allocate(kBytes);
  for (int step = 0; step < 3000; ++step) {
    const int64_t begin = random() % kBytes;
    const int64_t end = std::min<int64_t>(kBytes, begin + 1 + random() % (step % 4 == 0 ? 700 : 6));
    const uint32_t value = random() % 3;
    const auto update = [&](uint32_t old) { return step % 2 == 0 ? value : std::max(old, value); };
    map.Write(begin, end, update);
    std::transform(&expected[begin], expected.data() + end, &expected[begin], update);

    const int64_t from = random() % kBytes;
    std::vector<uint32_t> seen(expected.begin(), expected.begin() + from);
    map.Read(from, kBytes, [&](uint32_t stored, int64_t first, int64_t last) {
      seen.insert(seen.end(), last - first, stored);
    });
    ASSERT_EQ(seen, expected) << step;

    const int64_t to = std::min<int64_t>(kBytes, from + 1 + random() % 16);
    const std::optional<uint32_t> sole = map.SoleValue(from, to);
    ASSERT_TRUE(sole ? std::count(&expected[from], expected.data() + to, *sole) == to - from
                     : to - from > 1);
  }
}

}  // namespace
}  // namespace asctwin::checks
