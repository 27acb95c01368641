// Finds the calls that the card's compiler would refuse, whether or not they run.
#pragma once

#include <vector>

#include "asctwin/launch/run.h"
#include "checks/finding_log.h"

namespace asctwin::launch {

// One finding for each place in the user's code that makes such a call. Its count is 0.
std::vector<checks::RawFinding> RefusedCalls(const arch::Generation& chip, CallRecords& records);

}  // namespace asctwin::launch
