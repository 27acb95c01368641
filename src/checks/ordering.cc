#include "checks/ordering.h"

#include <algorithm>
#include <utility>

namespace asctwin::checks {
namespace {

void Merge(Clock& into, const Clock& from) {
  for (int pipe = 0; pipe < device::kPipeCount; ++pipe)
    into[pipe] = std::max(into[pipe], from[pipe]);
}

void Merge(std::vector<Clock>& into, const std::vector<Clock>& from) {
  if (into.size() < from.size()) into.resize(from.size());
  for (size_t block = 0; block < from.size(); ++block) Merge(into[block], from[block]);
}

}  // namespace

void Ordering::OnCoreBegin(Core& core) {
  State& state = cores_.Begin(core);
  state = {};
  for (Clock& clock : state.known) clock.fill(last_epoch_);
  state.now.fill(++last_epoch_);
}

Clock Ordering::Release(State& state, Pipe pipe) {
  if (pipe == Pipe::kAll) {
    const Clock everything = state.now;
    state.now.fill(++last_epoch_);
    return everything;
  }
  Clock clock = state.known[Index(pipe)];
  clock[Index(pipe)] = std::exchange(state.now[Index(pipe)], ++last_epoch_);
  return clock;
}

void Ordering::Acquire(State& state, Pipe pipe, const Clock& clock) {
  if (pipe != Pipe::kScalar && pipe != Pipe::kAll) return Merge(state.known[Index(pipe)], clock);
  // The scalar pipe issues every instruction, so while it waits nothing later starts.
  for (Clock& known : state.known) Merge(known, clock);
}

void Ordering::Join(const Core& core, Pipe from, Pipe to) {
  State& state = cores_[core];
  Acquire(state, to, Release(state, from));
}

void Ordering::OnQueueStep(Core& core, const device::QueueSlot& slot, device::SlotState step,
                           Pipe pipe) {
  State& state = cores_[core];
  Clock& clock = state.slots[slot.origin.slot];
  if (step == device::SlotState::kEnqueued || step == device::SlotState::kFree) {
    clock = Release(state, pipe);
  } else {
    Acquire(state, pipe, clock);
  }
}

void Ordering::OnAwaitFreed(Core& core, const device::QueueSlot& slot, Pipe pipe) {
  Acquire(cores_[core], pipe, cores_[core].slots[slot.origin.slot]);
}

void Ordering::OnSetFlag(Core& core, Pipe from, Pipe to, int id) {
  cores_[core].flags[Index(from)][Index(to)][id] = Release(cores_[core], from);
}

void Ordering::OnWaitFlag(Core& core, Pipe from, Pipe to, int id) {
  Acquire(cores_[core], to, cores_[core].flags[Index(from)][Index(to)][id]);
}

void Ordering::OnLock(Core& core, Pipe pipe, int id) {
  State& state = cores_[core];
  // Locking again on the pipe that unlocked does not wait.
  if (state.mutexes[id].last_holder != pipe) Acquire(state, pipe, state.mutexes[id].clock);
}

void Ordering::OnUnlock(Core& core, Pipe pipe, int id) {
  cores_[core].mutexes[id] = {Release(cores_[core], pipe), pipe};
}

void Ordering::Publish(const Core& core, Pipe pipe, Signal& signal) {
  State& state = cores_[core];
  Merge(signal.blocks, state.others);
  if (std::ssize(signal.blocks) <= core.block_index) signal.blocks.resize(core.block_index + 1);
  Merge(signal.blocks[core.block_index], Release(state, pipe));
  signal.version = ++last_version_;
}

void Ordering::Receive(const Core& core, Pipe pipe, const Signal& signal) {
  State& state = cores_[core];
  Merge(state.others, signal.blocks);
  if (core.block_index < std::ssize(signal.blocks)) {
    Acquire(state, pipe, signal.blocks[core.block_index]);
  }
}

void Ordering::OnArrive(Core& core, uint64_t key, int64_t round, Pipe pipe) {
  Publish(core, pipe, meetings_[{key, round}]);
}

void Ordering::OnDepart(Core& core, uint64_t key, int64_t round, Pipe pipe) {
  // A core that lags this far behind learns from a later round, which can only hide a race.
  constexpr int64_t kRoundsKept = 64;
  Receive(core, pipe, meetings_.lower_bound({key, round})->second);
  meetings_.erase({key, round - kRoundsKept});
}

void Ordering::OnAtomic(const Core& core, const Access& access) {
  State& state = cores_[core];
  // SIMT atomics are relaxed: only a fence before one makes it publish earlier writes.
  const bool publishes =
      access.writes() && (core.simt_thread < 0 || std::exchange(state.fenced, false));
  if (!publishes && atomics_.empty()) return;
  Signal& signal = atomics_[access.gm->index];
  if (signal.version != state.signals_seen) Merge(state.others, signal.blocks);
  if (publishes) Publish(core, access.pipe, signal);
  state.signals_seen = signal.version;
}

void Ordering::OnWriteBack(const Core& core) {
  Publish(core, Pipe::kScalar, write_backs_[core.block_index]);
}

void Ordering::OnPolled(const Core& core, int64_t writer_block) {
  Merge(cores_[core].others, write_backs_[writer_block].blocks);
}

}  // namespace asctwin::checks
