#include "checks/protocol.h"

#include <algorithm>

#include "asctwin/base/error.h"

namespace asctwin::checks {

std::string Protocol::Name(const Flag& flag) {
  const auto [from, to, id] = flag;
  return Concat("flag ", PipeName(from), "_", PipeName(to), " with ID ", id);
}

void Protocol::ReportSharedId(Core& core, const Flag& flag, const Site& by_hand,
                              const Site& by_queue) {
  if (RawFinding* finding = log_.Open(core, Fault::kFlagMisuse, by_hand, by_queue)) {
    finding->message = Concat(Name(flag),
                              " is set both here and by a queue, so a wait may take the wrong one; "
                              "get the ID from FetchEventID or AllocEventID");
    finding->AddNote(by_queue, Concat("on the ", core.chip->names.product, ", ", Subject(by_queue),
                                      " sets it here"));
  }
}

void Protocol::OnSignal(Core& core, const device::Edge& edge) {
  if (edge.cause != device::Cause::kFlag) return;
  const Flag flag{edge.from, edge.to, edge.id};
  std::vector<Site>& sets = cores_[core].raised_flags[flag];
  if (!sets.empty()) {
    if (RawFinding* finding = log_.Open(core, Fault::kFlagMisuse, core.site, sets.back())) {
      finding->message = Concat(Name(flag),
                                " is set again before its WaitFlag, which can hang the card; wait "
                                "first, or take another ID from AllocEventID");
      finding->AddNote(sets.back(), "it was set here");
    }
  }
  sets.push_back(core.site);
  const auto queued = cores_[core].queue_flags.find(flag);
  if (queued != cores_[core].queue_flags.end() && FlagOf(queued->second->raised) == flag) {
    ReportSharedId(core, flag, core.site, queued->second->last_step);
  }
}

void Protocol::OnEdge(Core& core, const device::Edge& edge) {
  if (edge.cause != device::Cause::kFlag) return;
  const Flag flag{edge.from, edge.to, edge.id};
  std::vector<Site>& sets = cores_[core].raised_flags[flag];
  if (!sets.empty()) return sets.pop_back();
  if (RawFinding* finding = log_.Open(core, Fault::kFlagMisuse, core.site)) {
    finding->message = Concat("WaitFlag waits for ", Name(flag),
                              ", which no SetFlag has set, so the card would hang");
  }
}

void Protocol::OnLock(Core& core, Pipe pipe, int id) {
  const auto [held, is_new] = cores_[core].locks.try_emplace(id, Lock{pipe, core.site});
  if (is_new) return;
  if (RawFinding* finding = log_.Open(core, Fault::kFlagMisuse, core.site, held->second.site)) {
    finding->message = Concat("mutex ", id, " is locked again before its Unlock");
    finding->AddNote(held->second.site, "it was locked here");
  }
  held->second = {pipe, core.site};
}

void Protocol::OnUnlock(Core& core, Pipe pipe, int id) {
  const auto held = cores_[core].locks.extract(id);
  if (held && held.mapped().pipe == pipe) return;
  RawFinding* finding = log_.Open(core, Fault::kFlagMisuse, core.site);
  if (finding == nullptr) return;
  finding->message =
      Concat("mutex ", id, " is unlocked on ", PipeName(pipe), ", which does not hold it");
  if (held)
    finding->AddNote(held.mapped().site, Concat(PipeName(held.mapped().pipe), " locked it here"));
}

void Protocol::OnQueueStep(Core& core, const device::QueueSlot& slot, device::SlotState step,
                           Pipe) {
  if (step == device::SlotState::kAllocated) cores_[core].held_slots[slot.origin.slot] = &slot;
  if (step == device::SlotState::kFree) cores_[core].held_slots.erase(slot.origin.slot);
  const bool signals = step == device::SlotState::kEnqueued || step == device::SlotState::kFree;
  if (!signals || !slot.raised.has_id()) return;
  const Flag flag = FlagOf(slot.raised);
  cores_[core].queue_flags[flag] = &slot;
  const std::vector<Site>& sets = cores_[core].raised_flags[flag];
  if (!sets.empty()) ReportSharedId(core, flag, sets.back(), core.site);
}

void Protocol::ReportLeak(Core& core, const device::QueueSlot& slot) {
  if (RawFinding* finding = log_.Open(core, Fault::kLeak, slot.last_step)) {
    finding->message =
        Concat("the ", slot.origin.bytes, "-byte tensor of this ", Subject(slot.last_step),
               slot.state == device::SlotState::kEnqueued
                   ? " is never dequeued; needs DeQue and FreeTensor"
                   : " is never freed; needs FreeTensor");
  }
}

void Protocol::OnArenaReleased(Core& core, const device::Arena& arena) {
  std::erase_if(cores_[core].held_slots, [&](const auto& entry) {
    const int64_t offset = core.memory(arena.space).OffsetOf(entry.second->origin.base);
    const bool is_released = offset >= arena.begin && offset < std::max(arena.end, arena.next);
    if (is_released) ReportLeak(core, *entry.second);
    return is_released;
  });
}

void Protocol::OnCoreEnd(Core& core) {
  const State& state = cores_[core];
  for (const auto& [number, slot] : state.held_slots) ReportLeak(core, *slot);
  for (const auto& [flag, sets] : state.raised_flags) {
    if (RawFinding* finding =
            sets.empty() ? nullptr
                         : log_.Open(core, Fault::kFlagMisuse, sets[0], {}, Severity::kWarning)) {
      finding->message = Name(flag) + " is still set when the kernel ends; needs a WaitFlag";
    }
  }
  for (const auto& [id, lock] : state.locks) {
    if (RawFinding* finding = log_.Open(core, Fault::kLeak, lock.site)) {
      finding->message =
          Concat("mutex ", id, " is still locked when the kernel ends; needs Unlock");
    }
  }
}

}  // namespace asctwin::checks
