// Each operator at 8192x4096 on one thread, beside "the copy": a memcpy of half the bytes that the
// operator reads and writes. The two take turns on buffers that are allocated and touched before.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "asctwin/asctwin.h"
#include "asctwin/ops/support.h"

namespace asctwin {
namespace {

constexpr int64_t kRows = 8192;
constexpr int64_t kColumns = 4096;

using Operator = std::function<void(const ConstView& x, const View& out)>;

Buffer Touched(Dtype dtype, const Dims& shape) {
  Buffer buffer(dtype, shape);
  std::memset(buffer.data(), 1, buffer.bytes());
  return buffer;
}

Buffer Normal(Dtype dtype, const Dims& shape, float mean, float deviation) {
  static const std::vector<float> unit = [] {
    std::vector<float> values(1'000'003);
    std::mt19937 random(1);
    std::ranges::generate(values, [&] { return std::normal_distribution<float>()(random); });
    return values;
  }();
  std::vector<float> values(shape.Count());
  for (size_t i = 0; i < values.size(); ++i) values[i] = mean + deviation * unit[i % unit.size()];
  Buffer buffer(dtype, shape);
  Cast({values.data(), Dtype::kF32, shape}, buffer.view());
  return buffer;
}

double Seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  benchmark::ClobberMemory();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void Measure(benchmark::State& state, Dtype from, Dtype to, const Operator& op) {
  const Buffer x = Normal(from, {kRows, kColumns}, 0, 2);
  const Buffer out = Touched(to, {kRows, kColumns});
  const int64_t copied = (x.bytes() + out.bytes()) / 2;
  const Buffer source = Touched(Dtype::kU8, {copied});
  const Buffer destination = Touched(Dtype::kU8, {copied});
  std::vector<double> own;
  std::vector<double> copy;
  while (state.KeepRunning()) {
    copy.push_back(Seconds([&] { std::memcpy(destination.data(), source.data(), copied); }));
    own.push_back(Seconds([&] { op(x.view(), out.view()); }));
    state.SetIterationTime(own.back());
  }
  state.counters["GB/s"] = 2e-9 * static_cast<double>(copied) / Median(own);
  state.counters["of_copy"] = Median(copy) / Median(own);
}

void Add(const std::string& name, Dtype from, Dtype to, const Operator& op) {
  const std::string label = Concat(name, "/", Name(from), "/", Name(to));
  benchmark::RegisterBenchmark(label.c_str(), Measure, from, to, op)
      ->Iterations(11)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

// Lives as long as the benchmarks that use it.
ConstView Parameter(Dtype dtype, const Dims& shape, float mean) {
  static std::vector<Buffer> parameters;
  return parameters.emplace_back(Normal(dtype, shape, mean, mean / 10)).view();
}

void AddCasts() {
  using enum Dtype;
  const auto cast = [](const ConstView& x, const View& out) { Cast(x, out); };
  for (const Dtype narrow : {kF16, kBf16, kE4m3, kE5m2, kHif8, kE2m1, kI8}) {
    Add("cast", kF32, narrow, cast);
    Add("cast", narrow, kF32, cast);
  }
  Add("cast/hybrid", kF32, kHif8,
      [](const ConstView& x, const View& out) { Cast(x, out, {.rounding = Rounding::kHybrid}); });
}

void AddQuantizers(Dtype from) {
  const std::tuple<const char*, int64_t, int> layouts[] = {
      {"tensor", 1, 1}, {"channel", kColumns, 1}, {"head", kRows, 0}};
  for (const auto& [layout, length, axis] : layouts) {
    const ConstView scale = Parameter(Dtype::kF32, {length}, 0.05F);
    const ConstView offset = Parameter(Dtype::kF32, {length}, 3);
    const auto quantize = [=, axis = axis](const ConstView& x, const View& out) {
      Quantize(x, scale, offset, out, {.axis = axis});
    };
    const auto ascend_quant = [=, axis = axis](const ConstView& x, const View& out) {
      AscendQuant(x, scale, offset, out, {.axis = axis});
    };
    const bool every_result = length == 1 && from == Dtype::kF32;
    for (const auto& [to, roundings] : support::kQuantize.results) {
      if (every_result || to == Dtype::kI8) Add(Concat("quantize/", layout), from, to, quantize);
    }
    for (const auto& [to, roundings] : support::kAscendQuant.results) {
      if (every_result || to == Dtype::kI8) {
        Add(Concat("ascend_quant/", layout), from, to, ascend_quant);
      }
    }
  }
}

void AddRowOperators(Dtype from) {
  static const Buffer row_scales = Normal(Dtype::kF32, {kRows}, 1, 0.1F);
  const ConstView scale = Parameter(Dtype::kF32, {kColumns}, 20);
  for (const GeluForm form : {GeluForm::kErf, GeluForm::kTanh}) {
    const std::string name = form == GeluForm::kErf ? "gelu_quant/erf" : "gelu_quant/tanh";
    Add(name + "/static", from, Dtype::kI8, [=](const ConstView& x, const View& y) {
      GeluQuant(x, scale, {}, y, {}, {.mode = QuantMode::kStatic, .form = form});
    });
    Add(name + "/dynamic", from, Dtype::kI8, [=](const ConstView& x, const View& y) {
      GeluQuant(x, {}, {}, y, row_scales.view(), {.form = form});
    });
  }
  Add("dynamic_quant", from, Dtype::kI8,
      [](const ConstView& x, const View& y) { DynamicQuant(x, y, row_scales.view()); });
  Add("dequantize", Dtype::kI8, from, [](const ConstView& y, const View& out) {
    Dequantize(y, row_scales.view(), {}, out, {.axis = std::nullopt});
  });
}

void AddClips(Dtype dtype) {
  const std::pair<const char*, Dims> layouts[] = {
      {"scalars", {}}, {"columns", {kColumns}}, {"rows", {kRows, 1}}};
  for (const auto& [layout, shape] : layouts) {
    const ConstView lo = Parameter(dtype, shape, -1);
    const ConstView hi = Parameter(dtype, shape, 1);
    Add(Concat("clip_by_value/", layout), dtype, dtype,
        [=](const ConstView& x, const View& out) { ClipByValue(x, lo, hi, out); });
    if (shape.rank() > 0) continue;
    Add("clamp", dtype, dtype, [=](const ConstView& x, const View& out) { Clamp(x, lo, hi, out); });
  }
}

}  // namespace
}  // namespace asctwin

int main(int argc, char** argv) {
  using namespace asctwin;
  SetNumThreads(1);
  AddCasts();
  for (const Dtype dtype : support::kActivations.Members()) {
    Add("floor", dtype, dtype, [](const ConstView& x, const View& out) { Floor(x, out); });
    AddQuantizers(dtype);
    AddRowOperators(dtype);
  }
  for (const Dtype dtype : support::kClipped.Members()) AddClips(dtype);

  benchmark::Initialize(&argc, argv);
  benchmark::AddCustomContext("SIMD target", Name(ActiveSimdTarget()));
  benchmark::RunSpecifiedBenchmarks();
}
