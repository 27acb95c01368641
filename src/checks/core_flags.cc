#include "checks/core_flags.h"

#include "asctwin/base/error.h"

namespace asctwin::checks {

using device::Cause;
using device::MeetingKind;

void CoreFlags::OnSignal(Core& core, const device::Edge& edge) {
  if (edge.cause != Cause::kMeeting) return;
  if (edge.meeting == MeetingKind::kSyncAll) cores_[core].sync_all = core.site;
  if (edge.meeting == MeetingKind::kCounted) CountSet(core, edge);
  if (edge.meeting != MeetingKind::kHandOff) return;
  Balance& balance = hand_offs_[edge.id];
  balance.last_set = {core.number, core.site};
  ++balance.sets_over_waits;
}

// A core runs until it has to wait, so it gets as far ahead here as it could on the card.
void CoreFlags::CountSet(Core& core, const device::Edge& edge) {
  cores_[core].flags[edge.counter] = core.site;
  const arch::SyncLimits& limits = core.chip->sync;
  for (int32_t index = 0; index < edge.target_count; ++index) {
    Counter& counter = counters_[{edge.first_target + index, edge.counter}];
    int64_t& round = counter.rounds[edge.id];
    if (edge.round <= round) continue;
    round = edge.round;
    counter.last_set = {core.number, core.site};
    if (counter.flag.empty()) {
      const int in_mode_4 = edge.counter - limits.cross_core_flags;
      counter.flag = in_mode_4 < 0 ? Concat("cross-core flag ", edge.counter)
                                   : Concat("cross-core flag ", in_mode_4, " of mode 4");
    }
    if (++counter.sets_over_waits <= limits.cross_core_count) continue;
    counter.has_overflowed = true;
    if (RawFinding* finding = log_.Open(core, Fault::kFlagMisuse, core.site)) {
      finding->message = Concat(counter.flag, " is set more than ", limits.cross_core_count,
                                " times with no CrossCoreWaitFlag, which overflows its counter");
      if (edge.first_target != core.number) {
        finding->message += "; let the core that waits answer with a flag of its own";
      }
    }
  }
}

void CoreFlags::OnEdge(Core& core, const device::Edge& edge) {
  if (edge.meeting != MeetingKind::kCounted && edge.meeting != MeetingKind::kHandOff) return;
  const bool is_counted = edge.meeting == MeetingKind::kCounted;
  if (is_counted) cores_[core].flags.try_emplace(edge.counter, core.site);
  Balance& balance = is_counted ? counters_[{core.number, edge.counter}] : hand_offs_[edge.id];
  --balance.sets_over_waits;
  balance.last_wait = {core.number, core.site};
}

void CoreFlags::ReportLeftSets() {
  for (const auto& [key, counter] : counters_) {
    if (counter.sets_over_waits <= 0 || counter.has_overflowed) continue;
    const auto& [core, site] = counter.last_set;
    if (RawFinding* finding = log_.Open(core, Fault::kFlagMisuse, site, {}, Severity::kWarning)) {
      finding->message =
          counter.flag + " is still set when the kernel ends; needs a CrossCoreWaitFlag";
    }
  }
}

void CoreFlags::OnCoreEnd(Core& core) {
  const State& state = cores_[core];
  const arch::SyncLimits& limits = core.chip->sync;
  for (const auto& [id, site] : state.flags) {
    const bool clashes =
        state.sync_all && id >= limits.first_sync_all_flag && id <= limits.last_sync_all_flag;
    if (!clashes) continue;
    RawFinding* finding =
        log_.Open(core, Fault::kFlagMisuse, site, *state.sync_all, Severity::kWarning);
    if (finding == nullptr) continue;
    finding->AddNote(*state.sync_all, "SyncAll is called here");
    finding->message = Concat("cross-core flag ", id, " may clash with SyncAll, which uses flags ",
                              limits.first_sync_all_flag, " to ", limits.last_sync_all_flag);
  }
}

void CoreFlags::OnLaunchEnd() {
  ReportLeftSets();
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
