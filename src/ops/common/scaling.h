// Scales and offsets: their validation, and their f32 form for the host engine.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "asctwin/tensor/view.h"

namespace asctwin {

// Validated. Each view broadcasts to the input's shape, and has rank 0 if it has one element.
struct Scaling {
  ConstView scale;
  std::optional<ConstView> offset;
};

// For one value per index of `axis`, or without an axis one per row. The axis is not looked at if
// the scale has one element.
Scaling RequireScaling(std::string_view op, const Dims& shape, std::optional<int64_t> axis,
                       const ConstView& scale, std::string_view offset_name,
                       const std::optional<ConstView>& offset);

// Adding it changes no value, not even the sign of a zero.
inline constexpr float kNoOffset = -0.0F;

// A scale or offset in dense f32, repeated to the input's shape. It copies only if it must.
class F32Operand {
 public:
  F32Operand(const std::optional<ConstView>& values, float if_absent, const Dims& shape);
  F32Operand(const F32Operand&) = delete;
  F32Operand& operator=(const F32Operand&) = delete;

  const ConstView& view() const { return view_; }

 private:
  ConstView Densify(const std::optional<ConstView>& values);

  float single_;
  std::vector<float> copy_;
  ConstView view_;
};

}  // namespace asctwin
