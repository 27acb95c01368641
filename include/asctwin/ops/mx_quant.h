// Microscaling (MX) formats: each block of elements along an axis shares a power-of-two scale.
#pragma once

#include <optional>
#include <string_view>

#include "asctwin/numerics/rounding.h"
#include "asctwin/ops/execution.h"
#include "asctwin/tensor/view.h"

namespace asctwin {

enum class MxScaleRule : uint8_t {
  kFloor,  // OCP's: the block's peak lands in the format's top binade, and may saturate.
  kCeil,   // The least scale under which nothing saturates. Only for the 8-bit formats.
};

struct MxQuantOptions {
  int64_t axis = -1;
  int64_t block_size = 32;  // A multiple of 32, up to 1024. The last block may be short.
  std::optional<Rounding> rounding = {};
  MxScaleRule scale_rule = MxScaleRule::kFloor;
  Execution execution = {};
};

// y = round(x / its block's scale), saturating. `scales` is e8m0, of MxScaleShape().
//
// A block with NaN or infinity has the scale NaN, and y = +0 throughout. A block of zeros has the
// least scale, 2^-127, and keeps its signs. Under kFloor, any block with that scale becomes zeros.
void MxQuant(const ConstView& x, const View& y, const View& scales,
             const MxQuantOptions& options = {});

struct MxDequantizeOptions {
  int64_t axis = -1;
  int64_t block_size = 32;
  Execution execution = {};
};

// out = y * its block's scale in f32, then one rounding to the dtype of `out`. `scales` is e8m0, or
// uint8 that holds its codes.
void MxDequantize(const ConstView& y, const ConstView& scales, const View& out,
                  const MxDequantizeOptions& options = {});

// `shape`, with the number of blocks along `axis`. `op` is the name for the error.
Dims MxScaleShape(std::string_view op, const Dims& shape, int64_t axis, int64_t block_size);

}  // namespace asctwin
