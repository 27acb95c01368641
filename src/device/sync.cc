#include "asctwin/device/sync.h"

#include <algorithm>
#include <cinttypes>

#include "asctwin/base/error.h"
#include "asctwin/device/group.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/trace.h"
#include "device/core_internals.h"
#include "device/tracer.h"

namespace asctwin::device {
namespace {

// True when no core is running and no block can start. Only a running core unblocks another.
bool EveryCoreIsBlocked(LaunchState& launch) {
  const auto looks_blocked = [&] {
    // A block is counted before its last core, so in this order no running core is overlooked.
    const int64_t finished_cores = launch.finished_cores;
    const int64_t started =
        launch.finished_blocks * launch.options.group.size() + launch.resident_limit;
    return launch.blocked_cores == std::min(started, launch.cores) - finished_cores;
  };
  if (!looks_blocked()) return false;
  const std::lock_guard lock(launch.mutex);
  return looks_blocked();
}

void NoteReturns(CoreInternals& self) {
  for (const auto& [site, cores] : self.launch->returns) {
    if (site == nullptr) continue;
    const auto [first, count] = cores;
    self.block.failure_notes.push_back(
        {site, Concat(CoreName(self.core.group, first),
                      count > 1 ? Concat(" and ", count - 1, " more") : "", " returned here")});
  }
}

[[noreturn]] void FailWithUnsetFlag(const char* name, const CoreInternals& self) {
  std::array<char, 160> partners{};
  size_t length = 0;
  for (const Core* member : MembersOf(self.core)) {
    if (member == &self.core) continue;
    length +=
        std::snprintf(&partners[length], partners.size() - length, "%s %s core %" PRId64 " %s",
                      length == 0 ? "; in its block," : " and", CoreKindName(member->id.kind),
                      IndexOf(*member), member->internals->blocked ? "waits too" : "has returned");
  }
  Fail(Fault::kDeadlock,
       "%s can never complete: this is the core's wait number %" PRId64
       " for it, and not every core that must set it has done so that often%s",
       name, self.block.awaited_round, partners.data());
}

[[noreturn]] void FailWithDeadlock(const Rendezvous& rendezvous, CoreInternals& self) {
  LaunchState& launch = *self.launch;
  int64_t arrived = 0;
  {
    const std::lock_guard lock(launch.mutex);
    arrived = launch.meetings[rendezvous.key].arrivals_by_round[self.block.awaited_round];
  }
  const int64_t finished = launch.finished_cores;
  // Another block's cores have no part in a flag that the cores of this one could set.
  const bool is_flag = rendezvous.kind == MeetingKind::kCounted;
  if (finished + launch.blocked_cores < launch.cores && !(is_flag && self.core.group.is_mixed())) {
    Fail(Fault::kDeadlock,
         "%s can never complete: %" PRId64 " blocks were launched on %" PRId64
         " cores, and the rest cannot start while these wait",
         rendezvous.name, launch.options.blocks, launch.options.platform.cores);
  }
  NoteReturns(self);
  if (is_flag) FailWithUnsetFlag(rendezvous.name, self);
  Fail(Fault::kDeadlock,
       "%s can never complete: %" PRId64 " of %" PRId64 " cores have arrived, %" PRId64
       " have returned from the kernel, and no other is running",
       rendezvous.name, arrived, rendezvous.participants, finished);
}

// Apart from addresses and from the small keys that the API chooses.
uint64_t CounterKey(int64_t core_number, int counter) {
  return uint64_t{1} << 63 | static_cast<uint64_t>(core_number) << 8 | counter;
}

constexpr int kWakeCounter = 0xFF;  // Above any flag's.

// These two need the launch's mutex. The first returns whether the round is now complete.
bool CountArrival(LaunchState& launch, const Rendezvous& rendezvous, int64_t round) {
  std::map<int64_t, int64_t>& arrivals = launch.meetings[rendezvous.key].arrivals_by_round;
  if (++arrivals[round] < rendezvous.participants) return false;
  arrivals.erase(round);
  return true;
}

void CompleteRound(LaunchState& launch, Meeting& meeting, int64_t round) {
  meeting.complete_rounds = std::max(meeting.complete_rounds, round);
  std::erase_if(meeting.waiting, [&](CoreInternals* waiter) {
    if (waiter->block.awaited_round > round) return false;
    --launch.blocked_cores;
    waiter->blocked = false;
    return true;
  });
}

void BlockUnlessComplete(CoreInternals& self, uint64_t key, int64_t round) {
  const std::lock_guard lock(self.launch->mutex);
  Meeting& meeting = self.launch->meetings[key];
  if (meeting.complete_rounds >= round) return;
  self.block.awaited_round = round;
  meeting.waiting.push_back(&self);
  self.blocked = true;
  ++self.launch->blocked_cores;
}

// Returns the round at which the core now arrives.
int64_t NextArrival(Core& core, const Rendezvous& rendezvous, bool spans_blocks) {
  CoreInternals& self = *core.internals;
  if (self.launch->timed_out) FailWithTimeout();
  core.last_return = nullptr;
  const int64_t resident_blocks = self.launch->resident_limit / core.group.size();
  // With every block taking part, the deadlock itself says this.
  if (spans_blocks && core.block_count > resident_blocks &&
      rendezvous.participants <= resident_blocks) {
    Complain(Severity::kError, Fault::kDeadlock,
             "cores wait for each other, so the card hangs if there are more blocks than cores: "
             "%" PRId64 " were launched on %" PRId64,
             core.block_count, self.launch->options.platform.cores);
  }
  return ++self.block.rounds[rendezvous.key].arrived;
}

// Returns the round that it waited for.
int64_t AwaitNextRound(CoreInternals& self, const Rendezvous& rendezvous) {
  const int64_t round = ++self.block.rounds[rendezvous.key].awaited;
  BlockUnlessComplete(self, rendezvous.key, round);
  while (self.blocked) {
    if (EveryCoreIsBlocked(*self.launch) && self.blocked) FailWithDeadlock(rendezvous, self);
    Yield();
  }
  return round;
}

}  // namespace

void Yield() {
  CoreInternals& self = CurrentInternals();
  if (self.core.open_batches != 0) CloseBatches(self.core, self.core.open_batches);
  if (self.core.simt_thread >= 0) self.core.tracer->thread_batch.Close(self.core);
  self.Pause();
  // A blocked core is not the one to blame.
  if (self.launch->timed_out && !self.blocked) FailWithTimeout();
}

void YieldToAllBlocks() {
  CurrentInternals().block.sits_out_round = true;
  Yield();
}

void Arrive(const Rendezvous& rendezvous, Pipe pipe) {
  Core& core = CurrentCore();
  LaunchState& launch = *core.internals->launch;
  const int64_t round = NextArrival(core, rendezvous, /*spans_blocks=*/true);
  if (core.observed())
    TraceSignal(core, {Cause::kMeeting, pipe, Pipe::kAll, rendezvous.key, round, rendezvous.kind});
  const std::lock_guard lock(launch.mutex);
  if (CountArrival(launch, rendezvous, round))
    CompleteRound(launch, launch.meetings[rendezvous.key], round);
}

void Await(const Rendezvous& rendezvous, Pipe pipe) {
  Core& core = CurrentCore();
  const int64_t round = AwaitNextRound(*core.internals, rendezvous);
  if (core.observed())
    TraceEdge(core, {Cause::kMeeting, Pipe::kAll, pipe, rendezvous.key, round, rendezvous.kind});
}

void SetCountedFlag(const Rendezvous& setters, const FlagTargets& targets, Pipe pipe) {
  Core& core = CurrentCore();
  LaunchState& launch = *core.internals->launch;
  const int64_t round = NextArrival(core, setters, targets.blocks > 1);
  if (core.observed()) {
    const int size = core.group.size();
    const int64_t place = core.number % size - targets.first % size;
    const bool is_target = place >= 0 && place < targets.per_block;
    TraceSignal(core, {Cause::kMeeting, pipe, Pipe::kAll, setters.key, round, MeetingKind::kCounted,
                       static_cast<int16_t>(targets.counter),
                       static_cast<int16_t>(is_target ? 1 : targets.per_block),
                       static_cast<int32_t>(is_target ? core.number : targets.first)});
  }
  const ScopedApiDepth busy(core, kLibraryDepth);
  const std::lock_guard lock(launch.mutex);
  if (!CountArrival(launch, setters, round)) return;
  for (int64_t block = 0; block < targets.blocks; ++block) {
    for (int64_t index = 0; index < targets.per_block; ++index) {
      const int64_t target = targets.first + block * core.group.size() + index;
      Meeting& counter = launch.meetings[CounterKey(target, targets.counter)];
      counter.sets.emplace_back(setters.key, round);
      CompleteRound(launch, counter, counter.complete_rounds + 1);
    }
  }
}

void AwaitCountedFlag(const char* name, int counter, Pipe pipe) {
  Core& core = CurrentCore();
  LaunchState& launch = *core.internals->launch;
  const uint64_t key = CounterKey(core.number, counter);
  AwaitNextRound(*core.internals, {name, key, 1, MeetingKind::kCounted});
  std::unique_lock lock(launch.mutex);
  auto& sets = launch.meetings[key].sets;
  const auto [setters, round] = sets.front();
  sets.pop_front();
  lock.unlock();
  if (!core.observed()) return;
  TraceEdge(core, {Cause::kMeeting, Pipe::kAll, pipe, setters, round, MeetingKind::kCounted,
                   static_cast<int16_t>(counter)});
}

void Wake(const Core& sleeper) {
  const ScopedApiDepth busy(CurrentCore(), kLibraryDepth);
  LaunchState& launch = *sleeper.internals->launch;
  const std::lock_guard lock(launch.mutex);
  Meeting& wakes = launch.meetings[CounterKey(sleeper.number, kWakeCounter)];
  CompleteRound(launch, wakes, wakes.complete_rounds + 1);
}

bool Sleep(OnDeadlock on_deadlock) {
  CoreInternals& self = CurrentInternals();
  const uint64_t key = CounterKey(self.core.number, kWakeCounter);
  BlockUnlessComplete(self, key, ++self.block.rounds[key].awaited);
  while (self.blocked) {
    if (on_deadlock == OnDeadlock::kReturn && EveryCoreIsBlocked(*self.launch) && self.blocked)
      return false;
    Yield();
  }
  return true;
}

}  // namespace asctwin::device
