// A validated call of GeluQuant or DynamicQuant, and the engines that run it.
#pragma once

#include "asctwin/ops/gelu_quant.h"
#include "ops/common/scaling.h"

namespace asctwin {

struct GeluQuantProblem {
  ConstView x;
  std::optional<GeluForm> form;  // Empty for DynamicQuant.
  std::optional<ConstView> scale;
  std::optional<ConstView> offset;
  View y;
  std::optional<View> out_scale;  // Present in dynamic mode.
  Rounding rounding;
};

// The f32 elements that one UB buffer of the device's kernel holds.
int64_t GeluQuantTileCapacity(QuantMode mode, const Platform& platform);

// The device finds a row's scale in one way if the row fits UB, and in another if not. The two can
// differ in the last bit.
enum class RowScaleFormula : uint8_t {
  kTimesReciprocal,  // peak * (1 / limit)
  kDivide,           // Div(peak, limit)
};
RowScaleFormula ChooseRowScaleFormula(int64_t row_length, const Platform& platform);

void GeluQuantOnHost(const GeluQuantProblem& problem, const Platform& platform);

}  // namespace asctwin
