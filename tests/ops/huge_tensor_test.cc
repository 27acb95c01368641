// More than 2^32 elements. Only the outputs take memory, 4 GiB: x's untouched pages are all zero.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "asctwin/asctwin.h"
#include "asctwin/numerics/convert.h"

namespace asctwin {
namespace {

constexpr int64_t kColumns = 65'537;
constexpr int64_t kRows = 65'539;
constexpr int64_t kCount = kRows * kColumns;
static_assert(kCount > int64_t{1} << 32);

template <class T>
T* Map(int64_t count) {
  void* memory = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return static_cast<T*>(memory);
}

int64_t PeakResidentBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
}

TEST(HugeTensor, IsRightAtBothEndsWithLittleExtraMemory) {
  auto* x = Map<uint16_t>(kCount);
  auto* y = Map<int8_t>(kCount);
  const int64_t marked[] = {0, (int64_t{1} << 31) + 1, (int64_t{1} << 32) + 2, kCount - 1};
  const float values[] = {8, 16, 24, 32};
  for (int i = 0; i < 4; ++i) x[marked[i]] = BitsOf(values[i]) >> 16;
  const auto expect_marks = [&](const std::vector<int>& want, int elsewhere) {
    for (int i = 0; i < 4; ++i) EXPECT_EQ(y[marked[i]], want[i]) << "mark " << i;
    EXPECT_EQ(y[2], elsewhere);
    EXPECT_EQ(y[kCount - 2], elsewhere);
  };
  const ConstView matrix(x, Dtype::kBf16, {kRows, kColumns});
  const View result(y, Dtype::kI8, {kRows, kColumns});

  std::vector<float> scales(kRows, 2);
  scales.back() = 4;
  const float zero_point = -1;
  const View per_row(scales.data(), Dtype::kF32, {kRows});
  Quantize(matrix, per_row, ConstView(&zero_point, Dtype::kF32, {}), result, {.axis = 0});
  expect_marks({3, 7, 11, 7}, -1);

  GeluQuant(matrix, {}, {}, result, per_row);
  expect_marks({127, 127, 127, 127}, 0);
  EXPECT_EQ(scales.front(), 8.0F / 127);
  EXPECT_EQ(scales.back(), 32.0F / 127);

  float scale = 0;
  const ConstView row(x, Dtype::kBf16, {kCount});
  DynamicQuant(row, {y, Dtype::kI8, {kCount}}, {&scale, Dtype::kF32, {}});
  expect_marks({32, 64, 95, 127}, 0);
  EXPECT_EQ(scale, 32.0F / 127);

  Cast(row, {y, Dtype::kI8, {kCount}});
  expect_marks({8, 16, 24, 32}, 0);

  EXPECT_LT(PeakResidentBytes(), kCount + (64 << 20));
}

}  // namespace
}  // namespace asctwin
