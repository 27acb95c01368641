#include "asctwin/device/launch.h"

#include <algorithm>
#include <thread>

#include "asctwin/base/error.h"
#include "asctwin/base/thread_pool.h"
#include "device/core_internals.h"
#include "device/global_memory_internals.h"
#include "device/interrupts.h"
#include "device/tracer.h"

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
  RequireWithin("the number of blocks", options.blocks, 1, options.chip->max_blocks);
  RequireWithin("a block's number of cube cores", options.group.cube_cores, 0, 1);
  RequireWithin("a block's number of vector cores", options.group.vector_cores,
                1 - options.group.cube_cores, 2);
  RequireWithin("the number of cores", options.platform.cores, 1, kMaxCores);
  RequireWithin("the UB size", options.platform.ub_bytes, kUbBlockBytes, kMaxLocalBytes);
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
      StartCores();
      ResumePaused();
    } while (!launch_.stopped && (!paused_.empty() || launch_.next_core < launch_.cores));
  }

 private:
  void StartCores() {
    while (!launch_.stopped && std::ssize(paused_) < core_limit_) {
      const int64_t number = launch_.next_core++;
      if (number >= launch_.cores) return;
      if (!spare_) spare_ = BorrowCore();
      spare_->Prepare(launch_, number);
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
    if (core.fiber.finished()) ++launch_.finished_cores;
    return core.fiber.finished();
  }

  void RecordFailure(const CoreInternals& core) {
    launch_.stopped = true;
    const FailureRecord& record = core.failure;
    const std::lock_guard lock(launch_.mutex);
    if (launch_.failure) return;
    launch_.failure = {record.fault,
                       record.message.data(),
                       core.core.number,
                       std::vector(record.stack.begin(), record.stack.begin() + record.stack_depth),
                       core.block.bad_address,
                       core.block.failure_notes};
  }

  LaunchState& launch_;
  int64_t core_limit_;
  std::unique_ptr<CoreInternals> spare_;
  std::vector<std::unique_ptr<CoreInternals>> paused_;
};

// A block with a cube core takes a whole group of the chip's, however few of its cores it starts.
int64_t ResidentCores(const LaunchOptions& options) {
  const arch::Part& part = options.chip->parts[0];
  const int64_t vector_cores_taken = options.group.cube_cores > 0
                                         ? part.vector_cores / part.cube_cores
                                         : options.group.vector_cores;
  const int64_t blocks = std::max<int64_t>(options.platform.cores / vector_cores_taken, 1);
  return std::min(options.blocks, blocks) * options.group.size();
}

// A raw access that crashed within reach of a 32-bit index from an allocation belongs to it.
void BlameOffset(Failure& failure) {
  int64_t nearest = int64_t{1} << 36;
  for (const GmAllocation& allocation : ListGm()) {
    const int64_t offset = reinterpret_cast<intptr_t>(failure.bad_address) -
                           reinterpret_cast<intptr_t>(allocation.base);
    if (std::abs(offset) >= nearest) continue;
    nearest = std::abs(offset);
    failure.fault = Fault::kOutOfBounds;
    failure.message = Concat("a raw pointer access is in no GM allocation; the nearest has ",
                             allocation.bytes, " bytes and puts it at offset ", offset,
                             nearest > 1 << 30 ? ", so an index may have wrapped in 32 bits" : "");
  }
}

}  // namespace

LaunchOptions OptionsFor(const arch::Generation& chip, int part_index) {
  return {.platform = DefaultPlatform({&chip, part_index}),
          .control = chip.control.at_launch,
          .chip = &chip};
}

std::optional<Failure> Launch(const LaunchOptions& options, FunctionRef<void()> kernel,
                              std::span<Observer* const> observers) {
  Validate(options);
  std::optional<Tracer> tracer;
  if (observers.empty()) {
    NoteUnobservedLaunch();
  } else {
    tracer.emplace(options, observers);
  }
  LaunchState launch{options, kernel, tracer ? &*tracer : nullptr,
                     options.blocks * options.group.size(), ResidentCores(options)};
  // Other workers may still touch a failed launch's cores, so all go back to the pool at the end.
  std::vector<std::optional<Worker>> workers(
      tracer ? 1 : std::min<int64_t>(launch.resident_limit, NumThreads()));
  RunTeam(static_cast<int>(workers.size()), [&](int member, int team_size) {
    const int64_t share = (launch.resident_limit + team_size - 1 - member) / team_size;
    try {
      const InterruptScope interrupts(options);
      workers[member].emplace(launch, share).Run();
    } catch (...) {
      launch.stopped = true;
      throw;
    }
  });
  if (launch.failure && tracer && launch.failure->bad_address != nullptr &&
      launch.failure->bad_address == tracer->last_foreign_address) {
    BlameOffset(*launch.failure);
  }
  return std::move(launch.failure);
}

}  // namespace asctwin::device
