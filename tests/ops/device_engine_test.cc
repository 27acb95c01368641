// The device engine gives the host engine's bits, whichever kernel it picks.
#include <gtest/gtest.h>

#include <set>

#include "ops/keyed_calls.h"

namespace asctwin::test {
namespace {

using enum Dtype;

constexpr Execution kOnDevice{Engine::kDevice};

const auto kNameOfParam = [](const auto& info) { return info.param.name; };

class EachKey : public testing::TestWithParam<KeyedCallMaker> {};

TEST_P(EachKey, RunsAndEqualsTheHostOnEverySimdTarget) {
  for (const auto& [key, call, platform] : GetParam().make()) {
    const Codes want = call.Run({Engine::kHost, platform});
    for (const SimdTarget target : SupportedSimdTargets()) {
      const ScopedHost host(target, 2);
      Plan plan;
      EXPECT_EQ(FirstDifference(call.Run({Engine::kDevice, platform, &plan}), want), "")
          << Name(target) << ": " << call.description << '\n'
          << plan;
      EXPECT_EQ(plan.key, key) << call.description << '\n' << plan;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Of, EachKey, testing::ValuesIn(kKeyedCallMakers), kNameOfParam);

TEST(KeyedCalls, NameEveryKey) {
  const auto count_keys = [](const std::vector<KeyedCall>& calls) {
    std::set<uint64_t> keys;
    for (const KeyedCall& call : calls) keys.insert(call.key);
    return keys.size();
  };
  EXPECT_EQ(count_keys(GeluQuantCalls()), 25);
  EXPECT_EQ(count_keys(ClipCalls()), 17);
  EXPECT_EQ(count_keys(QuantizeCalls()), 4 * 6);
  EXPECT_EQ(count_keys(AscendQuantCalls()), 3 * 2 * 6 * 2);
  EXPECT_EQ(count_keys(FloorCalls()), 3);
  EXPECT_EQ(count_keys(BlockCalls()), 2);
}

class BothEngines : public testing::TestWithParam<CallMaker> {
 protected:
  void ExpectSameBits(const Dims& shape, const Platform& platform) {
    const Call call = GetParam().make(random_, shape);
    const Codes want = call.Run({Engine::kHost, platform});
    const ScopedHost host(OneOf(random_, SupportedSimdTargets()), OneOf(random_, {1, 3}));
    Plan plan;
    const Codes got =
        call.Run({Engine::kDevice, platform, &plan}, random_() % 3 == 0 ? &random_ : nullptr);
    ASSERT_EQ(FirstDifference(got, want), "") << call.description << '\n' << plan;
    ASSERT_LE(plan.ub_bytes, platform.ub_bytes) << plan;
  }

  // --gtest_shuffle --gtest_repeat=N tries other seeds.
  Random random_ =
      Random(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 12);
};

TEST_P(BothEngines, AgreeOnRandomCalls) {
  for (int trial = 0; trial < 300 && !HasFailure(); ++trial) {
    ExpectSameBits(RandomShape(random_, trial % 8 == 0 ? 60'000 : 3000), RandomPlatform(random_));
  }
}

TEST_P(BothEngines, AgreeOnAwkwardShapes) {
  for (const Dims& shape :
       {Dims{1}, Dims{1009, 1}, Dims{3, 4720}, Dims{3, 4721}, Dims{131, 67}, Dims{2, 5584},
        Dims{2, 5585}, Dims{2, 3, 1, 5, 2, 7, 1, 3}, Dims{0, 4}, Dims{3, 0}}) {
    for (int trial = 0; trial < 6; ++trial) ExpectSameBits(shape, {});
  }
}

// One copy moves at most 4095 rows.
TEST_P(BothEngines, AgreeOnTilesOfManyRows) {
  for (int trial = 0; trial < 8; ++trial)
    ExpectSameBits({9001, trial % 2 == 0 ? 2 : 32}, {1, 4 << 20});
}

INSTANTIATE_TEST_SUITE_P(Of, BothEngines, testing::ValuesIn(kRandomKernelCalls), kNameOfParam);

TEST(DeviceEngine, WorksInPlace) {
  std::vector<float> values(50'001);
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i) - 0.25F;
  const View x(values.data(), kF32, {std::ssize(values)});
  const float lo = 10;
  const float scale = 0.5F;
  Floor(x, x, kOnDevice);
  Clamp(x, ConstView(&lo, kF32, {}), std::nullopt, x, kOnDevice);
  Quantize(x, {&scale, kF32, {}}, std::nullopt, {x.data, kI32, x.shape}, {.execution = kOnDevice});
  for (int i = 0; i < std::ssize(values); ++i) {
    ASSERT_EQ(std::bit_cast<int32_t>(values[i]), 2 * std::max(i - 1, 10)) << i;
  }
}

// A launch this large stores around the cache, after a head that reaches a cache line.
TEST(DeviceEngine, WritesALargeResultAtAnOddAddress) {
  constexpr int64_t kCount = 3'000'003;
  std::vector<float> x(kCount);
  std::vector<float> want(kCount + 2, -1);
  std::vector<float> got = want;
  for (int64_t i = 0; i < kCount; ++i) {
    want[i + 1] = static_cast<float>(i);
    x[i] = want[i + 1] + 0.5F;
  }
  Floor({x.data(), kF32, {kCount}}, {&got[1], kF32, {kCount}}, kOnDevice);
  EXPECT_TRUE(got == want);
}

TEST(DeviceEngine, TakesTensorsWithoutAxes) {
  const float x = 2.75F;
  const float scale = 10;
  const ConstView in(&x, kF32, {});
  const ConstView ten(&scale, kF32, {});
  float value = 0;
  int8_t code = 0;
  Floor(in, {&value, kF32, {}}, kOnDevice);
  EXPECT_EQ(value, 2);
  ClipByValue(in, ten, in, {&value, kF32, {}}, kOnDevice);
  EXPECT_EQ(value, 10);
  AscendQuant(in, ten, ten, {&code, kI8, {}}, {.execution = kOnDevice});
  EXPECT_EQ(code, 38);
  GeluQuant(in, ten, {}, {&code, kI8, {}}, {},
            {.mode = QuantMode::kStatic, .execution = kOnDevice});
  EXPECT_EQ(code, 27);  // gelu(2.75) = 2.7418
}

TEST(DeviceEngine, TakesABroadcastView) {
  const float row[] = {1.5F, -1.5F};
  std::vector<float> out(6);
  Floor(BroadcastTo({row, kF32, {2}}, {3, 2}), {out.data(), kF32, {3, 2}}, kOnDevice);
  EXPECT_EQ(out, std::vector<float>({1, -2, 1, -2, 1, -2}));
}

TEST(DeviceEngine, HandsTheLaunchToTheCallersLauncher) {
  float value = 1.5F;
  const View x(&value, kF32, {1});
  Floor(x, x, {.engine = Engine::kDevice, .launcher = [](const KernelLaunch& launch) {
                 *reinterpret_cast<float*>(launch.outputs[0].data) =
                     static_cast<float>(launch.inputs[0].bytes);
               }});
  EXPECT_EQ(value, 4);
}

TEST(Explain, ChecksTheCallAndTouchesNoElement) {
  const View nowhere(nullptr, kF32, {1'000'000, 1'000'000});
  EXPECT_EQ(Explain([&](const Execution& how) { Floor(nowhere, nowhere, how); }).cores, 64);
  EXPECT_THROW(Explain([&](const Execution& how) {
                 Floor(nowhere, {nullptr, kF32, {1}}, how);
               }),
               InvalidArgument);
}

}  // namespace
}  // namespace asctwin::test
