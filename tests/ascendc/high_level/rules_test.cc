// What the high-level functions need beside their operands, and what they leave behind.
#include "asctwin/ascendc/vector_api.h"
#include "asctwin/base/error.h"
#include "asctwin/op_host/scratch_sizes.h"
#include "checks/verdict.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;
using Pattern::Reduce::AR, Pattern::Reduce::RA;

constexpr uint32_t kStride = 32768;
constexpr uint32_t kUbBytes = 248 << 10;
constexpr Conditions kManualSync = {.auto_sync = false};
constexpr SortConfig kMergeUp = {SortType::MERGE_SORT, false};
constexpr SortConfig kMergeDown = {SortType::MERGE_SORT, true};
constexpr SinConfig kReducing = {SinAlgo::RADIAN_REDUCTION};

template <class T = float>
LocalTensor<T> Empty(int slot, uint32_t count = kStride / sizeof(T)) {
  return Local<T>(slot * kStride, count);
}

LocalTensor<float> Filled(int slot, float value = 1) {
  Duplicate(Empty(slot), value, kStride / sizeof(float));
  return Empty(slot);
}

LocalTensor<uint8_t> Bytes(uint32_t count) { return Empty<uint8_t>(5, count); }

// Leaves that many bytes of UB free.
template <class T = float>
LocalTensor<T> TakeAllBut(TPipe& pipe, uint32_t bytes) {
  TBuf<> buffer;
  pipe.InitBuffer(buffer, kUbBytes - bytes);
  return buffer.Get<T>();
}

void ExpectClean(FunctionRef<void()> kernel) { EXPECT_EQ(Check({}, kernel).report, ""); }

TEST(Scratch, TheHostsFigureIsJustEnough) {
  uint32_t most = 0, least = 0;
  const auto expect_tight = [&](FunctionRef<void(const LocalTensor<uint8_t>&)> call) {
    ASSERT_GT(least, 32U);
    ExpectClean([&] { call(Bytes(least)); });
    const launch::Outcome tight = Check({}, [&] { call(Bytes(RoundUp(least, 32) - 32)); });
    ASSERT_EQ(tight.findings.size(), 1U) << least << tight.report;
    EXPECT_EQ(tight.findings[0].fault, Fault::kOutOfBounds);
    EXPECT_NE(tight.report.find(Concat("needs ", least, " bytes in its scratch")),
              std::string::npos);
  };
  for (const auto& [m, n] : {std::pair(3U, 128U), {8U, 160U}, {17U, 256U}}) {
    const uint32_t rows = m, columns = n, shape[] = {m, n};
    const ge::Shape matrix({rows, columns}), row({columns});
    least = GetSoftMaxMinTmpSize(matrix, 4, false);
    expect_tight([&](auto& scratch) {
      SoftMax<float>(Empty(0), Empty(1), scratch, {}, {rows, columns, rows, columns});
    });
    GetReduceSumMaxMinTmpSize(matrix, ge::DT_FLOAT, ReducePattern::AR, true, false, most, least);
    expect_tight(
        [&](auto& scratch) { ReduceSum<float, AR>(Empty(0), Empty(1), scratch, shape, true); });
    GetReduceMaxMaxMinTmpSize(matrix, ge::DT_FLOAT, ReducePattern::RA, true, false, most, least);
    expect_tight(
        [&](auto& scratch) { ReduceMax<float, RA>(Empty(0), Empty(1), scratch, shape, true); });
    GetRmsNormMaxMinTmpSize(ge::Shape({1, rows, columns}), 4, most, least);
    expect_tight([&](auto& scratch) {
      RmsNorm(Empty(0), Empty(1), Empty(2), scratch, 0, {1, rows, columns, columns});
    });
    GetLayerNormMaxMinTmpSize(ge::Shape({1, rows, columns, columns}), 4, false, most, least);
    expect_tight([&](auto& scratch) {
      LayerNorm(Empty(0), Empty(1), Empty(2), Empty(3), Empty(4), Empty(4), scratch, 0,
                {1, rows, columns, columns});
    });
    GetCumSumMaxMinTmpSize(matrix, 4, true, false, most, least);
    expect_tight([&](auto& scratch) {
      CumSum(Empty(0), Empty(1), Empty(2), scratch, {rows, columns});
    });
    GetSinMaxMinTmpSize(kReducing, row, 4, false, most, least);
    expect_tight(
        [&](auto& scratch) { Sin<float, false, kReducing>(Empty(0), Empty(1), scratch, columns); });
    GetSortMaxMinTmpSize(row, ge::DT_FLOAT, ge::DT_UINT32, false, SortConfig{.hasDstIndex = true},
                         most, least);
    expect_tight([&](auto& scratch) {
      Sort<float>(Empty(0), Empty<uint32_t>(1), Empty(2), scratch, columns);
    });
    GetTopKMaxMinTmpSize(columns, rows, 4, false, false, TopKMode::TOPK_NORMAL, true, ge::DT_FLOAT,
                         TopKConfig(), most, least);
    expect_tight([&](auto& scratch) {
      const TopKInfo info = {static_cast<int>(rows), static_cast<int>(columns), 100};
      TopK<float>(Empty(0), Empty<int32_t>(1), Empty(2), {}, {}, scratch, 4,
                  {.allDataSize = rows * columns}, info);
    });
  }
}

TEST(Scratch, ThatTheChipLeavesAloneMayBeAnything) {
  ExpectClean([] {
    const auto x = Filled(0);
    Erf(Empty(1), x, x.ReinterpretCast<uint8_t>(), 1024);
    Sin(Empty(1), x, LocalTensor<uint8_t>(), 1024);
    Tanh(Empty(1), x, 1024);
    Exp<float, 0>(Empty(1), x, Bytes(0), 1024);
    ReduceMax(Empty(1), x, x, 4096);
    ReduceSum(Empty(1), x, x, 256);
    x.GetValue(0);
  });
}

TEST(Scratch, IsLeftUninitialized) {
  const auto kernel = [](bool broken) {
    const auto x = Filled(0);
    ReduceSum(Empty(1), x, x, 4096);  // other
    x.GetValue(broken ? 63 : 64);     // error
  };
  ExpectCaught(Fault::kUninitialized, "bytes [252, 256)", {}, kernel);
  const auto notes = Check({}, [&] { kernel(true); }).findings.at(0).notes;
  EXPECT_TRUE(std::ranges::any_of(notes, [](auto& note) { return IsMarked(note.place, "other"); }));
}

TEST(Scratch, OfABasicSumMayHoldItsResult) {
  ExpectClean([] {
    const auto x = Filled(0);
    ReduceSum(x, x, x, 4096);
    EXPECT_EQ(x.GetValue(0), 4096);
  });
}

TEST(Scratch, OfAMaskedSumHasOneValueForEachRepeat) {
  ExpectCaught(Fault::kOutOfBounds, "needs 36 bytes", {}, [](bool broken) {
    ReduceSum(Empty(1), Empty(0), Empty(2, 8), 64, broken ? 9 : 8, 8);  // error
  });
}

TEST(Scratch, RacesLikeAnyWrite) {
  const GmArray<float> output(8);
  ExpectCaught(Fault::kPipeRace, "MTE3_V", {}, [&](bool broken) {
    const auto tile = Filled(5);
    SetAndWait<HardEvent::V_MTE3>();
    DataCopy(Global(output), tile, 8);  // other
    if (!broken) SetAndWait<HardEvent::MTE3_V>();
    Exp<float, 10>(Empty(0), Empty(1), Bytes(256), 64);  // error
  });
}

TEST(Scratch, StaysApartFromTheOperands) {
  ExpectCaught(Fault::kOverlap, "overlap its source", {}, [](bool broken) {
    SoftMax<float>(Empty(0), Empty(1), Empty<uint8_t>(broken ? 1 : 2), {}, {2, 8, 2, 8});  // error
  });
}

TEST(FreeUb, MustHoldTheScratchThatIsNotGiven) {
  ExpectCaught(Fault::kUbOverflow, "needs 1184 bytes", {}, [](bool broken) {
    TPipe pipe;
    const auto x = TakeAllBut(pipe, broken ? 1152 : 1184);
    SoftMax<float>(x, x, SoftMaxTiling(), {2, 8, 2, 8});  // error
  });
  ExpectCaught(Fault::kQueueMisuse, "no live TPipe", {}, [](bool broken) {
    TPipe pipe;
    if (broken) pipe.Destroy();
    SoftMax<float>(Empty(1), Empty(1), SoftMaxTiling(), {2, 8, 2, 8});  // error
  });
}

TEST(FreeUb, IsWhatPopStackBufferGives) {
  ExpectCaught(Fault::kUninitialized, "bytes [0, 4)", {}, [](bool broken) {
    TPipe pipe;
    const auto x = TakeAllBut(pipe, 4096);
    LocalTensor<float> popped;
    PopStackBuffer<float, TPosition::LCM>(popped);
    Duplicate(popped, 1, 8);
    broken ? Sin<float, false, kReducing>(x[64], x, 64) : Sin(x[64], x, 64);
    popped.GetValue(0);  // error
  });
}

TEST(FreeUb, HoldsTheIndicesOfABroadcastToShortRows) {
  ExpectWarned(Fault::kUbOverflow, "0 are left", {}, [](bool broken) {
    TPipe pipe;
    const auto x = TakeAllBut(pipe, 0);
    const uint32_t from[] = {8, 1}, to[] = {8, broken ? 24U : 32U};
    Broadcast<float, 2, 1>(x[8], x, to, from, x[1024].ReinterpretCast<uint8_t>());  // warning
  });
}

TEST(LostSource, OfAReductionThatMayReuseIt) {
  static constexpr uint32_t kShape[] = {8, 512};
  ExpectCaught(Fault::kUninitialized, "bytes [2048, 2052)", {}, [](bool broken) {
    const auto x = Filled(0);
    broken ? ReduceSum<float, AR, true>(Empty(1), x, Bytes(0), kShape, true)
           : ReduceSum<float, AR>(Empty(1), x, Bytes(8192), kShape, true);
    EXPECT_EQ(Empty(1).GetValue(7), 512);
    x.GetValue(512);  // error
  });
}

TEST(LostSource, OfASort) {
  ExpectCaught(Fault::kUninitialized, "bytes [252, 256)", {}, [](bool broken) {
    const auto x = Filled(0);
    broken ? Sort<float, false, kMergeUp>(Empty(1), x, Bytes(512), 64)
           : Sort<float, false, kMergeDown>(Empty(1), x, Bytes(512), 64);
    x.GetValue(63);  // error
  });
  ExpectCaught(Fault::kUninitialized, "bytes [0, 4)", {}, [](bool broken) {
    const auto indices = Filled(2).ReinterpretCast<uint32_t>(), order = Empty<uint32_t>(3);
    broken ? Sort<float, uint32_t, true>(Empty(1), order, Filled(0), indices, Bytes(4096), 64)
           : Sort<float, uint32_t>(Empty(1), order, Filled(0), indices, Bytes(4096), 64);
    indices.GetValue(0);  // error
  });
}

TEST(LostSource, NotOfAFunctionThatIgnoresTheFlag) {
  ExpectClean([] {
    const auto x = Filled(0);
    Sin<float, true>(Empty(1), x, 64);
    TopK<float>(Empty(1), Empty<int32_t>(2), x, {}, {}, Bytes(4096), 4, {.allDataSize = 64},
                {1, 64, 64}, false);
    x.GetValue(0);
  });
}

TEST(InnerWait, EndsACountedSumOnly) {
  ExpectCaught(Fault::kPipeRace, "V_S", kManualSync, [](bool broken) {
    const auto x = Filled(0), y = Empty(1);
    broken ? ReduceSum(y, x, x, 64, 1, 8) : ReduceSum(y, x, x, 64);  // other
    y.GetValue(0);                                                   // error
  });
}

class GlobalFill : public ::testing::Test {
 protected:
  const GmArray<float> first{64}, second{64};
};

TEST_F(GlobalFill, OfAnotherValueWaitsForTheLast) {
  ExpectCaught(Fault::kPipeRace, "MTE3_V", {}, [&](bool broken) {
    const TPipe pipe;
    Fill(Global(first), 64, 1);  // other
    if (!broken) SetAndWait<HardEvent::MTE3_V>();
    InitGlobalMemory(Global(second), 64, 2);  // error
  });
  ExpectClean([&] {
    const TPipe pipe;
    Fill(Global(first), 64, 0);
    Fill(Global(first).ReinterpretCast<int16_t>(), 8, 0);
  });
}

TEST_F(GlobalFill, IsNoBarrierForLaterBuffers) {
  ExpectCaught(Fault::kPipeRace, "MTE3_MTE2", {}, [&](bool broken) {
    TPipe pipe;
    Fill(Global(first), 64, 1);  // other
    if (!broken) SetAndWait<HardEvent::MTE3_MTE2>();
    DataCopy(TakeAllBut(pipe, 0), Global(second), 64);  // error
  });
}

TEST_F(GlobalFill, NeedsFreeUbAndComesBeforeInitBuffer) {
  ExpectCaught(Fault::kUbOverflow, "0 are left", {}, [&](bool broken) {
    TPipe pipe;
    TakeAllBut(pipe, broken ? 0 : 32);
    InitOutput(Global(first), 64, 3);  // error
  });
  EXPECT_EQ(first[63], 3);
  EXPECT_TRUE(RunsClean(1, [&] {
    const TPipe pipe;
    GlobalTensor<int16_t> odd;
    odd.SetGlobalBuffer(reinterpret_cast<int16_t*>(first.bytes() + 1));
    InitOutput(odd, 1, 0x0102);
  }));
  EXPECT_EQ(first.bytes()[2], 1);
  ExpectWarned(Fault::kQueueMisuse, "after InitBuffer", {}, [&](bool broken) {
    TPipe pipe;
    if (broken) TakeAllBut(pipe, 1024);
    Fill(Global(first), 64, 1);  // warning
  });
}

TEST(Overlap, InPlaceIsAllowedOrAWarning) {
  ExpectWarned(Fault::kOverlap, "reference does not allow", {}, [](bool broken) {
    const auto x = Empty(0);
    broken ? Sigmoid(x, x, 256) : Gelu(x, x, 256);  // warning
  });
  ExpectWarned(Fault::kOverlap, "reference does not allow", {}, [](bool broken) {
    const uint32_t shape[] = {4, 64};
    ReduceSum<float, AR, true>(Empty(broken ? 0 : 1), Empty(0), shape, true);  // warning
  });
}

TEST(Overlap, ThatTrailsItsSourceIsAWarning) {
  ExpectWarned(Fault::kOverlap, "reference does not allow", {}, [](bool broken) {
    SoftMax<float>(Empty(0), Empty(0)[broken ? 8 : 0], Bytes(4096), {}, {2, 8, 2, 8});  // warning
  });
}

TEST(Overlap, ThatChangesTheResultIsAnError) {
  ExpectCaught(Fault::kOverlap, "the same or apart", {}, [](bool broken) {
    SoftMax<float>(Empty(0)[broken ? 8 : 0], Empty(0), Bytes(4096), {}, {2, 8, 2, 8});  // error
  });
  ExpectCaught(Fault::kOverlap, "must be apart", {}, [](bool broken) {
    Sort<float>(Empty(broken ? 0 : 1), Empty(0), Bytes(4096), 64);  // error
  });
  ExpectCaught(Fault::kOverlap, "must be apart", {}, [](bool broken) {
    RmsNorm(Empty(broken ? 1 : 0), Empty(0), Empty(1), Bytes(4096), 0, {1, 1, 64, 64});  // error
  });
  ExpectCaught(Fault::kOverlap, "must be apart", {}, [](bool broken) {
    const uint32_t from[] = {8, 1}, to[] = {8, 64};
    Broadcast<float, 2, 1>(Empty(broken ? 0 : 1), Empty(0), to, from);  // error
  });
  ExpectWarned(Fault::kOverlap, "gives the right result", {}, [](bool broken) {
    const uint32_t from[] = {1, 64}, to[] = {2, 64};
    Broadcast<float, 2, 0>(Empty(broken ? 0 : 1), Empty(0), to, from, Bytes(4096));  // warning
  });
}

TEST(Shape, OfTopK) {
  const auto top = [](int32_t columns, uint32_t tiled) {
    const TopKInfo shape = {1, columns, 32};
    const auto x = Empty<half>(0), y = Empty<half>(1);
    const auto scratch = Empty<uint8_t>(3, 4 * kStride);
    TopK<half>(y, Empty<int32_t>(2), x, {}, {}, scratch, 4, {0, tiled}, shape);  // error
  };
  constexpr Fault kFault = Fault::kInvalidArgument;
  ExpectCaught(kFault, "a multiple of 32", {}, [&](bool broken) { top(broken ? 40 : 64, 64); });
  ExpectCaught(kFault, "at most 4096", {}, [&](bool broken) { top(broken ? 4128 : 4096, 4096); });
  ExpectCaught(kFault, "empty tiling", {}, [&](bool broken) { top(64, broken ? 0 : 64); });
}

TEST(Shape, OfAMergeSort) {
  ExpectCaught(Fault::kInvalidArgument, "a multiple of 32", {}, [](bool broken) {
    Sort<float, false, kMergeDown>(Empty(1), Empty(0), Bytes(512), broken ? 40 : 64);  // error
  });
  ExpectCaught(Fault::kOutOfBounds, "512 bytes in its result", {}, [](bool broken) {
    const auto sorted = Empty(1, broken ? 64 : 128);
    Sort<float, false, kMergeDown>(sorted, Filled(0), Bytes(512), 64);  // error
    sorted.GetValue(63);
  });
}

TEST(Shape, RowsAreWholeBlocks) {
  ExpectCaught(Fault::kInvalidArgument, "rows of 40 bytes", {}, [](bool broken) {
    const uint32_t stored = broken ? 10 : 16;
    SoftMax<float>(Empty(0), Empty(1), Bytes(4096), {}, {2, stored, 2, 10});  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "rows of 40 bytes", {}, [](bool broken) {
    CumSum(Empty(0), Empty(1), Empty(2), Bytes(4096), {1, broken ? 10U : 16U});  // error
  });
}

TEST(Shape, OfWelford) {
  ExpectCaught(Fault::kInvalidArgument, "rnLength is 2", {}, [](bool broken) {
    const WelfordUpdateParam params = {broken ? 2U : 1U, 8, 8, 1};
    WelfordUpdate(Empty(0), Empty(1), Empty(2), Empty(3), Empty(4), params);  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "add up to 12", {}, [](bool broken) {
    const WelfordFinalizePara params = {2, 16, 2, 8, 1, broken ? 4U : 8U, 1, 1, 1};
    WelfordFinalize(Empty(0), Empty(1), Empty(2), Empty(3), Bytes(1024), params);  // error
  });
}

TEST(Shape, OfSoftMaxComesFromTheSourceIfNoneIsGiven) {
  ExpectClean([] {
    auto x = Filled(0);
    const uint32_t stored[] = {2, 2, 8}, valid[] = {2, 2, 5};
    x.SetShapeInfo(ShapeInfo(3, stored, 3, valid, DataFormat::ND));
    SoftMax<float>(Empty(1), x, Bytes(4096), SoftMaxTiling{.srcM = 1, .srcK = 8});
    EXPECT_EQ(Empty(1).GetValue(3 * 8 + 4), 0.2F);
    SoftMax<float>(Empty(1), x, Bytes(4096), {}, {4, 8, 4, 4});
    EXPECT_EQ(Empty(1).GetValue(0), 0.25F);
  });
}

TEST(Domain, OfSinDependsOnItsAlgorithm) {
  ExpectCaught(Fault::kInvalidArgument, "65505 at element 0", {}, [](bool broken) {
    Sin(Empty(1), Filled(0, broken ? 65505 : -65504), 64);  // error
    Sin<float, false, kReducing>(Empty(1), Filled(0, 1e9), Bytes(1024), 64);
  });
  ExpectCaught(Fault::kInvalidArgument, "it takes 0 or 1", {}, [](bool broken) {
    const uint32_t shape[] = {2, 8};
    ReduceAny<float, AR>(Empty(1), Filled(0, broken ? 0.5 : 1), shape, true);  // error
  });
}

TEST(Domain, WhereThereIsNoResultIsAWarning) {
  ExpectWarned(Fault::kInvalidArgument, "it takes -1 to 1", {}, [](bool broken) {
    Acos(Empty(1), Filled(0, broken ? 2 : 1), 64);  // warning
  });
}

TEST(Domain, BlamesOnlyData) {
  ExpectClean([] {
    const auto x = Filled(0, 1e9);
    ReduceSum(Empty(1), Filled(2), x, 4096);  // Its first 64 elements are now left-overs.
    Sin(Empty(1), x, 64);
    Sin(Empty(1), Filled(0, __builtin_inff()), 64);
  });
}

}  // namespace
}  // namespace asctwin::testing
