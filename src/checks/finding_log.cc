#include "checks/finding_log.h"

#include <execinfo.h>

#include <algorithm>
#include <array>

namespace asctwin::checks {

std::vector<const void*> CurrentStack() {
  std::array<void*, 48> frames;
  const int depth = backtrace(frames.data(), frames.size());
  std::vector<const void*> stack(frames.begin(), frames.begin() + depth);
  return stack;
}

std::vector<const void*> StackFrom(const Site& site) {
  std::vector<const void*> stack = CurrentStack();
  if (site.return_address == nullptr) return stack;
  stack.erase(stack.begin(), std::ranges::find(stack, site.return_address));
  // A site that is no longer on the stack has no known callers.
  if (stack.empty()) stack = {site.return_address};
  return stack;
}

RawFinding* FindingLog::Open(int32_t core_number, Fault fault, const Site& site, const Site& other,
                             Severity severity) {
  const auto [entry, is_new] = index_.try_emplace(
      {fault, severity, site.return_address, other.return_address}, findings_.size());
  last_opened_ = entry->second;
  if (!is_new) {
    ++findings_[last_opened_].count;
    findings_[last_opened_].cores.insert(core_number);
    return nullptr;
  }
  findings_.push_back({fault, severity, StackFrom(site), core_number});
  findings_.back().cores.insert(core_number);
  return &findings_.back();
}

void FindingLog::StopLaunch() {
  stopped_launch_ = true;
  findings_[last_opened_].fatal = true;
  device::Fail(findings_[last_opened_].fault, "stopped by the checker");
}

}  // namespace asctwin::checks
