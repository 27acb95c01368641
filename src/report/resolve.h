// From the checker's findings, which have return addresses, to findings at the user's lines.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "asctwin/device/launch.h"
#include "asctwin/report/finding.h"
#include "checks/finding_log.h"
#include "report/suppressions.h"

namespace asctwin::report {

// Gives findings their lines and the user's names, joins those that share their lines, drops those
// that are switched off, and folds the rest.
std::vector<Finding> Resolve(const std::vector<checks::RawFinding>& raw,
                             const Suppressions& suppressions, const char* kernel_name,
                             std::span<const device::NamedAddress> arguments);

// Equal for the same finding in another launch.
std::string Identity(const Finding& finding);

}  // namespace asctwin::report
