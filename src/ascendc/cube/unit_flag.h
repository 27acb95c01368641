// The unitFlag field that Mmad and Fixpipe share.
#pragma once

#include "asctwin/device/cube/multiply.h"
#include "asctwin/device/fault.h"

namespace asctwin::cube {

inline device::cube::UnitFlag UnitFlagOf(int field) {
  if (field == 0 || field == 2 || field == 3) return static_cast<device::cube::UnitFlag>(field);
  device::Complain(device::Severity::kError, device::Fault::kInvalidArgument,
                   "unitFlag is %d; expected 0, 2 or 3", field);
  return device::cube::UnitFlag::kUnused;
}

}  // namespace asctwin::cube
