// Runs a checked kernel under every check.
#pragma once

#include <vector>

#include "asctwin/device/launch.h"
#include "checks/finding_log.h"
#include "checks/statistics.h"

namespace asctwin::checks {

struct RawOutcome {
  std::vector<RawFinding> findings;
  LaunchCounts counts;
};

RawOutcome RunChecked(const device::LaunchOptions& options, FunctionRef<void()> kernel,
                      bool auto_sync);

RawFinding FindingOf(const device::Failure& failure);

}  // namespace asctwin::checks
