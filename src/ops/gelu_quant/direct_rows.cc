#include "ops/gelu_quant/direct_rows.h"

#include "asctwin/numerics/math.h"
#include "asctwin/numerics/simd_target.h"

namespace asctwin {
namespace {

// Shorter rows are quicker in batches.
constexpr int64_t kShortestDirectRow = 256;
// Rounding such a row prefetches the whole of the next.
constexpr int64_t kMostCachedRowBytes = 32 << 10;

// The tail of a row is a tile of its own, since only it must be copied.
int64_t WholeGrainsOf(int64_t count) {
  return count < kTileGrain ? count : RoundDown(count, kTileGrain);
}

}  // namespace

bool DirectRowQuantizer::Suits(const GeluQuantStages& stages) {
  return stages.problem.x.shape.back() >= kShortestDirectRow &&
         ActiveSimdTarget() != SimdTarget::kScalar && (stages.estimator || !stages.problem.form);
}

DirectRowQuantizer::DirectRowQuantizer(const GeluQuantStages& stages, const View& out_scale)
    : stages_(stages),
      length_(stages.problem.x.shape.back()),
      from_(stages.problem.x.dtype),
      has_one_scale_(!stages.problem.scale || stages.problem.scale->Count() == 1),
      row_stays_cached_(length_ * ItemBytes(from_) <= kMostCachedRowBytes),
      widen_extremes_(ExtremesKernelFor(from_)),
      round_and_scan_(!stages.problem.form && stages.problem.y.dtype == Dtype::kI8
                          ? RoundAndScanKernelFor(from_)
                          : nullptr),
      activate_f32_(ActivationKernelFor(Dtype::kF32, stages.problem.form)),
      divider_(stages.problem.form ? Dtype::kF32 : from_, stages.problem),
      rounder_(stages),
      scanned_x_(stages.problem.x),
      scanned_scales_(stages.scale.view()),
      x_(stages.problem.x),
      scales_(stages.scale.view()),
      y_(stages.problem.y),
      out_scale_(out_scale) {}

int64_t DirectRowQuantizer::Run(int64_t first_row, int64_t end_row) {
  for (TileReader* reader : {&scanned_x_, &scanned_scales_, &x_, &scales_}) {
    reader->Seek(first_row * length_);
  }
  y_.Seek(first_row * length_);
  out_scale_.Seek(first_row);
  rounder_.EndRest();
  for (int64_t row = first_row; row < end_row; ++row) {
    if (rounder_.IsResting()) return row;
    const std::optional<float> peak = FindPeak();
    if (!peak) return row;
    float scale = WriteScale(*peak);
    for (; round_and_scan_ != nullptr && row + 1 < end_row && scale > 0 && !IsExtremeScale(scale);
         ++row) {
      scale = WriteScale(RoundRowAndScanNext(scale));
    }
    RoundRow(scale);
  }
  return end_row;
}

float DirectRowQuantizer::WriteScale(float peak) {
  float scale = peak;
  stages_.TurnPeaksIntoScales(&scale, 1);
  out_scale_.Scatter(reinterpret_cast<const std::byte*>(&scale), 1);
  return scale;
}

std::optional<float> DirectRowQuantizer::FindPeak() {
  const std::optional<float> peak = has_one_scale_ ? PeakFromExtremes() : PeakFromEstimates();
  return peak ? std::optional(Max(*peak, tail_peak_)) : std::nullopt;
}

// Calls fn(x, scales, count) on the row's whole grains while it returns true. Under one scale, the
// count may exceed a tile.
template <class Fn>
void DirectRowQuantizer::ScanRow(const Fn& fn) {
  tail_peak_ = 0;
  for (int64_t left = length_, count = 0; left > 0; left -= count) {
    count = WholeGrainsOf(std::min(left, kTileElements));
    if (has_one_scale_) count = LongCount(count, std::min(left, scanned_x_.LongestCount()));
    TileInput x = scanned_x_.Read(count);
    x.prefetch &= !row_stays_cached_;
    const OperandTile scales = scanned_scales_.ReadOperand(count);
    if (count < kTileGrain) {
      tail_peak_ = ExactPeak(x, scales, count);
    } else if (!fn(x, scales, count)) {
      return;
    }
  }
}

// Under one scale, the highest x has the peak, unless it is low or the row has NaN or infinity.
std::optional<float> DirectRowQuantizer::PeakFromExtremes() {
  Extremes extremes;
  ScanRow([&](TileInput x, OperandTile, int64_t count) {
    widen_extremes_(x, count, extremes);
    return true;
  });
  if (!stages_.problem.form) return extremes.magnitude;
  const bool is_finite = LargerMagnitude(extremes.magnitude, stages_.largest_scale) < kF32Infinity;
  if (!is_finite || extremes.highest < kGeluRisesFrom) return std::nullopt;
  float values[kTileGrain];
  std::ranges::fill(values, extremes.highest);
  activate_f32_(values, UniformOperand(stages_.largest_scale).tile(), kNoOffsets.tile(),
                reinterpret_cast<std::byte*>(values), kTileGrain);
  return values[0];
}

// Only a grain whose estimate comes within the error of the best can have the peak.
std::optional<float> DirectRowQuantizer::PeakFromEstimates() {
  constexpr float kRoundings = 0x1p-21F;  // Ample for the products, and the sums below.
  const float error =
      GeluEstimateError(*stages_.problem.form) * stages_.largest_scale + kF32MinNormal;
  int64_t exact_grains_left = 2 + length_ / (kTileElements / 2);
  float peak = 0;
  ScanRow([&](TileInput x, OperandTile scales, int64_t count) {
    alignas(kCacheLineBytes) float estimates[kTileElements];
    float peaks[kTileElements / kTileGrain];
    const int64_t grains = count / kTileGrain;
    stages_.estimator->estimate(*stages_.problem.form, x, scales,
                                reinterpret_cast<std::byte*>(estimates), count);
    find_peaks_(estimates, grains, kTileGrain, peaks);
    float best = 0;
    for (int64_t i = 0; i < grains; ++i) best = LargerMagnitude(best, peaks[i]);
    const float reached = std::max(best * (1 - kRoundings) - error, peak);
    const float needed = (reached - error) * (1 - kRoundings);
    for (int64_t i = 0; i < grains; ++i) {
      if (peaks[i] < needed && best < kF32Infinity) continue;
      if (--exact_grains_left < 0) return false;
      const int64_t first = i * kTileGrain;
      peak =
          Max(peak, ExactPeak(x.From(first, from_), scales.From(first, Dtype::kF32), kTileGrain));
    }
    return true;
  });
  return exact_grains_left < 0 ? std::nullopt : std::optional(peak);
}

// Of at most one grain.
float DirectRowQuantizer::ExactPeak(TileInput in, OperandTile scales, int64_t count) const {
  alignas(kCacheLineBytes) float values[kTileGrain];
  stages_.activate(in, scales, kNoOffsets.tile(), reinterpret_cast<std::byte*>(values), kTileGrain);
  float peak = 0;
  find_peaks_(values, 1, count, &peak);
  return peak;
}

void DirectRowQuantizer::RoundRow(float scale) {
  const bool is_extreme = IsExtremeScale(scale);
  const TileScaler& divider = divider_.For(is_extreme);
  const UniformOperand divisor(scale);
  const auto divide = [&](TileInput values, TileOutput out, int64_t count) {
    divider(values, divisor.tile(), kNoOffsets.tile(), out, count);
  };
  const std::optional<GeluForm> form = stages_.problem.form;
  std::optional<EstimateWindow> window;
  if (form && !is_extreme) window = EstimateWindow::For(*form, scale, stages_.largest_scale, 0);
  for (int64_t left = length_, count = 0; left > 0; left -= count) {
    count = WholeGrainsOf(y_.NextCount(left, /*even=*/false));
    if (!form && divider.TakesLongTiles()) {
      count = LongCount(count, std::min({left, x_.LongestCount(), y_.LongestCount()}));
    }
    y_.Write(count, [&](TileOutput out, int64_t padded) {
      if (!form) return divide(x_.Read(count), out, padded);
      rounder_.Round(x_.Read(count), scales_.ReadOperand(count), kNoOffsets.tile(), window, out,
                     padded, divide);
    });
  }
}

float DirectRowQuantizer::RoundRowAndScanNext(float scale) {
  float peak = 0;
  for (int64_t left = length_, count = 0; left > 0; left -= count) {
    count = LongCount(
        WholeGrainsOf(y_.NextCount(left, /*even=*/false)),
        std::min({left, x_.LongestCount(), scanned_x_.LongestCount(), y_.LongestCount()}));
    TileInput x = x_.Read(count);
    x.prefetch &= !row_stays_cached_;
    const TileInput next = scanned_x_.Read(count);
    y_.Write(count, [&](TileOutput out, int64_t padded) {
      const float found = round_and_scan_(x, scale, out, next, padded);
      peak = LargerMagnitude(peak,
                             count == padded ? found : ExactPeak(next, kNoOffsets.tile(), count));
    });
  }
  return peak;
}

}  // namespace asctwin
