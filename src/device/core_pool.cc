#include <pthread.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/observer.h"
#include "device/core_internals.h"
#include "device/cube/unit_flags.h"
#include "device/tracer.h"

namespace asctwin::device {

__thread Core* current_core = nullptr;

namespace {

// Unoptimized kernels keep hundreds of 256-byte registers in a frame.
constexpr size_t kCoreStackBytes = 4 << 20;
constexpr int64_t kKib = 1024;
constexpr int64_t kMemoryGuardBytes = 1 << 20;

struct Pool {
  std::mutex mutex;
  std::vector<std::unique_ptr<CoreInternals>> idle;
};

// Never destroyed: another thread may launch while the process exits.
Pool* const pool = [] {
  const auto unlock = [] { pool->mutex.unlock(); };
  pthread_atfork([] { pool->mutex.lock(); }, unlock, unlock);
  return new Pool;
}();

void RunBlock(void* argument) {
  CoreInternals& self = *static_cast<CoreInternals*>(argument);
  Core& core = self.core;
  std::array<char, 256> thrown;
  self.in_kernel.store(true, std::memory_order_relaxed);
  try {
    if (core.observed() && core.members[0] == &core) core.tracer->BeginBlock(core);
    {
      const ScopedApiDepth kernel_code(core, 0);
      self.launch->kernel();
    }
    EndService(core);
    if (core.observed()) {
      cube::CheckUnitFlagsAtEnd(core);
      core.tracer->EndCore(core);
      ++self.launch->returns.try_emplace(core.last_return, core.number, 0).first->second.second;
    }
    self.in_kernel.store(false, std::memory_order_relaxed);
    return;
  } catch (const std::exception& error) {
    std::snprintf(thrown.data(), thrown.size(), "an exception: %s", error.what());
  } catch (...) {
    std::snprintf(thrown.data(), thrown.size(), "an exception");
  }
  Fail(Fault::kCrash, "the kernel threw %s", thrown.data());
}

// A block's cube cores come before its vector cores.
CoreId IdOf(int64_t number, CoreGroup group) {
  const int32_t position = number % group.size();
  if (position < group.cube_cores) return {number / group.size(), CoreKind::kCube, position};
  return {number / group.size(), CoreKind::kVector, position - group.cube_cores};
}

}  // namespace

CoreInternals::CoreInternals()
    : fiber(kCoreStackBytes),
      mapping_(kMemoryGuardBytes + arch::kLocalSpaceCount * kSpaceDistance) {}

void CoreInternals::OpenMemories(const LaunchOptions& options) {
  std::array<int64_t, arch::kLocalSpaceCount> sizes{};
  for (const arch::Memory& memory : options.chip->memories) {
    // The 910B keeps L1's last bytes from a tiling, but they are there, and kernels use them.
    sizes[static_cast<int>(memory.space)] =
        memory.space == Space::kUb ? options.platform.ub_bytes : RoundUp(memory.bytes, kKib);
  }
  if (!std::ranges::equal(sizes, memories_, {}, {}, &LocalMemory::bytes)) {
    is_open_ = {};
    mapping_.CloseAll();
  }
  for (int space = 0; space < arch::kLocalSpaceCount; ++space) {
    if (is_open_[space]) continue;
    // The process may have only so many mappings, so a vector kernel opens UB alone.
    const bool is_needed = options.group.cube_cores > 0 || Owns(core, static_cast<Space>(space));
    const int64_t start = kMemoryGuardBytes + space * kSpaceDistance;
    const int64_t open_bytes =
        is_needed && sizes[space] > 0 ? sizes[space] + 2 * kLocalSlackBytes : 0;
    mapping_.Open(start + kShadowDistance, open_bytes);
    memories_[space] = {mapping_.Open(start, open_bytes), sizes[space]};
    is_open_[space] = is_needed;
  }
  std::ranges::copy(memories_, core.memories);
}

void CoreInternals::Prepare(LaunchState& state, int64_t number, Core* const* members) {
  const LaunchOptions& options = state.options;
  core = {};
  core.chip = options.chip;
  core.id = IdOf(number, options.group);
  core.number = number;
  core.block_count = options.blocks;
  core.group = options.group;
  core.members = members;
  core.control = options.control;
  OpenMemories(options);
  core.dynamic_ub_bytes = options.dynamic_ub_bytes;
  core.cleans_cache_at_end = options.cleans_cache_at_end;
  core.tiling_key = options.tiling_key;
  core.system_workspace = static_cast<uint8_t*>(options.workspace);
  if (state.tracer != nullptr) state.tracer->Attach(core);
  core.api_depth = kLibraryDepth;
  core.internals = this;
  launch = &state;
  block = {};
  buffers.clear();
  std::fill_n(slots.begin(), std::exchange(slots_touched, 0), QueueSlot{});
  blocked.store(false, std::memory_order_relaxed);
  fiber.Start(RunBlock, this);
}

void CoreInternals::Pause() {
  in_kernel.store(false, std::memory_order_relaxed);
  fiber.Suspend();
  in_kernel.store(true, std::memory_order_relaxed);
}

std::unique_ptr<CoreInternals> BorrowCore() {
  {
    const std::lock_guard lock(pool->mutex);
    if (!pool->idle.empty()) {
      std::unique_ptr<CoreInternals> core = std::move(pool->idle.back());
      pool->idle.pop_back();
      return core;
    }
  }
  return std::make_unique<CoreInternals>();
}

void ReturnCore(std::unique_ptr<CoreInternals> core) {
  const std::lock_guard lock(pool->mutex);
  pool->idle.push_back(std::move(core));
}

}  // namespace asctwin::device
