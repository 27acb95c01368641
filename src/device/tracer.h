// What a launch with observers keeps, in order to describe its cores' acts to them.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "asctwin/device/launch.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/trace.h"
#include "device/auto_sync.h"
#include "device/gm_map.h"
#include "device/thread_batch.h"

namespace asctwin::device {

class Tracer {
 public:
  Tracer(const LaunchOptions& options, std::span<Observer* const> observers);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  void Attach(Core& core);
  // Given the block's first core. One may write another's memory before that has run, or after.
  void BeginBlock(Core& first);
  void EndCore(Core& core);
  void EndBlock(const Core& first);

  // Kept for each core that is under way.
  struct Resident {
    AutoSync auto_sync;
    std::array<Pipe, kMaxMutexIds> unlocked_by;  // kAll before the first time.
    std::array<RegisterBatch, RegisterBatch::kPerCore> batches;
    std::array<std::vector<uint8_t>, RegisterBatch::kPerCore> batch_starts;
    InstructionBatch instruction_batch;
  };
  Resident& resident(const Core& core) const { return *residents_[core.resident_index]; }

  // Threads keep reading the same few words of host memory, such as threadIdx. This is where such
  // an address is remembered, so that the hooks can pass over it.
  const void*& HostWordSlot(const void* address) {
    return host_words_[reinterpret_cast<uintptr_t>(address) / 4 % host_words_.size()];
  }

  const bool auto_sync;
  const bool marks_vector_functions;
  const bool has_registers;
  GmMap gm;
  ThreadBatch thread_batch;
  uint64_t last_load_token = 1;
  Instruction register_instruction{};  // Filled in anew for each.
  // The last raw access that was to no memory of the device's. If it crashed, it was out of bounds.
  const void* last_foreign_address = nullptr;

 private:
  void BeginCore(Core& core);

  std::vector<Observer*> observers_;  // Ends with a null one.
  bool wants_instructions_;
  Observer* arithmetic_observer_ = nullptr;
  std::unique_ptr<InstructionNumbers> instruction_numbers_;  // If instructions come in batches.
  std::vector<std::unique_ptr<Resident>> residents_;
  std::vector<int32_t> vacant_;
  std::array<const void*, 256> host_words_;
};

inline constexpr const char* kRegisterApi = "A vector register";

// The compiler adds no wait to a cube core's code.
ASCTWIN_INLINE bool HasAutoSync(const Core& core) {
  return core.tracer->auto_sync && core.id.kind == CoreKind::kVector;
}

// These two go before and after telling the observers of an access.
ASCTWIN_INLINE void AwaitPrerequisites(Core& core, const Access& access) {
  if (!HasAutoSync(core) || core.in_c_api) return;
  AutoSync& auto_sync = core.tracer->resident(core).auto_sync;
  auto_sync.Prerequisites(access).ForEach([&](Pipe earlier) {
    TraceEdge(core, {Cause::kAutoSync, earlier, access.pipe});
  });
}

ASCTWIN_INLINE void Remember(Core& core, const Access& access) {
  if (HasAutoSync(core) && !core.in_c_api)
    core.tracer->resident(core).auto_sync.Record(access, core.site);
  if (access.region == nullptr) return;
  access.region->written |= access.writes();
  access.region->activity->Record(access);
}

// TraceValue, for an access that the batch has not taken.
void TraceSingleValue(Core& core, AccessKind kind, const Range& range);

}  // namespace asctwin::device
