#include "ascendc/host_api/tiling/template_argument.h"
#include "support/kernel_tensors.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;
using Numbers = std::vector<int64_t>;

static_assert(CeilDivision(7, 2) == 4 && CeilDivision(7, 0) == 0 && AlignUp(33, 32) == 64);
static_assert(GetSFFValue<1>(0x1000000000000100) == 8 && GetSFFValue<0>(~uint64_t{0}) == -1);
static_assert(CountLeadingZero(0x0100000000000020) == 7 && CountLeadingZero(0) == 64);
static_assert(CountBitsCntSameAsSignBit(0x0100000000000020) == 6 &&
              CountBitsCntSameAsSignBit(-1) == -1);
static_assert(ScalarGetCountOfValue<0>(0xFF) == 56 && Std::min(3, int64_t{-2}) == -2);
static_assert(IsSameType<TypeFromId<DT_BF16>::type, bfloat16_t>::value);

TEST(ControlRegisterTest, APipeResetsEveryBitBut48) {
  Numbers seen;
  EXPECT_TRUE(RunsClean(1, [&] {
    const auto look = [&] { seen.push_back(GetCtrlSpr<0, 63>()); };
    look();
    SetCtrlSpr<60, 60>(0);
    SetCtrlSpr<59, 59>(1);
    SetAtomicMax<half>();
    look();
    TPipe pipe;
    look();
    ResetCtrlSpr<48, 48>();
    SetCtrlSpr<50, 50>(1);
    pipe.Reset();
    look();
  }));
  EXPECT_EQ(seen, (Numbers{0x1001000000000008, 0x0801000000000288, 0x1001000000000008,
                           0x1000000000000008}));
}

// By a copy, since the cores' scalar caches would undo each other within one line.
void Publish(int32_t* address, int32_t value) {
  const auto staged = Local<int32_t>(4096, 1);
  GlobalTensor<int32_t> target;
  target.SetGlobalBuffer(address);
  staged.SetValue(0, value);
  DataCopyPad(target, staged, DataCopyExtParams{1, sizeof value, 0, 0, 0});
  SetAndWait<HardEvent::MTE3_S>();
}

TEST(CoreSyncTest, EveryKindOfWaitOrdersTheCores) {
  constexpr int kCores = 16;
  const GmArray<int32_t> workspace(kCores * 8);
  const auto passes_numbers_on = [&](FunctionRef<void()> wait) {
    const GmArray<int32_t> sent(kCores), received(kCores);
    EXPECT_TRUE(RunsClean(kCores, [&] {
      Publish(&sent[GetBlockIdx()], (GetBlockIdx() + kCores - 1) % kCores);
      wait();
      Publish(&received[GetBlockIdx()], Global(sent).GetValue((GetBlockIdx() + 1) % kCores));
    }));
    return received.values() == Iota<int32_t>(kCores);
  };
  EXPECT_TRUE(passes_numbers_on([] { SyncAll(); }));
  EXPECT_TRUE(
      passes_numbers_on([&] { SyncAll(Global(workspace), Local<int32_t>(0, kCores * 8)); }));
  EXPECT_TRUE(passes_numbers_on([] {
    CrossCoreSetFlag<0, PIPE_MTE3>(3);
    CrossCoreWaitFlag(3);
  }));
  EXPECT_TRUE(passes_numbers_on([&] {
    IBSet(Global(workspace), Local<int32_t>(0, 8), GetBlockIdx(), 0);
    IBWait(Global(workspace), Local<int32_t>(0, 8), (GetBlockIdx() + 1) % kCores, 0);
  }));
  const GmArray<uint32_t> arrivals(1);
  EXPECT_TRUE(passes_numbers_on([&] {
    AtomicAdd(arrivals.data(), 1);
    while (ReadGmByPassDCache(arrivals.data()) < kCores) {
    }
  }));
  EXPECT_TRUE(FailsWith("deadlock: SyncAll can never complete", 3, [] {
    if (GetBlockIdx() > 0) SyncAll();
  }));
}

TEST(CoreSyncTest, CoresTakeTurnsInOrder) {
  const GmArray<int32_t> workspace(5 * 8, device::GmContents::kUninitialized), digits(2 * 16);
  EXPECT_TRUE(RunsClean(5, [&] {
    const auto scratch = Local<int32_t>(0, 6 * 8);
    InitDetermineComputeWorkspace(Global(workspace), scratch);
    for (int round = 0; round < 2; ++round) {
      WaitPreBlock(Global(workspace), scratch);
      const auto number = Global(digits)[16 * round];
      number.SetValue(0, number.GetValue(0) * 10 + GetBlockIdx() + 1);
      DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(number);
      NotifyNextBlock(Global(workspace), scratch);
    }
  }));
  EXPECT_EQ(digits[0], 12345);
  EXPECT_EQ(digits[16], 12345);
}

TEST(CoreSyncTest, OneGroupWaitsForAnother) {
  const GmArray<uint8_t> workspace(3 * 512);
  const GmArray<int32_t> parts(2), sums(3);
  const auto kernel = [&](int arriving) {
    GroupBarrier<PipeMode::MTE3_MODE> barrier(workspace.data(), arriving, 3);
    const int core = GetBlockIdx();
    if (core >= 3) {
      Publish(&parts[core - 3], barrier.GetWorkspaceLen() + core);
      return barrier.Arrive(core - 3);
    }
    barrier.Wait(core);
    Publish(&sums[core], Global(parts).GetValue(0) + Global(parts).GetValue(1));
  };
  EXPECT_TRUE(RunsClean(5, [&] { kernel(2); }));
  EXPECT_EQ(sums.values(), std::vector<int32_t>(3, 1539 + 1540));
  EXPECT_TRUE(FailsWith("GroupBarrier::Wait can never complete", 5, [&] { kernel(3); }));
}

TEST(AtomicsTest, ScalarAtomicsReturnTheOldValue) {
  const GmArray<uint32_t> cells({0, 5, 1000, 0}), tickets(64);
  const GmArray<float> sum(1);
  EXPECT_TRUE(RunsClean(64, [&] {
    WriteGmByPassDCache(&tickets[AtomicAdd(&cells[0], 1)], 1);
    AtomicMax(&cells[1], GetBlockIdx());
    AtomicMin(&cells[2], 100 - GetBlockIdx());
    AtomicCas(&cells[3], 0, 9);
    AtomicCas(&cells[3], 8, 7);
    AtomicAdd(sum.data(), 0.25F);
  }));
  EXPECT_EQ(cells.values(), (std::vector<uint32_t>{64, 63, 37, 9}));
  EXPECT_EQ(tickets.values(), std::vector<uint32_t>(64, 1));
  EXPECT_EQ(sum[0], 16);
}

// What 20 cores leave in a cell that held 3, when core k copies k - 5 onto it.
template <class T>
float CombinedByCopies(void (*set_mode)()) {
  const GmArray<T> cell(std::vector<T>{3});
  EXPECT_TRUE(RunsClean(20, [&] {
    const auto value = Local<T>(0, 1);
    value.SetValue(0, GetBlockIdx() - 5);
    set_mode();
    DataCopyPad(Global(cell), value, DataCopyExtParams{1, sizeof(T), 0, 0, 0});
    SetAtomicNone();
  }));
  return cell[0];
}

TEST(AtomicsTest, CopiesCombineWithGm) {
  EXPECT_EQ(CombinedByCopies<float>(SetAtomicAdd<float>), 93);
  EXPECT_EQ(CombinedByCopies<half>(SetAtomicAdd<half>), 93);
  EXPECT_EQ(CombinedByCopies<bfloat16_t>(SetAtomicMax<bfloat16_t>), 14);
  EXPECT_EQ(CombinedByCopies<int8_t>(SetAtomicMin<int8_t>), -5);
  EXPECT_EQ(CombinedByCopies<int16_t>(SetAtomicMax<int16_t>), 14);
  EXPECT_EQ(CombinedByCopies<int32_t>(SetAtomicAdd<int32_t>), 93);
}

struct Tiling {
  int64_t length;
  int32_t shape[2];
};

TEST(TilingTest, MacrosReadTheLaunchsKeyAndData) {
  const GmArray<Tiling> tiling(std::vector<Tiling>{{10, {2, 5}}});
  Numbers seen;
  const auto kernel = [&] {
    REGISTER_TILING_DEFAULT(Tiling);
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    GET_TILING_DATA(whole, tiling.bytes());
    GET_TILING_DATA_MEMBER(Tiling, shape, shape, tiling.bytes());
    GET_TILING_DATA_PTR_WITH_STRUCT(Tiling, pointer, tiling.bytes());
    COPY_TILING_WITH_ARRAY(int32_t, 2, pointer->shape, copied);
    seen = {whole.length,       shape[1],
            (*copied)[0],       TILING_KEY_IS(300000000000100),
            TILING_KEY_IS(100), GetUserWorkspace(tiling.bytes()) - tiling.bytes()};
  };
  EXPECT_TRUE(launch::Run(launch::kThisBuild, {.tiling_key = 300000000000100}, kernel).ok());
  EXPECT_EQ(seen, (Numbers{10, 5, 2, 1, 0, 16 << 20}));
}

TEST(TensorListTest, FindsEachTensorsShapeAndData) {
  const GmArray<int32_t> first(6), second(4);
  const auto address = [](const auto& array) { return reinterpret_cast<uint64_t>(array.data()); };
  const GmArray<uint64_t> list(
      {48, 2, 2, 3, 1 | uint64_t{1} << 32, 4, address(first), address(second)});
  Numbers seen;
  EXPECT_TRUE(RunsClean(1, [&] {
    const ListTensorDesc tensors(list.data());
    uint64_t shape[2];
    TensorDesc<int32_t> tensor;
    tensor.SetShapeAddr(shape);
    tensors.GetDesc(tensor, 1);
    const TPipe pipe;
    InitGlobalMemory(tensor.GetDataObj(), 3, 9);
    seen.insert(seen.end(), {tensors.GetSize(), tensors.GetDataPtr<int32_t>(0) == first.data()});
    for (const uint64_t number : {tensor.GetDim(), tensor.GetIndex(), tensor.GetShape(0)})
      seen.push_back(number);
  }));
  EXPECT_EQ(seen, (Numbers{2, 1, 1, 1, 4}));
  EXPECT_EQ(second.values(), (std::vector<int32_t>{9, 9, 9, 0}));
}

TEST(DebugTest, PrintsByTheArgumentsOwnTypes) {
  ::testing::internal::CaptureStdout();
  EXPECT_TRUE(RunsClean(1, [] {
    PRINTF("%d %u %x|%5.2f %s %d%%\n", int64_t{-5000000000}, uint8_t{200}, -1, half(1.5), "text",
           true);
    const auto values = Local<int8_t>(64, 3);
    for (int index = 0; index < 3; ++index) values.SetValue(index, index - 1);
    const uint32_t extents[] = {2, 2};
    DumpTensor(values, 5, 3, ShapeInfo(2, extents));
    asc_dump_ubuf(values.data() + 1, 6, 2);
  }));
  EXPECT_EQ(::testing::internal::GetCapturedStdout(),
            "-5000000000 200 ffffffff| 1.50 text 1%\n"
            "DumpTensor: desc=5, addr=40, data_type=int8, position=UB, dump_size=3\n"
            "[[-1, 0],\n[1, -]]\n"
            "DumpTensor: desc=6, addr=41, data_type=int8, position=UB, dump_size=2\n[0, 1]\n");
}

TEST(DebugTest, ADumpMarksWhatNobodyWrote) {
  uint8_t* const fresh = device::AllocateGm(12, device::GmContents::kUninitialized);
  ::testing::internal::CaptureStdout();
  EXPECT_TRUE(RunsClean(1, [&] {
    const auto local = Local<int16_t>(0, 3);
    local.SetValue(1, 7);
    DumpTensor(local, 1, 3);
    GlobalTensor<int32_t> global;
    global.SetGlobalBuffer(reinterpret_cast<int32_t*>(fresh));
    DumpTensor(global, 2, 1);
    global.SetValue(2, 9);
    DumpTensor(global[1], 3, 2);
  }));
  const std::string text = ::testing::internal::GetCapturedStdout();
  device::FreeGm(fresh);
  EXPECT_NE(text.find("addr=4, data_type=int32, position=GM"), std::string::npos) << text;
  for (const char* elements : {"\n[?, 7, ?]\n", "\n[?]\n", "\n[?, 9]\n"}) {
    EXPECT_EQ(text.find(elements) != std::string::npos, kChecked) << text;
  }
}

TEST(DebugTest, AFailedAssertionEndsTheLaunch) {
  EXPECT_TRUE(FailsWith("trap: assertion 'GetBlockIdx() < 2' failed: block 2", 3,
                        [] { ascendc_assert(GetBlockIdx() < 2, "block %d\n", GetBlockIdx()); }));
  EXPECT_TRUE(FailsWith("trap: the kernel called Trap", 1, [] { Trap(); }));
}

}  // namespace
}  // namespace asctwin::testing
