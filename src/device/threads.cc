#include "asctwin/device/threads.h"

#include <cinttypes>
#include <utility>

#include "asctwin/device/group.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/sync.h"
#include "device/core_internals.h"

namespace asctwin::device {
namespace {

constexpr int32_t kFullTurn = 2048;

ThreadScheduler* ActiveScheduler() {
  return current_core ? static_cast<ThreadScheduler*>(current_core->simt) : nullptr;
}

ThreadScheduler& SchedulerFor(const char* operation) {
  if (ThreadScheduler* scheduler = ActiveScheduler()) return *scheduler;
  Fail(Fault::kInvalidArgument, "%s is for SIMT threads, and none is running", operation);
}

}  // namespace

void RunThreads(Dim3 grid, Dim3 threads, RowFunction run_row, const void* closure) {
  if (current_core == nullptr || ActiveScheduler() != nullptr) {
    Fail(Fault::kInvalidArgument, "only a kernel's scalar code can start SIMT threads");
  }
  RequireApi("SIMT");
  if (SkipsCall(CurrentCore(), CoreKind::kVector)) return;
  const int most_threads = CurrentChip().simt.block_threads;
  if (Volume(threads) < 1 || Volume(threads) > most_threads) {
    Fail(Fault::kInvalidArgument,
         "block %" PRId64 " asks for %u x %u x %u threads; expected 1 to %d in all",
         current_core->id.block, threads.x, threads.y, threads.z, most_threads);
  }
  turn_left = kFullTurn;
  Core& core = CurrentCore();
  const ScopedApiDepth library_code(core, kLibraryDepth);
  Tell<&Observer::OnThreadsBegin>(core);
  CurrentInternals().threads.Run(grid, threads, run_row, closure);
  if (!core.observed()) return;
  core.site = {__builtin_return_address(0), "a SIMT call"};
  Tell<&Observer::OnThreadsEnd>(core);
  CheckUbDeclaredBesideThreads(core);
  CheckUbUsedBesideThreads(core);
}

int RunningThread() { return ActiveScheduler() ? ActiveScheduler()->RunningThread() : -1; }

void FailLaunchBound(int bound) {
  const ThreadScheduler* scheduler = ActiveScheduler();
  if (scheduler == nullptr) {
    Fail(Fault::kInvalidArgument,
         "this SIMT function was called without threads; start it with asc_vf_call or with "
         "<<<grid, threads, ub_bytes, stream>>>");
  }
  Fail(Fault::kInvalidArgument,
       "block %" PRId64 " has %d threads, but this function's launch bound is %d%s",
       current_core->id.block, scheduler->count(), bound,
       bound == CurrentChip().simt.default_launch_bound ? "; __launch_bounds__(2048) raises it"
                                                        : "");
}

bool IsOnThreadStack(const void* address) {
  return ActiveScheduler() != nullptr && ActiveScheduler()->IsOnStack(address);
}

void AwaitBlock(int line) { SchedulerFor("a thread barrier").AwaitBlock(line); }

uint64_t MeetWarp(const WarpStep& step) { return SchedulerFor("a warp operation").MeetWarp(step); }

void LetOthersRun() {
  if (ThreadScheduler* scheduler = ActiveScheduler()) {
    turn_left = kFullTurn;
    scheduler->LetOthersRun();
  } else if (current_core != nullptr) {
    Yield();
  }
  turn_left = kFullTurn;
}

Nesting EnterDivergence(int statement) {
  constexpr uint32_t kGoldenRatio = 0x9E3779B1;
  ThreadScheduler* scheduler = ActiveScheduler();
  if (scheduler == nullptr) return {};
  Nesting& nesting = scheduler->nesting;
  return std::exchange(nesting, {nesting.depth + 1, (nesting.path + statement) * kGoldenRatio});
}

void Reconverge(int statement, Nesting outside) {
  if (ThreadScheduler* scheduler = ActiveScheduler()) {
    scheduler->nesting = outside;
    scheduler->MeetWarp({.line = -statement});  // No operation has a negative line.
  }
}

}  // namespace asctwin::device
