// Findings as text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "asctwin/device/launch.h"
#include "asctwin/report/finding.h"
#include "checks/checker.h"
#include "report/suppressions.h"

namespace asctwin::report {

using checks::LaunchCounts;
using checks::RawFinding;
using device::Severity;

// Gives findings their lines, joins those that share them, and drops those that are switched off.
std::vector<Finding> Resolve(const std::vector<RawFinding>& raw, const Suppressions& suppressions);

// Equal for the same finding in another launch.
std::string Identity(const Finding& finding);

// Starts "FILE:LINE: error: KIND: ".
std::string ToText(const Finding& finding, const char* kernel_name);

// One line.
std::string ToJson(const device::LaunchOptions& options, bool checked,
                   const std::vector<Finding>& findings, const LaunchCounts& counts);

}  // namespace asctwin::report
