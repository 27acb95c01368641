// Quantization with given scales, and its inverse.
//
// A scale has one element, or one per index of `axis`: as a vector, or with x's rank and extent 1
// on the other axes. An offset has one element or as many as the scale. Both become f32, and all
// arithmetic is in f32. Quantized results saturate, and NaN gives 0.
#pragma once

#include <optional>

#include "asctwin/numerics/rounding.h"
#include "asctwin/ops/execution.h"
#include "asctwin/tensor/view.h"

namespace asctwin {

struct QuantizeOptions {
  int64_t axis = 1;
  Execution execution = {};
};

// out = round(x / scale + zero_point). The division flushes subnormals.
void Quantize(const ConstView& x, const ConstView& scale,
              const std::optional<ConstView>& zero_point, const View& out,
              const QuantizeOptions& options = {});

struct AscendQuantOptions {
  int64_t axis = -1;
  std::optional<Rounding> rounding = {};
  bool sqrt_mode = false;  // Multiplies by the scale's square.
  Execution execution = {};
};

// out = round(x * scale + offset), with the product and the sum rounded separately.
void AscendQuant(const ConstView& x, const ConstView& scale, const std::optional<ConstView>& offset,
                 const View& out, const AscendQuantOptions& options = {});

struct DequantizeOptions {
  // Without an axis there is one scale per row, as DynamicQuant() returns it.
  std::optional<int64_t> axis = 1;
  // With this, there is one scale for each group of that many elements along the axis, or along the
  // last without one. If the axis is one group, the scale's shape may leave it out.
  std::optional<int64_t> group_size = {};
};

// out = (y - zero_point) * scale, then one rounding to the dtype of `out`.
void Dequantize(const ConstView& y, const ConstView& scale,
                const std::optional<ConstView>& zero_point, const View& out,
                const DequantizeOptions& options = {});

}  // namespace asctwin
