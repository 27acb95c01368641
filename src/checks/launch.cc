#include "asctwin/checks/launch.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "asctwin/base/error.h"
#include "asctwin/device/observer.h"

namespace asctwin::checks {
namespace {

class ComplaintLog : public device::Observer {
 public:
  void Add(device::Severity severity, device::Fault fault, int64_t block, const char* message) {
    const bool error = severity == device::Severity::kError;
    ++(error ? outcome.errors : outcome.warnings);
    outcome.report += Concat(error ? "error: " : "warning: ", device::FaultName(fault), ": core ",
                             block, ": ", message, "\n");
  }
  void OnComplaint(device::Core& core, device::Severity severity, device::Fault fault,
                   const char* message) override {
    Add(severity, fault, core.block_index, message);
  }
  void OnRegisterLoad(device::Core&, const device::RegisterAccess& load, uint8_t* shadow,
                      uint64_t&) override {
    std::memset(shadow, 0, load.bytes);
  }

  Outcome outcome;
};

void FailAtExit(int status, void*) {
  if (status != 0) return;
  std::fflush(nullptr);
  _exit(1);
}

}  // namespace

Outcome Run(Build build, const device::LaunchOptions& options, FunctionRef<void()> kernel) {
  ComplaintLog log;
  if (const auto failure = device::Launch(options, kernel, build.checked ? &log : nullptr)) {
    log.Add(device::Severity::kError, failure->fault, failure->block, failure->message.c_str());
  }
  return log.outcome;
}

Outcome RunAndReport(Build build, const device::LaunchOptions& options,
                     FunctionRef<void()> kernel) {
  Outcome outcome = Run(build, options, kernel);
  std::fputs(outcome.report.c_str(), stderr);
  static std::once_flag registered;
  if (!outcome.ok()) std::call_once(registered, [] { on_exit(FailAtExit, nullptr); });
  return outcome;
}

}  // namespace asctwin::checks
