#pragma once

#include "checks/finding_log.h"

namespace asctwin::launch {

// Prints and records a finding about host code as RunAndReport would, unless it is switched off.
void ReportHostFinding(const checks::RawFinding& finding);

}  // namespace asctwin::launch
