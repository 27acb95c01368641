#include "support/kernel_tensors.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;
using Numbers = std::vector<int64_t>;

template <class T>
int64_t UbOffset(const LocalTensor<T>& tensor) {
  return tensor.GetPhyAddr() - reinterpret_cast<uint64_t>(device::CurrentCore().ub().base);
}

TEST(TPipeTest, BuffersFollowEachOtherRoundedUpTo32Bytes) {
  Numbers seen;
  EXPECT_TRUE(RunsClean(1, [&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    TBuf<TPosition::VECCALC> scratch;
    pipe.InitBuffer(queue, 2, 100);
    pipe.InitBuffer(scratch, 65);
    for (int turn = 0; turn < 3; ++turn) {
      const auto tile = queue.AllocTensor<half>();
      seen.push_back(UbOffset(tile));
      queue.FreeTensor(tile);
    }
    LocalTensor<float> rest;
    PopStackBuffer<float, TPosition::LCM>(rest);
    seen.insert(seen.end(),
                {UbOffset(scratch.Get<float>()), scratch.Get<float>().GetSize(),
                 UbOffset(scratch.GetWithOffset<half>(4, 64)), UbOffset(rest), rest.GetSize()});
    pipe.Reset();
    pipe.InitBuffer(scratch, TOTAL_UB_SIZE);
    seen.push_back(UbOffset(scratch.Get<float>(8)));
  }));
  EXPECT_EQ(seen, (Numbers{0, 128, 0, 256, 24, 320, 352, (253952 - 352) / 4, 0}));
}

TEST(TPipeTest, ACopyGivesOutBuffersAndATBufPassesForAQueue) {
  Numbers seen;
  EXPECT_TRUE(RunsClean(1, [&] {
    TPipe pipe;
    TBuf<> first, second;
    pipe.InitBuffer(first, 64);
    TPipe copy = pipe;
    copy.InitBuffer(second, 32);
    second.EnQue(second.AllocTensor<float>());
    seen = {UbOffset(second.DeQue<float>()), GetTPipePtr() == &pipe};
  }));
  EXPECT_EQ(seen, (Numbers{64, 1}));
}

TEST(TQueTest, IsFirstInFirstOutAndCarriesTheTag) {
  Numbers seen;
  EXPECT_TRUE(RunsClean(1, [&] {
    TPipe pipe;
    TQue<QuePosition::VECOUT, 2> queue;
    pipe.InitBuffer(queue, Std::make_tuple(1024, 64), Std::make_tuple(256, 64));
    for (int tag : {7, 8}) {
      auto tile = queue.AllocTensor<int32_t>();
      tile.SetUserTag(tag);
      seen.push_back(queue.VacantInQue());
      queue.EnQue(tile);
    }
    seen.insert(seen.end(),
                {queue.VacantInQue(), queue.HasIdleBuffer(), queue.GetTensorCountInQue()});
    while (queue.HasTensorInQue()) {
      const auto tile = queue.DeQue<int32_t>();
      seen.insert(seen.end(), {tile.GetUserTag(), UbOffset(tile)});
      queue.FreeTensor(tile);
    }
  }));
  EXPECT_EQ(seen, (Numbers{1, 1, 0, 0, 2, 7, 1024, 8, 256}));
}

TEST(TQueTest, ABoundQueueCopiesThroughInPlace) {
  const GmArray<int32_t> input(Iota<int32_t>(7 * 160)), output(7 * 160);
  EXPECT_TRUE(RunsClean(7, [&] {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 0> queue;
    pipe.InitBuffer(queue, 2, 128);
    LocalTensor<int32_t> tile;
    for (int64_t start = GetBlockIdx() * 160; start < (GetBlockIdx() + 1) * 160; start += 32) {
      queue.AllocTensor(tile);
      DataCopy(tile, Global(input)[start], 32);
      queue.EnQue(tile);
      queue.DeQue(tile);
      DataCopy(Global(output)[start], tile, 32);
      queue.FreeTensor(tile);
    }
  }));
  EXPECT_EQ(output.values(), input.values());
}

TEST(TBufPoolTest, PoolsShareMemoryAndOutliveAReset) {
  Numbers seen;
  EXPECT_TRUE(RunsClean(1, [&] {
    TPipe pipe;
    TBuf<> before, inner_buffer;
    TBufPool<TPosition::VECCALC> first, second, inner;
    TQue<TPosition::VECIN, 1> first_queue, second_queue;
    const auto first_offset = [](auto& queue) {
      const auto tile = queue.template AllocTensor<float>();
      const int64_t offset = UbOffset(tile);
      queue.FreeTensor(tile);
      return offset;
    };
    pipe.InitBuffer(before, 64);
    pipe.InitBufPool(first, 1024);
    pipe.InitBufPool(second, 512, first);
    first.InitBufPool(inner, 256);
    inner.InitBuffer(inner_buffer, 256);
    first.InitBuffer(first_queue, 1, 32);
    first.Reset();
    second.InitBuffer(second_queue, 1, 32);
    seen = {UbOffset(inner_buffer.Get<float>()), first_offset(second_queue),
            first_offset(first_queue)};
  }));
  EXPECT_EQ(seen, (Numbers{64, 64, 320}));
}

// Leaves as much room after each buffer as the buffer takes.
struct SpacedPool {
  template <class Holder>
  void InitBuffer(Holder& holder, uint8_t count, uint32_t bytes) {
    const TBufHandle first = GetBufHandle(GetCurBufSize());
    holder.InitStartBufHandle(first, count, bytes);
    for (int index = 0; index < count; ++index) {
      holder.InitBufHandle(this, index, first, GetCurAddr(), bytes);
      SetCurAddr(GetCurAddr() + 2 * bytes);
    }
    SetCurBufSize(GetCurBufSize() + count);
  }
  EXTERN_IMPL_BUFPOOL(SpacedPool, TPosition::VECCALC, 4)
};

TEST(TBufPoolTest, ACustomPoolPlacesBuffersItself) {
  Numbers seen;
  EXPECT_TRUE(FailsWith("[96, 1152) leaves its pool", 1, [&] {
    TPipe pipe;
    TBuf<> before, scratch;
    TQue<TPosition::VECIN, 1> queue;
    SpacedPool pool;
    pipe.InitBuffer(before, 96);
    pipe.InitBufPool(pool, 1024);
    pool.InitBuffer(queue, 2, 64);
    pool.InitBuffer(scratch, 1, 32);
    const auto first = queue.AllocTensor<float>(), second = queue.AllocTensor<float>();
    seen = {UbOffset(first), UbOffset(second), UbOffset(scratch.Get<float>()),
            pool.GetCurBufSize()};
    queue.FreeTensor(first);
    queue.FreeTensor(second);
    pool.Reset();
    pool.InitBuffer(scratch, 1, 1056);
  }));
  EXPECT_EQ(seen, (Numbers{96, 224, 352, 3}));
}

TEST(LocalTensorTest, ViewsCountElementsAndFourBitTypesShareBytes) {
  Numbers seen;
  EXPECT_TRUE(RunsClean(1, [&] {
    LocalMemAllocator<Hardware::UB> allocator;
    allocator.Alloc<half, 3>();
    const auto words = allocator.Alloc<TPosition::VECIN, uint32_t>(16);
    const auto nibbles = words.ReinterpretCast<int4b_t>();
    words.SetValue(0, 0x87654321);
    nibbles.SetValue(1, -1);
    seen = {UbOffset(words),       allocator.GetCurAddr(), words[8].GetSize(), nibbles.GetSize(),
            UbOffset(nibbles[64]), nibbles.GetValue(7),    words(0),           words.GetPosition()};
  }));
  EXPECT_EQ(seen, (Numbers{32, 96, 8, 128, 64, -8, 0x876543F1, 9}));
}

TEST(BufferMisuseTest, TouchingWhatWasAllocatedPastUbEndsTheLaunch) {
  const GmArray<uint8_t> input(TOTAL_UB_SIZE / 2);
  const auto fill_second_buffer = [&](uint32_t bytes) {
    TPipe pipe;
    TBuf<> small;
    TQue<TPosition::VECIN, 2> queue;
    pipe.InitBuffer(small, 1);
    pipe.InitBuffer(queue, 3, TOTAL_UB_SIZE / 2);
    const auto first = queue.AllocTensor<uint8_t>(), second = queue.AllocTensor<uint8_t>();
    DataCopy(second, Global(input), bytes);
    for (const auto& tensor : {first, second, queue.AllocTensor<uint8_t>()})
      queue.FreeTensor(tensor);
  };
  EXPECT_TRUE(RunKernel(2, [&] { fill_second_buffer(TOTAL_UB_SIZE / 2 - 32); }).ok());
  EXPECT_TRUE(
      FailsWith("error: ub-overflow: this touches UB bytes [127008, 253984), but UB has 253952; "
                "the buffers add up to 380960",
                2, [&] { fill_second_buffer(TOTAL_UB_SIZE / 2); }));
  EXPECT_TRUE(FailsWith("ub-overflow", 1, [] { LocalMemAllocator().Alloc<float>(1 << 30); }));
  EXPECT_TRUE(FailsWith("ub-overflow", 1, [] { Local<float>(TOTAL_UB_SIZE, 1); }));
  EXPECT_TRUE(FailsWith("ub-overflow: a __ubuf__ array", 1, [] {
    Local<uint8_t>(0, TOTAL_UB_SIZE - 32);
    device::StaticUbArray(&TOTAL_UB_SIZE, 33, 1);
  }));
}

TEST(BufferMisuseTest, ATensorDeclaredPastUbMayBeUsedUpToItsEnd) {
  GmArray<float> input(16);
  const auto copy_in = [&](uint32_t count) {
    return asctwin::testing::RunKernel(1, [&] {
      GlobalTensor<float> source;
      source.SetGlobalBuffer(input.data());
      DataCopy(Local<float>(TOTAL_UB_SIZE - 32, 32), source, count);
    });
  };
  const asctwin::launch::Outcome inside = copy_in(8);
  EXPECT_TRUE(inside.ok()) << inside.report;
  EXPECT_EQ(inside.report.find("warning: ub-overflow") != std::string::npos, ASCTWIN_CHECKED);
  EXPECT_FALSE(copy_in(16).ok());
}

TEST(BufferMisuseTest, AStepThatCannotBeTakenEndsTheLaunch) {
  using Queue = TQue<TPosition::VECIN, 1>;
  const auto fails_with = [](const char* text, FunctionRef<void(Queue&)> steps) {
    return FailsWith(std::string("queue-misuse: ") + text, 1, [&] {
      TPipe pipe;
      Queue queue;
      pipe.InitBuffer(queue, 1, 32);
      steps(queue);
    });
  };
  EXPECT_TRUE(fails_with("DeQue on an empty queue", [](Queue& queue) { queue.DeQue<float>(); }));
  EXPECT_TRUE(fails_with("AllocTensor on a queue that has no buffers",
                         [](Queue&) { Queue().AllocTensor<float>(); }));
  EXPECT_TRUE(fails_with("AllocTensor on a queue with no free buffer", [](Queue& queue) {
    queue.AllocTensor<float>();
    queue.AllocTensor<float>();
  }));
  EXPECT_TRUE(fails_with("FreeTensor of a tensor that was freed already", [](Queue& queue) {
    const auto tile = queue.AllocTensor<float>();
    queue.FreeTensor(tile);
    queue.FreeTensor(tile);
  }));
  EXPECT_TRUE(fails_with("EnQue of a tensor that did not come from this queue",
                         [](Queue& queue) { queue.EnQue(Local<float>(64, 8)); }));
  EXPECT_TRUE(fails_with("this TBufPool has no memory", [](Queue& queue) {
    TBufPool<TPosition::VECIN>().InitBuffer(queue, 1, 32);
  }));
  EXPECT_TRUE(fails_with(
      ASCTWIN_CHECKED ? "this makes 65 buffers" : "InitBuffer: a kernel may have at most 64",
      [](Queue&) {
        Queue another;
        GetTPipePtr()->InitBuffer(another, 64, 32);
      }));
}

}  // namespace
}  // namespace asctwin::testing
