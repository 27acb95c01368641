#include "device/thread_scheduler.h"

#include <algorithm>
#include <cstdio>
#include <exception>
#include <utility>

#include "asctwin/base/error.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/sync.h"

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

constexpr size_t kStackBytes = 1 << 20;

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
  const ScopedApiDepth library_code(core_, kLibraryDepth);
  if (!fiber_) fiber_.emplace(kStackBytes);
  call_ = {grid, extent, static_cast<int>(Volume(extent)), run_row, closure};
  // A call that failed leaves its threads behind.
  ready_.clear();
  spinning_.clear();
  deadlock_.clear();
  core_.simt = this;
  PublishCall();

  while (RunNext()) {
  }

  core_.simt = nullptr;
  core_.simt_thread = -1;
  LoadIndices();
}

// Returns false when every thread has returned.
bool ThreadScheduler::RunNext() {
  if (!ready_.empty()) {
    const int thread = ready_.back();
    ready_.pop_back();
    warps_[thread / kWarpSize].runnable &= ~(1U << thread % kWarpSize);
    thread_position = threads_[thread].position;
    row_end = 0;  // The threads after it in its loop have been started by another.
    if (core_.observed()) core_.simt_thread = thread;
    fiber_->Restore(threads_[thread].frames);
    RunUntilWait(thread);
  } else if (call_.started < call_.count) {
    nesting = {};
    fiber_->Start(RunNewThreads, this);
    RunUntilWait(call_.started);
  } else if (!spinning_.empty()) {
    ready_.assign(spinning_.rbegin(), spinning_.rend());
    spinning_.clear();
    call_.owes_cores_a_turn = !std::exchange(call_.advanced, false);
  } else if (!OpenBarrier()) {
    const std::optional<int> blamed = FirstWaitingThread();
    if (!blamed) return false;
    // The thread reports it, so that the report has its line.
    DescribeDeadlock(*blamed);
    MakeReady(*blamed);
  }
  return true;
}

void ThreadScheduler::RunUntilWait(int first_thread) {
  const size_t spinners = spinning_.size();
  fiber_->Resume();
  if (!call_.has_waited) return;
  const int last_thread = RunningThread();
  if (!fiber_->finished()) fiber_->Save(threads_[last_thread].frames);
  call_.advanced |= spinning_.size() == spinners;
  // Any warp between these two has returned whole.
  if (last_thread / kWarpSize != first_thread / kWarpSize) SettleWarp(first_thread / kWarpSize);
  SettleWarp(last_thread / kWarpSize);
}

// An exception cannot leave a fiber.
void ThreadScheduler::RunNewThreads(void* scheduler) {
  std::array<char, 256> thrown;
  auto& self = *static_cast<ThreadScheduler*>(scheduler);
  self.stack_top_ = __builtin_frame_address(0);
  try {
    return self.RunRows();
  } catch (const std::exception& error) {
    std::snprintf(thrown.data(), thrown.size(), ": %s", error.what());
  } catch (...) {
    thrown[0] = '\0';
  }
  Fail(Fault::kCrash, "thread %d threw an exception%s", self.RunningThread(), thrown.data());
}

void ThreadScheduler::RunRows() {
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

bool ThreadScheduler::IsOnStack(const void* address) const {
  return reinterpret_cast<uintptr_t>(stack_top_) - reinterpret_cast<uintptr_t>(address) <
         kStackBytes;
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

bool ThreadScheduler::OpenBarrier() {
  if (call_.at_barrier < call_.count) return false;
  for (int thread = 1; thread < call_.count; ++thread) {
    if (threads_[thread].barrier_line != threads_[0].barrier_line) return false;
  }
  Tell<&Observer::OnThreadBarrier>(core_);
  call_.at_barrier = 0;
  for (Warp& warp : warps_) warp.at_barrier = 0;
  for (int thread = call_.count - 1; thread >= 0; --thread) MakeReady(thread);
  return true;
}

// Returns the running thread, which now has a record.
int ThreadScheduler::PrepareToWait() {
  if (!std::exchange(call_.has_waited, true)) {
    if (std::ssize(threads_) < call_.count) threads_.resize(call_.count);
    warps_.resize((call_.count + kWarpSize - 1) / kWarpSize);
    for (Warp& warp : warps_) warp.runnable = warp.meeting = warp.at_barrier = 0;
  }
  const int thread = RunningThread();
  if (thread >= call_.started) {
    threads_[thread].position = thread_position;
    CountAsStarted(thread + 1 - call_.started);
  }
  return thread;
}

void ThreadScheduler::Wait() {
  const Nesting own_nesting = nesting;
  // Not a ScopedApiDepth, which would enlarge every waiting thread's saved frames.
  const int api_depth = std::exchange(core_.api_depth, kLibraryDepth);
  const Site site = core_.site;
  fiber_->Suspend();
  nesting = own_nesting;
  core_.api_depth = api_depth;
  core_.site = site;
  if (!deadlock_.empty()) Fail(Fault::kDeadlock, "%s", deadlock_.c_str());
}

void ThreadScheduler::AwaitBlock(int line) {
  const int thread = PrepareToWait();
  threads_[thread].barrier_line = line;
  warps_[thread / kWarpSize].at_barrier |= 1U << thread % kWarpSize;
  ++call_.at_barrier;
  Wait();
}

uint64_t ThreadScheduler::MeetWarp(const WarpStep& step) {
  const int thread = PrepareToWait();
  Warp& warp = warps_[thread / kWarpSize];
  warp.Arrive(thread % kWarpSize, step, nesting);
  Wait();
  return warp.result(thread % kWarpSize);
}

void ThreadScheduler::LetOthersRun() {
  const int thread = PrepareToWait();
  warps_[thread / kWarpSize].runnable |= 1U << thread % kWarpSize;
  spinning_.push_back(thread);
  Wait();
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
