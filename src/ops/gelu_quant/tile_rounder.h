// GeluQuant of a tile whose scales are known: by the estimate, and exactly where that is in doubt.
#pragma once

#include <bit>

#include "ops/gelu_quant/stages.h"

namespace asctwin {

// Each thread needs its own.
class GeluTileRounder {
 public:
  explicit GeluTileRounder(const GeluQuantStages& stages) : stages_(stages) {}

  // Whether so much was in doubt just now that it does not try the estimate.
  bool IsResting() const { return resting_tiles_ > 0; }
  void EndRest() { resting_tiles_ = 0; }

  // finish(activated, out, count) is the exact form's last stage. Without a window, all is exact.
  template <class Finish>
  void Round(TileInput in, OperandTile scales, OperandTile offsets,
             const std::optional<EstimateWindow>& window, TileOutput out, int64_t count,
             const Finish& finish) {
    const auto round_exactly = [&](int64_t first, int64_t length) {
      TileBuffer<> activated;
      stages_.activate(in.From(first, stages_.problem.x.dtype), scales.From(first, Dtype::kF32),
                       offsets.From(first, Dtype::kF32), activated.data, length);
      finish(activated.data, out.From(first, Dtype::kI8), length);
    };
    if (!window || !stages_.estimator) return round_exactly(0, count);
    if (IsResting()) {
      --resting_tiles_;
      return round_exactly(0, count);
    }
    Doubts doubts =
        stages_.estimator->round(*stages_.problem.form, in, scales, offsets, *window, out, count);
    if (doubts == 0) return;
    if (std::popcount(doubts) > 1 + count / kElementsPerDoubt) {
      resting_tiles_ = kTilesOfRest;
      return round_exactly(0, count);
    }
    for (; doubts != 0; doubts &= doubts - 1) {
      round_exactly(std::countr_zero(doubts) * kTileGrain, kTileGrain);
    }
  }

 private:
  // A lone grain costs about twice its share of a tile. These keep the worst input near the time of
  // the exact form alone.
  static constexpr int64_t kElementsPerDoubt = 8 * kTileGrain;
  static constexpr int kTilesOfRest = 15;

  const GeluQuantStages& stages_;
  int resting_tiles_ = 0;
};

}  // namespace asctwin
