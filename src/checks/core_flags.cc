#include "checks/core_flags.h"

#include "asctwin/base/error.h"

namespace asctwin::checks {

using device::Cause;
using device::MeetingKind;

void CoreFlags::OnSignal(Core& core, const device::Edge& edge) {
  if (edge.cause != Cause::kMeeting) return;
  if (edge.meeting == MeetingKind::kSyncAll) cores_[core].sync_all = core.site;
  if (edge.meeting != MeetingKind::kCounted && edge.meeting != MeetingKind::kHandOff) return;
  const bool is_counted = edge.meeting == MeetingKind::kCounted;
  Balance& balance =
      (is_counted ? cores_[core].flags
                  : hand_offs_)[edge.meeting == MeetingKind::kCounted ? edge.counter : edge.id];
  balance.last_set = {core.number, core.site};
  const int limit = core.chip->sync.cross_core_count;
  if (++balance.sets_over_waits <= limit || !is_counted || edge.first_target != core.number) return;
  if (RawFinding* finding = log_.Open(core, Fault::kFlagMisuse, core.site)) {
    finding->message = Concat("cross-core flag ", edge.counter, " is set more than ", limit,
                              " times with no CrossCoreWaitFlag, which overflows its counter");
  }
}

void CoreFlags::OnEdge(Core& core, const device::Edge& edge) {
  if (edge.meeting != MeetingKind::kCounted && edge.meeting != MeetingKind::kHandOff) return;
  Balance& balance =
      (edge.meeting == MeetingKind::kCounted
           ? cores_[core].flags
           : hand_offs_)[edge.meeting == MeetingKind::kCounted ? edge.counter : edge.id];
  --balance.sets_over_waits;
  balance.last_wait = {core.number, core.site};
}

void CoreFlags::OnCoreEnd(Core& core) {
  const State& state = cores_[core];
  const arch::SyncLimits& limits = core.chip->sync;
  for (const auto& [key, balance] : state.flags) {
    const auto id = static_cast<int>(key);
    const bool clashes =
        state.sync_all && id >= limits.first_sync_all_flag && id <= limits.last_sync_all_flag;
    if (!clashes) continue;
    RawFinding* finding = log_.Open(core, Fault::kFlagMisuse, balance.last_set.site,
                                    *state.sync_all, Severity::kWarning);
    if (finding == nullptr) continue;
    finding->AddNote(*state.sync_all, "SyncAll is called here");
    finding->message = Concat("cross-core flag ", id, " may clash with SyncAll, which uses flags ",
                              limits.first_sync_all_flag, " to ", limits.last_sync_all_flag);
  }
}

void CoreFlags::OnLaunchEnd() {
  for (const auto& [key, balance] : hand_offs_) {
    const int64_t excess = balance.sets_over_waits;
    if (excess == 0) continue;
    const Call& call = excess > 0 ? balance.last_set : balance.last_wait;
    RawFinding* finding = log_.Open(call.core, Fault::kFlagMisuse, call.site, {},
                                    excess == 1 ? Severity::kWarning : Severity::kError);
    if (finding == nullptr) continue;
    finding->message = excess == 1
                           ? "no IBWait takes this IBSet, so the workspace is not left as zeros"
                       : excess > 0 ? "IBSet blocks until an IBWait has taken the one before, and "
                                      "none does, so the card would hang"
                                    : "each IBSet releases one IBWait, and there are more waits "
                                      "than sets, so the card would hang";
  }
}

}  // namespace asctwin::checks
