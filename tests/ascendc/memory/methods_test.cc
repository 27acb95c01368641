// The tensors', pipes' and queues' smaller methods, and the scalar writes to GM.
#include "support/kernel_tensors.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

constexpr uint32_t kExtents[] = {2, 3, 4};

TEST(TensorMethods, OfALocalTensor) {
  EXPECT_TRUE(RunsClean(1, [] {
    auto words = Local<uint32_t>(64, 32);
    words.SetValue(8, 0x00050004);
    LocalTensor<uint16_t> halves;
    halves.SetAddrWithOffset(words, 8);
    EXPECT_EQ(halves.GetValue(1), 5);
    words.SetSize(24);
    EXPECT_EQ(words.GetLength(), 96U);
    words.SetBufferLen(16);
    EXPECT_EQ(words.GetSize(), 16U);
    words.SetShapeInfo({3, kExtents, DataFormat::NZ});
    EXPECT_EQ(words.GetShapeInfo().dataFormat, DataFormat::NZ);
    EXPECT_EQ(GetShapeSize(words.GetShapeInfo()), 24);
  }));
}

TEST(TensorMethods, OfAGlobalTensor) {
  const GmArray<uint32_t> memory(std::vector{1U, 0x00030002U, 4U});
  EXPECT_TRUE(RunsClean(1, [&] {
    auto words = Global(memory);
    words.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    EXPECT_EQ(words.GetSize(), 3U);
    EXPECT_EQ(words.GetPhyAddr(2), memory.data() + 2);
    EXPECT_EQ(words.ReinterpretCast<uint16_t>().GetValue(3), 3);
    words.SetShapeInfo({2, kExtents});
    EXPECT_EQ(words.GetShapeInfo().shape[1], 3U);
  }));
}

TEST(TensorMethods, OfAList) {
  const GmArray<float> data(4);
  // The pointers' offset, a descriptor of rank 1 with its extent, and the pointer.
  const GmArray<uint64_t> list(std::vector<uint64_t>{24, 1, 4, uint64_t(data.data())});
  EXPECT_TRUE(RunsClean(1, [&] {
    ListTensorDesc tensors;
    tensors.Init(list.data());
    uint64_t shape[1];
    TensorDesc<float> first;
    first.SetShapeAddr(shape);
    tensors.GetDesc(first, 0);
    EXPECT_EQ(first.GetDataPtr(), data.data());
  }));
}

TEST(PipeMethods, ANewStartGivesOutMemoryAndEventsAgain) {
  for (const auto end : {&TPipe::Destroy, &TPipe::DestroyWithoutPipeAll}) {
    EXPECT_TRUE(RunsClean(1, [&] {
      TPipe pipe;
      const auto offset_of_next_buffer = [&] {
        TBuf<TPosition::VECCALC> buffer;
        pipe.InitBuffer(buffer, 64);
        const auto tensor = buffer.Get<uint8_t>();
        const uint8_t* base = pipe.GetBaseAddr(static_cast<int8_t>(TPosition::VECCALC));
        const uint64_t offset = tensor.GetPhyAddr() - reinterpret_cast<uint64_t>(base);
        buffer.FreeTensor(tensor);
        return offset;
      };
      EXPECT_EQ(offset_of_next_buffer(), 0U);
      EXPECT_EQ(offset_of_next_buffer(), 64U);
      (pipe.*end)();
      pipe.Init();
      EXPECT_EQ(offset_of_next_buffer(), 0U);
      const TEventID id = pipe.AllocEventID<HardEvent::V_S>();
      EXPECT_NE(pipe.FetchEventID(HardEvent::V_S), id);
      pipe.ReleaseEventID<HardEvent::V_S>(id);
      EXPECT_EQ(pipe.FetchEventID(HardEvent::V_S), id);
    }));
  }
}

TEST(QueueMethods, AQueueWorksAgainAfterFreeAllEvent) {
  const GmArray<int32_t> in(Iota<int32_t>(16)), out(16);
  EXPECT_TRUE(RunsClean(1, [&] {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    for (const int start : {0, 8}) {
      auto tile = queue.AllocTensor<int32_t>();
      DataCopy(tile, Global(in)[start], 8);
      queue.EnQue(tile);
      tile = queue.DeQue<int32_t>();
      DataCopy(Global(out)[start], tile, 8);
      queue.FreeTensor(tile);
      queue.FreeAllEvent();
    }
  }));
  EXPECT_EQ(out.values(), in.values());
}

TEST(GmWrites, OfScalarsAndFills) {
  const GmArray<uint32_t> cells(std::vector{1U, 2U});
  const GmArray<float> filled(std::vector(10, 0.0F));
  EXPECT_TRUE(RunsClean(1, [&] {
    EXPECT_EQ(AtomicExch(cells.data(), 7), 1U);
    WriteGmByPassDCache(cells.data() + 1, 8);
    auto tensor = Global(filled);
    const TPipe pipe;
    Fill(tensor, 9, 2.5F);
  }));
  EXPECT_EQ(cells.values(), (std::vector{7U, 8U}));
  EXPECT_EQ(filled.values(), (std::vector<float>{2.5, 2.5, 2.5, 2.5, 2.5, 2.5, 2.5, 2.5, 2.5, 0}));
}

TEST(GmWrites, AnAtomicCopyAddsInTheTypeLastSet) {
  const GmArray<int32_t> one(std::vector(8, 1)), added(std::vector(8, 0xFFFF)),
      plain(std::vector(8, 5));
  EXPECT_TRUE(RunsClean(1, [&] {
    const auto tile = Local<int32_t>(0, 8);
    DataCopy(tile, Global(one), 8);
    SetAndWait<HardEvent::MTE2_MTE3>();
    SetAtomicAdd<int16_t>();  // Which would drop the carry.
    SetAtomicType<int32_t>();
    DataCopy(Global(added), tile, 8);
    DisableDmaAtomic();
    DataCopy(Global(plain), tile, 8);
  }));
  EXPECT_EQ(added.values(), std::vector(8, 0x10000));
  EXPECT_EQ(plain.values(), one.values());
}

TEST(Layouts, NdBecomesColumnsOfThirtyTwoBytes) {
  const GmArray<int16_t> in(Iota<int16_t>(64)), out(64);
  EXPECT_TRUE(RunsClean(1, [&] {
    const auto tile = Local<int16_t>(0, 64);
    DataCopy(tile, Global(in), Nd2NzParams(1, 2, 32, 0, 32, 2, 1, 0));
    SetAndWait<HardEvent::MTE2_MTE3>();
    DataCopy(Global(out), tile, 64);
  }));
  for (int i = 0; i < 64; ++i) EXPECT_EQ(out[i], i / 32 * 16 + i / 16 % 2 * 32 + i % 16) << i;
}

}  // namespace
}  // namespace asctwin::testing
