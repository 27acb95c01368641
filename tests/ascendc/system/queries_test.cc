// What a kernel can ask about its core, the hints that change no result, and the dumps.
#include "c_api/asc_simd.h"
#include "support/kernel_tensors.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

// The reference's figures for a kernel of vector cores only.
TEST(Queries, DescribeTheLaunchAndTheChip) {
  EXPECT_TRUE(RunsClean(3, [] {
    EXPECT_EQ(GetBlockNum(), 3);
    EXPECT_EQ(GetSubBlockIdx(), 0);
    EXPECT_EQ(GetSubBlockNum(), 1);
    EXPECT_EQ(GetTaskRatio(), 1);
    EXPECT_EQ(GetTaskRation(), 1);
    EXPECT_EQ(GetVecLen(), 256U);
    EXPECT_EQ(GetDataBlockSizeInBytes(), 32);
    EXPECT_EQ(GetUBSizeInBytes(), 248U * 1024);
    EXPECT_EQ(GetRuntimeUBSize(), 248U * 1024);
  }));
}

TEST(Queries, TheSystemWorkspaceIsTheOneLastSet) {
  const GmArray<uint8_t> first(32), second(32);
  EXPECT_TRUE(RunsClean(1, [&] {
    SetSysWorkspace(first.data());
    EXPECT_EQ(GetSysWorkSpacePtr(), first.data());
    SetSysWorkspaceForce(second.data());
    EXPECT_EQ(GetSysWorkSpacePtr(), second.data());
  }));
}

// Copies through UB, with `between` as the only thing that could order the two copies.
launch::Outcome CopyWith(FunctionRef<void(const GlobalTensor<uint64_t>&)> between) {
  const GmArray<uint64_t> in(Iota<uint64_t>(4)), out(4);
  launch::Outcome outcome = RunKernel(1, [&] {
    const auto tile = Local<uint64_t>(0, 4);
    DataCopy(tile, Global(in), 4);
    between(Global(in));
    DataCopy(Global(out), tile, 4);
  });
  EXPECT_EQ(out.values(), in.values());
  return outcome;
}

TEST(Hints, ChangeNoResultAndOrderNothing) {
  const launch::Outcome outcome = CopyWith([](const GlobalTensor<uint64_t>& in) {
    Nop();
    ICachePreLoad(2);
    DataCachePreload(in, int64_t{0});
    NdDmaDci();
    WaitPreTaskEnd();
    SetNextTaskStart();
  });
  EXPECT_NE(outcome.report.find("pipe-race"), std::string::npos) << outcome.report;
}

TEST(Barriers, OrderTwoPipes) {
  EXPECT_EQ(CopyWith([](const GlobalTensor<uint64_t>&) { asc_sync(); }).report, "");
  const launch::Outcome flagged = CopyWith([](const GlobalTensor<uint64_t>&) {
    TQueSync<PIPE_MTE2, PIPE_MTE3> flags;
    flags.SetFlag(0);
    flags.WaitFlag(0);
  });
  EXPECT_EQ(flagged.report, "");
}

TEST(Barriers, ADataBarrierOrdersAScalarStoreBeforeACopy) {
  const GmArray<int32_t> out(8);
  const auto store_and_copy = [&](FunctionRef<void()> between) {
    return launch::Run({.checked = true, .auto_sync = false}, {.blocks = 1}, [&] {
      const auto tile = Local<int32_t>(0, 8);
      for (int i = 0; i < 8; ++i) tile.SetValue(i, i);
      between();
      DataCopy(Global(out), tile, 8);
    });
  };
  EXPECT_FALSE(store_and_copy([] {}).ok());
  EXPECT_EQ(store_and_copy([] { asc_sync_data_barrier(DSB_UB); }).report, "");
  EXPECT_EQ(out.values(), Iota<int32_t>(8));
}

std::string PrintedBy(FunctionRef<void()> kernel) {
  ::testing::internal::CaptureStdout();
  const ::testing::AssertionResult ran = RunsClean(1, kernel);
  std::string text = ::testing::internal::GetCapturedStdout();
  EXPECT_TRUE(ran);
  return text;
}

#define EXPECT_PRINTS(call, ending) EXPECT_TRUE(PrintedBy([&] { call; }).ends_with(ending)) << #call

TEST(Dumps, PrintTheValuesAskedFor) {
  const GmArray<int32_t> memory(Iota<int32_t>(16));
  EXPECT_PRINTS(AscendC::printf("%d and %s", -3, "text"), "-3 and text");
  EXPECT_PRINTS(DumpAccChkPoint(Global(memory), 1, 8, 2), "position=GM, dump_size=2\n[8, 9]\n");
  EXPECT_PRINTS(asc_dump(memory.data(), 1, 3), "position=GM, dump_size=3\n[0, 1, 2]\n");
  EXPECT_PRINTS(asc_dump_gm(memory.data() + 8, 1, 1), "position=GM, dump_size=1\n[8]\n");
  const auto dump_register = [] {
    vector_int32_t lanes;
    Reg::Arange(lanes, 5);
    asc_dump_reg<int32_t>(lanes, 1, 2);
  };
  EXPECT_PRINTS(dump_register(), "position=REG, dump_size=2\n[5, 6]\n");
}

TEST(Dumps, ATimeStampLiesBetweenTwoReadingsOfTheCounter) {
  int64_t before = 0, after = 0;
  const std::string text = PrintedBy([&] {
    before = GetSystemCycle();
    PrintTimeStamp(65577);
    after = GetSystemCycle();
  });
  const std::string start = "descId is 65577, rsv is 0, timeStamp is ";
  ASSERT_TRUE(text.starts_with(start)) << text;
  const int64_t stamp = std::stoll(text.substr(start.size()));
  EXPECT_TRUE(before <= stamp && stamp <= after && before < after);
}

}  // namespace
}  // namespace asctwin::testing
