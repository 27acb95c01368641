// The engines that run a validated call of Floor.
#pragma once

#include "asctwin/arch/platform.h"
#include "asctwin/tensor/view.h"

namespace asctwin {

void FloorOnHost(const ConstView& x, const View& out);

}  // namespace asctwin
