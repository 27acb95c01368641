#include "asctwin/device/fault.h"

#include <unwind.h>

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <utility>

#include "asctwin/base/error.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/threads.h"
#include "device/core_internals.h"

namespace asctwin::device {
namespace {

_Unwind_Reason_Code RecordFrame(_Unwind_Context* context, void* argument) {
  FailureRecord& record = *static_cast<FailureRecord*>(argument);
  int interrupted = 0;
  const uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
  // Readers step back from a return address, so an interrupted instruction's is moved on by one.
  record.stack[record.stack_depth++] = reinterpret_cast<const void*>(address + interrupted);
  return record.stack_depth < std::ssize(record.stack) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

const char* FaultName(Fault fault) {
  static constexpr const char* kNames[kFaultCount] = {
      "out-of-bounds", "misaligned",  "uninitialized",    "use-after-free", "ub-overflow",
      "queue-misuse",  "flag-misuse", "pipe-race",        "missing-membar", "core-race",
      "thread-race",   "deadlock",    "invalid-argument", "leak",           "crash",
      "timeout",       "trap",        "unsupported",      "overlap",        "stale-cache",
      "stream-race",   "host-misuse", "non-finite",       "buffer-overflow"};
  return kNames[static_cast<int>(fault)];
}

void Fail(Fault fault, const char* format, ...) {
  decltype(FailureRecord::message) message;
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message.data(), message.size(), format, arguments);
  va_end(arguments);
  if (current_core == nullptr) throw InvalidArgument(message.data());

  CoreInternals& self = CurrentInternals();
  // Walking a smashed stack can crash and come back here; the first record stands.
  if (!std::exchange(self.block.failed, true)) {
    self.failure = {fault, message, {}, 0};
    const size_t length = std::strlen(message.data());
    const int thread = RunningThread();
    if (thread >= 0 && std::strstr(message.data(), "thread") == nullptr) {
      std::snprintf(&self.failure.message[length], message.size() - length, " (in thread %d)",
                    thread);
    }
    const Core& core = self.core;
    // A server's own stack does not lead to the call that it is carrying out.
    if (IsServer(core) && core.api_depth > 0 && core.site.return_address != nullptr) {
      self.failure.stack[self.failure.stack_depth++] = core.site.return_address;
    } else {
      _Unwind_Backtrace(RecordFrame, &self.failure);
    }
  }
  self.Pause();
  __builtin_unreachable();
}

void FailWithTimeout() {
  if (CurrentInternals().launch->interrupted) {
    Fail(Fault::kTimeout, "still running when it was interrupted");
  }
  Fail(Fault::kTimeout, "still running after %g s",
       CurrentInternals().launch->options.timeout_seconds);
}

void RequireApi(const char* api) {
  const Core& core = CurrentCore();
  if (!core.observed() || !arch::Lacks(*core.chip, api)) return;
  Complain(Severity::kError, Fault::kUnsupported, "%s does not exist on the %s", api,
           core.chip->names.product);
}

void Complain(Severity severity, Fault fault, const char* format, ...) {
  if (current_core == nullptr || !current_core->observed()) return;
  const ScopedApiDepth busy(*current_core, kLibraryDepth);
  decltype(FailureRecord::message) message;
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message.data(), message.size(), format, arguments);
  va_end(arguments);
  Complain(severity, fault, std::string(message.data()), {});
}

void ComplainOrFail(Fault fault, const char* message) {
  for (Observer* const* next = CurrentCore().observers; next != nullptr && *next != nullptr;
       ++next) {
    if ((*next)->ReportsComplaints()) return Complain(Severity::kError, fault, "%s", message);
  }
  Fail(fault, "%s", message);
}

void Complain(Severity severity, Fault fault, const std::string& message,
              std::span<const SiteNote> notes) {
  if (current_core == nullptr) return;
  Tell<&Observer::OnComplaint>(*current_core, severity, fault, message.c_str(), notes);
}

}  // namespace asctwin::device
