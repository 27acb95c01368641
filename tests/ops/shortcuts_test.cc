// Inputs built against the host engine's shortcuts, which the scalar target does not take.
#include <gtest/gtest.h>

#include <cmath>

#include "ops/random_call.h"

namespace asctwin::test {
namespace {

using Values = std::vector<double>;

constexpr Dtype kActivationTypes[] = {Dtype::kF32, Dtype::kF32, Dtype::kF16, Dtype::kBf16};
// Whole tiles, a tail, and a row that exceeds UB.
constexpr int64_t kRowLengths[] = {256, 300, 1024, 2111, 4800};

double Uniform(Random& random, double low, double high) {
  return std::uniform_real_distribution(low, high)(random);
}

Values UniformValues(Random& random, int64_t count, double low, double high) {
  Values values(count);
  for (double& value : values) value = static_cast<float>(Uniform(random, low, high));
  return values;
}

Operand OperandOf(Dtype dtype, const Dims& shape, const Values& values) {
  Operand operand{dtype, shape};
  for (const double value : values) operand.codes.push_back(CodeOf(value, dtype));
  return operand;
}

// A number that is a tie between two codes, or off one by anything from 2^-24 to 2^-10.
double NearTie(Random& random, int64_t lowest, int64_t highest) {
  const double miss =
      std::ldexp(Uniform(random, -1, 1), static_cast<int>(Between(random, -24, -10)));
  return static_cast<double>(Between(random, lowest, highest)) + 0.5 + miss;
}

void AddOddValues(Random& random, Values& values, int count) {
  for (int i = 0; i < count; ++i) {
    values[random() % values.size()] =
        OneOf<double>(random, {NAN, -NAN, INFINITY, -INFINITY, 3e38, -3e38, 6e4, 1e-40, -0.0});
  }
}

double GeluInDouble(GeluForm form, double x) {
  if (form == GeluForm::kErf) return x * std::erfc(-x * std::sqrt(0.5)) / 2;
  return x * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2;
}

// An x whose GELU is `wanted`, or the nearest that it gets. Below zero there are two.
double InverseGelu(Random& random, GeluForm form, double wanted) {
  double below = -0.75;
  double above = wanted < 0 && random() % 2 == 0 ? -6 : wanted + 1;
  for (int step = 0; step < 30; ++step) {
    const double middle = (below + above) / 2;
    (GeluInDouble(form, middle) < wanted ? below : above) = middle;
  }
  return below;
}

void ExpectTheDefinition(const Call& call, Random& random) {
  const ScopedHost definition(SimdTarget::kScalar);
  const Codes want = call.Run();
  for (const SimdTarget target : SupportedSimdTargets()) {
    if (target == SimdTarget::kScalar) continue;
    const ScopedHost host(target);
    EXPECT_EQ(FirstDifference(call.Run({}, random() % 8 == 0 ? &random : nullptr), want), "")
        << Name(target) << ", trial " << call.description;
  }
}

TEST(Shortcuts, QuantizeOnTies) {
  Random random(1);
  for (int trial = 0; trial < 48; ++trial) {
    const int axis = trial % 2;
    const Dims shape = axis == 0 ? Dims{3, OneOf(random, kRowLengths)} : Dims{33, 130};
    const int64_t count = trial % 3 == 0 ? 1 : shape[axis];
    const double size = OneOf<double>(random, {1, 1, -1, 0x1p-59, 0x1p59, 0x1p-100, 0x1p120});
    const Values scales = UniformValues(random, count, 0.01 * size, size);
    const Values offsets = UniformValues(random, count, trial < 24 ? 0 : -100, 0);
    Values x(shape.Count());
    for (int64_t i = 0; i < shape.Count(); ++i) {
      const int64_t channel = (axis == 0 ? i / shape[1] : i) % count;
      x[i] = (NearTie(random, -130, 130) - offsets[channel]) * scales[channel];
    }
    AddOddValues(random, x, trial % 5);
    ExpectTheDefinition(
        {std::to_string(trial),
         {OperandOf(OneOf(random, kActivationTypes), shape, x),
          OperandOf(Dtype::kF32, {count}, scales), OperandOf(Dtype::kF32, {count}, offsets)},
         {{Dtype::kI8, shape}},
         [&](const auto& in, const auto& out, const Execution&) {
           Quantize(*in[0], *in[1], in[2], out[0], {.axis = axis});
         }},
        random);
  }
}

TEST(Shortcuts, DynamicQuantOnTies) {
  Random random(2);
  for (int trial = 0; trial < 24; ++trial) {
    const Dims shape{5, OneOf(random, kRowLengths)};
    Values x(shape.Count());
    for (int64_t start = 0; start < shape.Count(); start += shape[1]) {
      const double peak =
          Uniform(random, 1, 9) * OneOf<double>(random, {1, -1, -1, 0, 1e-6, 1e-38, 1e30});
      for (int64_t i = 0; i < shape[1]; ++i) x[start + i] = NearTie(random, -127, 126) * peak / 127;
      x[start + OneOf(random, {Between(random, 0, shape[1] - 1), shape[1] - 1})] = peak;
    }
    AddOddValues(random, x, trial % 3);
    ExpectTheDefinition({std::to_string(trial),
                         {OperandOf(OneOf(random, kActivationTypes), shape, x)},
                         {{Dtype::kI8, shape}, {Dtype::kF32, {shape[0]}}},
                         [](const auto& in, const auto& out, const Execution&) {
                           DynamicQuant(*in[0], out[0], out[1]);
                         }},
                        random);
  }
}

// Most trials have so few ties that the estimate stays in use.
int64_t TieSpacing(Random& random) { return OneOf<int64_t>(random, {7, 200, 400, 400, 400}); }

TEST(Shortcuts, StaticGeluQuantOnTies) {
  Random random(3);
  for (int trial = 0; trial < 60; ++trial) {
    const GeluForm form = OneOf(random, {GeluForm::kErf, GeluForm::kTanh});
    const Dims shape{4, OneOf(random, kRowLengths)};
    const int64_t count = trial % 2 == 0 ? 1 : shape[1];
    const double size = OneOf<double>(random, {2, 30, -30, 150, 3000});
    const Values scales = UniformValues(random, count, size / 2, size);
    const Values offsets = UniformValues(random, count, -OneOf<double>(random, {0, 90, 2000}), 0);
    Values x = UniformValues(random, shape.Count(), -6, 6);
    for (int64_t i = 0, spacing = TieSpacing(random); i < shape.Count(); i += spacing) {
      const double plain = GeluInDouble(form, x[i]) * scales[i % count] + offsets[i % count];
      const auto code = std::clamp<int64_t>(std::lround(plain), -129, 127);
      x[i] = InverseGelu(random, form,
                         (NearTie(random, code, code) - offsets[i % count]) / scales[i % count]);
    }
    AddOddValues(random, x, trial % 5);
    ExpectTheDefinition(
        {std::to_string(trial),
         {OperandOf(OneOf(random, kActivationTypes), shape, x),
          OperandOf(Dtype::kF32, {count}, scales), OperandOf(Dtype::kF32, {count}, offsets)},
         {{Dtype::kI8, shape}},
         [&](const auto& in, const auto& out, const Execution&) {
           GeluQuant(*in[0], in[1], in[2], out[0], {}, {.mode = QuantMode::kStatic, .form = form});
         }},
        random);
  }
}

// Beside its ties, a row has rivals for its peak that the estimate cannot tell apart.
TEST(Shortcuts, DynamicGeluQuantOnTies) {
  Random random(4);
  for (int trial = 0; trial < 60; ++trial) {
    const GeluForm form = OneOf(random, {GeluForm::kErf, GeluForm::kTanh});
    const Dims shape{6, OneOf(random, kRowLengths)};
    const int64_t count = trial % 2 == 0 ? 1 : shape[1];
    const double size = OneOf<double>(random, {1, 1, 1, -3, 1e-30, 1e37});
    Values scales = UniformValues(random, count, size / 2, size);
    AddOddValues(random, scales, trial % 7 == 0 ? 1 : 0);
    Values x;
    for (int64_t row = 0; row < shape[0]; ++row) {
      const double top = Uniform(random, 1, 2) * OneOf<double>(random, {0.1, 0.5, 1, 2, 4, 40});
      const double peak = GeluInDouble(form, top) * size;
      Values values = UniformValues(random, shape[1], -5, top * 0.9);
      const auto place = [&](double scaled) {
        const int64_t i = Between(random, 0, shape[1] - 1);
        values[i] = InverseGelu(random, form, scaled / scales[i % count]);
      };
      for (int64_t left = shape[1] / TieSpacing(random); left >= 0; --left) {
        place(NearTie(random, -3, OneOf<int64_t>(random, {3, 126})) * peak / 127);
      }
      for (int left = OneOf(random, {1, 2, 3, 40}); left > 0; --left) {
        place(peak * Uniform(random, 1 - 3e-7, 1));
      }
      x.insert(x.end(), values.begin(), values.end());
    }
    AddOddValues(random, x, trial % 3);
    ExpectTheDefinition({std::to_string(trial),
                         {OperandOf(OneOf(random, kActivationTypes), shape, x),
                          OperandOf(Dtype::kF32, {count}, scales)},
                         {{Dtype::kI8, shape}, {Dtype::kF32, {shape[0]}}},
                         [&](const auto& in, const auto& out, const Execution&) {
                           GeluQuant(*in[0], in[1], {}, out[0], out[1], {.form = form});
                         }},
                        random);
  }
}

// Such a result is stored around the cache, so each row starts with a short tile of its own length.
TEST(Shortcuts, LargeResultHasTheSameRows) {
  Random random(6);
  const Dims shape{1400, 9001};
  const Operand row = OperandOf(Dtype::kF32, {shape[1]}, UniformValues(random, shape[1], -7, 7));
  const Tensor x(row.dtype, row.shape, row.codes);
  const Buffer y(Dtype::kI8, shape), scales(Dtype::kF32, {shape[0]});
  const Buffer want(Dtype::kI8, row.shape), want_scale(Dtype::kF32, {});
  for (const bool has_gelu : {false, true}) {
    const auto quantize = [&](const ConstView& from, const View& to, const View& scale) {
      has_gelu ? GeluQuant(from, {}, {}, to, scale) : DynamicQuant(from, to, scale);
    };
    quantize(BroadcastTo(x.view(), shape), y.view(), scales.view());
    const ScopedHost definition(SimdTarget::kScalar);
    quantize(x.view(), want.view(), want_scale.view());
    for (int64_t i = 0; i < shape[0]; ++i) {
      ASSERT_EQ(std::memcmp(y.data() + i * shape[1], want.data(), shape[1]), 0) << i;
      ASSERT_EQ(std::memcmp(scales.data() + i * 4, want_scale.data(), 4), 0) << i;
    }
  }
}

// A lone NaN or zero, anywhere among ordinary numbers.
TEST(Shortcuts, FloorClipsAndCastsWithFewOddValues) {
  Random random(5);
  for (int trial = 0; trial < 300; ++trial) {
    const Dims shape{200};
    const Dims bound_shape = trial % 2 == 0 ? Dims{1} : shape;
    Values x = UniformValues(random, shape[0], -2, 2);
    Values lo = UniformValues(random, bound_shape[0], -1, 0.5);
    Values hi = UniformValues(random, bound_shape[0], -0.5, 1);
    for (int turn = 0; turn < 2; ++turn) {
      const int64_t i = Between(random, 0, shape[0] - 1);
      for (Values* values : {&x, &lo, &hi}) {
        double& value = (*values)[i % values->size()];
        value = OneOf<double>(random, {value, value, value, 0.0, 0.0, -0.0, -0.0, -NAN});
      }
    }
    const Operand result{Dtype::kF32, shape};
    ExpectTheDefinition({std::to_string(trial),
                         {OperandOf(Dtype::kF32, shape, x), OperandOf(Dtype::kF32, bound_shape, lo),
                          OperandOf(Dtype::kF32, bound_shape, hi)},
                         {result, result, result, {Dtype::kF16, shape}, {Dtype::kBf16, shape}},
                         [](const auto& in, const auto& out, const Execution&) {
                           Floor(*in[0], out[0]);
                           Clamp(*in[0], in[1], in[2], out[1]);
                           for (const int i : {2, 3, 4}) Cast(*in[0], out[i]);
                           ClipByValue(out[2], *in[1], *in[2], out[2]);
                         }},
                        random);
  }
}

}  // namespace
}  // namespace asctwin::test
