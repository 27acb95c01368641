// The instructions that a high-level function's formula needs.
#pragma once

#include "asctwin/ascendc/high_level/call.h"
#include "asctwin/device/core.h"

namespace asctwin::vec {

// False for a routine that is a single job of the engine, which then describes it.
bool HasSteps(Routine routine);

void TraceSteps(device::Core& core, const Call& call);

}  // namespace asctwin::vec
