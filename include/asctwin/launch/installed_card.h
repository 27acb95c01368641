// The driver adds this to a source that is built for a chosen card, so that the program's host code
// learns of the same one.
#pragma once

#include "asctwin/arch/target.h"
#include "asctwin/device/launch.h"

namespace asctwin::launch {

// Before the program's own static objects, which may ask for the platform.
__attribute__((constructor(101), no_sanitize("thread"))) static void InstallTarget() {
  device::InstallCard({&arch::kTarget, ASCTWIN_PART});
}

}  // namespace asctwin::launch
