// Our kernels give the checker nothing to report but one warning, with auto-sync off.
#include <gtest/gtest.h>

#include "ops/checked_launch.h"
#include "ops/keyed_calls.h"

namespace asctwin::test {
namespace {

void LaunchAndExpectNoFinding(const KernelLaunch& launch) {
  const auto outcome = LaunchChecked(launch);
  for (const report::Finding& finding : outcome.findings) {
    // Like many of the vendor's, the quantizers pass a struct to a vector function.
    EXPECT_TRUE(finding.message.starts_with("asc_vf_call is documented to pass pointers"))
        << outcome.report << launch.plan;
  }
}

void ExpectCleanAndRight(const Call& call, const Platform& platform) {
  const Codes got = call.Run({Engine::kDevice, platform, nullptr, LaunchAndExpectNoFinding});
  EXPECT_EQ(FirstDifference(got, call.Run({Engine::kHost, platform})), "") << call.description;
}

class CheckedKernel : public testing::TestWithParam<KeyedCallMaker> {};

TEST_P(CheckedKernel, HasNoFindingOnAnyKey) {
  for (const KeyedCall& keyed : GetParam().make()) {
    ExpectCleanAndRight(keyed.call, keyed.platform);
    if (HasFailure()) return;
  }
}

struct UbMeter : device::Observer {
  void OnBufferPlaced(device::Core& core, device::BufferKind,
                      const device::Origin& buffer) override {
    end = std::max<int64_t>(end, buffer.base + buffer.bytes - core.ub().base);
  }
  int64_t end = 0;
};

TEST_P(CheckedKernel, TakesAsMuchUbAsItsPlanSays) {
  const auto measure = [](const KernelLaunch& launch) {
    UbMeter meter;
    EXPECT_FALSE(device::Launch(
        LaunchOptionsFor(launch), [&] { asctwin_run_block(launch); }, &meter));
    EXPECT_EQ(meter.end, launch.plan.ub_bytes) << launch.plan;
  };
  for (const KeyedCall& keyed : GetParam().make()) {
    keyed.call.Run({Engine::kDevice, keyed.platform, nullptr, measure});
  }
}

INSTANTIATE_TEST_SUITE_P(Of, CheckedKernel, testing::ValuesIn(kKeyedCallMakers),
                         [](const auto& info) { return info.param.name; });

TEST(CheckedKernels, HaveNoFindingOnRandomCalls) {
  Random random(13);
  for (int trial = 0; trial < 60 && !HasFailure(); ++trial) {
    for (const CallMaker& maker : kRandomKernelCalls) {
      const Call call = maker.make(random, RandomShape(random, 5000));
      ExpectCleanAndRight(call, RandomPlatform(random));
    }
  }
}

}  // namespace
}  // namespace asctwin::test
