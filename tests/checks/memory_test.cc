#include <cstring>

#include "checks/verdict.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

DataCopyExtParams Bytes(uint32_t bytes) { return {1, bytes, 0, 0, 0}; }

TEST(OutOfBoundsTest, ACopyPastItsBuffer) {
  const GmArray<float> input(256);
  ExpectCaught(Fault::kOutOfBounds, "DataCopy writes bytes [0, 288) of the 256-byte TBuf", {},
               [&](bool broken) {
                 TPipe pipe;
                 TBuf<> first, second;
                 pipe.InitBuffer(first, 256);
                 pipe.InitBuffer(second, 256);
                 DataCopy(first.Get<float>(), Global(input), broken ? 72 : 64);  // error
               });
}

TEST(OutOfBoundsTest, AnOffsetThatLandsWhollyInTheNextBuffer) {
  ExpectCaught(Fault::kOutOfBounds, "bytes [260, 264) of the 256-byte tensor", {}, [](bool broken) {
    LocalMemAllocator allocator;
    const auto first = allocator.Alloc<float>(64);
    allocator.Alloc<float>(64);
    first[broken ? 64 : 56].SetValue(1, 0);  // error
  });
}

TEST(OutOfBoundsTest, OneElementPastAGmAllocation) {
  const GmArray<half> input(25);
  ExpectCaught(Fault::kOutOfBounds, "reads bytes [0, 52) of the 50-byte GM allocation", {},
               [&](bool broken) {
                 const auto params = Bytes(broken ? 52 : 50);
                 DataCopyPad(Local<half>(0, 32), Global(input), params, {});  // error
               });
}

TEST(OutOfBoundsTest, AnOffsetThatWrappedIn32Bits) {
  const GmArray<float> input(64);
  ExpectCaught(Fault::kOutOfBounds, "wrapped in 32 bits", {}, [&](bool broken) {
    const uint32_t row = broken ? 0 : 1;
    DataCopy(Local<float>(0, 8), Global(input)[row * 8 - 8], 8);  // error
  });
}

TEST(OutOfBoundsTest, HostMemoryAndUnsetTensors) {
  std::array<float, 8> host{};
  const GmArray<float> input(8);
  ExpectCaught(Fault::kOutOfBounds, "in no GM allocation", {}, [&](bool broken) {
    GlobalTensor<float> source;
    source.SetGlobalBuffer(broken ? host.data() : input.data());
    DataCopy(Local<float>(0, 8), source, 8);  // error
  });
  ExpectCaught(Fault::kOutOfBounds, "never allocated", {}, [&](bool broken) {
    const auto tile = broken ? LocalTensor<float>() : Local<float>(0, 8);
    DataCopy(tile, Global(input), 8);  // error
  });
}

TEST(OutOfBoundsTest, RawPointers) {
  SKIP_WITHOUT_HOOKS();
  const GmArray<int32_t> output(10);
  int32_t* const raw = output.data();
  ExpectCaught(Fault::kOutOfBounds, "writes bytes [40, 44) of the 40-byte GM", {},
               [&](bool broken) {
                 raw[broken ? 10 : 9] = 1;  // error
               });
  ExpectCaught(Fault::kOutOfBounds, "wrapped in 32 bits", {}, [&](bool broken) {
    raw[uint32_t{broken ? 0U : 1U} - 1] = 1;  // error
  });
  ExpectCaught(Fault::kOutOfBounds, "[64, 68) of the 64-byte __ubuf__ array", {}, [&](bool broken) {
    device::StaticUbArray(&output, 64, 4);
    auto* array = static_cast<int32_t*>(device::StaticUbArray(&raw, 64, 4));
    array[broken ? 16 : 15] = 1;  // error
  });
  static volatile size_t length = 40;
  ExpectCaught(Fault::kOutOfBounds, "writes bytes [0, 41)", {}, [&](bool broken) {
    std::memset(raw, 0, length + broken);  // error
  });
}

TEST(MisalignedTest, ACopyToUbOffABlockBoundary) {
  const GmArray<float> input(8);
  ExpectCaught(Fault::kMisaligned, "UB offset 16, which must be a multiple of 32", {},
               [&](bool broken) {
                 DataCopy(Local<float>(0, 64)[broken ? 4 : 8], Global(input), 8);  // error
               });
}

TEST(UseAfterFreeTest, ACopyAfterFreeTensor) {
  const GmArray<float> output(8);
  ExpectCaught(Fault::kUseAfterFree, "after FreeTensor", {}, [&](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    const auto tile = queue.AllocTensor<float>();
    tile.SetValue(0, 1);
    if (broken) queue.FreeTensor(tile);
    DataCopyPad(Global(output), tile, Bytes(4));  // error
    if (!broken) queue.FreeTensor(tile);
  });
}

TEST(UseAfterFreeTest, AStaleTensorOfABufferThatIsInUseAgain) {
  ExpectCaught(Fault::kUseAfterFree, "after FreeTensor", {}, [&](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    const auto stale = queue.AllocTensor<float>();
    queue.FreeTensor(stale);
    const auto fresh = queue.AllocTensor<float>();
    (broken ? stale : fresh).SetValue(0, 1);  // error
    queue.FreeTensor(fresh);
  });
}

TEST(UbOverflowTest, OneBlockTooManyIsAWarningThatListsTheBuffers) {
  const report::Finding finding =
      ExpectWarned(Fault::kUbOverflow, "to 253984, but UB has 253952", {}, [](bool broken) {
        TPipe pipe;
        TQue<TPosition::VECIN, 1> queue;
        TBuf<> buffer;
        pipe.InitBuffer(queue, 2, 1024);                         // other
        pipe.InitBuffer(buffer, TOTAL_UB_SIZE - 2048 + broken);  // warning
      });
  ASSERT_EQ(finding.notes.size(), 1);
  EXPECT_TRUE(finding.notes[0].message.starts_with("2048 bytes are taken here, as 2 buffers"));
  EXPECT_TRUE(IsMarked(finding.notes[0].place, "// other"));
}

TEST(EmptyCopyTest, ItsAddressesStillCount) {
  const GmArray<float> input(8);
  ExpectCaught(Fault::kMisaligned, "this copy is empty", {}, [&](bool broken) {
    DataCopy(Local<float>(0, 16)[broken ? 1 : 8], Global(input)[1000], 0);  // error
  });
  ExpectCaught(Fault::kOutOfBounds, "this copy is empty", {}, [&](bool broken) {
    DataCopy(Global(input), Local<float>(0, 16)[broken ? 1 << 20 : 16], 0);  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "DataCopy within UB of less than 32 bytes", {},
               [](bool broken) {
                 DataCopy(Local<float>(0, 8), Local<float>(32, 8), broken ? 0 : 8);  // error
               });
}

TEST(InvalidArgumentTest, TooManyBlocks) {
  const GmArray<int8_t> input(4096);
  ExpectCaught(Fault::kInvalidArgument, "blockCount is 4096", {}, [&](bool broken) {
    const DataCopyExtParams params(broken ? 4096 : 4095, 1, 0, 0, 0);
    DataCopyPad(Local<int8_t>(0, 4096 * 32), Global(input), params, {});  // error
  });
}

TEST(UninitializedTest, BytesThatReachGmThroughACopy) {
  const GmArray<float> input(8), output(16);
  ExpectCaught(Fault::kUninitialized,
               "copies bytes [32, 64) of the 64-byte tensor at UB offset 64 to GM", {},
               [&](bool broken) {
                 const auto in = Local<float>(0, 16), out = Local<float>(64, 16);
                 DataCopy(in, Global(input), 8);
                 SetAndWait<HardEvent::MTE2_V>();
                 DataCopy(out, in, 16);
                 SetAndWait<HardEvent::V_MTE3>();
                 DataCopy(Global(output), out, broken ? 16 : 8);  // error
               });
}

TEST(UninitializedTest, PaddingWithNoValue) {
  const GmArray<float> input(8);
  ExpectCaught(Fault::kUninitialized, "GetValue reads bytes [20, 24)", {}, [&](bool broken) {
    const auto tile = Local<float>(0, 8);
    DataCopyPad(tile, Global(input), Bytes(20), {!broken, 0, 3, 0});
    tile.GetValue(5);  // error
  });
}

TEST(UninitializedTest, ANewTensorDoesNotKeepTheLastOnesData) {
  ExpectCaught(Fault::kUninitialized, "GetValue", {}, [&](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    for (int turn = 0; turn < 2; ++turn) {
      const auto tile = queue.AllocTensor<float>();
      if (turn == 0 || !broken) tile.SetValue(0, 1);
      tile.GetValue(0);  // error
      queue.FreeTensor(tile);
    }
  });
}

TEST(UninitializedTest, AnInputBufferThatIsEnqueuedUntouchedKeepsItsData) {
  const GmArray<float> input(16);
  ExpectCaught(Fault::kUninitialized, "GetValue", {}, [&](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 64);
    for (int turn = 0; turn < 2; ++turn) {
      const auto tile = queue.AllocTensor<float>();
      if (turn == 0 || broken) DataCopy(tile, Global(input), turn == 0 ? 16 : 8);
      queue.EnQue(tile);
      queue.DeQue<float>();
      SetAndWait<HardEvent::MTE2_S>();
      tile.GetValue(15);  // error
      SetAndWait<HardEvent::S_MTE2>();
      queue.FreeTensor(tile);
    }
  });
}

TEST(UninitializedTest, WorkspaceThatNobodyWrote) {
  const GmArray<float> output(16);
  const std::array<GmArray<float>, 4> fresh = {
      GmArray<float>(16, device::GmContents::kUninitialized),
      GmArray<float>(16, device::GmContents::kUninitialized),
      GmArray<float>(16, device::GmContents::kUninitialized),
      GmArray<float>(16, device::GmContents::kUninitialized)};
  ExpectCaught(Fault::kUninitialized, "copies bytes [40, 64)", {}, [&](bool broken) {
    const auto tile = Local<float>(0, 16);
    const TPipe pipe;
    InitOutput(Global(fresh[broken]), broken ? 10 : 16);
    SetAndWait<HardEvent::MTE3_MTE2>();
    DataCopy(tile, Global(fresh[broken]), 16);
    SetAndWait<HardEvent::MTE2_MTE3>();
    DataCopy(Global(output), tile, 16);  // error
  });
  ExpectCaught(Fault::kUninitialized, "atomically updates", {}, [&](bool broken) {
    const TPipe pipe;
    if (!broken) InitOutput(Global(fresh[2]), 16);
    SetAndWait<HardEvent::MTE3_S>();
    AtomicAdd(fresh[2 + broken].data(), 1);  // error
  });
  EXPECT_TRUE(RunsClean(1, [&] { Global(fresh[2]).GetValue(3); })) << "an earlier launch wrote it";
}

TEST(QueueMisuseTest, EnQueOnAFullQueue) {
  ExpectCaught(Fault::kQueueMisuse, "full queue", {}, [](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 2, 32);
    const auto first = queue.AllocTensor<float>(), second = queue.AllocTensor<float>();
    queue.EnQue(first);
    if (!broken) queue.FreeTensor(queue.DeQue<float>());
    const bool accepted = queue.EnQue(second);  // error
    queue.FreeTensor(queue.DeQue<float>());
    if (!accepted) queue.FreeTensor(second);
  });
}

TEST(LeakTest, DataThatIsOverwrittenUnreadIsAWarning) {
  const GmArray<float> input(8);
  const auto copy_twice = [&](bool reads) {
    return Check({},
                 [&] {
                   for (int turn = 0; turn < 2; ++turn) {
                     DataCopy(Local<float>(0, 8), Global(input), 8);
                     PipeBarrier<PIPE_ALL>();
                     if (reads) Local<float>(0, 8).GetValue(7);
                     PipeBarrier<PIPE_ALL>();
                   }
                 })
        .report;
  };
  EXPECT_EQ(copy_twice(true), "");
  EXPECT_NE(copy_twice(false).find("warning: leak: DataCopy overwrites bytes [0, 32)"),
            std::string::npos);
}

TEST(LeakTest, ATensorThatIsNeverFreed) {
  ExpectCaught(Fault::kLeak, "never freed", {}, [](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    queue.EnQue(queue.AllocTensor<float>());
    const auto tile = queue.DeQue<float>();  // error
    if (!broken) queue.FreeTensor(tile);
  });
}

}  // namespace
}  // namespace asctwin::testing
