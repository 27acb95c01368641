// The timing model's parts, each against a slow and plain form. Whole kernels are in
// tests/python/profile.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "asctwin/arch/generations.h"
#include "profile/bandwidth.h"
#include "profile/banks.h"
#include "profile/l2_cache.h"
#include "profile/timeline.h"

namespace asctwin::profile {
namespace {

using device::AccessKind;

TEST(Bandwidth, RequestsInOrderAreServedAsByAQueue) {
  std::mt19937 random(1);
  Bandwidth bandwidth;
  double start = 0, free_from = 0;
  for (int request = 0; request < 20000; ++request) {
    // Whole slices apart, since it does not know when within one it was taken.
    start += 128 * (random() % 8);
    const double work = 1 + random() % 900;
    free_from = std::max(free_from, start) + work;
    ASSERT_DOUBLE_EQ(bandwidth.Reserve(start, work), free_from) << request;
  }
}

TEST(Bandwidth, ALateRequestUsesWhatWasLeftOver) {
  Bandwidth bandwidth;
  EXPECT_DOUBLE_EQ(bandwidth.Reserve(1280, 1280), 2560);
  EXPECT_DOUBLE_EQ(bandwidth.Reserve(0, 1000), 1000);
  EXPECT_DOUBLE_EQ(bandwidth.Reserve(0, 1000), 1280 + 2000);
}

class L2Test : public ::testing::Test {
 protected:
  static constexpr int64_t kBytes = 96 << 10;

  L2Traffic Sweep(AccessKind kind, int64_t begin, int64_t end, bool skips_l2 = false) {
    device::Access access;
    access.kind = kind;
    access.region = &region;
    access.origin.skips_l2 = skips_l2;
    L2Traffic traffic;
    cache.Touch(access, begin, end, traffic);
    return traffic;
  }

  device::GmRegion region{{.bytes = 1 << 20}};
  L2Cache cache{kBytes};
};

TEST_F(L2Test, WhatFitsIsFetchedOnceForEachSector) {
  std::mt19937 random(2);
  std::set<int64_t> sectors;
  int64_t fetched = 0;
  for (int access = 0; access < 5000; ++access) {
    const int64_t begin = random() % (kBytes / 3), end = begin + 1 + random() % 700;
    for (int64_t byte = begin; byte < end; ++byte) sectors.insert(byte / 128);
    fetched += Sweep(AccessKind::kRead, begin, end).fetched;
    ASSERT_EQ(fetched, std::ssize(sectors));
  }
}

TEST_F(L2Test, ASweepHitsOnlyIfItFits) {
  for (int pass = 0; pass < 3; ++pass) {
    EXPECT_EQ(Sweep(AccessKind::kRead, 0, kBytes).fetched, pass == 0 ? kBytes / 128 : 0);
  }
  for (int pass = 0; pass < 3; ++pass) {
    EXPECT_EQ(Sweep(AccessKind::kRead, kBytes, 2 * kBytes + 512).fetched, kBytes / 128 + 4);
  }
}

TEST_F(L2Test, AWriteReachesMainMemoryWhenItIsPushedOut) {
  const L2Traffic write = Sweep(AccessKind::kWrite, 0, 1280);
  EXPECT_EQ(write.fetched + write.written_back, 0);
  EXPECT_EQ(Sweep(AccessKind::kRead, kBytes, 3 * kBytes, /*skips_l2=*/true).written_back, 0);
  EXPECT_EQ(Sweep(AccessKind::kRead, kBytes, 3 * kBytes).written_back, 10);
}

TEST(Banks, StridedBlocksOfThe910bTakeATurnForEachInTheFullestGroup) {
  for (int stride = 1; stride <= 64; ++stride) {
    BlockSet blocks(arch::kAscend910b.costs->vector.banks);
    blocks.Add(96, 256, stride * 32);
    const int groups_reached = 16 / std::gcd(stride, 16);
    EXPECT_EQ(blocks.ReadCycles(), std::max(8 / groups_reached, 1)) << stride;
    EXPECT_EQ(blocks.WriteCycles(), blocks.ReadCycles());
  }
}

TEST(Banks, AColumnOfFloatsIsFreeOfConflictsOnceItsRowsArePadded) {
  const auto turns = [](uint64_t row_floats, bool each_alone) {
    std::array<uint32_t, 32> offsets;
    for (uint64_t lane = 0; lane < offsets.size(); ++lane) offsets[lane] = lane * row_floats * 4;
    return SubBankTurns(*arch::kAscend950.costs, offsets, each_alone);
  };
  EXPECT_EQ(turns(32, false), 16);
  EXPECT_EQ(turns(34, false), 1);
  EXPECT_EQ(turns(0, false), 1);
  EXPECT_EQ(turns(0, true), 32);
}

TEST(Banks, EachDistinctUnitIsVisitedOnce) {
  std::mt19937 random(4);
  for (int round = 0; round < 2000; ++round) {
    std::vector<uint32_t> offsets(1 + random() % 128);
    std::multiset<uint32_t> visited;
    std::set<uint32_t> units;
    for (uint32_t& offset : offsets) units.insert((offset = random() >> round % 28) >> 3);
    ForEachDistinct(offsets, 3, [&](uint32_t unit) { visited.insert(unit); });
    ASSERT_TRUE(std::ranges::equal(visited, units)) << round;
  }
}

TEST(Timeline, ItStaysSmallAndLosesNoBusyTime) {
  std::mt19937 random(3);
  Timeline timeline;
  double now = 0, busy = 0;
  constexpr int kSpans = 100000;
  for (int index = 0; index < kSpans; ++index) {
    const double begin = now + random() % 50, length = 1 + random() % 200;
    timeline.Add({begin, now = begin + length, length, index % 7}, 64);
    busy += length;
    ASSERT_LE(timeline.spans().size(), 64U);
  }
  double last_end = 0;
  int64_t count = 0;
  for (const Span& span : timeline.spans()) {
    EXPECT_GE(span.begin, std::exchange(last_end, span.end));
    busy -= span.busy;
    count += span.count;
  }
  EXPECT_EQ(busy, 0);
  EXPECT_EQ(count, kSpans);
  EXPECT_EQ(last_end, now);
}

}  // namespace
}  // namespace asctwin::profile
