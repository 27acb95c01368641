#include "acl/findings.h"

#include <atomic>
#include <mutex>
#include <set>
#include <tuple>
#include <utility>

#include "asctwin/acl/runtime.h"
#include "asctwin/base/error.h"
#include "asctwin/launch/run.h"
#include "launch/host_findings.h"

namespace asctwin::acl {
namespace {

std::atomic<bool> host_is_checked{false};

// A mistake in a loop is looked up and written once.
bool IsNew(const checks::RawFinding& finding) {
  static std::mutex mutex;
  static auto& seen = *new std::set<std::tuple<Fault, Severity, std::vector<const void*>>>;
  std::vector<const void*> addresses = finding.stack;
  for (const auto& note : finding.notes) addresses.push_back(note.return_address);
  const std::lock_guard lock(mutex);
  return seen.emplace(finding.fault, finding.severity, std::move(addresses)).second;
}

}  // namespace

bool ChecksHost() { return host_is_checked.load(std::memory_order_relaxed); }

void Complain(Severity severity, Fault fault, std::string message,
              std::vector<device::SiteNote> notes) {
  if (!ChecksHost()) return;
  const checks::RawFinding finding{.fault = fault,
                                   .severity = severity,
                                   .stack = checks::CurrentStack(),
                                   .first_core = -1,
                                   .message = std::move(message),
                                   .notes = std::move(notes)};
  try {
    if (IsNew(finding)) launch::ReportHostFinding(finding);
  } catch (const InvalidArgument& bad_setting) {
    launch::ReportHostError(Fault::kInvalidArgument, bad_setting.what());
  }
}

}  // namespace asctwin::acl

void asctwin_check_host_calls() { asctwin::acl::host_is_checked = true; }
