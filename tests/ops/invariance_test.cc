// A result depends on the values alone. tests/python checks the values against references.
#include <gtest/gtest.h>

#include <cfenv>

#include "ops/random_call.h"

namespace asctwin::test {
namespace {

class Invariance : public testing::TestWithParam<CallMaker> {};

TEST_P(Invariance, ToLayoutAndSimdTarget) {
  Random random(5);
  for (int trial = 0; trial < 200; ++trial) {
    const Call call = GetParam().make(random, RandomShape(random, trial % 8 == 0 ? 20'000 : 2000));
    const ScopedHost definition(SimdTarget::kScalar);
    const Codes want = call.Run();
    for (const SimdTarget target : SupportedSimdTargets()) {
      const ScopedHost host(target);
      ASSERT_EQ(FirstDifference(call.Run({}, &random), want), "")
          << Name(target) << ", scrambled: " << call.description;
      if (target == SimdTarget::kScalar) continue;
      ASSERT_EQ(FirstDifference(call.Run(), want), "") << Name(target) << ": " << call.description;
    }
  }
}

TEST_P(Invariance, ToThreadCount) {
  Random random(6);
  for (const Dims& shape : {Dims{3, 140'002}, Dims{70'001, 6}, Dims{37, 23, 502}}) {
    const Call call = GetParam().make(random, shape);
    const ScopedHost alone(ActiveSimdTarget(), 1);
    const Codes want = call.Run();
    const ScopedHost team(ActiveSimdTarget(), 3);
    ASSERT_EQ(FirstDifference(call.Run({}, &random), want), "") << call.description;
  }
}

TEST_P(Invariance, ToTheCallersFloatMode) {
  Random random(7);
  for (int trial = 0; trial < 40; ++trial) {
    Call call = GetParam().make(random, RandomShape(random, 1000));
    const Codes want = call.Run();
    call.invoke = [invoke = call.invoke](const auto&... arguments) {
      std::fenv_t saved;
      std::fegetenv(&saved);
      std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
      __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);  // Flush subnormals.
#endif
      invoke(arguments...);
      EXPECT_EQ(std::fegetround(), FE_UPWARD);
      std::fesetenv(&saved);
    };
    ASSERT_EQ(FirstDifference(call.Run(), want), "") << call.description;
  }
}

class RowInvariance : public Invariance {};

// A row gives the same result alone as among others.
TEST_P(RowInvariance, ToPositionAndTheOtherRows) {
  Random random(8);
  for (int tested = 0; tested < 30;) {
    const int64_t rows = OneOf<int64_t>(random, {5, 19, 131});
    const int64_t length = OneOf<int64_t>(random, {2, 6, 70, 600});
    Call call = GetParam().make(random, {rows, length});
    const auto is_shared_by_rows = [&](const std::optional<Operand>& input) {
      return !input || input->shape.Count() == 1 || input->shape.Count() == length;
    };
    if (call.inputs[0]->shape != Dims{rows, length} ||
        !std::all_of(call.inputs.begin() + 1, call.inputs.end(), is_shared_by_rows)) {
      continue;
    }
    ++tested;
    const Codes whole = call.Run();
    const int64_t row = Between(random, 0, rows - 1);
    Codes want(whole.begin() + row * length, whole.begin() + (row + 1) * length);
    if (call.outputs.size() == 2) want.push_back(whole[rows * length + row]);

    Codes& x = call.inputs[0]->codes;
    x = Codes(x.begin() + row * length, x.begin() + (row + 1) * length);
    call.inputs[0]->shape[0] = 1;
    for (Operand& output : call.outputs) output.shape[0] = 1;
    ASSERT_EQ(FirstDifference(call.Run(), want), "") << call.description;
  }
}

constexpr CallMaker kRowOperators[] = {{"cast", RandomCast},
                                       {"quantize", RandomQuantize},
                                       {"ascend_quant", RandomAscendQuant},
                                       {"dequantize", RandomDequantize},
                                       {"gelu_quant", RandomGeluQuant},
                                       {"dynamic_quant", RandomDynamicQuant},
                                       {"floor", RandomFloor},
                                       {"clip", RandomClip}};
constexpr CallMaker kBlockOperators[] = {{"group_quant", RandomGroupQuant},
                                         {"group_dequantize", RandomGroupDequantize},
                                         {"mx_quant", RandomMxQuant},
                                         {"mx_dequantize", RandomMxDequantize}};
const auto kOperatorName = [](const auto& info) { return info.param.name; };

INSTANTIATE_TEST_SUITE_P(Of, Invariance, testing::ValuesIn(kRowOperators), kOperatorName);
INSTANTIATE_TEST_SUITE_P(Of, RowInvariance, testing::ValuesIn(kRowOperators), kOperatorName);
INSTANTIATE_TEST_SUITE_P(OfBlocks, Invariance, testing::ValuesIn(kBlockOperators), kOperatorName);

TEST(EveryShortFloat, GivesTheDefinitionsBitsOnEveryTarget) {
  Codes all(1 << 16);
  std::iota(all.begin(), all.end(), 0);
  Random random(9);
  for (const auto make : {RandomFloor, RandomClip, RandomGeluQuant, RandomQuantize,
                          RandomAscendQuant, RandomDynamicQuant}) {
    for (int tested = 0; tested < 12;) {
      Call call = make(random, {1 << 16, 1});
      Operand& x = *call.inputs[0];
      if (Bits(x.dtype) != 16 || x.codes.size() != all.size()) continue;
      ++tested;
      x.codes = all;
      const ScopedHost definition(SimdTarget::kScalar);
      const Codes want = call.Run();
      for (const SimdTarget target : SupportedSimdTargets()) {
        const ScopedHost host(target);
        ASSERT_EQ(FirstDifference(call.Run(), want), "")
            << Name(target) << ": " << call.description;
      }
    }
  }
}

// With one column, the row's scale is |gelu(x)| / 32768, which shows every bit of the GELU.
TEST(Gelu, HasTheDefinitionsBitsOnEveryTarget) {
  for (const Dtype dtype : {Dtype::kF32, Dtype::kF16, Dtype::kBf16}) {
    Codes codes(dtype == Dtype::kF32 ? 1 << 19 : 1 << 16);
    for (size_t i = 0; i < codes.size(); ++i) codes[i] = i * 8191 & CodeMask(dtype);
    const Dims shape{std::ssize(codes), 1};
    for (const GeluForm form : {GeluForm::kErf, GeluForm::kTanh}) {
      const Call call{"",
                      {Operand{dtype, shape, codes}},
                      {{Dtype::kHif8, shape}, {Dtype::kF32, {shape[0]}}},
                      [&](const auto& in, const auto& out, const Execution&) {
                        GeluQuant(*in[0], {}, {}, out[0], out[1], {.form = form});
                      }};
      const ScopedHost definition(SimdTarget::kScalar);
      const Codes want = call.Run();
      for (const SimdTarget target : SupportedSimdTargets()) {
        const ScopedHost host(target);
        ASSERT_EQ(FirstDifference(call.Run(), want), "") << Name(target) << ' ' << Name(dtype);
      }
    }
  }
}

// An output this large is stored around the cache, after a head that reaches a cache line.
TEST(LargeOutput, IsRightAtEveryAlignment) {
  constexpr int64_t kCount = 3'300'002;
  std::vector<uint8_t> pairs(kCount / 2);
  std::iota(pairs.begin(), pairs.end(), 0);
  std::vector<int8_t> values(kCount);
  for (int64_t i = 0; i < kCount; ++i) {
    values[i] = static_cast<int8_t>(((pairs[i / 2] >> (i % 2 * 4) & 0xF) ^ 8) - 8);
  }
  const std::vector<int32_t> want(values.begin(), values.end());
  const Buffer memory(Dtype::kI32, {kCount + 16});
  for (const int offset : {0, 1, 4, 8, 60}) {
    for (const ConstView& x : {ConstView(pairs.data(), Dtype::kI4, {kCount}),
                               ConstView(values.data(), Dtype::kI8, {kCount})}) {
      std::memset(memory.data(), 0x55, memory.bytes());
      Cast(x, {memory.data() + offset, Dtype::kI32, {kCount}});
      EXPECT_EQ(std::memcmp(memory.data() + offset, want.data(), kCount * 4), 0) << offset;
      EXPECT_EQ(memory.data()[offset + kCount * 4], std::byte{0x55});
    }
  }
}

}  // namespace
}  // namespace asctwin::test
