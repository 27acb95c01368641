// The UB that a high-level function works in, and leaves holding nothing of use.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/high_level/call.h"
#include "asctwin/device/core.h"
#include "asctwin/device/fault.h"

namespace asctwin::vec {

// The first `bytes` of free UB, or as many as there are. Complains if there are fewer than
// `needed`. `pipe` is the live TPipe's memory, or null.
device::Range TakeFreeUb(const device::Core& core, const device::UbArena* pipe, int64_t bytes,
                         int64_t needed, device::Severity severity = device::Severity::kError);

// Declares the writes of the call's working values, and makes them uninitialized.
void UseWorkingMemory(device::Core& core, const Call& call, const arch::Demands& demands,
                      const device::UbArena* pipe);

}  // namespace asctwin::vec
