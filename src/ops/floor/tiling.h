#pragma once

#include "asctwin/ops/plan.h"

namespace asctwin {

// For at least one element.
Plan TileFloor(Dtype dtype, int64_t count, const Platform& platform);

}  // namespace asctwin
