#include "ops/keyed_calls.h"

namespace asctwin::test {
namespace {

using enum Dtype;

constexpr Platform kSmall{3, 16384};
constexpr Platform kThe950{};

Operand Values(Dtype dtype, const Dims& shape, double size = 3) {
  static Random random(11);
  return {dtype, shape, RandomCodes(random, dtype, shape.Count(), size, 0.001)};
}

std::optional<Operand> ValuesIf(std::optional<Dtype> dtype, const Dims& shape) {
  return dtype ? std::optional(Values(*dtype, shape)) : std::nullopt;
}

Call GeluQuantCall(Dtype x, Dtype scale, const Dims& shape, int64_t scales, QuantMode mode,
                   int variant) {
  constexpr Dtype kResults[] = {kI8, kE4m3, kE5m2, kHif8};
  const bool dynamic = mode == QuantMode::kDynamic;
  Call call{Concat("gelu_quant ", Name(x), " ", shape, " by ", scales, " ", Name(scale)),
            {Values(x, shape), Values(scale, {scales}, 20),
             ValuesIf(dynamic ? std::nullopt : std::optional(scale), {scales})},
            {{kResults[variant % 4], shape}},
            [=](const auto& in, const auto& out, const Execution& execution) {
              GeluQuant(*in[0], in[1], in[2], out[0],
                        dynamic ? std::optional(out[1]) : std::nullopt,
                        {mode, variant % 3 == 0 ? GeluForm::kTanh : GeluForm::kErf, {}, execution});
            }};
  if (dynamic) call.outputs.push_back({kF32, {shape[0]}});
  return call;
}

// One for each way to cut a call across cores and into tiles.
struct ScaledShape {
  uint64_t strategy;
  Dims shape;
  int axis;  // -1 for a single scale.
  Platform platform = kSmall;
};

const ScaledShape kScaledShapes[] = {{0, {3, 5003, 2}, -1}, {1, {211, 70}, 1},
                                     {1, {2, 9002}, 1},     {1, {7, 2050}, 1},
                                     {3, {2003, 6}, 1},     {2, {13, 3, 10}, 1},
                                     {2, {4, 67, 34}, 1},   {2, {1, 101, 70}, 1},
                                     {2, {3, 2, 3002}, 1},  {2, {2, 2, 9002}, 1, {13, 16384}}};

Call ScaledCall(const ScaledShape& scaled, Dtype x, Dtype scale, std::optional<Dtype> offset,
                Dtype y) {
  const Dims scales{scaled.axis < 0 ? 1 : scaled.shape[scaled.axis]};
  return {Concat(Name(x), " ", scaled.shape, " by ", scales, " to ", Name(y)),
          {Values(x, scaled.shape), Values(scale, scales, 1), ValuesIf(offset, scales)},
          {{y, scaled.shape}},
          {}};
}

Call ClipCall(Dtype dtype, const Dims& x, const Dims& lo, const Dims& hi, bool clamp) {
  return {Concat(clamp ? "clamp " : "clip_by_value ", Name(dtype), " ", x, " ", lo, " ", hi),
          {Values(dtype, x), Values(dtype, lo), Values(dtype, hi)},
          {{dtype, ClipShape("clip", x, lo, hi)}},
          [=](const auto& in, const auto& out, const Execution& execution) {
            clamp ? Clamp(*in[0], in[1], in[2], out[0], execution)
                  : ClipByValue(*in[0], *in[1], *in[2], out[0], execution);
          }};
}

}  // namespace

std::vector<KeyedCall> GeluQuantCalls() {
  using enum QuantMode;
  constexpr std::pair<Dtype, Dtype> kPairs[] = {
      {kF16, kF16}, {kF16, kF32}, {kF32, kF32}, {kBf16, kBf16}, {kBf16, kF32}};
  std::vector<KeyedCall> calls;
  for (int pair = 0; pair < 5; ++pair) {
    const auto add = [&](uint64_t key, const Dims& shape, bool one_scale, QuantMode mode,
                         const Platform& platform) {
      calls.push_back(
          {key + pair,
           GeluQuantCall(kPairs[pair].first, kPairs[pair].second, shape, one_scale ? 1 : shape[1],
                         mode, static_cast<int>(calls.size())),
           platform});
    };
    add(1001, {7, 331}, true, kStatic, kSmall);
    add(1011, {7, 431}, false, kStatic, kSmall);
    add(1011, {126, 7}, false, kStatic, kThe950);
    add(1021, {127, 7}, false, kStatic, kThe950);
    add(1021, {151, 13}, false, kStatic, kSmall);
    add(1021, {2, 1201}, false, kStatic, kSmall);
    add(1031, {211, 3}, true, kDynamic, kSmall);
    add(1031, {23, 67}, false, kDynamic, kSmall);
    add(1031, {2, 4720}, false, kDynamic, kThe950);
    add(1041, {2, 4721}, false, kDynamic, kThe950);
    add(1041, {10, 509}, false, kDynamic, kSmall);
  }
  return calls;
}

std::vector<KeyedCall> QuantizeCalls() {
  constexpr std::pair<std::optional<Dtype>, uint64_t> kZeroPoints[] = {
      {{}, 0}, {kI8, 1}, {kU8, 2}, {kI32, 3}, {kBf16, 4}, {kF32, 9}};
  constexpr Dtype kInputs[] = {kF32, kF16, kBf16};
  constexpr Dtype kResults[] = {kI8, kU8, kI32, kE4m3, kE5m2, kHif8, kI8};
  std::vector<KeyedCall> calls;
  for (const auto& [zero_point, number] : kZeroPoints) {
    for (const ScaledShape& scaled : kScaledShapes) {
      const bool all_bf16 = zero_point == kBf16;
      Call call = ScaledCall(scaled, all_bf16 ? kBf16 : kInputs[calls.size() % 3],
                             all_bf16 ? kBf16 : kF32, zero_point, kResults[calls.size() % 7]);
      call.invoke = [](const auto& in, const auto& out, const Execution& execution) {
        Quantize(*in[0], *in[1], in[2], out[0], {1, execution});
      };
      calls.push_back({scaled.strategy + 4 * number, call, scaled.platform});
    }
  }
  return calls;
}

std::vector<KeyedCall> AscendQuantCalls() {
  using enum Rounding;
  constexpr std::pair<Rounding, uint64_t> kRoundings[] = {{kRint, 0},  {kFloor, 1}, {kCeil, 2},
                                                          {kTrunc, 3}, {kRint, 4},  {kHybrid, 5}};
  constexpr Dtype kInputs[] = {kF32, kF16, kBf16};
  std::vector<KeyedCall> calls;
  for (const auto& [mode, number] : kRoundings) {
    for (const uint64_t flags : {0, 4, 64, 68}) {
      for (const ScaledShape& scaled : kScaledShapes) {
        const Dtype x = kInputs[calls.size() % 3];
        const bool first = calls.size() % 7 < 4;
        const Dtype y = number == 5   ? kHif8
                        : number == 4 ? (first ? kE4m3 : kE5m2)
                        : first       ? kI4
                                      : kI8;
        Call call = ScaledCall(scaled, x, x, (flags & 4) != 0 ? std::optional(x) : std::nullopt, y);
        call.invoke = [flags, rounding = mode](const auto& in, const auto& out,
                                               const Execution& execution) {
          AscendQuant(*in[0], *in[1], in[2], out[0], {1, rounding, flags >= 64, execution});
        };
        calls.push_back({(scaled.strategy == 3 ? 1 : scaled.strategy) + flags + 8 * number, call,
                         scaled.platform});
      }
    }
  }
  return calls;
}

std::vector<KeyedCall> FloorCalls() {
  std::vector<KeyedCall> calls;
  for (const Dtype dtype : {kBf16, kF16, kF32}) {
    const Dims shape{23'003};
    calls.push_back({(calls.size() + 1) * 100'000'000'000'000 + 100,
                     {Concat("floor ", Name(dtype)),
                      {Values(dtype, shape)},
                      {{dtype, shape}},
                      [](const auto& in, const auto& out, const Execution& execution) {
                        Floor(*in[0], out[0], execution);
                      }},
                     kSmall});
  }
  return calls;
}

std::vector<KeyedCall> ClipCalls() {
  // The 950's UB cannot hold a third axis outside the two large ones that UB broadcast needs.
  constexpr Platform kLargeUb{2, 2 << 20};
  std::vector<KeyedCall> calls;
  for (const bool clamp : {false, true}) {
    uint64_t type_key = 0;
    for (const Dtype dtype : {kF16, kF32, kBf16, kI32, kI64}) {
      const auto add = [&](uint64_t key, const Dims& x, const Dims& lo, const Dims& hi,
                           const Platform& platform = kSmall) {
        calls.push_back({key, ClipCall(dtype, x, lo, hi, clamp), platform});
      };
      type_key += 100'000'000'000'000;
      add(2'001'100, {23'003}, {1}, {});
      add(2'000'100, {11'003}, {11'003}, {1});
      add(2'000'100, {1}, {11'003}, {11'003});
      add(type_key + 1'000'100, {7, 101, 15}, {101, 1}, {7, 1, 15});
      add(type_key + 1'000'100, {5, 1}, {2003}, {1});
      add(type_key + 1'001'100, {37, 2, 2, 2, 2, 2, 2, 2}, {2, 1, 2, 1, 2, 1, 2},
          {37, 1, 2, 1, 2, 1, 2, 1});
      if (Bits(dtype) != 16) continue;
      add(3'000'001, {2, 12288}, {2, 1}, {1}, kThe950);
      add(3'000'002, {773, 16}, {773, 1}, {16});
      add(3'000'003, {2, 88, 128}, {2, 1, 128}, {1}, kThe950);
      add(3'000'004, {5, 2, 88, 128}, {5, 1, 88, 1}, {2, 1, 128}, kLargeUb);
      add(3'000'009, {3, 2, 2, 88, 128}, {3, 1, 2, 1, 128}, {1}, kLargeUb);
    }
  }
  return calls;
}

std::vector<KeyedCall> BlockCalls() {
  std::vector<KeyedCall> calls;
  for (const int64_t axis : {1, 0}) {
    const uint64_t key = axis == 1 ? 1 : 2;
    const Dims shape = axis == 1 ? Dims{5, 2090} : Dims{2090, 6};
    // The larger blocks do not fit a buffer of the small device.
    for (const auto& [size, dtype] : {std::pair{32, kE4m3}, {96, kE2m1}, {1024, kE1m2}}) {
      const Dims blocks = MxScaleShape("", shape, axis, size);
      const auto quantize = [=, size = size](const auto& in, const auto& out,
                                             const Execution& how) {
        MxQuant(*in[0], out[0], out[1], {.axis = axis, .block_size = size, .execution = how});
      };
      const auto undo = [=, size = size](const auto& in, const auto& out, const Execution& how) {
        MxDequantize(*in[0], *in[1], out[0], {axis, size, how});
      };
      calls.push_back(
          {key,
           {"mx_quant", {Values(kF16, shape)}, {{dtype, shape}, {kE8m0, blocks}}, quantize},
           kSmall});
      calls.push_back(
          {key,
           {"mx_dequantize", {Values(dtype, shape), Values(kE8m0, blocks)}, {{kBf16, shape}}, undo},
           kSmall});
    }
    const auto to_int4 = [=](const auto& in, const auto& out, const Execution& how) {
      DynamicQuant(*in[0], out[0], out[1], {.execution = how, .axis = axis});
    };
    const Dims rows = DynamicScaleShape(shape, {.axis = axis});
    calls.push_back(
        {key,
         {"dynamic_quant", {Values(kF32, shape)}, {{kI4, shape}, {kF32, rows}}, to_int4},
         kSmall});
  }
  return calls;
}

Platform RandomPlatform(Random& random) {
  return {OneOf<int64_t>(random, {1, 2, 7, 48, 64, 64, Between(random, 1, 200)}),
          OneOf<int64_t>(random, {16384, 253952, 253952, 4 << 20, 32 * Between(random, 512, 2048),
                                  32 * Between(random, 512, 16384)})};
}

}  // namespace asctwin::test
