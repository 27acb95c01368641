#include "asctwin/device/launch.h"

#include <algorithm>
#include <thread>

#include "asctwin/base/error.h"
#include "asctwin/base/thread_pool.h"
#include "device/core_internals.h"
#include "device/global_memory_internals.h"
#include "device/interrupts.h"

namespace asctwin::device {
namespace {

void RequireWithin(const char* what, int64_t value, int64_t lowest, int64_t highest) {
  if (value < lowest || value > highest) {
    throw InvalidArgument(
        Concat("launch: ", what, " is ", value, "; expected ", lowest, " to ", highest));
  }
}

void Validate(const LaunchOptions& options) {
  if (current_core != nullptr) throw InvalidArgument("launch: a kernel cannot launch a kernel");
  RequireWithin("the number of blocks", options.blocks, 1, kMaxBlocks);
  RequireWithin("the number of cores", options.platform.cores, 1, kMaxCores);
  RequireWithin("the UB size", options.platform.ub_bytes, kUbBlockBytes, kMaxUbBytes);
  RequireWithin("the dynamic UB size", options.dynamic_ub_bytes, 0, options.platform.ub_bytes);
  if (!(options.timeout_seconds >= 0)) {
    throw InvalidArgument(
        Concat("launch: the timeout is ", options.timeout_seconds, "; expected 0 or more"));
  }
}

// One thread's share of the cores. A core that ends a block takes the next, so a kernel that never
// waits keeps reusing one stack and one UB, which stay in cache.
class Worker {
 public:
  Worker(LaunchState& launch, int64_t core_limit) : launch_(launch), core_limit_(core_limit) {}
  ~Worker() {
    if (spare_) ReturnCore(std::move(spare_));
    for (auto& core : paused_) {
      if (core) ReturnCore(std::move(core));
    }
  }

  void Run() {
    do {
      StartBlocks();
      ResumePaused();
    } while (!launch_.stopped && (!paused_.empty() || launch_.next_block < launch_.options.blocks));
  }

 private:
  void StartBlocks() {
    while (!launch_.stopped && std::ssize(paused_) < core_limit_) {
      const int64_t block = launch_.next_block++;
      if (block >= launch_.options.blocks) return;
      if (!spare_) spare_ = BorrowCore();
      spare_->Prepare(launch_, block);
      if (!RunUntilPause(*spare_)) paused_.push_back(std::move(spare_));
    }
  }

  void ResumePaused() {
    bool all_blocked = !paused_.empty();
    for (auto& core : paused_) {
      if (launch_.stopped) break;
      all_blocked = all_blocked && core->blocked;
      if (RunUntilPause(*core)) ReturnCore(std::move(core));
    }
    std::erase(paused_, nullptr);
    if (all_blocked) std::this_thread::yield();
  }

  // Returns whether the block has ended.
  bool RunUntilPause(CoreInternals& core) {
    current_core = &core.core;
    core.threads.LoadIndices();
    core.fiber.Resume();
    core.threads.StoreIndices();
    current_core = nullptr;
    if (core.block.failed) RecordFailure(core);
    if (core.fiber.finished()) ++launch_.finished_blocks;
    return core.fiber.finished();
  }

  void RecordFailure(const CoreInternals& core) {
    launch_.stopped = true;
    const FailureRecord& record = core.failure;
    const std::lock_guard lock(launch_.mutex);
    if (launch_.failure) return;
    launch_.failure = {record.fault, record.message.data(), core.core.block_index,
                       std::vector(record.stack.begin(), record.stack.begin() + record.stack_depth),
                       core.block.bad_address};
  }

  LaunchState& launch_;
  int64_t core_limit_;
  std::unique_ptr<CoreInternals> spare_;
  std::vector<std::unique_ptr<CoreInternals>> paused_;
};

}  // namespace

std::optional<Failure> Launch(const LaunchOptions& options, FunctionRef<void()> kernel,
                              Observer* observer) {
  Validate(options);
  if (observer == nullptr) NoteUnobservedLaunch();
  LaunchState launch{options, kernel, observer, std::min(options.blocks, options.platform.cores)};
  // Other workers may still touch a failed launch's cores, so all go back to the pool at the end.
  std::vector<std::optional<Worker>> workers(
      observer ? 1 : std::min<int64_t>(launch.resident_limit, NumThreads()));
  RunTeam(static_cast<int>(workers.size()), [&](int member, int team_size) {
    const int64_t share = (launch.resident_limit + team_size - 1 - member) / team_size;
    try {
      const InterruptScope interrupts(options.timeout_seconds);
      workers[member].emplace(launch, share).Run();
    } catch (...) {
      launch.stopped = true;
      throw;
    }
  });
  return std::move(launch.failure);
}

}  // namespace asctwin::device
