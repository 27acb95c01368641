// The observer that runs every check.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "asctwin/device/launch.h"
#include "asctwin/device/observer.h"
#include "checks/finding_log.h"

namespace asctwin::checks {

// For one launch.
class Checker : public device::Observer {
 public:
  static std::unique_ptr<Checker> Make();
  // One that checks nothing, for a launch that is only profiled.
  static std::unique_ptr<Checker> MakeIdle();

  // What it found, and last what ended the launch.
  virtual std::vector<RawFinding> Finish(const std::optional<device::Failure>& failure) = 0;
};

RawFinding FindingOf(const device::Failure& failure);

}  // namespace asctwin::checks
