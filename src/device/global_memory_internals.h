// What launches ask of the process's GM allocations.
#pragma once

#include <cstdint>
#include <optional>

#include "asctwin/device/global_memory.h"

namespace asctwin::device {

// Nobody sees what such a launch writes, so every existing allocation now counts as initialized.
void NoteUnobservedLaunch();

// An allocation with its slack, or the gap between two.
struct GmStretch {
  uintptr_t begin;
  uintptr_t end;
  std::optional<GmAllocation> allocation;
};

// Registered ranges that overlap count as one allocation, since views of an array share its bytes.
GmStretch GmStretchAt(uintptr_t address);

}  // namespace asctwin::device
