// Batching a loop's register accesses must change no verdict.
#include <random>
#include <set>

#include "checks/checker.h"
#include "checks/verdict.h"
#include "kernel_operator.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

struct BatchCounter : device::Observer {
  explicit BatchCounter(bool allows) : allows_batches(allows) {}

  device::ByteSpan BatchableAround(device::Core& core, const device::Access&) override {
    return {0, allows_batches ? core.ub().bytes : 0};
  }
  void OnAccess(device::Core&, const device::Access& access) override {
    batches += access.whole_register != nullptr && access.whole_register->is_batch;
  }

  bool allows_batches;
  int batches = 0;
};

// Copies `turns` registers. Offsets and steps count registers, in three buffers of eight.
struct Loop {
  int from, from_step, to, to_step, turns;
  bool barrier_follows;
};

// Each number gives the loop's lines sites of their own.
template <int kNumber>
[[gnu::noinline]] void RunLoop(float* ub, const Loop& loop, Reg::RegTensor<float>& value) {
  const Reg::MaskReg all = Reg::CreateMask<float>();
  for (int turn = 0; turn < loop.turns; ++turn) {
    Reg::LoadAlign(value, ub + 64 * (loop.from + turn * loop.from_step));
    Reg::StoreAlign(ub + 64 * (loop.to + turn * loop.to_step), value, all);
  }
  if (loop.barrier_follows) Reg::LocalMemBar<Reg::MemType::VEC_ALL, Reg::MemType::VEC_ALL>();
}

TEST(RegisterBatchTest, RandomLoopsGetTheSameKindsOfFinding) {
  const GmArray<float> gm(3 * 512);
  std::mt19937 random(3);
  int batches = 0;
  std::map<std::set<Fault>, int> verdicts;
  for (int trial = 0; trial < 400; ++trial) {
    const auto pick = [&](int choices) { return static_cast<int>(random() % choices); };
    const auto make_loop = [&](int from, int to) {
      return Loop{8 * from + pick(3), pick(3),     8 * to + pick(3),
                  1 + pick(2),        2 + pick(3), pick(2) == 0};
    };
    const Loop loops[] = {make_loop(0, 1), make_loop(pick(2), 1 + pick(2))};
    const int copied_out = 8 + pick(16);
    const bool waits = pick(2) == 0;
    const auto kernel = [&] {
      for (int buffer = 0; buffer < 3; ++buffer) {
        const auto tile = Local<float>(2048 * buffer, 512);
        tile.GetPhyAddr();
        if (buffer < 2) DataCopy(tile, Global(gm), 512);
      }
      SetAndWait<HardEvent::MTE2_V>();
      float* const ub = reinterpret_cast<float*>(device::CurrentCore().ub().base);
      __VEC_SCOPE__ {
        Reg::RegTensor<float> first, second;
        RunLoop<0>(ub, loops[0], first);
        RunLoop<1>(ub, loops[1], second);
      }
      waits ? SetAndWait<HardEvent::V_MTE3>() : SetAndWait<HardEvent::MTE2_MTE3>();
      DataCopy(Global(gm)[512], Local<float>(copied_out / 8 * 2048, 512)[copied_out % 8 * 64], 64);
    };
    const auto kinds_found = [&](bool allows_batches) {
      const auto checker = checks::Checker::Make();
      BatchCounter counter(allows_batches);
      const std::vector<device::Observer*> observers{checker.get(), &counter};
      std::set<Fault> kinds;
      for (const auto& finding : checker->Finish(device::Launch({}, kernel, observers))) {
        kinds.insert(finding.fault);
      }
      EXPECT_TRUE(allows_batches || counter.batches == 0);
      batches += counter.batches;
      return kinds;
    };
    const std::set<Fault> singly = kinds_found(false);
    ASSERT_EQ(kinds_found(true), singly) << "trial " << trial;
    ++verdicts[singly];
  }
  EXPECT_GT(batches, 400);
  EXPECT_GT(verdicts[{}], 20);
  EXPECT_GT(verdicts.size(), 8);
}

}  // namespace
}  // namespace asctwin::testing
