// A validated call of Quantize or AscendQuant, and the engines that run it.
#pragma once

#include "asctwin/base/platform.h"
#include "asctwin/numerics/rounding.h"
#include "ops/common/scaling.h"

namespace asctwin {

enum class ScaleFormula : uint8_t {
  kDivide,            // Div(x, scale) + offset
  kDivideUnflushed,   // The host's shortcut for kDivide, where it gives the same results.
  kMultiply,          // x * scale + offset
  kMultiplyBySquare,  // x * (scale * scale) + offset
  kMultiplyTwice,     // (x * scale) * scale + offset
  kUndo,              // (x - offset) * scale
};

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
