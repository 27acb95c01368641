// The state of one vector core while it runs one block.
#pragma once

#include <cstdint>
#include <utility>

#include "asctwin/device/access.h"
#include "asctwin/device/control_register.h"
#include "asctwin/device/mode.h"
#include "asctwin/device/vector/state.h"

namespace asctwin::device {

class Observer;
struct CoreInternals;

inline constexpr int64_t kMaxUbBytes = int64_t{1} << 22;
// Register loads run past the end of their data, so this much after UB is still readable.
inline constexpr int64_t kUbSlackBytes = 4096;
// In a checked launch each UB byte has a shadow byte this far on, whose set bits are uninitialized.
inline constexpr int64_t kUbShadowDistance = 2 * kMaxUbBytes;
inline constexpr uint8_t kPoison = 0xFF;

// Spots a loop that keeps reading the same few addresses.
struct PollDetector {
  const void* watched = nullptr;
  int32_t hits = 0;
  int32_t misses = 0;
};

struct Core {
  uint64_t control = kControlAtLaunch;
  uint8_t* ub = nullptr;
  int64_t ub_bytes = 0;
  int64_t dynamic_ub_bytes = 0;
  int64_t block_index = 0;
  int64_t block_count = 0;
  uint64_t tiling_key = 0;
  uint8_t* system_workspace = nullptr;
  VectorState vector;
  PollDetector polling;
  uint32_t mutex_ids = 0;  // One bit for each that AllocMutexID gave out.
  void* tpipe = nullptr;   // The live TPipe.
  void* simt = nullptr;    // The SIMT call in progress.

  // Kept by checked kernels only, except that the library always keeps api_depth.
  Observer* observer = nullptr;
  Site site;
  int32_t seat = 0;       // The observer's own index for this core.
  int32_t api_depth = 0;  // 0 in the kernel's own code.
  int32_t vector_scope_depth = 0;
  int32_t simt_thread = -1;  // The running SIMT thread's linear index, or -1.

  CoreInternals* internals = nullptr;
};

// Keeps timeouts and the checker's hooks out. A fiber leaves this depth only to call the kernel.
inline constexpr int32_t kLibraryDepth = 1;

class ScopedApiDepth {
 public:
  ScopedApiDepth(Core& core, int32_t depth)
      : core_(core), previous_(std::exchange(core.api_depth, depth)) {}
  ~ScopedApiDepth() { core_.api_depth = previous_; }
  ScopedApiDepth(const ScopedApiDepth&) = delete;
  ScopedApiDepth& operator=(const ScopedApiDepth&) = delete;

 private:
  Core& core_;
  int32_t previous_;
};

// Null outside a kernel. A core stays on one thread for a whole launch.
extern __thread Core* current_core __attribute__((tls_model("initial-exec")));

ASCTWIN_INLINE Core& CurrentCore() { return *current_core; }

ASCTWIN_INLINE bool IsInUb(const Core& core, const void* address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(core.ub) <
         static_cast<uintptr_t>(core.ub_bytes + kUbSlackBytes);
}

// Only for an address in UB, in a checked launch.
ASCTWIN_INLINE uint8_t* UbShadow(const void* address) {
  return static_cast<uint8_t*>(const_cast<void*>(address)) + kUbShadowDistance;
}

}  // namespace asctwin::device
