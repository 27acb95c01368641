#include "device/byte_set.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace asctwin::device {
namespace {

TEST(ByteSetTest, AgreesWithAFlagForEachByte) {
  constexpr int64_t kBytes = 3 * 4096 + 100;
  std::mt19937 random(1);
  const auto random_span = [&] {
    const int64_t begin = random() % kBytes;
    return ByteSpan{begin, std::min<int64_t>(begin + random() % (1 << random() % 15), kBytes)};
  };
  ByteSet set;
  std::vector<char> flags(kBytes);
  for (int step = 0; step < 3000; ++step) {
    const ByteSpan changed = random_span(), asked = random_span();
    const bool inserts = random() % 4 != 0;
    inserts ? set.Insert(changed.begin, changed.end) : set.Erase(changed.begin, changed.end);
    std::fill(flags.begin() + changed.begin, flags.begin() + changed.end, inserts);

    std::vector<ByteSpan> expected;
    for (int64_t at = asked.begin; at < asked.end; ++at) {
      if (flags[at] == 0) continue;
      if (expected.empty() || expected.back().end != at) expected.push_back({at, at});
      ++expected.back().end;
    }
    ASSERT_EQ(set.Spans(asked.begin, asked.end), expected) << "step " << step;
  }
}

}  // namespace
}  // namespace asctwin::device
