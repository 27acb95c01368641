// The "profile" of a launch's record. docs/profiling.md lists its fields.
#pragma once

#include "profile/prediction.h"
#include "report/json_values.h"

namespace asctwin::report {

Json ProfileJson(const arch::Generation& chip, const profile::Prediction& prediction);

}  // namespace asctwin::report
