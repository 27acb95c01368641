// Ascend C compute on one tile in UB, beside a direct SIMD loop with the same arithmetic. Each row
// runs both in turn and reports `ratio`: the kernel's best time over the loop's.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>

#include "asctwin/device/launch.h"
#include "kernel_operator.h"

namespace {

using namespace AscendC;
namespace hn = hwy::HWY_NAMESPACE;
namespace lanes = asctwin::HWY_NAMESPACE;
using asctwin::Dtype;
using asctwin::Rounding;
using asctwin::Saturation;

constexpr uint32_t kCount = 4096;
constexpr float kScale = 0.037F;
constexpr float kCubic = 22.363861F;
constexpr float kSlope = -0.071354814F;
constexpr Reg::CastTrait kTrait = {Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                   Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<uint32_t> kWords;

using Bytes = LocalTensor<uint8_t>;
using Work = void (*)(const Bytes& y, const Bytes& x, uint32_t count);

template <class T>
T* As(const Bytes& tensor) {
  return reinterpret_cast<T*>(tensor.data());
}

ASCTWIN_INLINE void StoreInt8(int8_t* y, Reg::RegTensor<float>& x, Reg::MaskReg& mask) {
  Reg::RegTensor<int16_t> shorts;
  Reg::RegTensor<half> halves;
  Reg::RegTensor<int8_t> bytes;
  Reg::Cast<int16_t, float, kTrait>(shorts, x, mask);
  Reg::Cast<half, int16_t, kTrait>(halves, shorts, mask);
  Reg::Cast<int8_t, half, kTrait>(bytes, halves, mask);
  Reg::StoreAlign<int8_t, Reg::StoreDist::DIST_PACK4_B32>(y, bytes, mask);
}

ASCTWIN_INLINE void StoreInt8(uint8_t* y, hn::Vec<decltype(kFloats)> x) {
  const hn::Rebind<uint8_t, decltype(kWords)> d;
  const auto codes = lanes::Encode<Dtype::kI8, Rounding::kRint>(x, Saturation::kOn);
  hn::StoreU(hn::TruncateTo(d, codes), d, y);
}

void FloorKernel(const Bytes& y, const Bytes& x, uint32_t count) {
  Reg::RegTensor<float> value;
  Reg::RegTensor<uint32_t> sign;
  auto& bits = reinterpret_cast<Reg::RegTensor<uint32_t>&>(value);
  for (uint32_t at = 0; count > 0; at += 64) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(count);
    Reg::LoadAlign(value, As<float>(x) + at);
    Reg::Duplicate(sign, 0x80000000, mask);
    Reg::And(sign, sign, bits, mask);
    Reg::Truncate<float, RoundMode::CAST_FLOOR>(value, value, mask);
    Reg::Or(bits, bits, sign, mask);
    Reg::StoreAlign(As<float>(y) + at, value, mask);
  }
}

void FloorLoop(const Bytes& y, const Bytes& x, uint32_t count) {
  const float* const from = As<float>(x);
  float* const to = As<float>(y);
  for (uint32_t at = 0; at < count; at += hn::Lanes(kFloats)) {
    const auto value = hn::LoadU(kFloats, from + at);
    hn::StoreU(hn::CopySign(lanes::Canonical(hn::Floor(value)), value), kFloats, to + at);
  }
}

void QuantizeKernel(const Bytes& y, const Bytes& x, uint32_t count) {
  Reg::RegTensor<float> value;
  Reg::RegTensor<float> scale;
  Reg::Duplicate(scale, kScale);
  for (uint32_t at = 0; count > 0; at += 64) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(count);
    Reg::LoadAlign(value, As<float>(x) + at);
    Reg::Div(value, value, scale, mask);
    Reg::Adds(value, value, 3.0F, mask);
    StoreInt8(As<int8_t>(y) + at, value, mask);
  }
}

void QuantizeLoop(const Bytes& y, const Bytes& x, uint32_t count) {
  const float* const from = As<float>(x);
  uint8_t* const to = y.data();
  for (uint32_t at = 0; at < count; at += hn::Lanes(kFloats)) {
    const auto value = lanes::DivAnyNan(hn::LoadU(kFloats, from + at), hn::Set(kFloats, kScale));
    StoreInt8(to + at, hn::Add(value, hn::Set(kFloats, 3.0F)));
  }
}

void GeluKernel(const Bytes& y, const Bytes& x, uint32_t count) {
  Reg::RegTensor<half> narrow;
  Reg::RegTensor<float> value;
  Reg::RegTensor<float> t;
  for (uint32_t at = 0; count > 0; at += 64) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(count);
    Reg::LoadAlign<half, Reg::LoadDist::DIST_UNPACK_B16>(narrow, As<half>(x) + at);
    Reg::Cast<float, half, kTrait>(value, narrow, mask);
    Reg::Mul(t, value, value, mask);
    Reg::Mul(t, t, value, mask);
    Reg::Axpy(t, value, kCubic, mask);
    Reg::Muls(t, t, kSlope, mask);
    Reg::Exp(t, t, mask);
    Reg::Adds(t, t, 1.0F, mask);
    Reg::Div(value, value, t, mask);
    Reg::Muls(value, value, 20.0F, mask);
    StoreInt8(As<int8_t>(y) + at, value, mask);
  }
}

void GeluLoop(const Bytes& y, const Bytes& x, uint32_t count) {
  const hn::Rebind<hwy::float16_t, decltype(kFloats)> d;
  const auto* const from = As<hwy::float16_t>(x);
  uint8_t* const to = y.data();
  for (uint32_t at = 0; at < count; at += hn::Lanes(kFloats)) {
    const auto value = hn::PromoteTo(kFloats, hn::LoadU(d, from + at));
    const auto t =
        lanes::Fma(value, hn::Set(kFloats, kCubic), hn::Mul(hn::Mul(value, value), value));
    const auto divisor =
        hn::Add(lanes::Exp(hn::Mul(t, hn::Set(kFloats, kSlope))), hn::Set(kFloats, 1.0F));
    StoreInt8(to + at, hn::Mul(lanes::DivAnyNan(value, divisor), hn::Set(kFloats, 20.0F)));
  }
}

void ClipKernel(const Bytes& y, const Bytes& x, uint32_t count) {
  Mins(y.ReinterpretCast<float>(), x.ReinterpretCast<float>(), 2.0F, count);
  Maxs(y.ReinterpretCast<float>(), y.ReinterpretCast<float>(), -1.0F, count);
}

void ClipLoop(const Bytes& y, const Bytes& x, uint32_t count) {
  const float* const from = As<float>(x);
  float* const to = As<float>(y);
  for (uint32_t at = 0; at < count; at += hn::Lanes(kFloats)) {
    const auto value = hn::LoadU(kFloats, from + at);
    const auto clipped = hn::Max(hn::Min(value, hn::Set(kFloats, 2.0F)), hn::Set(kFloats, -1.0F));
    hn::StoreU(hn::IfThenElse(hn::IsNaN(value), hn::Set(kFloats, asctwin::kF32Nan), clipped),
               kFloats, to + at);
  }
}

void AddHalvesKernel(const Bytes& y, const Bytes& x, uint32_t count) {
  Adds(y.ReinterpretCast<half>(), x.ReinterpretCast<half>(), half(3), count);
}

void AddHalvesLoop(const Bytes& y, const Bytes& x, uint32_t count) {
  const hn::Rebind<hwy::float16_t, decltype(kFloats)> d;
  const auto* const from = As<hwy::float16_t>(x);
  auto* const to = As<hwy::float16_t>(y);
  for (uint32_t at = 0; at < count; at += hn::Lanes(kFloats)) {
    const auto sum =
        hn::Add(hn::PromoteTo(kFloats, hn::LoadU(d, from + at)), hn::Set(kFloats, 3.0F));
    hn::StoreU(hn::DemoteTo(d, lanes::Canonical(sum)), d, to + at);
  }
}

double Seconds(Work work, const Bytes& y, const Bytes& x, uint32_t count) {
  constexpr int kCalls = 16;
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < kCalls; ++i) {
    benchmark::DoNotOptimize(work);
    work(y, x, count);
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / kCalls;
}

template <class T>
void Compare(benchmark::State& state, Work kernel, Work loop, uint32_t count = kCount) {
  const auto failure = asctwin::device::Launch({}, [&] {
    constexpr uint32_t kBytes = kCount * sizeof(float);
    // Apart by a multiple of the page size, loads would seem to depend on the stores.
    const Bytes x(TPosition::VECIN, 0, kBytes);
    const Bytes got(TPosition::VECOUT, kBytes + 2048, kBytes);
    const Bytes expected(TPosition::VECOUT, 3 * kBytes + 2048, kBytes);
    for (uint32_t i = 0; i < kCount; ++i) As<T>(x)[i] = 4 * std::sin(static_cast<float>(i));
    std::memset(got.data(), 0, kBytes);
    std::memset(expected.data(), 0, kBytes);
    double best_kernel = INFINITY;
    double best_loop = INFINITY;
    while (state.KeepRunning()) {
      best_kernel = std::min(best_kernel, Seconds(kernel, got, x, count));
      best_loop = std::min(best_loop, Seconds(loop, expected, x, count));
    }
    if (std::memcmp(got.data(), expected.data(), kBytes) != 0)
      state.SkipWithError("the results differ");
    state.counters["kernel_ns"] = best_kernel * 1e9;
    state.counters["loop_ns"] = best_loop * 1e9;
    state.counters["ratio"] = best_kernel / best_loop;
  });
  if (failure) state.SkipWithError(failure->message.c_str());
}

void Floats(benchmark::State& state, Work kernel, Work loop) {
  Compare<float>(state, kernel, loop);
}
void Halves(benchmark::State& state, Work kernel, Work loop) { Compare<half>(state, kernel, loop); }
void Floats208(benchmark::State& state, Work kernel, Work loop) {
  Compare<float>(state, kernel, loop, 208);
}

BENCHMARK_CAPTURE(Floats, register_floor, FloorKernel, FloorLoop);
BENCHMARK_CAPTURE(Floats, register_quantize, QuantizeKernel, QuantizeLoop);
BENCHMARK_CAPTURE(Halves, register_gelu_quant, GeluKernel, GeluLoop);
BENCHMARK_CAPTURE(Floats, tensor_clip, ClipKernel, ClipLoop);
BENCHMARK_CAPTURE(Halves, tensor_add, AddHalvesKernel, AddHalvesLoop);
BENCHMARK_CAPTURE(Floats208, tensor_clip, ClipKernel, ClipLoop);

}  // namespace

BENCHMARK_MAIN();
