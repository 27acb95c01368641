// A validated call of Quantize or AscendQuant, and the engines that run it.
#pragma once

#include "asctwin/arch/platform.h"
#include "asctwin/numerics/rounding.h"
#include "ops/common/scaling.h"
#include "ops/common/tile_scaler.h"

namespace asctwin {

struct QuantizeProblem {
  ConstView x;
  Scaling scaling;
  View out;
  ScaleFormula formula;
  Rounding rounding;
};

void QuantizeOnHost(const QuantizeProblem& problem);
void DequantizeOnHost(const ConstView& y, const Scaling& scaling, const View& out);

}  // namespace asctwin
