// Puts errors first, and the findings that share a cause together.
#pragma once

#include <vector>

#include "asctwin/report/finding.h"
#include "checks/finding_log.h"

namespace asctwin::report {

struct ResolvedFinding {
  Finding finding;
  const checks::RawFinding* raw;
};

// `findings` are in the order in which they happened. Each group is led by its first error, and the
// rest of it follows, marked as folded.
std::vector<Finding> Fold(std::vector<ResolvedFinding> findings);

}  // namespace asctwin::report
