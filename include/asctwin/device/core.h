// The state of one core while it runs its part of one block.
#pragma once

#include <cstdint>
#include <utility>

#include "asctwin/arch/generations.h"
#include "asctwin/device/access.h"
#include "asctwin/device/control_register.h"
#include "asctwin/device/instruction_batch.h"
#include "asctwin/device/local_memory.h"
#include "asctwin/device/mode.h"
#include "asctwin/device/register_batch.h"
#include "asctwin/device/vector/state.h"

namespace asctwin::device {

class Observer;
class Tracer;
struct CoreInternals;

struct CoreId {
  int64_t block = 0;
  CoreKind kind = CoreKind::kVector;
  int32_t sub_block = 0;  // Among its block's cores of that kind.
};

// Spots a loop that keeps reading the same few addresses.
struct PollDetector {
  const void* watched = nullptr;
  int32_t hits = 0;
  int32_t misses = 0;
};

struct Core {
  ASCTWIN_LAMBDA const LocalMemory& memory(Space space) const {
    return memories[static_cast<int>(space)];
  }
  ASCTWIN_LAMBDA const LocalMemory& ub() const { return memory(Space::kUb); }
  ASCTWIN_LAMBDA bool observed() const { return observers != nullptr; }

  const arch::Generation* chip = nullptr;
  CoreId id;
  int32_t number = 0;  // Among all the cores that the launch starts, block by block.
  int64_t block_count = 0;
  CoreGroup group;
  Core* const* members = nullptr;  // Of its block, itself included. A cube core comes first.
  uint64_t control = 0;
  // Those of the other kind of core hold no data. They give its tensors addresses.
  LocalMemory memories[arch::kLocalSpaceCount] = {};
  int64_t dynamic_ub_bytes = 0;
  uint64_t tiling_key = 0;
  uint8_t* system_workspace = nullptr;
  VectorState vector;
  PollDetector polling;
  uint32_t mutex_ids = 0;                         // One bit for each that AllocMutexID gave out.
  void* tpipe = nullptr;                          // The live TPipe.
  void* allocators[arch::kLocalSpaceCount] = {};  // Each memory's live LocalMemAllocator.
  // Where buffers end, if that is past their memory's end. They fail only when those bytes are
  // touched.
  int64_t overallocated_end = 0;
  bool cleans_cache_at_end = true;
  void* simt = nullptr;       // The SIMT call in progress.
  bool in_service = false;    // It serves the block's vector cores, or is one that is served.
  int32_t library_flags = 0;  // The cross-core flags below this are the service's.

  // Kept by checked kernels only, except that the library always keeps api_depth.
  Observer* const* observers = nullptr;  // Ends with a null one.
  Tracer* tracer = nullptr;
  bool traces_instructions = false;
  InstructionBatch* instruction_batch = nullptr;  // If all who want instructions take batches.
  Observer* arithmetic_observer = nullptr;        // The one that WantsThreadArithmetic.
  RegisterBatch* batches = nullptr;               // RegisterBatch::kPerCore of them, by SiteHash.
  uint64_t open_batches = 0;                      // One bit for each.
  Site site;
  const void* last_return = nullptr;  // The last `return;` of the user's since a meeting.
  // Among the cores that are under way. When this one ends, a later one gets the same.
  int32_t resident_index = 0;
  int32_t api_depth = 0;   // 0 in the kernel's own code.
  uint32_t api_calls = 0;  // Tells one outermost call from the next.
  bool in_c_api = false;   // Whose calls the compiler adds no waits to.
  int32_t vector_scope_depth = 0;
  int32_t simt_thread = -1;  // The running SIMT thread's linear index, or -1.

  // For gdb_printers.py: the block's PlacedMatrix records, oldest first.
  const void* matrices = nullptr;
  int32_t matrix_count = 0;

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
ASCTWIN_INLINE const arch::Generation& CurrentChip() { return *current_core->chip; }

ASCTWIN_INLINE bool IsInUb(const Core& core, const void* address) {
  return core.ub().Reaches(address);
}

ASCTWIN_INLINE bool Owns(const Core& core, Space space) {
  return arch::OwnerOf(space) == core.id.kind;
}

// kGm for any address that is in none of the core's memories.
ASCTWIN_INLINE Space SpaceOf(const Core& core, const void* address) {
  const uint64_t index = static_cast<uint64_t>(core.ub().OffsetOf(address)) / kSpaceDistance;
  const bool is_local = index < arch::kLocalSpaceCount && core.memories[index].bytes != 0 &&
                        core.memories[index].Reaches(address);
  return is_local ? static_cast<Space>(index) : Space::kGm;
}

}  // namespace asctwin::device
