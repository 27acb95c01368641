// The bits by which Mmad and Fixpipe take turns in L0C without events. Instructions run in program
// order here, so only a checked launch follows them.
#pragma once

#include "asctwin/device/core.h"
#include "asctwin/device/cube/multiply.h"

namespace asctwin::device::cube {

// Before the access. `pipe` is M or FIX, and `sums` is within L0C.
void UseUnitFlags(Core& core, Pipe pipe, UnitFlag flag, const Range& sums);

void CheckUnitFlagsAtEnd(Core& core);

}  // namespace asctwin::device::cube
