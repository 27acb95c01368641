#include <random>

#include "checks/verdict.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

constexpr Conditions kManualSync{.auto_sync = false};

class PipeRaceTest : public ::testing::Test {
 protected:
  const GmArray<float> input{Iota<float>(256)}, output{256};
};

TEST_F(PipeRaceTest, CopyOutBeforeTheCopyInHasFinished) {
  ExpectCaught(Fault::kPipeRace, "needs MTE2_MTE3 between these two", {}, [&](bool broken) {
    const auto tile = Local<float>(0, 64);
    DataCopy(tile, Global(input), 64);  // other
    broken ? SetAndWait<HardEvent::MTE2_V>() : SetAndWait<HardEvent::MTE2_MTE3>();
    DataCopy(Global(output), tile, 64);  // error
  });
}

TEST_F(PipeRaceTest, TheNextTurnOverwritesWhatIsStillBeingCopiedOut) {
  ExpectCaught(Fault::kPipeRace, "needs MTE3_V", {}, [&](bool broken) {
    const auto in = Local<float>(0, 64), out = Local<float>(256, 64);
    DataCopy(in, Global(input), 64);
    SetAndWait<HardEvent::MTE2_V>();
    for (int turn = 0; turn < 4; ++turn) {
      DataCopy(out, in, 64);  // error
      SetAndWait<HardEvent::V_MTE3>();
      DataCopy(Global(output)[turn * 64], out, 64);  // other
      if (!broken) SetAndWait<HardEvent::MTE3_V>();
    }
  });
}

TEST_F(PipeRaceTest, AQueueOrdersOnlyItsOwnPipes) {
  ExpectCaught(Fault::kPipeRace, "needs MTE2_MTE3", {}, [&](bool broken) {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, 256);
    auto tile = queue.AllocTensor<float>();
    DataCopy(tile, Global(input), 64);  // other
    queue.EnQue<TPosition::GM, TPosition::VECIN>(tile);
    tile = queue.DeQue<TPosition::GM, TPosition::VECIN, float>();
    if (!broken) {
      queue.EnQue<TPosition::VECOUT, TPosition::GM>(tile);
      tile = queue.DeQue<TPosition::VECOUT, TPosition::GM, float>();
    }
    DataCopy(Global(output), tile, 64);  // error
    queue.FreeTensor(tile);
  });
}

TEST_F(PipeRaceTest, AQueueStepsThroughVeccalc) {
  ExpectCaught(Fault::kPipeRace, "needs V_MTE3", {}, [&](bool broken) {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, 256);
    auto tile = queue.AllocTensor<float>();
    DataCopy(tile, Global(input), 64);
    queue.EnQue<TPosition::VECIN, TPosition::VECCALC>(tile);
    tile = queue.DeQue<TPosition::VECIN, TPosition::VECCALC, float>();
    DataCopy(tile[32], tile, 32);  // other
    if (!broken) {
      queue.EnQue<TPosition::VECCALC, TPosition::VECOUT>(tile);
      tile = queue.DeQue<TPosition::VECCALC, TPosition::VECOUT, float>();
    }
    DataCopy(Global(output), tile, 64);  // error
    queue.FreeTensor(tile);
  });
}

TEST_F(PipeRaceTest, OverlappingCopiesOnOnePipe) {
  ExpectCaught(Fault::kPipeRace, "needs PipeBarrier<PIPE_MTE2>", {}, [&](bool broken) {
    const auto tile = Local<float>(0, 64);
    DataCopy(tile, Global(input), 16);  // other
    if (!broken) PipeBarrier<PIPE_MTE2>();
    DataCopy(tile[8], Global(input), 16);  // error
  });
  ExpectCaught(Fault::kPipeRace, "bytes [20, 24) of the 1024-byte GM", {}, [&](bool broken) {
    const auto tile = Local<float>(0, 8);
    DataCopy(tile, Global(input), 8);
    SetAndWait<HardEvent::MTE2_MTE3>();
    const DataCopyExtParams six{1, 24, 0, 0, 0};
    DataCopyPad(Global(output), tile, six);                  // other
    DataCopyPad(Global(output)[broken ? 5 : 6], tile, six);  // error
  });
}

TEST_F(PipeRaceTest, ReadingBackFromGm) {
  ExpectCaught(Fault::kPipeRace, "needs MTE3_MTE2", {}, [&](bool broken) {
    DataCopy(Local<float>(0, 8), Global(input), 8);
    SetAndWait<HardEvent::MTE2_MTE3>();
    DataCopy(Global(output), Local<float>(0, 8), 8);  // other
    if (!broken) SetAndWait<HardEvent::MTE3_MTE2>();
    DataCopy(Local<float>(32, 8), Global(output), 8);  // error
  });
}

TEST_F(PipeRaceTest, AutoSyncCoversTheScalarPipeButNotItsAtomics) {
  const auto read_scalar = [&](bool broken) {
    const auto tile = Local<float>(0, 8);
    DataCopy(tile, Global(input), 8);  // other
    if (!broken) SetAndWait<HardEvent::MTE2_S>();
    tile.GetValue(0);  // error
    // The scalar pipe has waited, so this is issued after the copy has finished.
    if (!broken) DataCopy(Global(output), tile, 8);
  };
  ExpectCaught(Fault::kPipeRace, "needs MTE2_S", kManualSync, read_scalar);
  EXPECT_TRUE(RunsClean(1, [&] { read_scalar(true); }));
  ExpectCaught(Fault::kPipeRace, "needs S_MTE2", {}, [&](bool broken) {
    AtomicAdd(output.data(), 1);  // other
    if (!broken) SetAndWait<HardEvent::S_MTE2>();
    DataCopy(Local<float>(0, 8), Global(output), 8);  // error
  });
}

TEST_F(PipeRaceTest, DataSyncBarrierFinishesScalarWrites) {
  ExpectCaught(Fault::kPipeRace, "needs S_MTE3", kManualSync, [&](bool broken) {
    const auto tile = Local<float>(0, 8);
    for (int index = 0; index < 8; ++index) tile.SetValue(index, 1);  // other
    if (!broken) DataSyncBarrier<MemDsbT::UB>();
    DataCopy(Global(output), tile, 8);  // error
  });
}

TEST_F(PipeRaceTest, AMutexOrdersDifferentPipesOnly) {
  ExpectCaught(Fault::kPipeRace, "needs PipeBarrier<PIPE_MTE2>", {}, [&](bool broken) {
    const auto tile = Local<float>(0, 24);
    for (int turn = 0; turn < 2; ++turn) {
      Mutex::Lock<PIPE_MTE2>(3);
      DataCopy(tile[turn * 8], Global(input), 16);  // error, and other
      Mutex::Unlock<PIPE_MTE2>(3);
      if (broken) continue;
      Mutex::Lock<PIPE_MTE3>(3);
      DataCopy(Global(output)[turn * 8], tile, 8);
      Mutex::Unlock<PIPE_MTE3>(3);
    }
  });
}

// A random program of copies and flags, judged by reachability in its dependency graph.
TEST_F(PipeRaceTest, RandomProgramsMatchTheirDependencyGraph) {
  using device::Pipe;
  struct Step {
    int pipe, waiter;   // 0 is MTE2, 1 is V, 2 is MTE3. A copy has no waiter.
    int reads, writes;  // Tiles, or -1.
  };
  constexpr Pipe kPipes[] = {Pipe::kMte2, Pipe::kVector, Pipe::kMte3};
  std::mt19937 random(1);
  int racy_programs = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::vector<Step> steps;
    // Bit i: step i has finished before this pipe's next step starts, or has been issued on it.
    uint32_t finished[3] = {}, issued[3] = {};
    bool has_race = false;
    for (int index = 0; index < 14; ++index) {
      const int pipe = random() % 3, tile = random() % 3;
      if (random() % 3 != 0) {
        steps.push_back({pipe, static_cast<int>(random() % 3), -1, -1});
        finished[steps.back().waiter] |= finished[pipe] | issued[pipe];
        continue;
      }
      const Step step{pipe, -1, pipe == 0 ? -1 : tile, pipe == 2 ? -1 : (tile + 1) % 3};
      for (int before = 0; before < index; ++before) {
        const Step& other = steps[before];
        const bool conflict =
            (other.writes >= 0 && (other.writes == step.reads || other.writes == step.writes)) ||
            (other.reads >= 0 && other.reads == step.writes);
        has_race |=
            conflict && (finished[pipe] >> before & 1) == 0 && !(pipe == 1 && other.pipe == 1);
      }
      issued[pipe] |= 1 << index;
      steps.push_back(step);
    }
    const launch::Outcome outcome = Check({}, [&] {
      const auto tiles = Local<float>(0, 24);
      DataCopy(tiles, Global(input), 24);
      PipeBarrier<PIPE_ALL>();
      for (const Step& step : steps) {
        if (step.waiter >= 0) {
          ASCTWIN_TRACE(Signal,
                        asctwin::device::FlagEdge(kPipes[step.pipe], kPipes[step.waiter], 0));
          ASCTWIN_TRACE(Edge, asctwin::device::FlagEdge(kPipes[step.pipe], kPipes[step.waiter], 0));
        } else if (step.pipe == 0) {
          DataCopy(tiles[step.writes * 8], Global(input), 8);
        } else if (step.pipe == 1) {
          DataCopy(tiles[step.writes * 8], tiles[step.reads * 8], 8);
        } else {
          DataCopy(Global(output)[(&step - steps.data()) * 8], tiles[step.reads * 8], 8);
        }
      }
    });
    ASSERT_EQ(!outcome.ok(), has_race) << "trial " << trial << "\n" << outcome.report;
    racy_programs += has_race;
  }
  EXPECT_GT(racy_programs, 80);
  EXPECT_LT(racy_programs, 320);
}

class CoreRaceTest : public PipeRaceTest {
 protected:
  LocalTensor<float> LoadedTile() const {
    DataCopy(Local<float>(0, 8), Global(input), 8);
    PipeBarrier<PIPE_ALL>();
    return Local<float>(0, 8);
  }
};

TEST_F(CoreRaceTest, ARoundedUpCopyReachesTheNextCoresRange) {
  ExpectCaught(Fault::kCoreRace, "core 1 writes bytes [20, 32)", {4}, [&](bool broken) {
    const DataCopyExtParams params(1, broken ? 32 : 20, 0, 0, 0);
    DataCopyPad(Global(output)[GetBlockIdx() * 5], LoadedTile(), params);  // error, and other
  });
}

TEST_F(CoreRaceTest, ReadingAnotherCoresResultNeedsSyncAll) {
  ExpectCaught(Fault::kCoreRace, "which core 0 reads", {4}, [&](bool broken) {
    const auto tile = LoadedTile();
    if (GetBlockIdx() == 3) DataCopy(Global(output), tile, 8);  // error
    if (!broken) SyncAll();
    if (GetBlockIdx() < 3) DataCopy(Local<float>(32, 8), Global(output), 8);  // other
  });
}

TEST_F(CoreRaceTest, SyncAllWaitsOnlyForItsTriggerPipe) {
  static constexpr SyncAllConfig kAfterMte2{PIPE_MTE2, PIPE_ALL}, kAfterMte3{PIPE_MTE3, PIPE_ALL};
  ExpectCaught(Fault::kCoreRace, "needs SyncAll", {2}, [&](bool broken) {
    const auto tile = LoadedTile();
    if (GetBlockIdx() == 0) DataCopy(Global(output), tile, 8);  // other
    broken ? SyncAll<true, kAfterMte2>() : SyncAll<true, kAfterMte3>();
    if (GetBlockIdx() == 1) DataCopy(Local<float>(32, 8), Global(output), 8);  // error
  });
}

TEST_F(CoreRaceTest, AtomicCopiesRaceOnlyWithTheZeroing) {
  ExpectCaught(Fault::kCoreRace, "core 1 atomically updates", {4}, [&](bool broken) {
    const TPipe pipe;
    if (GetBlockIdx() == 0) InitOutput(Global(output), 8);  // other
    SetAndWait<HardEvent::MTE3_MTE2>();
    if (!broken) SyncAll();
    SetAtomicAdd<float>();
    DataCopy(Global(output), LoadedTile(), 8);  // error
  });
}

TEST_F(CoreRaceTest, APolledFlagIsAWarningAndOrdersTheDataBehindIt) {
  const auto errors = [&](int writer, bool flag_follows_data) {
    GmArray<int32_t> flags(1);
    const launch::Outcome outcome = Check({2}, [&] {
      auto flag = Global(flags);
      if (GetBlockIdx() == writer) {
        DataCopy(Global(output), LoadedTile(), 8);
        if (flag_follows_data) SetAndWait<HardEvent::MTE3_S>();
        flag.SetValue(0, 1);
        return DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(flag);
      }
      do {
        DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(flag);
      } while (flag.GetValue(0) == 0);
      DataCopy(Local<float>(32, 8), Global(output), 8);
    });
    EXPECT_GT(outcome.warnings, 0) << outcome.report;
    return outcome.errors;
  };
  for (const int writer : {0, 1}) {
    EXPECT_EQ(errors(writer, true), 0);
    EXPECT_EQ(errors(writer, false), 1);
  }
}

TEST_F(CoreRaceTest, ATurnOrdersPipesAsWellAsCores) {
  const GmArray<int32_t> workspace(3 * 8);
  const launch::Outcome outcome = Check({3}, [&] {
    const auto scratch = Local<int32_t>(32, 4 * 8);
    const auto tile = Local<float>(0, 8);
    InitDetermineComputeWorkspace(Global(workspace), scratch);
    for (int round = 0; round < 2; ++round) {
      DataCopy(tile, Global(input), 8);
      WaitPreBlock(Global(workspace), scratch);
      DataCopy(Global(output)[round * 8], tile, 8);
      NotifyNextBlock(Global(workspace), scratch);
    }
  });
  EXPECT_EQ(outcome.report, "");
}

TEST_F(CoreRaceTest, RawPointersCount) {
  SKIP_WITHOUT_HOOKS();
  float* const raw = output.data();
  ExpectCaught(Fault::kCoreRace, "bytes [0, 4)", {2}, [&](bool broken) {
    raw[broken ? 0 : 16 * GetBlockIdx()] = 1 + GetBlockIdx();  // error, and other
  });
}

TEST(FlagMisuseTest, SetsAndWaitsMustAlternate) {
  ExpectCaught(Fault::kFlagMisuse, "V_MTE3 with ID 0, which no SetFlag has set", {},
               [](bool broken) {
                 if (!broken) SetFlag<HardEvent::V_MTE3>(0);
                 WaitFlag<HardEvent::V_MTE3>(0);  // error
               });
  ExpectWarned(Fault::kFlagMisuse, "still set when the kernel ends", {}, [](bool broken) {
    SetFlag<HardEvent::V_MTE3>(0);  // warning
    if (!broken) WaitFlag<HardEvent::V_MTE3>(0);
  });
  ExpectCaught(Fault::kFlagMisuse, "is set again", {}, [](bool broken) {
    TPipe pipe;
    const TEventID first =
        broken ? pipe.FetchEventID(HardEvent::V_S) : pipe.AllocEventID<HardEvent::V_S>();
    const TEventID second = pipe.FetchEventID<HardEvent::V_S>();
    SetFlag<HardEvent::V_S>(first);
    SetFlag<HardEvent::V_S>(second);  // error
    for (const TEventID id : {first, second}) WaitFlag<HardEvent::V_S>(id);
  });
}

TEST(FlagMisuseTest, AMutexIsUnlockedByThePipeThatLockedIt) {
  ExpectCaught(Fault::kFlagMisuse, "unlocked on MTE2", {}, [](bool broken) {
    const MutexID id = AllocMutexID();
    Mutex::Lock<PIPE_V>(id);
    broken ? Mutex::Unlock<PIPE_MTE2>(id) : Mutex::Unlock<PIPE_V>(id);  // error
    ReleaseMutexID(id);
  });
}

TEST(DeadlockTest, AnIdleCoreReturnsBeforeSyncAll) {
  ExpectCaught(Fault::kDeadlock, "3 of 4 cores have arrived", {4}, [](bool broken) {
    if (broken && GetBlockIdx() == 3) return;
    SyncAll();  // error
  });
}

}  // namespace
}  // namespace asctwin::testing
