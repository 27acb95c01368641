// The chip's limits on buffers, IDs, counters and workspaces.
#include "checks/verdict.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

TEST(BufferLimitTest, ATPipeHolds64Buffers) {
  ExpectCaught(Fault::kQueueMisuse, "this makes 65 buffers", {}, [](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    TBuf<> buffers[63];
    pipe.InitBuffer(queue, 2, 32);
    for (int index = 0; index < 62 + broken; ++index) pipe.InitBuffer(buffers[index], 32);  // error
  });
}

TEST(BufferLimitTest, APoolHoldsWhatItDeclaresUntilItIsReset) {
  ExpectCaught(Fault::kQueueMisuse, "bufIDSize is 4", {}, [](bool broken) {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> pool;
    TQue<TPosition::VECIN, 1> queue;
    TBuf<> buffer;
    pipe.InitBufPool(pool, 1024);
    pool.InitBuffer(queue, 4, 32);
    if (!broken) pool.Reset();
    pool.InitBuffer(buffer, 32);  // error
  });
}

TEST(BufferLimitTest, QueueBuffersAndAllocMutexIdShare28Ids) {
  ExpectCaught(Fault::kQueueMisuse, "all 28 are taken", {}, [](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    AllocMutexID();
    pipe.InitBuffer(queue, 27, 32);
    pipe.Reset();
    pipe.InitBuffer(queue, 27 + broken, 32);  // error
  });
}

TEST(BufferLimitTest, EightTensorsOfAPositionMayBeHeld) {
  ExpectWarned(Fault::kQueueMisuse, "more than 8 tensors", {}, [](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> inputs;
    TQue<TPosition::VECOUT, 1> outputs;
    pipe.InitBuffer(inputs, 9, 32);
    pipe.InitBuffer(outputs, 1, 32);
    LocalTensor<float> held[9];
    const auto output = outputs.AllocTensor<float>();
    for (int index = 0; index < 8 + broken; ++index)
      held[index] = inputs.AllocTensor<float>();  // warning
    for (int index = 0; index < 8 + broken; ++index) inputs.FreeTensor(held[index]);
    outputs.FreeTensor(output);
  });
}

TEST(BufferLimitTest, OneAllocatorAtATime) {
  ExpectWarned(Fault::kQueueMisuse, "a second LocalMemAllocator", {}, [](bool broken) {
    LocalMemAllocator<>().Alloc<float>(8);
    const LocalMemAllocator<> first;
    if (broken) LocalMemAllocator<>().Alloc<float>(8);  // warning
  });
}

TEST(QueueFormTest, OnlyDepthZeroFillsInATensor) {
  ExpectCaught(Fault::kUnsupported, "AllocTensor is only for a queue whose depth is not 0", {},
               [](bool broken) {
                 TPipe pipe;
                 TQue<TPosition::VECIN, 0> queue;
                 pipe.InitBuffer(queue, 1, 32);
                 LocalTensor<float> tensor;
                 if (!broken) queue.AllocTensor(tensor);
                 if (broken) tensor = queue.AllocTensor<float>();  // error
                 queue.FreeTensor(tensor);
               });
}

TEST(QueueFormTest, TheKernelRunsOnAfterADoubleFree) {
  int ended = 0;
  ExpectCaught(Fault::kQueueMisuse, "freed already", {}, [&](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    const auto tile = queue.AllocTensor<float>();
    for (int turn = 0; turn <= broken; ++turn) queue.FreeTensor(tile);  // error
    ++ended;
  });
  EXPECT_EQ(ended, 2);
}

TEST(QueueFormTest, TheKernelRunsOnIfItDequeuesWhatItStillHolds) {
  int same_tensors = 0;
  ExpectCaught(Fault::kQueueMisuse, "an empty queue", {}, [&](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 2, 32);
    const auto tile = queue.AllocTensor<float>();
    queue.EnQue(tile);
    for (int turn = 0; turn <= broken; ++turn) {
      same_tensors += queue.DeQue<float>().GetPhyAddr() == tile.GetPhyAddr();  // error
    }
    queue.FreeTensor(tile);
  });
  EXPECT_EQ(same_tensors, 3);
}

TEST(QueueFormTest, ASecondPipeIsAnErrorOnlyIfTheFirstHasBuffers) {
  const auto kernel = [](bool has_second, bool uses_before, bool uses_after) {
    TPipe first;
    TBuf<> buffer;
    if (uses_before) first.InitBuffer(buffer, 32);
    if (!has_second) return;
    const TPipe second;  // warning
    if (uses_after) first.InitBuffer(buffer, 32);
  };
  ExpectWarned(Fault::kQueueMisuse, "has no buffers", {},
               [&](bool broken) { kernel(broken, false, false); });
  EXPECT_GT(Check({}, [&] { kernel(true, true, false); }).errors, 0);
  EXPECT_GT(Check({}, [&] { kernel(true, false, true); }).errors, 0);
}

TEST(QueueFormTest, FreeingAQueuedTensorIsAWarningThatHidesNoRace) {
  const GmArray<float> input(8);
  const auto kernel = [&](bool frees_early, bool waits) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    for (int turn = 0; turn < 2; ++turn) {
      auto tile = queue.AllocTensor<float>();
      DataCopy(tile, Global(input), 8);
      queue.EnQue(tile);
      if (frees_early) queue.FreeTensor(tile);  // warning
      tile = queue.DeQue<float>();
      DataCopy(Local<float>(64, 8), tile, 8);
      if (waits) SetAndWait<HardEvent::V_MTE2>();
      if (!frees_early) queue.FreeTensor(tile);
    }
  };
  ExpectWarned(Fault::kQueueMisuse, "still in the queue", {},
               [&](bool broken) { kernel(broken, true); });
  EXPECT_TRUE(FailsWith("needs V_MTE2", 1, [&] { kernel(true, false); }));
}

TEST(EventIdTest, TheLastTwoAreReserved) {
  ExpectWarned(Fault::kFlagMisuse, "event ID 6 is reserved", {}, [](bool broken) {
    SetFlag<HardEvent::V_MTE3>(5 + broken);  // warning
    WaitFlag<HardEvent::V_MTE3>(5 + broken);
  });
}

TEST(CrossCoreFlagTest, OnlySomePipesSignal) {
  ExpectCaught(Fault::kUnsupported, "cannot follow PIPE_S", {2}, [](bool broken) {
    broken ? CrossCoreSetFlag<0, PIPE_S>(0) : CrossCoreSetFlag<0, PIPE_V>(0);  // error
    CrossCoreWaitFlag(0);
  });
  static constexpr SyncAllConfig kOnVector{PIPE_V, PIPE_ALL}, kOnCopies{PIPE_MTE3, PIPE_MTE2};
  ExpectCaught(Fault::kUnsupported, "cannot name PIPE_V", {2}, [](bool broken) {
    broken ? SyncAll<true, kOnVector>() : SyncAll<true, kOnCopies>();  // error
  });
}

TEST(CrossCoreFlagTest, ACounterHolds15Sets) {
  ExpectCaught(Fault::kFlagMisuse, "overflows its counter", {2}, [](bool broken) {
    for (int round = 0; round < 2; ++round) {
      for (int set = 0; set < 15 + broken; ++set) CrossCoreSetFlag<0, PIPE_MTE3>(2);  // error
      for (int wait = 0; wait < 15 + broken; ++wait) CrossCoreWaitFlag(2);
    }
  });
}

TEST(CrossCoreFlagTest, SomeIdsAreTakenOrWrap) {
  ExpectWarned(Fault::kFlagMisuse, "may clash with SyncAll", {2}, [](bool broken) {
    CrossCoreSetFlag<0, PIPE_MTE3>(10 + broken);  // warning
    CrossCoreWaitFlag(10 + broken);
    SyncAll();
  });
  ExpectWarned(Fault::kFlagMisuse, "flag 17 stands for flag 1", {2}, [](bool broken) {
    CrossCoreSetFlag<0, PIPE_MTE3>(broken ? 17 : 1);  // warning
    CrossCoreWaitFlag(1);
  });
}

TEST(SyncWorkspaceTest, ItNeedsASlotForEachCore) {
  const GmArray<int32_t> workspace(4 * 8);
  ExpectCaught(Fault::kOutOfBounds, "needs 128 bytes of GM workspace, and has 96", {4},
               [&](bool broken) {
                 SyncAll(Global(workspace)[broken ? 8 : 0], Local<int32_t>(0, 4 * 8));  // error
               });
  ExpectCaught(Fault::kOutOfBounds, "needs 128 bytes of UB workspace, and has 0", {4},
               [&](bool broken) {
                 const auto staging = broken ? LocalTensor<int32_t>() : Local<int32_t>(0, 4 * 8);
                 SyncAll(Global(workspace), staging);  // error
               });
}

TEST(SyncWorkspaceTest, ItStartsAsZeros) {
  const GmArray<int32_t> zeros(16), fresh(16, device::GmContents::kUninitialized),
      used(Iota<int32_t>(16));
  ExpectCaught(Fault::kUninitialized, "SyncAll reads", {2}, [&](bool broken) {
    SyncAll(Global(broken ? fresh : zeros), Local<int32_t>(0, 16));  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "byte 32 on holds 8", {2}, [&](bool broken) {
    SyncAll(Global(broken ? used : zeros), Local<int32_t>(0, 16));  // error
  });
}

TEST(SyncWorkspaceTest, ItsUbIsOverwritten) {
  const GmArray<int32_t> workspace(8);
  ExpectCaught(Fault::kUninitialized, "GetValue", {}, [&](bool broken) {
    const auto tile = Local<int32_t>(0, 16);
    tile.SetValue(0, 1);
    SyncAll(Global(workspace), tile[broken ? 0 : 8]);
    tile.GetValue(0);  // error
  });
}

TEST(HandOffTest, EachSetReleasesOneWait) {
  const GmArray<int32_t> workspace(3 * 8);
  ExpectCaught(Fault::kFlagMisuse, "more waits than sets", {3}, [&](bool broken) {
    if (GetBlockIdx() == 0) return IBSet(Global(workspace), Local<int32_t>(0, 8), 0, 0);
    if (broken || GetBlockIdx() == 1)
      IBWait(Global(workspace), Local<int32_t>(0, 8), 0, 0);  // error
  });
  ExpectCaught(Fault::kFlagMisuse, "IBSet blocks", {}, [&](bool broken) {
    for (int turn = 0; turn < 2; ++turn) {
      IBSet(Global(workspace), Local<int32_t>(0, 8), 0, 0);  // error
      if (!broken) IBWait(Global(workspace), Local<int32_t>(0, 8), 0, 0);
    }
  });
}

TEST(HandOffTest, MoreBlocksThanCoresHang) {
  const GmArray<int32_t> workspace(8);
  const auto kernel = [&] {
    if (GetBlockIdx() == 0) IBSet(Global(workspace), Local<int32_t>(0, 8), 0, 0);
    if (GetBlockIdx() == 1) IBWait(Global(workspace), Local<int32_t>(0, 8), 0, 0);
  };
  EXPECT_TRUE(RunsClean(64, kernel));
  EXPECT_TRUE(FailsWith("65 were launched on 64", 65, kernel));
}

}  // namespace
}  // namespace asctwin::testing
