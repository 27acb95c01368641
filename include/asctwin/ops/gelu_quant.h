// GELU fused with quantization, and quantization with a scale found per row.
//
// A row is x's last axis. A scale or offset has one element or one per column. Results saturate,
// and NaN gives 0.
#pragma once

#include <optional>

#include "asctwin/numerics/rounding.h"
#include "asctwin/ops/execution.h"
#include "asctwin/tensor/view.h"

namespace asctwin {

enum class QuantMode : uint8_t { kStatic, kDynamic };
enum class GeluForm : uint8_t { kErf, kTanh };

struct GeluQuantOptions {
  QuantMode mode = QuantMode::kDynamic;
  GeluForm form = GeluForm::kErf;
  std::optional<Rounding> rounding = {};
  Execution execution = {};
};

// Static: y = round(gelu(x) * scale + offset). It needs a scale and has no out_scale.
// Dynamic: DynamicQuant() of gelu(x) * scale. It takes no offset.
// GELU is computed in f32. As on the device, gelu(-infinity) is NaN.
void GeluQuant(const ConstView& x, const std::optional<ConstView>& scale,
               const std::optional<ConstView>& offset, const View& y,
               const std::optional<View>& out_scale, const GeluQuantOptions& options = {});

struct DynamicQuantOptions {
  std::optional<Rounding> rounding = {};
  Execution execution = {};
  int64_t axis = -1;  // The one that a row runs along.
  // Cuts each row into groups with a scale each. The last may be short.
  std::optional<int64_t> group_size = {};
};

// Per row or group, out_scale = max|x| / (y's largest value) and y = round(x / out_scale).
// out_scale is f32, of DynamicScaleShape(). There is no epsilon: a row of zeros has scale 0, and a
// row with NaN or infinity has that as its scale; y is 0 throughout for these.
void DynamicQuant(const ConstView& x, const View& y, const View& out_scale,
                  const DynamicQuantOptions& options = {});

// `shape` without the axis, or with the number of groups along it.
Dims DynamicScaleShape(const Dims& shape, const DynamicQuantOptions& options);

}  // namespace asctwin
