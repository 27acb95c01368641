// Races between cores that are sound by design: waiting for a flag, and storing the same value.
#include "checks/verdict.h"
#include "kernel_operator.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

class CoreSignalsTest : public ::testing::Test {
 protected:
  static LocalTensor<int32_t> Filled(uint32_t address, int32_t value) {
    const auto tile = Local<int32_t>(address, 8);
    Duplicate(tile, value, 8);
    SetAndWait<HardEvent::V_MTE3>();
    return tile;
  }

  int32_t ReadFlag(int index) const {
    const auto tile = Local<int32_t>(256, 8);
    DataCopy(tile, Global(flags)[index * 8], 8);
    PipeBarrier<PIPE_ALL>();
    return tile.GetValue(0);
  }

  void Produce(bool flag_follows_data) const {
    const auto payload = Filled(0, 7), flag = Filled(32, 1);
    DataCopy(Global(data), payload, 8);  // other
    if (flag_follows_data) PipeBarrier<PIPE_MTE3>();
    DataCopy(Global(flags), flag, 8);
  }

  const GmArray<int32_t> flags{4 * 8};
  const GmArray<int32_t> data{4 * 8};
};

TEST_F(CoreSignalsTest, ACopiedFlagOrdersWhatItsPipeHadFinished) {
  for (const int writer : {0, 1}) {
    ExpectCaught(Fault::kCoreRace, "needs SyncAll", {2}, [&](bool broken) {
      if (GetBlockIdx() == writer) return Produce(!broken);
      while (ReadFlag(0) != 1) {
      }
      DataCopy(Local<int32_t>(64, 8), Global(data), 8);  // error
      DataCopy(Global(flags), Filled(0, 0), 8);
    });
  }
}

TEST_F(CoreSignalsTest, AFlagThatIsReadOnceIsARace) {
  for (const int writer : {0, 1}) {
    const launch::Outcome outcome = Check({2}, [&] {
      if (GetBlockIdx() == writer) return Produce(true);
      ReadFlag(0);
    });
    EXPECT_EQ(outcome.errors, 1) << outcome.report;
  }
}

TEST_F(CoreSignalsTest, ABarrierOfCopiedFlagsOrdersEveryCore) {
  const launch::Outcome outcome = Check({4}, [&] {
    const int64_t self = GetBlockIdx();
    DataCopy(Global(data)[self * 8], Filled(0, self), 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(Global(flags)[self * 8], Filled(32, 1), 8);
    for (int core = 0; core < 4; ++core) {
      while (ReadFlag(core) != 1) {
      }
    }
    DataCopy(Local<int32_t>(64, 32), Global(data), 32);
  });
  EXPECT_EQ(outcome.report, "");
}

TEST_F(CoreSignalsTest, StoresOfOneValueAreAWarning) {
  for (const bool by_scalar : {false, true}) {
    for (const int odd_core : {-1, 0, 1, 2}) {
      const launch::Outcome outcome = Check({3}, [&] {
        const int32_t value = GetBlockIdx() == odd_core ? 6 : 5;
        if (by_scalar) return Global(data).SetValue(3, value);
        DataCopy(Global(data), Filled(0, value), 8);
      });
      EXPECT_EQ(outcome.errors, odd_core >= 0) << outcome.report;
      EXPECT_EQ(outcome.warnings, odd_core != 1) << outcome.report;
    }
  }
}

}  // namespace
}  // namespace asctwin::testing
