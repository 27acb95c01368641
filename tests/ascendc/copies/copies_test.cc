#include <random>

#include "support/kernel_tensors.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;
using Values = std::vector<int16_t>;
using Copy = FunctionRef<void(const LocalTensor<int16_t>&, const GlobalTensor<int16_t>&)>;

constexpr int16_t kUntouched = -1;
constexpr int kRoom = 4096;
constexpr MultiCopyConfig kPadded = {false, 2, 0, false};
constexpr NdDmaConfig kNearest = {true};

// What `copy` leaves in a UB buffer, when GM holds 1, 2, 3...
Values CopiedIn(Copy copy) {
  const GmArray<int16_t> source(Iota<int16_t>(kRoom, 1));
  Values result(kRoom);
  EXPECT_TRUE(RunKernel(1, [&] {
                const auto buffer = Local<int16_t>(0, kRoom);
                std::fill_n(buffer.data(), kRoom, kUntouched);
                copy(buffer, Global(source));
                std::copy_n(buffer.data(), kRoom, result.begin());
              }).ok());
  return result;
}

// What `copy` leaves in GM, when UB holds 1, 2, 3...
Values CopiedOut(Copy copy) {
  const GmArray<int16_t> target(Values(kRoom, kUntouched));
  EXPECT_TRUE(RunsClean(1, [&] {
    const auto buffer = Local<int16_t>(0, kRoom);
    for (int index = 0; index < kRoom; ++index) buffer.SetValue(index, index + 1);
    copy(buffer, Global(target));
  }));
  return target.values();
}

// Builds an expected buffer from left to right.
struct Expected {
  Expected& Count(int first, int count) {
    for (int index = 0; index < count; ++index) values[size++] = first + index;
    return *this;
  }
  Expected& Repeat(int16_t value, int count) {
    std::fill_n(values.begin() + size, count, value);
    return Skip(count);
  }
  Expected& Skip(int count) {
    size += count;
    return *this;
  }

  Values values = Values(kRoom, kUntouched);
  int size = 0;
};

TEST(DataCopyTest, RoundsACountDownTo32Bytes) {
  EXPECT_EQ(CopiedIn([](auto ub, auto gm) { DataCopy(ub, gm[3], 40); }),
            Expected().Count(4, 32).values);
}

TEST(DataCopyTest, BlocksAndGapsCount32Bytes) {
  const Values expected = Expected().Count(1, 48).Skip(32).Count(65, 48).values;
  EXPECT_EQ(CopiedIn([](auto ub, auto gm) { DataCopy(ub, gm, {2, 3, 1, 2}); }), expected);
  EXPECT_EQ(CopiedOut([](auto ub, auto gm) { DataCopy(gm, ub, {2, 3, 1, 2}); }), expected);
  EXPECT_EQ(CopiedOut([](auto ub, auto gm) {
              DataCopy(ub[1024], ub, {2, 1, 1, 0});
              SetAndWait<HardEvent::V_MTE3>();
              DataCopy(gm, ub[1024], 32);
            }),
            Expected().Count(1, 16).Count(33, 16).values);
}

Values PaddedIn(DataCopyExtParams params, DataCopyPadExtParams<int16_t> pad) {
  return CopiedIn([&](auto ub, auto gm) { DataCopyPad(ub, gm, params, pad); });
}

TEST(DataCopyPadTest, WithoutSidePaddingRepeatsEachBlocksFirstElement) {
  EXPECT_EQ(PaddedIn({2, 20, 4, 1, 0}, {}),
            Expected().Count(1, 10).Repeat(1, 6).Skip(16).Count(13, 10).Repeat(13, 6).values);
}

TEST(DataCopyPadTest, WithoutSidePaddingTakesAValueThatIsGiven) {
  EXPECT_EQ(PaddedIn({2, 20, 4, 1, 0}, {true, 0, 0, -7}),
            Expected().Count(1, 10).Repeat(-7, 6).Skip(16).Count(13, 10).Repeat(-7, 6).values);
}

TEST(DataCopyPadTest, SidePaddingAndFillerTakeTheValue) {
  const Values expected =
      Expected().Repeat(-7, 3).Count(1, 12).Repeat(-7, 17 + 3).Count(13, 12).Repeat(-7, 17).values;
  EXPECT_EQ(PaddedIn({2, 24, 0, 0, 0}, {true, 3, 2, -7}), expected);
  EXPECT_EQ(CopiedIn([](auto ub, auto gm) {
              SetPadValue<int16_t>(-7);
              DataCopyPad(ub, gm, DataCopyParams{2, 24, 0, 0}, DataCopyPadParams{false, 3, 2, 0});
            }),
            expected);
}

TEST(DataCopyPadTest, ANegativeGapRepeatsOneBlock) {
  EXPECT_EQ(PaddedIn({3, 32, -32, 0, 0}, {}),
            Expected().Count(1, 16).Count(1, 16).Count(1, 16).values);
}

TEST(DataCopyPadTest, NoBlocksOrNoBytesDoNothing) {
  EXPECT_EQ(PaddedIn({0, 32, 0, 0, 0}, {true, 1, 1, 5}), Expected().values);
  EXPECT_EQ(PaddedIn({2, 0, 0, 0, 0}, {true, 1, 1, 5}), Expected().values);
}

TEST(DataCopyPadTest, CompactModeJoinsTheBlocks) {
  EXPECT_EQ(
      CopiedIn([](auto ub, auto gm) {
        DataCopyPad<int16_t, PaddingMode::Compact>(ub, gm, {3, 48, 2, 9, 0}, {true, 0, 8, -7});
      }),
      Expected().Count(1, 24).Count(26, 24).Count(51, 24).Repeat(-7, 8).values);
  EXPECT_EQ(CopiedOut([](auto ub, auto gm) {
              DataCopyPad<int16_t, PaddingMode::Compact>(gm, ub, {2, 6, 0, 4, 0});
            }),
            Expected().Count(1, 3).Skip(2).Count(4, 3).values);
}

TEST(DataCopyPadTest, CopyingOutWritesOnlyTheRealBytes) {
  EXPECT_EQ(CopiedOut([](auto ub, auto gm) {
              DataCopyPad(gm[1], ub, {2, 46, 1, 2, 0});
            }),
            Expected().Skip(1).Count(1, 23).Skip(1).Count(49, 23).values);
}

TEST(LoopModeTest, AddsTwoLoopsToOneRouteUntilReset) {
  EXPECT_EQ(CopiedIn([](auto ub, auto gm) {
              SetLoopModePara({2, 2, 96, 128, 192, 288}, DataCopyMVType::OUT_TO_UB);
              DataCopyPad<int16_t, PaddingMode::Compact>(ub, gm, {2, 48, 0, 0, 0}, {});
              ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
              SetLoopModePara({3, 1, 32, 32, 0, 0}, DataCopyMVType::UB_TO_OUT);
              DataCopy(ub[256], gm, 16);
            }),
            Expected()
                .Count(1, 48)
                .Skip(16)
                .Count(49, 48)
                .Skip(32)
                .Count(97, 48)
                .Skip(16)
                .Count(145, 48)
                .Count(1, 16)
                .values);
}

// The reference's definition, one element at a time.
Values NdCopied(const NdDmaLoopInfo<3>& loops, bool nearest, int16_t constant) {
  Values expected = Expected().values;
  const auto extent = [&](int axis) {
    return loops.loopLpSize[axis] + loops.loopSize[axis] + loops.loopRpSize[axis];
  };
  for (uint32_t flat = 0; flat < extent(0) * extent(1) * extent(2); ++flat) {
    uint64_t to = 0, from = 0;
    bool inside = true;
    for (uint32_t axis = 0, rest = flat; axis < 3; rest /= extent(axis++)) {
      const int64_t index = int64_t{rest % extent(axis)} - loops.loopLpSize[axis];
      const int64_t clamped = std::clamp<int64_t>(index, 0, loops.loopSize[axis] - 1);
      inside = inside && index == clamped;
      to += rest % extent(axis) * loops.loopDstStride[axis];
      from += clamped * loops.loopSrcStride[axis];
    }
    expected[to] = inside || nearest ? from + 1 : constant;
  }
  return expected;
}

TEST(NdDmaTest, RandomCopiesMatchTheDefinition) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    NdDmaLoopInfo<3> loops;
    std::array<int, 3> order = {0, 1, 2};
    if (trial % 3 == 0) std::shuffle(order.begin(), order.end(), random);
    uint32_t dense_source = 1, target = 1;
    for (const int axis : order) {
      loops.loopSize[axis] = 1 + random() % 6;
      loops.loopLpSize[axis] = trial % 2 * random() % 3;
      loops.loopRpSize[axis] = trial % 2 * random() % 3;
      loops.loopSrcStride[axis] = random() % 3 != 0 ? dense_source : random() % 3 * 7;
      loops.loopDstStride[axis] = target;
      dense_source *= loops.loopSize[axis];
      target *= loops.loopLpSize[axis] + loops.loopSize[axis] + loops.loopRpSize[axis] +
                (random() % 4 == 0);
    }
    const NdDmaParams<int16_t, 3> params{loops, -7};
    ASSERT_EQ(CopiedIn([&](auto ub, auto gm) { DataCopy(ub, gm, params); }),
              NdCopied(loops, false, -7))
        << trial;
    ASSERT_EQ(CopiedIn([&](auto ub, auto gm) { DataCopy<int16_t, 3, kNearest>(ub, gm, params); }),
              NdCopied(loops, true, 0))
        << trial;
  }
}

TEST(NdDmaTest, TheConfigsPaddingOverrulesTheLoops) {
  EXPECT_EQ(CopiedIn([](auto ub, auto gm) {
              DataCopy<int16_t, 1, kPadded>(
                  ub, gm, MultiCopyParams<int16_t, 1>{{{1}, {1}, {3}, {9}, {9}}, 77});
            }),
            Expected().Repeat(77, 2).Count(1, 3).values);
}

TEST(LayoutCopyTest, SlicesPickPiecesOfEachDimension) {
  // Rows 0 and 2 of three rows of 87, and from each the elements 16 to 31 and 39 to 54.
  const SliceInfo sparse[] = {{16, 54, 7, 1, 87}, {0, 2, 1, 1, 3}};
  const SliceInfo dense[] = {{0, 31, 0, 1, 32}, {0, 1, 0, 1, 2}};
  EXPECT_EQ(CopiedIn([&](auto ub, auto gm) { DataCopy(ub, gm, dense, sparse, 2); }),
            Expected().Count(17, 16).Count(40, 16).Count(191, 16).Count(214, 16).values);
  EXPECT_EQ(CopiedOut([&](auto ub, auto gm) { DataCopy(gm, ub, sparse, dense, 1); }),
            Expected().Skip(16).Count(1, 16).Skip(7).Count(17, 16).values);
}

TEST(LayoutCopyTest, NdToNzCutsRowsIntoZeroFilledColumns) {
  // Two matrices of 2 x 24. In blocks: rows are 1 apart, columns 2, and matrices 5.
  Expected expected;
  for (const int first : {1, 145}) {
    expected.Count(first, 16).Count(first + 48, 16);
    expected.Count(first + 16, 8).Repeat(0, 8).Count(first + 64, 8).Repeat(0, 8).Skip(16);
  }
  EXPECT_EQ(CopiedIn([](auto ub, auto gm) {
              DataCopy(ub, gm, Nd2NzParams(2, 2, 24, 144, 48, 2, 1, 80));
            }),
            expected.values);
}

TEST(LayoutCopyTest, NzToNdJoinsColumnsIntoRows) {
  // Two matrices of 2 x 32, side by side in rows of 70.
  Expected expected;
  for (const int first : {1, 17}) {
    expected.Count(first, 16)
        .Count(first + 64, 16)
        .Count(first + 256, 16)
        .Count(first + 320, 16)
        .Skip(6);
  }
  EXPECT_EQ(CopiedOut([](auto ub, auto gm) {
              DataCopy(gm, ub, Nz2NdParamsFull(2, 2, 32, 1, 4, 70, 32));
            }),
            expected.values);
}

TEST(CopyLimitsTest, ParametersOutOfRangeEndTheLaunch) {
  const GmArray<float> source(64);
  const auto copy = [&](DataCopyExtParams params, DataCopyPadExtParams<float> pad) {
    return
        [&source, params, pad] { DataCopyPad(Local<float>(0, 64), Global(source), params, pad); };
  };
  EXPECT_TRUE(FailsWith("invalid-argument: DataCopyPad: blockCount is 4096; expected 0 to 4095", 1,
                        copy({4096, 4, 0, 0, 0}, {})));
  EXPECT_TRUE(FailsWith("blockLen is 2097152", 1, copy({1, 1 << 21, 0, 0, 0}, {})));
  EXPECT_TRUE(FailsWith("srcStride is -8; expected -4", 1, copy({2, 4, -8, 0, 0}, {})));
  EXPECT_TRUE(FailsWith("dstStride is 65536", 1, copy({2, 4, 0, 65536, 0}, {})));
  EXPECT_TRUE(FailsWith("leftPadding in bytes is 36", 1, copy({1, 4, 0, 0, 0}, {true, 9, 0, 0})));
  EXPECT_TRUE(FailsWith("not a whole number of 4-byte elements", 1, copy({1, 6, 0, 0, 0}, {})));
  EXPECT_TRUE(FailsWith("out-of-bounds: a copy reaches UB bytes", 1, copy({2, 4, 0, 9000, 0}, {})));
}

}  // namespace
}  // namespace asctwin::testing
