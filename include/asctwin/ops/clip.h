// The two clips. All operands have one dtype and broadcast together. -0 is below +0, and a NaN in
// any operand gives NaN.
#pragma once

#include <optional>
#include <string_view>

#include "asctwin/ops/execution.h"
#include "asctwin/tensor/view.h"

namespace asctwin {

// max(min(x, hi), lo): lo wins where lo > hi.
void ClipByValue(const ConstView& x, const ConstView& lo, const ConstView& hi, const View& out,
                 const Execution& execution = {});

// min(max(x, lo), hi): hi wins, as in PyTorch. It needs at least one bound.
void Clamp(const ConstView& x, const std::optional<ConstView>& lo,
           const std::optional<ConstView>& hi, const View& out, const Execution& execution = {});

// The shape of either clip's result. `op` is the name for the error.
Dims ClipShape(std::string_view op, const Dims& x, const Dims& lo, const Dims& hi);

}  // namespace asctwin
