// The last stage of each quantizer on the host: scale a tile in f32, then round it.
#pragma once

#include <optional>

#include "numerics/tile_converter.h"

namespace asctwin {

enum class ScaleFormula : uint8_t {
  kDivide,            // Div(x, scale) + offset
  kDivideUnflushed,   // The host's shortcut for kDivide, where it gives the same results.
  kMultiply,          // x * scale + offset
  kMultiplyBySquare,  // x * (scale * scale) + offset
  kMultiplyTwice,     // (x * scale) * scale + offset
  kUndo,              // (x - offset) * scale
};

// Without one, flushing changes a quotient only where both forms are far below 2^-24.
bool HasTinyScale(TileInput scales, int64_t count);

class TileScaler {
 public:
  using Kernel = void (*)(TileInput in, OperandTile scales, OperandTile offsets, TileOutput out,
                          int64_t count);

  // kUndo takes a quantized type and does not saturate. The others take an activation, and do.
  TileScaler(Dtype from, ScaleFormula formula, Dtype to, Rounding rounding);

  void operator()(TileInput in, OperandTile scales, OperandTile offsets, TileOutput out,
                  int64_t count) const {
    if (!round_) return scale_(in, scales, offsets, out, count);
    TileBuffer<> scaled;
    scale_(in, scales, offsets, {scaled.data}, count);
    (*round_)(scaled.data, out, count);
  }

 private:
  Kernel scale_;
  std::optional<TileConverter> round_;
};

}  // namespace asctwin
