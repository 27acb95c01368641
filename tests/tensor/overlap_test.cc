#include "tensor/overlap.h"

#include <gtest/gtest.h>

#include <array>

#include "support/tensors.h"

namespace asctwin::test {
namespace {

constexpr int kMemoryBytes = 1024;
std::byte memory[kMemoryBytes];

ConstView RandomView(Random& random) {
  ConstView view(memory + kMemoryBytes / 2 + Between(random, -20, 20),
                 OneOf(random, {Dtype::kU8, Dtype::kF16, Dtype::kF32}), {}, {});
  for (int64_t axes = Between(random, 0, 3); axes > 0; --axes) {
    view.shape.Append(Between(random, 1, 4));
    view.strides.Append(Between(random, -40, 40));
  }
  return view;
}

// How many of the view's elements cover each byte.
std::array<int, kMemoryBytes> Coverage(const ConstView& view) {
  std::array<int, kMemoryBytes> coverage{};
  for (int64_t index = 0; index < view.Count(); ++index) {
    int64_t offset = view.data - memory;
    for (int axis = 0; axis < view.rank(); ++axis) {
      offset += index / view.shape.Count(axis + 1) % view.shape[axis] * view.strides[axis];
    }
    for (int byte = 0; byte < ItemBytes(view.dtype); ++byte) ++coverage.at(offset + byte);
  }
  return coverage;
}

TEST(Overlap, AgreesWithMarkingEveryByte) {
  Random random(4);
  int overlapping = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const ConstView a = RandomView(random);
    const ConstView b = RandomView(random);
    const auto of_a = Coverage(a);
    const auto of_b = Coverage(b);
    const bool shared = std::inner_product(of_a.begin(), of_a.end(), of_b.begin(), 0) > 0;
    overlapping += shared ? 1 : 0;
    ASSERT_EQ(Overlap(a, b), shared) << "trial " << trial;
    ASSERT_TRUE(MayOverlapItself(a) || std::ranges::max(of_a) == 1) << "trial " << trial;
  }
  EXPECT_GT(overlapping, 500);
  EXPECT_LT(overlapping, 4500);
}

TEST(Overlap, TellsLargeInterleavedViewsApart) {
  const int64_t rows = int64_t{1} << 30;
  const ConstView left(memory, Dtype::kF32, {rows, 4}, {32, 4});
  EXPECT_FALSE(Overlap(left, {memory + 16, Dtype::kF32, {rows, 4}, {32, 4}}));
  EXPECT_TRUE(Overlap(left, {memory + 12, Dtype::kF32, {rows, 4}, {32, 4}}));
  EXPECT_FALSE(MayOverlapItself(left));
}

}  // namespace
}  // namespace asctwin::test
