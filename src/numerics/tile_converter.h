// Convert() over a tile, on the active SIMD target.
#pragma once

#include "numerics/tile.h"

namespace asctwin {

class TileConverter {
 public:
  using Kernel = void (*)(TileInput in, TileOutput out, int64_t count, Saturation saturation);

  // Needs IsValidRounding(). With from == to, it makes NaN canonical and saturates infinity.
  TileConverter(Dtype from, Dtype to, Rounding rounding, Saturation saturation);

  bool TakesLongTiles() const { return to_f32_ == nullptr; }

  void operator()(TileInput in, TileOutput out, int64_t count) const {
    if (to_f32_ == nullptr) return finish_(in, out, count, saturation_);
    TileBuffer<> f32;
    to_f32_(in, {f32.data}, count, saturation_);
    finish_(f32.data, out, count, saturation_);
  }

 private:
  Kernel to_f32_ = nullptr;
  Kernel finish_;
  Saturation saturation_;
};

}  // namespace asctwin
