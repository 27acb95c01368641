// The JSON record of a launch. docs/checker.md lists its fields, which may only be added to.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "asctwin/device/launch.h"
#include "asctwin/report/finding.h"
#include "profile/counter.h"
#include "profile/prediction.h"

namespace asctwin::report {

// The record's "findings" alone.
std::string ToJson(const std::vector<Finding>& findings);

// One line.
std::string ToJson(const device::LaunchOptions& options, bool checked,
                   const std::vector<Finding>& findings, const profile::LaunchCounts& counts,
                   const std::optional<profile::Prediction>& prediction = {});

}  // namespace asctwin::report
