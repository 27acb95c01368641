#include "launch/printing.h"

#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "report/resolve.h"
#include "report/text.h"

namespace asctwin::launch {
namespace {

struct Printed {
  std::mutex mutex;
  std::set<std::string> identities;
  report::Tally tally;
  bool has_error = false;
  bool has_exit_handler = false;
};

// Never destroyed: a static object's destructor may launch.
Printed* const printed = [] {
  const auto unlock = [] { printed->mutex.unlock(); };
  pthread_atfork([] { printed->mutex.lock(); }, unlock, unlock);
  return new Printed;
}();

void PrintAfterOutput(const std::string& text) {
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
}

void EndReport(int status, void* /*argument*/) {
  std::unique_lock lock(printed->mutex);
  PrintAfterOutput(printed->tally.ToText(report::StyleFor(STDERR_FILENO)));
  printed->has_exit_handler = false;
  const bool must_fail = status == 0 && printed->has_error;
  lock.unlock();
  // glibc lets a handler call exit again: the other handlers still run, and the new status stands.
  if (must_fail) std::exit(1);
}

}  // namespace

void PrintNewFindings(std::span<const report::Finding> findings, const char* kernel_name) {
  if (findings.empty()) return;
  const std::lock_guard lock(printed->mutex);
  std::vector<report::Finding> fresh;
  bool group_has_leader = false;
  for (const report::Finding& finding : findings) {
    group_has_leader &= finding.is_folded;
    if (!printed->identities.insert(Identity(finding)).second) continue;
    fresh.emplace_back(finding).is_folded = std::exchange(group_has_leader, true);
    printed->has_error |= finding.severity == device::Severity::kError;
  }
  if (fresh.empty()) return;
  PrintAfterOutput(ToText(fresh, kernel_name, report::StyleFor(STDERR_FILENO)));
  printed->tally.Add(fresh);
  if (!std::exchange(printed->has_exit_handler, true)) on_exit(EndReport, nullptr);
}

}  // namespace asctwin::launch
