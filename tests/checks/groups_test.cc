// Blocks of one cube core and two vector cores: their numbers, memories and cross-core flags.
#include <array>
#include <set>

#include "c_api/asc_simd.h"
#include "checks/verdict.h"
#include "kernel_operator.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

class GroupsTest : public ::testing::Test {
 protected:
  // Each vector core writes its own block of GM.
  void Produce() const {
    const auto tile = Local<int32_t>(0, 8);
    Duplicate(tile, 7, 8);
    SetAndWait<HardEvent::V_MTE3>();
    DataCopy(Global(data)[GetBlockIdx() * 8], tile, 8);  // other
  }

  const GmArray<int32_t> data{1024};
};

TEST_F(GroupsTest, EachKindCountsItsOwnCores) {
  for (const int vectors : {0, 1, 2}) {
    std::multiset<std::array<int64_t, 5>> seen, expected;
    const launch::Outcome outcome = Check({.blocks = 3, .group = {1, vectors}}, [&] {
      const device::ScopedApiDepth unseen(device::CurrentCore(), device::kLibraryDepth);
      seen.insert({OnCube(), GetBlockIdx(), block_idx, GetSubBlockIdx(), GetTaskRatio()});
    });
    for (int block = 0; block < 3; ++block) {
      expected.insert({1, block, block, 0, 1});
      for (int sub = 0; sub < vectors; ++sub) {
        expected.insert({0, block * vectors + sub, block, sub, vectors});
      }
    }
    EXPECT_EQ(outcome.report, "");
    EXPECT_EQ(seen, expected);
  }
}

TEST_F(GroupsTest, TheCubeCoreWaitsForBothVectorCores) {
  ExpectCaught(Fault::kCoreRace, "a CrossCoreSetFlag that follows MTE3", kMixed, [&](bool broken) {
    if (OnCube()) {
      CrossCoreWaitFlag(3);
      DataCopy(LocalTensor<int32_t>(TPosition::A1, 0, 16), Global(data), 16);  // error
      return;
    }
    Produce();
    broken ? CrossCoreSetFlag<2, PIPE_V>(3) : CrossCoreSetFlag<2, PIPE_MTE3>(3);
  });
}

TEST_F(GroupsTest, AWaitHoldsOnlyItsPipeAndThoseThatFollowIt) {
  ExpectCaught(Fault::kCoreRace, "CrossCoreWaitFlag that holds MTE2", kMixed, [&](bool broken) {
    if (OnCube()) return;
    Produce();
    asc_sync_subblock_arrive(PIPE_MTE3, 0);
    asc_sync_subblock_wait(PIPE_V, 0);
    if (!broken) SetAndWait<HardEvent::V_MTE2>();
    DataCopy(Local<int32_t>(64, 8), Global(data)[(1 - GetSubBlockIdx()) * 8], 8);  // error
  });
}

TEST_F(GroupsTest, OnThe910bAWaitHoldsEveryPipeAndModeFourIsMissing) {
  const Conditions older{.chip = &arch::kAscend910b, .group = {1, 2}};
  ExpectCaught(Fault::kUnsupported, "no mode 4", older, [&](bool broken) {
    if (OnCube()) return;
    Produce();
    broken ? CrossCoreSetFlag<4, PIPE_MTE3>(0) : CrossCoreSetFlag<1, PIPE_MTE3>(0);  // error
    CrossCoreWaitFlag<1, PIPE_V>(0);
    DataCopy(Local<int32_t>(64, 8), Global(data)[(1 - GetSubBlockIdx()) * 8], 8);
  });
}

TEST_F(GroupsTest, ModeFourNamesOneVectorCore) {
  ExpectCaught(Fault::kCoreRace, "which vector core 1 writes", kMixed, [&](bool broken) {
    if (!OnCube()) {
      Produce();
      return asc_sync_intra_arrive(PIPE_MTE3, 5);
    }
    asc_sync_intra_wait(PIPE_MTE2, broken ? 5 : 21);
    DataCopy(LocalTensor<int32_t>(TPosition::A1, 0, 8), Global(data)[8], 8);  // error
    asc_sync_intra_wait(PIPE_MTE2, broken ? 21 : 5);
  });
}

TEST_F(GroupsTest, ModeZeroJoinsOneKindAndSyncAllMayJoinBoth) {
  const Conditions two_blocks{.blocks = 2, .group = {1, 2}};
  ExpectCaught(Fault::kCoreRace, "needs SyncAll", two_blocks, [&](bool broken) {
    if (!OnCube() && GetBlockIdx() == 3) Produce();
    asc_sync_inter_arrive(PIPE_MTE2, 1);
    asc_sync_inter_wait(PIPE_S, 1);
    broken ? SyncAll() : SyncAll<false>();
    if (!OnCube() || GetBlockIdx() != 0) return;
    DataCopy(LocalTensor<int32_t>(TPosition::A1, 0, 8), Global(data)[24], 8);  // error
  });
}

TEST_F(GroupsTest, ACounterHoldsFifteenSets) {
  ExpectCaught(Fault::kFlagMisuse, "overflows its counter", kMixed, [&](bool broken) {
    for (int turn = 0; turn < (broken ? 16 : 15); ++turn) {
      if (!OnCube()) asc_sync_block_wait(PIPE_S, 2);
      if (OnCube()) asc_sync_block_arrive(PIPE_FIX, 2);  // error
    }
  });
}

TEST_F(GroupsTest, SetsAndWaitsPairUp) {
  ExpectWarned(Fault::kFlagMisuse, "flag 2 is still set", kMixed, [&](bool broken) {
    if (OnCube()) CrossCoreSetFlag<2, PIPE_FIX>(2);  // warning
    if (!OnCube() && !(broken && GetSubBlockIdx() == 1)) CrossCoreWaitFlag(2);
  });
  ExpectCaught(Fault::kDeadlock, "vector core 1 has returned", kMixed, [&](bool broken) {
    if (OnCube()) CrossCoreWaitFlag(2);  // error
    if (!OnCube() && !(broken && GetSubBlockIdx() == 1)) CrossCoreSetFlag<2, PIPE_MTE3>(2);
  });
}

TEST_F(GroupsTest, AFlagNeedsItsCoresAndItsPipe) {
  const launch::Outcome alone = Check({}, [] { CrossCoreSetFlag<2, PIPE_MTE3>(0); });
  EXPECT_NE(alone.report.find("declare the kernel __mix__(1, 2)"), std::string::npos);
  ExpectWarned(Fault::kFlagMisuse, "a cube core has no PIPE_V", kMixed, [&](bool broken) {
    if (!OnCube()) return CrossCoreWaitFlag(0);
    broken ? CrossCoreSetFlag<2, PIPE_V>(0) : CrossCoreSetFlag<2, PIPE_M>(0);  // warning
  });
  ExpectWarned(Fault::kFlagMisuse, "FIX_V orders nothing", kMixed, [&](bool broken) {
    SetAndWait<HardEvent::M_FIX>();
    if (broken) SetFlag<HardEvent::FIX_V>(0);  // warning
  });
}

TEST_F(GroupsTest, ACubeCorePassesOverVectorCode) {
  EXPECT_EQ(Check(kMixed, [&] { Produce(); }).report, "");
  EXPECT_EQ(data[15], 7);
  ExpectCaught(Fault::kUnsupported, "it is for a vector core", kCubeOnly, [&](bool broken) {
    if (broken) Duplicate(Local<int32_t>(0, 8), 7, 8);  // error
  });
}

TEST_F(GroupsTest, ScalarsCannotReachTheCubesMemories) {
  ExpectCaught(Fault::kUnsupported, "cannot write L1", kCubeOnly, [&](bool broken) {
    const LocalTensor<int32_t> tile(TPosition::A1, 0, 8);
    if (broken) tile.SetValue(0, 1);  // error
  });
}

TEST_F(GroupsTest, EachMemoryHasItsOwnRoom) {
  ExpectWarned(Fault::kBufferOverflow, "but L0A has 65536", kCubeOnly, [&](bool broken) {
    TPipe pipe;
    TQue<TPosition::A2, 1> left;
    TQue<TPosition::B2, 1> right;
    TSCM<TPosition::GM> shared;
    pipe.InitBuffer(right, 2, 32 << 10);
    pipe.InitBuffer(shared, 2, 256 << 10);
    pipe.InitBuffer(left, broken ? 3 : 2, 32 << 10);  // warning
  });
  ExpectCaught(Fault::kBufferOverflow, "does not fit", kCubeOnly, [&](bool broken) {
    const LocalTensor<float> bias(TPosition::C2, broken ? 4096 : 4032, 16);  // error
  });
}

}  // namespace
}  // namespace asctwin::testing
