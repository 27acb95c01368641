// The last stage of each quantizer on the host: scale a tile in f32, then round it.
#pragma once

#include <optional>

#include "numerics/tile_converter.h"

namespace asctwin {

enum class ScaleFormula : uint8_t {
  kDivide,            // Div(x, scale) + offset
  kDivideUnflushed,   // Quicker, and the same as kDivide unless a scale is extreme.
  kMultiply,          // x * scale + offset
  kMultiplyBySquare,  // x * (scale * scale) + offset
  kMultiplyTwice,     // (x * scale) * scale + offset
  kUndo,              // (x - offset) * scale
};

// Under any other scale, flushing changes a quotient only where both forms are far below 2^-24, and
// the reciprocal is a normal number.
inline constexpr float kLeastPlainScale = 0x1p-44F;
inline bool IsExtremeScale(float scale) {
  return __builtin_fabsf(scale) < kLeastPlainScale || __builtin_fabsf(scale) > 1 / kLeastPlainScale;
}
bool HasExtremeScale(TileInput scales, int64_t count);

class TileScaler {
 public:
  using Kernel = void (*)(TileInput in, OperandTile scales, OperandTile offsets, TileOutput out,
                          int64_t count);
  // Returns how many elements it did, a multiple of kTileGrain.
  using Shortcut = int64_t (*)(TileInput in, OperandTile scales, OperandTile reciprocals,
                               OperandTile offsets, TileOutput out, int64_t count);

  // kUndo takes a quantized type and does not saturate. The others take an activation, and do.
  TileScaler(Dtype from, ScaleFormula formula, Dtype to, Rounding rounding);

  void operator()(TileInput in, OperandTile scales, OperandTile offsets, TileOutput out,
                  int64_t count) const {
    if (UsesReciprocals() && scales.IsUniform()) {
      return (*this)(in, scales, scales, offsets, out, count);
    }
    if (!round_) return scale_(in, scales, offsets, out, count);
    TileBuffer<> scaled;
    scale_(in, scales, offsets, {scaled.data}, count);
    (*round_)(scaled.data, out, count);
  }

  bool TakesLongTiles() const { return !round_; }
  bool UsesReciprocals() const { return shortcut_ != nullptr; }

  // Needs UsesReciprocals(). Where the scales are uniform, it finds their reciprocal itself.
  void operator()(TileInput in, OperandTile scales, OperandTile reciprocals, OperandTile offsets,
                  TileOutput out, int64_t count) const {
    const int64_t done = shortcut_(in, scales, reciprocals, offsets, out, count);
    if (done == count) return;
    scale_(in.From(done, from_), scales.From(done, Dtype::kF32), offsets.From(done, Dtype::kF32),
           out.From(done, Dtype::kI8), count - done);
  }

 private:
  Dtype from_;
  Kernel scale_;
  Shortcut shortcut_ = nullptr;
  std::optional<TileConverter> round_;
};

}  // namespace asctwin
