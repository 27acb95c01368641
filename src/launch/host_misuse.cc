#include "asctwin/base/error.h"
#include "asctwin/launch/run.h"
#include "launch/host_findings.h"

namespace asctwin::launch {

void ReportHostMisuse(const char* message) {
  try {
    ReportHostFinding({.fault = device::Fault::kHostMisuse,
                       .severity = device::Severity::kError,
                       .stack = checks::CurrentStack(),
                       .first_core = -1,
                       .message = message,
                       .notes = {}});
  } catch (const InvalidArgument& bad_setting) {
    ReportHostError(device::Fault::kInvalidArgument, bad_setting.what());
  }
}

}  // namespace asctwin::launch
