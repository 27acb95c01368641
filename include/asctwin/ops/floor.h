#pragma once

#include "asctwin/ops/execution.h"
#include "asctwin/tensor/view.h"

namespace asctwin {

// Rounds toward -infinity. The result has the input's sign bit, for zero and NaN too.
void Floor(const ConstView& x, const View& out, const Execution& execution = {});

}  // namespace asctwin
