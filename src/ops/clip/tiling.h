#pragma once

#include <array>

#include "asctwin/ops/plan.h"

namespace asctwin {

// The shapes of x, lo and hi broadcast to `result`, which has at least one element.
Plan TileClip(Dtype dtype, const std::array<Dims, 3>& inputs, const Dims& result,
              const Platform& platform);

}  // namespace asctwin
