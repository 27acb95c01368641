// The changes that would make a launch faster, each with what it would gain.
#pragma once

#include <vector>

#include "profile/summary.h"

namespace asctwin::profile {

std::vector<Advice> Advise(const Machine& machine, const device::LaunchOptions& options,
                           const SharedMemory& memory, const Lines& lines, const Tally& tally);

}  // namespace asctwin::profile
