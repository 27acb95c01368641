// The threads' cache, the UB that it takes, and their own arrays.
#include "ascendc/simt/simt_test.h"
#include "checks/verdict.h"
#include "kernel_operator.h"

namespace asctwin::testing::thread_memory {
namespace {

using namespace AscendC;

constexpr int kLine = 32;  // Of int32_t.

class ThreadCacheTest : public ::testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_HOOKS(); }

  // Core 0's threads read from `first_read` on, core 1 then writes the first line, and core 0's
  // threads call `read_again` on it.
  void ReadAroundAWrite(int first_read, FunctionRef<int32_t(int32_t*)> read_again) const {
    if (block_idx == 0) RunBlock(kLine, [&] { out[threadIdx.x] = gm[first_read + threadIdx.x]; });
    SyncAll();
    if (block_idx == 1) RunBlock(kLine, [&] { gm[threadIdx.x] = 1; });
    SyncAll();
    if (block_idx == 0) RunBlock(kLine, [&] { out[threadIdx.x] = read_again(gm + threadIdx.x); });
  }

  const GmArray<int32_t> array{2 * kLine}, results{2 * kLine};
  int32_t* const gm = array.data();
  int32_t* const out = results.data();
};

TEST_F(ThreadCacheTest, OnlyALineThatWasReadGoesStale) {
  ExpectCaught(Fault::kStaleCache, "cached before core 1 changed them", {2}, [&](bool broken) {
    ReadAroundAWrite(broken ? 0 : kLine, [](int32_t* value) { return *value; });  // error
  });
}

TEST_F(ThreadCacheTest, EachDocumentedRemedyWorks) {
  for (const int remedy : {0, 1, 2, 3}) {
    ExpectCaught(Fault::kStaleCache, "needs asc_dcci_single", {2}, [&](bool broken) {
      ReadAroundAWrite(0, [&](int32_t* value) -> int32_t {
        if (remedy == 0) asc_dcci_single(broken ? value + kLine : value);
        if (remedy == 1 && !broken) asc_dcci_entire(out);
        if (remedy == 2 && !broken) return asc_ldcg(value);
        if (remedy == 3 && !broken) return *static_cast<volatile int32_t*>(value);
        return asc_ldca(value);  // error
      });
    });
  }
}

TEST_F(ThreadCacheTest, ACopyMakesALineStaleButAThreadsOwnStoreDoesNot) {
  ExpectCaught(Fault::kStaleCache, "DataCopy on MTE3 changed them", {}, [&](bool broken) {
    const auto tile = Local<int32_t>(0, kLine);
    Duplicate(tile, 1, kLine);
    RunBlock(kLine, [&] { gm[threadIdx.x] += 1; });
    RunBlock(kLine, [&] { out[threadIdx.x] = gm[threadIdx.x]; });
    PipeBarrier<PIPE_ALL>();
    DataCopy(Global(array)[broken ? 24 : kLine], tile, 8);
    PipeBarrier<PIPE_ALL>();
    RunBlock(2 * kLine, [&] { out[threadIdx.x] = gm[threadIdx.x]; });  // error
  });
}

TEST_F(ThreadCacheTest, ANeighbourInTheLineCountsWhicheverCoreRunsFirst) {
  for (const int64_t reader : {0, 1}) {
    ExpectCaught(Fault::kStaleCache, "reads bytes [0, 4)", {2}, [&](bool broken) {
      RunBlock(1, [&] {
        if (blockIdx.x == reader) out[0] = gm[broken ? kLine - 1 : kLine];
        if (blockIdx.x != reader) gm[0] = 1;
      });
      SyncAll();
      if (block_idx == reader) RunBlock(1, [&] { out[0] = gm[0]; });  // error
    });
  }
}

TEST_F(ThreadCacheTest, ThreadsMayWaitForAFlagPastTheCache) {
  for (const unsigned reader : {0, 1}) {
    for (const bool is_cached : {false, true}) {
      gm[0] = gm[1] = 0;
      const launch::Outcome outcome = Check({2}, [&] {
        RunBlock(1, [&] {
          if (blockIdx.x == reader) {
            while ((is_cached ? gm[0] : asc_ldcg(gm)) != 1) asc_dcci_single(gm);
            out[0] = gm[1];
          } else {
            gm[1] = 10;
            asc_threadfence();
            gm[0] = 1;
          }
        });
      });
      EXPECT_EQ(out[0], 10);
      EXPECT_TRUE(outcome.ok() && (outcome.warnings != 0) == is_cached) << outcome.report;
    }
  }
}

constexpr int64_t kMostUb = 216 << 10;

TEST_F(ThreadCacheTest, ItLeavesArraysAndDynamicUb216KiB) {
  static constexpr char kKeys[2] = {};
  const auto arrays = [&](int64_t bytes) {
    device::StaticUbArray(&kKeys[0], 1024, 4);
    device::StaticUbArray(&kKeys[1], bytes - 1024, 4);
  };
  const auto errors = [&](int64_t dynamic_bytes, FunctionRef<void()> kernel) {
    const launch::Outcome outcome =
        launch::Run(launch::kThisBuild, {.blocks = 1, .dynamic_ub_bytes = dynamic_bytes}, kernel);
    for (const report::Finding& finding : outcome.findings) {
      EXPECT_EQ(finding.fault, Fault::kUbOverflow) << outcome.report;
    }
    return outcome.errors;
  };
  for (const int excess : {0, 1}) {
    const int64_t bytes = kMostUb + excess;
    EXPECT_EQ(errors(bytes, [&] { RunBlock(2, [] {}); }), excess);
    EXPECT_EQ(errors(4096, [&] { RunBlock(2, [&] { arrays(bytes - 4096); }); }), excess);
    EXPECT_EQ(errors(0, [&] { arrays(bytes), RunBlock(2, [] {}); }), excess);
    EXPECT_EQ(errors(0, [&] { arrays(bytes); }), 0);
  }
}

TEST_F(ThreadCacheTest, BuffersPastThatAreAnErrorOnceWritten) {
  const auto kernel = [&](int64_t bytes, int64_t written) {
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, bytes);
    Duplicate(buffer.Get<int32_t>()[written / 4 - 8], 0, 8);
    simt::RunThreads(1, 2, [] {});  // error, or // warning
  };
  ExpectWarned(Fault::kUbOverflow, "leave them 221184", {},
               [&](bool broken) { kernel(kMostUb + (broken ? 32 : 0), kMostUb); });
  ExpectCaught(Fault::kUbOverflow, "has written past that", {}, [&](bool broken) {
    kernel(kMostUb + (broken ? 32 : 0), kMostUb + (broken ? 32 : 0));
  });
}

class OwnArrayTest : public ThreadCacheTest {
 protected:
  // The sum of an array of which the first `filled` entries have been written.
  template <class T>
  static T SumOfArray(int filled) {
    T values[4];
    simt::MarkArrayUnwritten(values, sizeof values);
    for (int index = 0; index < filled; ++index) values[index] = static_cast<T>(index);
    return values[0] + values[1] + values[2] + values[3];
  }
};

TEST_F(OwnArrayTest, AnUnwrittenEntryReachesGmThroughArithmetic) {
  ExpectCaught(Fault::kUninitialized, "thread 40 writes bytes [160, 164)", {}, [&](bool broken) {
    RunBlock(2 * kLine, [&] {
      const float sum = SumOfArray<float>(broken && threadIdx.x == 40 ? 3 : 4);
      reinterpret_cast<float*>(gm)[threadIdx.x] = 2 * sum - 1;  // error
    });
  });
  ExpectCaught(Fault::kUninitialized, "writes bytes [0, 2)", {}, [&](bool broken) {
    RunBlock(1, [&] {
      const half narrowed = SumOfArray<float>(broken ? 3 : 4);
      *reinterpret_cast<half*>(gm) = narrowed;  // error
    });
  });
  ExpectCaught(Fault::kUninitialized, "from a local array", {}, [&](bool broken) {
    Global(array).SetValue(0, SumOfArray<int32_t>(broken ? 3 : 4));  // error
  });
}

TEST_F(OwnArrayTest, OrThroughUb) {
  ExpectCaught(Fault::kUninitialized, "to GM", {}, [&](bool broken) {
    const auto tile = Local<int32_t>(0, kLine);
    auto* const shared = reinterpret_cast<int32_t*>(tile.GetPhyAddr());
    RunBlock(kLine, [&] { shared[threadIdx.x] = SumOfArray<int32_t>(broken ? 3 : 4); });
    SetAndWait<HardEvent::V_MTE3>();
    DataCopy(Global(array), tile, kLine);  // error
  });
}

TEST_F(OwnArrayTest, ReadingOneIsHarmlessByItself) {
  EXPECT_TRUE(RunsClean(1, [&] {
    RunBlock(4, [&] {
      [[maybe_unused]] const volatile float unused = SumOfArray<float>(3);
      constexpr int32_t kNanAndOthers[] = {0x7FC00000, INT32_MAX, -1, 0};
      gm[threadIdx.x] = kNanAndOthers[threadIdx.x];
    });
  }));
}

}  // namespace
}  // namespace asctwin::testing::thread_memory
