// Asks the running core's chip what its cube unit can do.
#pragma once

#include "asctwin/arch/cube.h"
#include "asctwin/device/core.h"
#include "asctwin/device/fault.h"
#include "asctwin/device/group.h"

namespace asctwin::device::cube {

using arch::CubeFeature;

inline const arch::CubeRules& Rules() { return *CurrentChip().cube; }

bool Has(CubeFeature feature);

// Reports a feature that the chip lacks. The kernel runs on as if it were there.
void Require(CubeFeature feature);

// A mixed kernel's source runs on both kinds of core, and each skips the other's instructions.
inline bool IsCubeCore() { return !SkipsCall(CurrentCore(), CoreKind::kCube); }

}  // namespace asctwin::device::cube
