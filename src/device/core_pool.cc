#include <pthread.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "asctwin/device/observer.h"
#include "device/core_internals.h"

namespace asctwin::device {

__thread Core* current_core = nullptr;

namespace {

// Unoptimized kernels keep hundreds of 256-byte registers in a frame.
constexpr size_t kCoreStackBytes = 4 << 20;
constexpr int64_t kUbGuardBytes = 1 << 20;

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
    if (core.observer) core.observer->OnCoreBegin(core);
    {
      const ScopedApiDepth kernel_code(core, 0);
      self.launch->kernel();
    }
    if (core.observer) core.observer->OnCoreEnd(core);
    self.in_kernel.store(false, std::memory_order_relaxed);
    return;
  } catch (const std::exception& error) {
    std::snprintf(thrown.data(), thrown.size(), "an exception: %s", error.what());
  } catch (...) {
    std::snprintf(thrown.data(), thrown.size(), "an exception");
  }
  Fail(Fault::kCrash, "the kernel threw %s", thrown.data());
}

}  // namespace

CoreInternals::CoreInternals()
    : fiber(kCoreStackBytes), ub_mapping_(kUbGuardBytes + 2 * kUbShadowDistance) {}

void CoreInternals::OpenUb(int64_t bytes) {
  open_ub_bytes_ = 0;
  ub_mapping_.CloseAll();
  ub_ = ub_mapping_.Open(kUbGuardBytes, bytes + 2 * kUbSlackBytes);
  ub_mapping_.Open(kUbGuardBytes + kUbShadowDistance, bytes + 2 * kUbSlackBytes);
  open_ub_bytes_ = bytes;
}

void CoreInternals::Prepare(LaunchState& state, int64_t block_index) {
  const LaunchOptions& options = state.options;
  if (open_ub_bytes_ != options.platform.ub_bytes) OpenUb(options.platform.ub_bytes);
  core = {};
  core.control = options.control;
  core.ub = ub_;
  core.ub_bytes = options.platform.ub_bytes;
  core.dynamic_ub_bytes = options.dynamic_ub_bytes;
  core.block_index = block_index;
  core.block_count = options.blocks;
  core.tiling_key = options.tiling_key;
  core.system_workspace = static_cast<uint8_t*>(options.workspace);
  core.observer = state.observer;
  core.api_depth = kLibraryDepth;
  core.internals = this;
  launch = &state;
  block = {};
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
