#include "device/thread_scheduler.h"

#include <algorithm>
#include <exception>
#include <numeric>
#include <utility>

#include "asctwin/base/error.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/sync.h"
#include "device/tracer.h"

namespace asctwin::device {

// asctwin/ascendc/simt/builtins.h declares these to kernels.
__thread Dim3 thread_position ASCTWIN_THREAD_LOCAL(thread_position);
__thread Dim3 block_extent ASCTWIN_THREAD_LOCAL(block_extent);
__thread Dim3 block_position ASCTWIN_THREAD_LOCAL(block_position);
__thread Dim3 grid_extent ASCTWIN_THREAD_LOCAL(grid_extent);
__thread int64_t block_index ASCTWIN_THREAD_LOCAL(block_index);
__thread int64_t block_count ASCTWIN_THREAD_LOCAL(block_count);
__thread uint32_t thread_count ASCTWIN_THREAD_LOCAL(thread_count);
__thread uint32_t row_end ASCTWIN_THREAD_LOCAL(row_end);
__thread int32_t turn_left ASCTWIN_THREAD_LOCAL(turn_left);

namespace {

// As in "threads 0-15, 32 and 40 more".
std::string NameThreads(const std::vector<int>& threads) {
  constexpr int kMostRuns = 4;
  std::string text = threads.size() == 1 ? "thread " : "threads ";
  size_t first = 0;
  for (int run = 0; run < kMostRuns && first < threads.size(); ++run) {
    size_t last = first;
    while (last + 1 < threads.size() && threads[last + 1] == threads[last] + 1) ++last;
    text += Concat(run == 0 ? "" : ", ", threads[first]);
    if (last != first) text += Concat("-", threads[last]);
    first = last + 1;
  }
  return first == threads.size() ? text : Concat(text, " and ", threads.size() - first, " more");
}

}  // namespace

void ThreadScheduler::LoadIndices() {
  block_index = core_.id.block;
  block_count = core_.block_count;
  if (core_.simt == nullptr) call_ = {.grid = static_cast<unsigned>(block_count), .extent = {}};
  PublishCall();
  thread_position = core_.simt ? stored_position_ : Dim3(0, 0, 0);
  row_end = stored_row_end_;
}

void ThreadScheduler::StoreIndices() {
  stored_position_ = thread_position;
  stored_row_end_ = row_end;
  thread_count = 0;
}

void ThreadScheduler::PublishCall() const {
  const Dim3 grid = call_.grid;
  const auto block = static_cast<unsigned>(core_.id.block);
  grid_extent = grid;
  block_position = block < grid.x
                       ? Dim3(block, 0, 0)
                       : Dim3(block % grid.x, block / grid.x % grid.y, block / grid.x / grid.y);
  block_extent = call_.extent;
  thread_count = call_.count;
}

void ThreadScheduler::Run(Dim3 grid, Dim3 extent, RowFunction run_row, const void* closure) {
  if (!stack_) stack_.emplace();
  call_ = {grid, extent, static_cast<int>(Volume(extent)), run_row, closure};
  // A call that failed leaves its threads behind.
  ready_.clear();
  spinning_.clear();
  deadlock_.clear();
  core_.simt = this;
  PublishCall();

  // The switch stays in this function, so that the CPU still knows where threads return to.
  while (!ready_.empty() || call_.started < call_.count || FindWork()) {
    const int first_thread = LoadNext();
    stack_->Resume();
    if (call_.has_waited) AfterTurn(first_thread);
  }

  if (core_.observed()) core_.tracer->thread_batch.Close(core_);
  core_.simt = nullptr;
  core_.simt_thread = -1;
  LoadIndices();
}

// Makes some waiting threads ready. Returns false when every thread has returned.
bool ThreadScheduler::FindWork() {
  if (!spinning_.empty()) {
    ready_.assign(spinning_.rbegin(), spinning_.rend());
    spinning_.clear();
    call_.owes_cores_a_turn = !std::exchange(call_.advanced, false);
  } else if (call_.at_barrier == call_.count && !call_.at_two_barriers) {
    OpenBarrier();
  } else {
    const std::optional<int> blamed = FirstWaitingThread();
    if (!blamed) return false;
    // The next thread to run reports it, so that the report has its line.
    const bool is_stuck = call_.at_two_barriers || std::ranges::any_of(warps_, &Warp::meeting);
    if (is_stuck || call_.barrier_line != call_.missed_line) DescribeDeadlock(*blamed);
    call_.is_stuck = is_stuck;
    call_.missed_line = call_.barrier_line;
    is_stuck ? MakeReady(*blamed) : OpenBarrier();
  }
  return true;
}

// Puts a ready thread on the stack, or else the loop over new ones. Returns the thread.
[[gnu::always_inline]] inline int ThreadScheduler::LoadNext() {
  if (ready_.empty()) {
    nesting = {};
    stack_->Start(RunNewThreads, this);
    return call_.started;
  }
  const unsigned thread = ready_.back();
  ready_.pop_back();
  warps_[thread / kWarpSize].runnable &= ~(1U << thread % kWarpSize);
  thread_position = threads_[thread].position;
  row_end = 0;  // The threads after it in its loop have been started by another.
  if (core_.observed()) core_.simt_thread = static_cast<int>(thread);
  stack_->Restore(threads_[thread].frames);
  return static_cast<int>(thread);
}

[[gnu::always_inline]] inline void ThreadScheduler::AfterTurn(int first_thread) {
  const int suspended = std::exchange(call_.suspended, -1);
  if (suspended >= 0) stack_->Save(threads_[suspended].frames);
  call_.advanced |= spinning_.empty() || spinning_.back() != suspended;
  // Any warp between these two has returned whole.
  const unsigned first_warp = static_cast<unsigned>(first_thread) / kWarpSize;
  const unsigned last_warp =
      static_cast<unsigned>(suspended >= 0 ? suspended : RunningThread()) / kWarpSize;
  if (last_warp != first_warp) SettleWarp(first_warp);
  if (warps_[last_warp].meeting != 0) SettleWarp(last_warp);
}

// An exception cannot leave the stack.
void ThreadScheduler::RunNewThreads(void* scheduler) {
  auto& self = *static_cast<ThreadScheduler*>(scheduler);
  try {
    self.RunRows();
    return self.stack_->Finish();
  } catch (const std::exception& error) {
    self.KeepThrown(error.what());
  } catch (...) {
    self.KeepThrown(nullptr);
  }
  Fail(Fault::kCrash, "thread %d threw an exception%s", self.RunningThread(), self.thrown_.c_str());
}

// Out of line, since every waiting thread saves its caller's frame.
[[gnu::noinline]] void ThreadScheduler::KeepThrown(const char* what) {
  thrown_ = what != nullptr ? Concat(": ", what) : "";
}

[[gnu::always_inline]] inline void ThreadScheduler::RunRows() {
  const ScopedApiDepth kernel_code(core_, 0);
  while (call_.started < call_.count) {
    const uint32_t first_x = call_.next_position.x;
    thread_position = call_.next_position;
    row_end = call_.extent.x;
    if (core_.observed()) {
      core_.simt_thread = call_.started;
      row_end = first_x + 1;
    }
    call_.run_row(call_.closure, first_x);
    if (row_end == 0) return;
    CountAsStarted(row_end - first_x);
  }
}

// The threads are all in one row.
void ThreadScheduler::CountAsStarted(uint32_t threads) {
  call_.started += threads;
  Dim3& next = call_.next_position;
  if ((next.x += threads) < call_.extent.x) return;
  next = next.y + 1 < call_.extent.y ? Dim3(0, next.y + 1, next.z) : Dim3(0, 0, next.z + 1);
}

int ThreadScheduler::RunningThread() const {
  const Dim3 position = thread_position;
  return position.x + call_.extent.x * (position.y + call_.extent.y * position.z);
}

void ThreadScheduler::MakeReady(int thread) {
  warps_[thread / kWarpSize].runnable |= 1U << thread % kWarpSize;
  ready_.push_back(thread);
}

void ThreadScheduler::SettleWarp(int index) {
  Warp& warp = warps_[index];
  const int first = index * kWarpSize;
  if (warp.meeting == 0 || warp.runnable != 0) return;
  if (call_.started < std::min(first + kWarpSize, call_.count)) return;
  const uint32_t lanes = warp.Complete();
  if (lanes != 0) Tell<&Observer::OnWarpSync>(core_, index, lanes);
  for (int lane = kWarpSize - 1; lane >= 0; --lane) {
    if ((lanes >> lane & 1) != 0) MakeReady(first + lane);
  }
}

void ThreadScheduler::OpenBarrier() {
  if (core_.observed()) core_.tracer->thread_batch.TellListeners(core_);
  Tell<&Observer::OnThreadBarrier>(core_);
  for (Warp& warp : warps_) warp.runnable = std::exchange(warp.at_barrier, 0);
  ready_.resize(call_.count);
  std::iota(ready_.rbegin(), ready_.rend(), 0);
  if (std::exchange(call_.at_barrier, 0) == call_.count) return;
  std::erase_if(ready_, [&](int thread) {
    return (warps_[thread / kWarpSize].runnable >> thread % kWarpSize & 1) == 0;
  });
}

// If the missing threads have all returned, the others can go on without them.
[[gnu::noinline]] void ThreadScheduler::ReportDeadlock() {
  if (call_.is_stuck) Fail(Fault::kDeadlock, "%s", deadlock_.c_str());
  ComplainOrFail(Fault::kDeadlock, deadlock_.c_str());
  deadlock_.clear();
}

[[gnu::noinline]] void ThreadScheduler::BeginWaiting() {
  call_.has_waited = true;
  if (std::ssize(threads_) < call_.count) threads_.resize(call_.count);
  warps_.resize((call_.count + kWarpSize - 1) / kWarpSize);
  for (Warp& warp : warps_) warp.runnable = warp.meeting = warp.at_barrier = 0;
}

// Returns the running thread, which now has a record.
[[gnu::always_inline]] inline int ThreadScheduler::PrepareToWait() {
  if (!call_.has_waited) BeginWaiting();
  const int thread = RunningThread();
  if (thread >= call_.started) {
    threads_[thread].position = thread_position;
    CountAsStarted(thread + 1 - call_.started);
  }
  return thread;
}

[[gnu::always_inline]] inline void ThreadScheduler::Wait(int thread) {
  const Nesting own_nesting = nesting;
  // Not a ScopedApiDepth, which would enlarge every waiting thread's saved frames.
  const int api_depth = std::exchange(core_.api_depth, kLibraryDepth);
  const Site site = core_.site;
  call_.suspended = thread;
  stack_->Suspend(threads_[thread].frames);
  nesting = own_nesting;
  core_.api_depth = api_depth;
  core_.site = site;
  if (!deadlock_.empty()) ReportDeadlock();
}

void ThreadScheduler::AwaitBlock(int line) {
  const unsigned thread = PrepareToWait();
  threads_[thread].barrier_line = line;
  warps_[thread / kWarpSize].at_barrier |= 1U << thread % kWarpSize;
  if (call_.at_barrier++ == 0) call_.barrier_line = line;
  if (line != call_.barrier_line) call_.at_two_barriers = true;
  Wait(thread);
}

uint64_t ThreadScheduler::MeetWarp(const WarpStep& step) {
  const unsigned thread = PrepareToWait();
  Warp& warp = warps_[thread / kWarpSize];
  warp.Arrive(thread % kWarpSize, step, nesting);
  Wait(thread);
  return warp.result(thread % kWarpSize);
}

void ThreadScheduler::LetOthersRun() {
  const int thread = PrepareToWait();
  warps_[thread / kWarpSize].runnable |= 1U << thread % kWarpSize;
  spinning_.push_back(thread);
  Wait(thread);
  if (std::exchange(call_.owes_cores_a_turn, false)) Yield();
}

std::optional<int> ThreadScheduler::FirstWaitingThread() const {
  for (int index = 0; call_.has_waited && index < std::ssize(warps_); ++index) {
    const uint32_t waiting = warps_[index].meeting | warps_[index].at_barrier;
    if (waiting != 0) return index * kWarpSize + std::countr_zero(waiting);
  }
  return std::nullopt;
}

std::string ThreadScheduler::WhereIs(int thread) const {
  const Warp& warp = warps_[thread / kWarpSize];
  const int lane = thread % kWarpSize;
  if ((warp.at_barrier >> lane & 1) != 0) {
    return Concat("at the barrier on line ", threads_[thread].barrier_line);
  }
  if ((warp.meeting >> lane & 1) != 0) {
    return Concat("at the group operation on line ", warp.step(lane).line);
  }
  return "already returned";
}

void ThreadScheduler::DescribeDeadlock(int blamed) {
  std::vector<std::pair<std::string, std::vector<int>>> places{{WhereIs(blamed), {}}};
  for (int thread = 0; thread < call_.count; ++thread) {
    const std::string where = WhereIs(thread);
    auto place = std::find_if(places.begin(), places.end(),
                              [&](const auto& known) { return known.first == where; });
    if (place == places.end()) place = places.insert(place, {where, {}});
    place->second.push_back(thread);
  }
  deadlock_ = Concat("in block ", core_.id.block, ", some threads can never reach this barrier");
  const char* separator = ": ";
  for (const auto& [where, threads] : places) {
    deadlock_ += Concat(std::exchange(separator, "; "), NameThreads(threads), " ", where);
  }
}

}  // namespace asctwin::device
