// A cheap estimate of the device's GELU, which settles nearly every int8 result.
//
// gelu(x) = max(x, 0) - |x| * Q(|x|), where Q is the normal distribution's tail. The fourth root of
// Q is smooth enough for one short polynomial, so there is no exponential and no division. An
// element is in doubt if its estimate is within the error of a tie, and the exact form then decides
// it. `sweep_shortcuts` holds the constants below to all 2^32 inputs.
#pragma once

#include <optional>

#include "asctwin/ops/gelu_quant.h"
#include "numerics/tile.h"

namespace asctwin {

// The most that a finite estimate differs from the device's GELU, which is then finite too.
constexpr float GeluEstimateError(GeluForm form) {
  return form == GeluForm::kErf ? 3.4e-6F : 7.7e-6F;
}

// From here up, the device's GELU is no less than its magnitude at any lower finite x.
inline constexpr float kGeluRisesFrom = 0.28F;

// How gelu(x) * scale + offset becomes the number to round, and how near a tie that is in doubt.
struct EstimateWindow {
  // Empty where so much would be in doubt that the estimate is of no use. The last two bound the
  // magnitudes of the scales and offsets. An offset needs a divisor of 1.
  static std::optional<EstimateWindow> For(GeluForm form, float divisor, float largest_scale,
                                           float largest_offset);

  float reciprocal;
  int32_t margin;  // In units of 2^-16.
};

// One bit for each kTileGrain elements of a tile, set if any of them is in doubt.
using Doubts = uint32_t;

struct GeluEstimator {
  // Writes the estimate of gelu(x) * scale, in f32.
  void (*estimate)(GeluForm form, TileInput in, OperandTile scales, std::byte* out, int64_t count);
  // Writes int8 codes, which are right wherever they are not in doubt.
  Doubts (*round)(GeluForm form, TileInput in, OperandTile scales, OperandTile offsets,
                  EstimateWindow window, TileOutput out, int64_t count);
};

// Empty on the scalar target, which is the definition.
std::optional<GeluEstimator> GeluEstimatorFor(Dtype from);

}  // namespace asctwin
