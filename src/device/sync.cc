#include "asctwin/device/sync.h"

#include <algorithm>
#include <cinttypes>

#include "asctwin/base/error.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/trace.h"
#include "device/core_internals.h"
#include "device/tracer.h"

namespace asctwin::device {
namespace {

// True when no core is running and no block can start. Only a running core unblocks another.
bool EveryCoreIsBlocked(LaunchState& launch) {
  const auto looks_blocked = [&] {
    const int64_t unfinished = launch.cores - launch.finished_cores;
    return launch.blocked_cores == std::min(launch.resident_limit, unfinished);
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
        {site, Concat("core ", first, count > 1 ? Concat(" and ", count - 1, " more") : "",
                      " returned here")});
  }
}

[[noreturn]] void FailWithDeadlock(const Rendezvous& rendezvous, CoreInternals& self) {
  LaunchState& launch = *self.launch;
  int64_t arrived = 0;
  {
    const std::lock_guard lock(launch.mutex);
    arrived = launch.meetings[rendezvous.key].arrivals_by_round[self.block.awaited_round];
  }
  const int64_t finished = launch.finished_cores;
  if (finished + launch.blocked_cores < launch.cores) {
    Fail(Fault::kDeadlock,
         "%s can never complete: %" PRId64 " blocks were launched on %" PRId64
         " cores, and the rest cannot start while these wait",
         rendezvous.name, launch.options.blocks, launch.options.platform.cores);
  }
  NoteReturns(self);
  Fail(Fault::kDeadlock,
       "%s can never complete: %" PRId64 " of %" PRId64 " cores have arrived, %" PRId64
       " have returned from the kernel, and no other is running",
       rendezvous.name, arrived, rendezvous.participants, finished);
}

void CountArrival(LaunchState& launch, const Rendezvous& rendezvous, int64_t round) {
  const std::lock_guard lock(launch.mutex);
  Meeting& meeting = launch.meetings[rendezvous.key];
  if (++meeting.arrivals_by_round[round] < rendezvous.participants) return;
  meeting.arrivals_by_round.erase(round);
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

}  // namespace

void Yield() {
  CoreInternals& self = CurrentInternals();
  if (self.core.open_batches != 0) CloseBatches(self.core, self.core.open_batches);
  if (self.core.simt_thread >= 0) self.core.tracer->thread_batch.Close(self.core);
  self.Pause();
  // A blocked core is not the one to blame.
  if (self.launch->timed_out && !self.blocked) FailWithTimeout();
}

void Arrive(const Rendezvous& rendezvous, Pipe pipe) {
  Core& core = CurrentCore();
  CoreInternals& self = *core.internals;
  if (self.launch->timed_out) FailWithTimeout();
  core.last_return = nullptr;
  // With every core taking part, the deadlock itself says this.
  if (self.launch->cores > self.launch->resident_limit &&
      rendezvous.participants <= self.launch->resident_limit) {
    Complain(Severity::kError, Fault::kDeadlock,
             "cores wait for each other, so the card hangs if there are more blocks than cores: "
             "%" PRId64 " were launched on %" PRId64,
             self.launch->options.blocks, self.launch->options.platform.cores);
  }
  const int64_t round = ++self.block.rounds[rendezvous.key].arrived;
  if (core.observed())
    TraceSignal(core, {Cause::kMeeting, pipe, Pipe::kAll, rendezvous.key, round, rendezvous.kind});
  CountArrival(*self.launch, rendezvous, round);
}

void Await(const Rendezvous& rendezvous, Pipe pipe) {
  Core& core = CurrentCore();
  CoreInternals& self = *core.internals;
  const int64_t round = ++self.block.rounds[rendezvous.key].awaited;
  BlockUnlessComplete(self, rendezvous.key, round);
  while (self.blocked) {
    if (EveryCoreIsBlocked(*self.launch)) FailWithDeadlock(rendezvous, self);
    Yield();
  }
  if (core.observed())
    TraceEdge(core, {Cause::kMeeting, Pipe::kAll, pipe, rendezvous.key, round, rendezvous.kind});
}

}  // namespace asctwin::device
