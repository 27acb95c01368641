// The ranges that the reference sets for arguments.
#pragma once

#include <cstdint>

#include "asctwin/device/fault.h"
#include "asctwin/device/mode.h"

namespace asctwin {

// The card would keep only a field's low bits, so no result here could be trusted: this ends the
// launch in both modes.
ASCTWIN_INLINE void RequireInRange(const char* what, int64_t value, int64_t lowest,
                                   int64_t highest) {
  if (value >= lowest && value <= highest) [[likely]]
    return;
  device::Fail(device::Fault::kInvalidArgument, "%s is %ld; expected %ld to %ld", what, value,
               lowest, highest);
}

}  // namespace asctwin
