// Proves, on every SIMD target of this machine, what the host engine's shortcuts to int8 rest on.
#include <algorithm>
#include <bit>
#include <cmath>
#include <iostream>
#include <numeric>

#include "asctwin/numerics/math.h"
#include "asctwin/numerics/simd_target.h"
#include "ops/gelu_quant/stages.h"

namespace asctwin {
namespace {

template <class T>
using Tile = std::array<T, kTileElements>;

template <class T>
std::byte* BytesOf(Tile<T>& tile) {
  return reinterpret_cast<std::byte*>(tile.data());
}

// Every f32: the negative ones, then the others from zero up.
template <class Fn>
void ForAllInputs(const Fn& fn) {
  alignas(kCacheLineBytes) Tile<uint32_t> inputs;
  for (int64_t first = 0; first < int64_t{1} << 32; first += kTileElements) {
    std::iota(inputs.begin(), inputs.end(), static_cast<uint32_t>(first) ^ 0x80000000U);
    fn(TileInput(inputs.data()), F32FromBits(inputs[0]));
  }
}

// Magnitudes order as their bits do, and NaN's bits are the largest.
int32_t SizeBits(float x) { return std::bit_cast<int32_t>(x) & INT32_MAX; }

int Descents(const Tile<float>& values) {
  int descents = 0;
  for (int i = 1; i < kTileElements; ++i) descents += values[i] < values[i - 1] ? 1 : 0;
  return descents;
}

bool SweepGelu(GeluForm form) {
  constexpr float kScale = 17.3F;
  constexpr float kOffset = -20.4F;
  const UniformOperand one(1), scale(kScale), offset(kOffset);
  const ActivationKernel activate = ActivationKernelFor(Dtype::kF32, form);
  const TileScaler round(Dtype::kF32, ScaleFormula::kMultiply, Dtype::kI8, Rounding::kRint);
  const GeluEstimator estimator = GeluEstimatorFor(Dtype::kF32).value();
  const EstimateWindow window = EstimateWindow::For(form, 1, kScale, -kOffset).value();
  int32_t largest_error = 0;
  int32_t highest = 0;  // The largest magnitude so far, at finite inputs.
  float rises_from = 0;
  int64_t wrong_grains = 0;
  ForAllInputs([&](TileInput x, float first) {
    alignas(kCacheLineBytes) Tile<float> exact, estimates;
    activate(x, one.tile(), kNoOffsets.tile(), BytesOf(exact), kTileElements);
    estimator.estimate(form, x, one.tile(), BytesOf(estimates), kTileElements);
    int32_t error = 0;
    int32_t top = 0;
    for (int i = 0; i < kTileElements; ++i) {
      const int32_t if_finite = SizeBits(estimates[i]) < SizeBits(kF32Infinity) ? -1 : 0;
      error = std::max(error, SizeBits(estimates[i] - exact[i]) & if_finite);
      top = std::max(top, SizeBits(exact[i]));
    }
    largest_error = std::max(largest_error, error);
    if (std::isfinite(first)) {
      if (first > 0 && (SizeBits(exact[0]) < highest || Descents(exact) > 0)) {
        rises_from = F32FromBits(BitsOf(first) + kTileElements);
      }
      highest = std::max(highest, top);
    }

    Tile<int8_t> got, want;
    const Doubts doubts = estimator.round(form, x, scale.tile(), offset.tile(), window,
                                          {BytesOf(got)}, kTileElements);
    round(exact.data(), scale.tile(), offset.tile(), {BytesOf(want)}, kTileElements);
    for (int64_t at = 0; at < kTileElements; at += kTileGrain) {
      const bool in_doubt = (doubts >> at / kTileGrain & 1) != 0;
      wrong_grains += !in_doubt && std::memcmp(&got[at], &want[at], kTileGrain) != 0 ? 1 : 0;
    }
  });
  const auto error = std::bit_cast<float>(largest_error);
  std::cout << (form == GeluForm::kErf ? "  erf" : "  tanh") << " GELU: the estimate is within "
            << error << " (allowed: " << GeluEstimateError(form) << "), it rises from "
            << rises_from << " (allowed: " << kGeluRisesFrom << "), and " << wrong_grains
            << " grains are wrong" << std::endl;
  return error <= GeluEstimateError(form) && rises_from <= kGeluRisesFrom &&
         highest < SizeBits(kF32Infinity) && wrong_grains == 0;
}

// Of an odd number, modulo 2^32. Each of Newton's steps doubles the bits that are right.
uint32_t Inverse(uint32_t odd) {
  uint32_t inverse = odd;
  for (int step = 0; step < 4; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

// Before its last rounding, the corrected quotient is within a hair over 2^-46 of the true one,
// relatively. So it can go wrong only that near the midpoint of two floats. For 24-bit significands
// x and s, that means x * 2^k = m * s + d for a 25-bit m, k of 24 or 25, and 0 < |d| <= 8. This
// calls fn(x, s) for all such pairs.
template <class Fn>
void ForHardQuotients(const Fn& fn) {
  constexpr int64_t kLeast = 1 << 23;
  for (int64_t s = kLeast; s < 2 * kLeast; ++s) {
    const int twos = std::countr_zero(static_cast<uint32_t>(s));
    const int64_t inverse = Inverse(s >> twos);
    for (int64_t d = -8; d <= 8; ++d) {
      if (d == 0 || (d >> twos << twos) != d) continue;
      for (const int k : {24, 25}) {
        const int64_t period = int64_t{1} << (k - twos);
        for (int64_t m = -(d >> twos) * inverse & (period - 1); m < 4 * kLeast; m += period) {
          const int64_t x = (m * s + d) >> k;
          if (m >= 2 * kLeast && x >= kLeast && x < 2 * kLeast) fn(x, s);
        }
      }
    }
  }
}

// Each quotient is scaled to a whole number and offset by the right one, so its code is its error.
bool SweepHardQuotients() {
  const TileScaler divide(Dtype::kF32, ScaleFormula::kDivideUnflushed, Dtype::kI8, Rounding::kRint);
  Tile<float> xs{}, scales{}, reciprocals{}, offsets{};
  int64_t tried = 0;
  int64_t wrong = 0;
  const auto try_tile = [&] {
    for (int i = 0; i < kTileElements; ++i) {
      reciprocals[i] = 1 / scales[i];
      offsets[i] = -(xs[i] / scales[i]);
    }
    Tile<int8_t> errors;
    divide(xs.data(), {BytesOf(scales), -1}, {BytesOf(reciprocals), -1}, {BytesOf(offsets), -1},
           {BytesOf(errors)}, kTileElements);
    wrong += kTileElements - std::ranges::count(errors, 0);
  };
  ForHardQuotients([&](int64_t x, int64_t s) {
    xs[tried % kTileElements] = static_cast<float>(x << 24);
    scales[tried % kTileElements] = static_cast<float>(s);
    if (++tried % kTileElements == 0) try_tile();
  });
  try_tile();
  std::cout << "  quotients near a midpoint, for every divisor: " << wrong << " of " << tried
            << " are wrong" << std::endl;
  return wrong == 0;
}

// This covers what significands alone do not: overflow, underflow, infinity and NaN.
bool SweepDividends(float divisor) {
  const TileScaler quick(Dtype::kF32, ScaleFormula::kDivideUnflushed, Dtype::kI8, Rounding::kRint);
  const TileScaler plain(Dtype::kF32, ScaleFormula::kDivide, Dtype::kI8, Rounding::kRint);
  const UniformOperand scale(divisor), tie(0.5F);
  int64_t wrong_tiles = 0;
  ForAllInputs([&](TileInput x, float) {
    Tile<int8_t> got, want;
    quick(x, scale.tile(), tie.tile(), {BytesOf(got)}, kTileElements);
    plain(x, scale.tile(), tie.tile(), {BytesOf(want)}, kTileElements);
    wrong_tiles += std::memcmp(got.data(), want.data(), kTileElements) != 0 ? 1 : 0;
  });
  std::cout << "  every x / " << divisor << " + 0.5: " << wrong_tiles << " tiles are wrong"
            << std::endl;
  return wrong_tiles == 0;
}

bool SweepAllTargets() {
  bool holds = true;
  for (const SimdTarget target : SupportedSimdTargets()) {
    if (target == SimdTarget::kScalar) continue;
    SetSimdTarget(Name(target));
    std::cout << Name(target) << std::endl;
    for (const GeluForm form : {GeluForm::kErf, GeluForm::kTanh}) holds &= SweepGelu(form);
    holds &= SweepHardQuotients();
    for (const float divisor : {1.1F * kLeastPlainScale, -0.9F / kLeastPlainScale}) {
      holds &= SweepDividends(divisor);
    }
  }
  return holds;
}

}  // namespace
}  // namespace asctwin

int main() {
  try {
    return asctwin::SweepAllTargets() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
