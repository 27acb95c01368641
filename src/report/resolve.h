// From the checker's findings, which have return addresses, to findings at the user's lines.
#pragma once

#include <string>
#include <vector>

#include "asctwin/report/finding.h"
#include "checks/finding_log.h"
#include "report/suppressions.h"

namespace asctwin::report {

// Gives findings their lines, joins those that share them, and drops those that are switched off.
std::vector<Finding> Resolve(const std::vector<checks::RawFinding>& raw,
                             const Suppressions& suppressions);

// Equal for the same finding in another launch.
std::string Identity(const Finding& finding);

}  // namespace asctwin::report
