#include "ascendc/simt/simt_test.h"
#include "checks/verdict.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

constexpr unsigned kThreads = 64;

class ThreadRaceTest : public ::testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_HOOKS(); }

  template <class T = int32_t>
  static T* Shared() {
    return static_cast<T*>(device::StaticUbArray(&kThreads, kThreads * sizeof(T), alignof(T)));
  }

  static void ExpectRace(const char* text, FunctionRef<void(bool broken)> thread) {
    ExpectCaught(Fault::kThreadRace, text, {},
                 [&](bool broken) { RunBlock(kThreads, [&] { thread(broken); }); });
  }

  const GmArray<int32_t> array{kThreads + 1};
  int32_t* const gm = array.data();
};

TEST_F(ThreadRaceTest, ReadingANeighboursValueNeedsABarrier) {
  ExpectRace("needs asc_syncthreads", [&](bool broken) {
    int32_t* const shared = Shared();
    shared[threadIdx.x] = 1;  // other
    if (!broken) asc_syncthreads();
    if (threadIdx.x > 0) gm[threadIdx.x] = shared[threadIdx.x - 1];  // error
  });
}

TEST_F(ThreadRaceTest, TheLastThreadWritesWhatAllHaveRead) {
  ExpectRace("thread 63 writes bytes [0, 4) of the 260-byte GM allocation", [&](bool broken) {
    Shared()[threadIdx.x] = gm[0];  // other
    if (!broken) asc_syncthreads();
    if (threadIdx.x == kThreads - 1) gm[0] = 1;  // error
  });
}

TEST_F(ThreadRaceTest, NeighbouringBytesAreSeparate) {
  ExpectRace("thread 1 writes bytes [0, 1)", [&](bool broken) {
    Shared<int8_t>()[threadIdx.x / (broken ? 2 : 1)] = threadIdx.x;  // error, and other
  });
}

TEST_F(ThreadRaceTest, AtomicsRaceOnlyWithPlainAccesses) {
  ExpectRace("thread 32 atomically updates", [&](bool broken) {
    if (threadIdx.x == 0) Shared()[0] = 0;  // other
    if (!broken) asc_syncthreads();
    asc_atomic_add(Shared(), 1);  // error
  });
}

TEST_F(ThreadRaceTest, AWarpOperationOrdersItsOwnWarpOnly) {
  ExpectRace("thread 32 reads", [&](bool broken) {
    gm[threadIdx.x] = 1;  // other
    asc_shfl(1, 0);
    if (threadIdx.x >= 32) Shared()[threadIdx.x] = gm[threadIdx.x ^ (broken ? 32 : 1)];  // error
  });
}

TEST_F(ThreadRaceTest, AFlagPublishesDataOnlyAfterAFence) {
  for (const int64_t blocks : {1, 2}) {
    const Fault fault = blocks == 1 ? Fault::kThreadRace : Fault::kCoreRace;
    ExpectCaught(fault, "reads bytes [4, 8)", {blocks}, [&](bool broken) {
      RunBlock(blocks == 1 ? 33 : 1, [&] {
        if (laneid() != 0) return;
        volatile int32_t* const flag = gm;
        if (threadIdx.x + blockIdx.x == 0) {
          gm[1] = 7;  // other
          if (!broken) asc_threadfence();
          *flag = 1;
        } else if (*flag == 1) {
          gm[2] = gm[1];  // error
        }
      });
    });
  }
}

TEST_F(ThreadRaceTest, APlainStoreRaisesAFlagRightAfterAFence) {
  for (const int64_t blocks : {1, 2}) {
    const Fault fault = blocks == 1 ? Fault::kThreadRace : Fault::kCoreRace;
    ExpectCaught(fault, "reads bytes [0, 4)", {blocks}, [&](bool broken) {
      RunBlock(blocks == 1 ? 33 : 1, [&] {
        if (laneid() != 0) return;
        volatile int32_t* const flag = gm;
        if (threadIdx.x + blockIdx.x == 0) {
          gm[1] = 7;
          if (!broken) asc_threadfence();
          gm[0] = 1;                         // other
        } else if (*flag == 1 && !broken) {  // error
          gm[2] = gm[1];
        }
      });
    });
  }
}

TEST_F(ThreadRaceTest, AnExchangeWithinAWarpIsAWarningAndFindsTheData) {
  ExpectWarned(Fault::kThreadRace, "in the same warp", {}, [&](bool broken) {
    RunBlock(kThreads, [&] {
      int32_t* const shared = Shared();
      shared[threadIdx.x] = threadIdx.x + (broken ? 100 : 0);
      if (!broken) asc_shfl(1, 0);
      gm[threadIdx.x] = shared[threadIdx.x | 31];  // warning
    });
  });
  EXPECT_EQ(gm[0], 131);
  EXPECT_EQ(gm[32], 163);
}

TEST_F(ThreadRaceTest, SoIsOneThroughVolatileMemory) {
  ExpectWarned(Fault::kThreadRace, "in the same warp", {}, [&](bool broken) {
    RunBlock(kThreads, [&] {
      volatile int32_t* const shared = Shared();
      shared[threadIdx.x] = 1;
      asc_syncthreads();
      const int32_t next = shared[threadIdx.x | 1];
      if (!broken) asc_shfl(1, 0);
      shared[threadIdx.x] = next + 1;  // warning
    });
  });
}

TEST_F(ThreadRaceTest, LanesInLockstepStillLoseEachOthersUpdates) {
  ExpectCaught(Fault::kThreadRace, "needs atomics", {}, [&](bool broken) {
    RunBlock(32, [&] { gm[broken ? 0 : threadIdx.x] += 1; });  // error, and other
  });
}

TEST_F(ThreadRaceTest, StoresOfOneValueAreAWarning) {
  for (const int64_t blocks : {1, 2}) {
    const Fault fault = blocks == 1 ? Fault::kThreadRace : Fault::kCoreRace;
    ExpectWarned(fault, "both write the same value", {blocks}, [&](bool broken) {
      RunBlock(blocks == 1 ? kThreads : 1, [&] {
        if (broken || threadIdx.x + blockIdx.x == 0) gm[0] = 7;  // warning
      });
    });
  }
}

TEST_F(ThreadRaceTest, AThreadMayReadBackTheValueThatAllStore) {
  ExpectWarned(Fault::kThreadRace, "both write the same value", {}, [&](bool broken) {
    RunBlock(kThreads, [&] {
      Shared()[broken ? 0 : threadIdx.x] = 7;  // warning
      gm[threadIdx.x] = Shared()[broken ? 0 : threadIdx.x];
    });
  });
}

TEST_F(ThreadRaceTest, OneOtherValueAmongThemIsAnError) {
  ExpectRace("thread 63 writes", [&](bool broken) {
    gm[broken ? 0 : threadIdx.x] = threadIdx.x == kThreads - 1 ? 8 : 7;  // error, and other
  });
}

TEST(ThreadFailureTest, NamesTheThread) {
  EXPECT_TRUE(ThreadsFailWith("called Trap (in thread 5)", kThreads, [] {
    if (threadIdx.x == 5) Trap();
  }));
}

TEST_F(ThreadRaceTest, ThreadsAreOnTheVectorPipe) {
  ExpectCaught(Fault::kPipeRace, "needs V_MTE3", {}, [&](bool broken) {
    const auto tile = Local<int32_t>(0, kThreads);
    auto* const shared = reinterpret_cast<int32_t*>(tile.GetPhyAddr());
    RunBlock(kThreads, [&] { shared[threadIdx.x] = 1; });  // other
    if (!broken) SetAndWait<HardEvent::V_MTE3>();
    DataCopy(Global(array), tile, kThreads);  // error
  });
}

TEST_F(ThreadRaceTest, BoundsAndUninitializedDataAreCheckedForThreadsToo) {
  ExpectCaught(Fault::kOutOfBounds, "thread 65 writes bytes [260, 264)", {}, [&](bool broken) {
    RunBlock(96, [&] {
      if (broken || threadIdx.x <= kThreads) gm[threadIdx.x] = 1;  // error
    });
  });
  ExpectCaught(Fault::kUninitialized, "bytes [252, 256) of the 256-byte __ubuf__ array", {},
               [&](bool broken) {
                 RunBlock(kThreads, [&] {
                   if (threadIdx.x < kThreads - broken) Shared()[threadIdx.x] = 1;
                   asc_syncthreads();
                   gm[threadIdx.x] = Shared()[threadIdx.x];  // error
                 });
               });
}

}  // namespace
}  // namespace asctwin::testing
