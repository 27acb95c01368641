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

// A block's cores. They reach into each other's memories, so they start and are given up together.
struct RunningBlock {
  static constexpr int kMostCores = 3;

  RunningBlock() = default;
  RunningBlock(const RunningBlock&) = delete;
  RunningBlock& operator=(const RunningBlock&) = delete;
  ~RunningBlock() {
    for (auto& core : cores) {
      if (core) ReturnCore(std::move(core));
    }
  }

  std::array<std::unique_ptr<CoreInternals>, kMostCores> cores;
  std::array<Core*, kMostCores> members{};
  std::array<bool, kMostCores> has_ended{};
  int unfinished = 0;
};

// One thread's share of the blocks. When one ends its cores take the next, so a kernel that never
// waits keeps reusing one stack and one UB, which stay in cache.
class Worker {
 public:
  Worker(LaunchState& launch, int64_t block_limit)
      : launch_(launch), block_limit_(block_limit), group_size_(launch.options.group.size()) {}

  void Run() {
    do {
      StartBlocks();
      ResumePaused();
    } while (!launch_.stopped && (!paused_.empty() || launch_.next_block < launch_.options.blocks));
  }

 private:
  void StartBlocks() {
    while (!launch_.stopped && std::ssize(paused_) < block_limit_) {
      const int64_t number = launch_.next_block++;
      if (number >= launch_.options.blocks) return;
      if (!spare_) spare_ = std::make_unique<RunningBlock>();
      for (int index = 0; index < group_size_; ++index) {
        std::unique_ptr<CoreInternals>& core = spare_->cores[index];
        if (!core) core = BorrowCore();
        spare_->members[index] = &core->core;
        core->Prepare(launch_, number * group_size_ + index, spare_->members.data());
      }
      spare_->has_ended = {};
      spare_->unfinished = group_size_;
      if (!RunUntilPause(*spare_)) paused_.push_back(std::move(spare_));
    }
  }

  void ResumePaused() {
    bool all_blocked = !paused_.empty();
    for (auto& block : paused_) {
      if (launch_.stopped) break;
      all_blocked = all_blocked && !HasReadyCore(*block);
      if (RunUntilPause(*block)) block.reset();
    }
    std::erase(paused_, nullptr);
    if (all_blocked) std::this_thread::yield();
  }

  static bool HasTurn(const RunningBlock& block, int index) {
    return !block.has_ended[index] && !block.cores[index]->block.sits_out_round;
  }

  bool HasReadyCore(const RunningBlock& block) const {
    for (int index = 0; index < group_size_; ++index) {
      if (HasTurn(block, index) && !block.cores[index]->blocked) return true;
    }
    return false;
  }

  // Returns whether the block has ended. Its cores hand work to each other many times, so it keeps
  // the thread for some rounds, while its memories are in cache.
  bool RunUntilPause(RunningBlock& block) {
    constexpr int kMostRounds = 64;
    int rounds_left = group_size_ > 1 ? kMostRounds : 1;
    do {
      for (int index = 0; index < group_size_ && !launch_.stopped; ++index) {
        if (!HasTurn(block, index) || !RunUntilPause(*block.cores[index])) continue;
        block.has_ended[index] = true;
        if (--block.unfinished == 0) ++launch_.finished_blocks;
        ++launch_.finished_cores;
      }
    } while (--rounds_left > 0 && !launch_.stopped && HasReadyCore(block));
    for (int index = 0; index < group_size_; ++index) {
      block.cores[index]->block.sits_out_round = false;
    }
    if (block.unfinished > 0) return false;
    if (launch_.tracer != nullptr) launch_.tracer->EndBlock(*block.members[0]);
    return true;
  }

  // Returns whether the core has ended.
  bool RunUntilPause(CoreInternals& core) {
    current_core = &core.core;
    core.threads.LoadIndices();
    core.fiber.Resume();
    core.threads.StoreIndices();
    current_core = nullptr;
    if (core.block.failed) RecordFailure(core);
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
                       core.block.failure_notes,
                       core.block.wanted_group};
  }

  LaunchState& launch_;
  int64_t block_limit_;
  int group_size_;
  std::unique_ptr<RunningBlock> spare_;
  std::vector<std::unique_ptr<RunningBlock>> paused_;
};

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

// A block with a cube core takes a whole group of the chip's, however few of its cores it starts.
int64_t BlocksAtOnce(const LaunchOptions& options, CoreGroup group) {
  const arch::Part& part = options.chip->parts[0];
  const int64_t vector_cores_taken =
      group.cube_cores > 0 ? part.vector_cores / part.cube_cores : group.vector_cores;
  return std::max<int64_t>(options.platform.cores / std::max<int64_t>(vector_cores_taken, 1), 1);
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
  const int64_t resident_blocks = std::min(options.blocks, BlocksAtOnce(options, options.group));
  LaunchState launch{options, kernel, tracer ? &*tracer : nullptr,
                     options.blocks * options.group.size(), resident_blocks * options.group.size()};
  // Other workers may still touch a failed launch's cores, so all go back to the pool at the end.
  std::vector<std::optional<Worker>> workers(
      tracer ? 1 : std::min<int64_t>(resident_blocks, NumThreads()));
  RunTeam(static_cast<int>(workers.size()), [&](int member, int team_size) {
    const int64_t share = (resident_blocks + team_size - 1 - member) / team_size;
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
