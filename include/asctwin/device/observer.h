// The events of a checked launch. They come from one thread, each before the act that it describes,
// and `core.site` is the call that caused it. An observer may end the launch with Fail().
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "asctwin/device/access.h"
#include "asctwin/device/core.h"
#include "asctwin/device/edge.h"
#include "asctwin/device/fault.h"
#include "asctwin/device/instruction.h"
#include "asctwin/device/queue.h"
#include "asctwin/device/unified_buffer.h"

namespace asctwin::device {

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void OnCoreBegin(Core&) {}
  virtual void OnCoreEnd(Core&) {}
  virtual bool ReportsComplaints() const { return false; }
  virtual void OnComplaint(Core&, Severity, Fault, const char* /*message*/,
                           std::span<const SiteNote>) {}

  // Instructions are many, so a launch describes them only if one of its observers asks.
  virtual bool WantsInstructions() const { return false; }
  virtual void OnInstruction(Core&, const Instruction&) {}
  // If all observers that want instructions agree, those on registers that repeat come in batches.
  virtual bool TakesInstructionBatches() const { return false; }
  virtual void OnInstructionBatch(Core&, const InstructionBatch&) {}
  // The last instruction has computed numbers into a register. This event alone follows its act.
  // A core that has batches leaves it out.
  virtual void OnRegisterComputed(Core&) {}

  // The scalar pipe does a part of a library's own work.
  virtual void OnLibraryWork(Core&, arch::LibraryWork) {}
  // Only the first observer that wants it is told of the running thread's arithmetic.
  virtual bool WantsThreadArithmetic() const { return false; }
  virtual void OnThreadArithmetic(Core&, const void* /*return_address*/, ThreadArithmetic) {}

  // Whoever makes a tensor or register access keeps the local memory's shadow up to date.
  virtual void OnAccess(Core&, const Access&) {}
  // After a register's access: where its line's later ones may come as a RegisterBatch.
  virtual ByteSpan BatchableAround(Core& core, const Access&) { return {0, core.ub().bytes}; }
  // Both have the same bytes and count.
  virtual void OnCopy(Core& core, const Access& to, const Access& from) {
    OnAccess(core, from);
    OnAccess(core, to);
  }
  // A register's store whose mask leaves it no access.
  virtual void OnEmptyStore(Core&, const RegisterAccess&) {}
  // A 32-bit index gave this offset, and would also have given the one `period` bytes on.
  virtual void OnNarrowIndex(Core&, const GmRegion&, int64_t /*offset*/, int64_t /*period*/) {}
  // An uninitialized value became `use`: "an address", "a scalar".
  virtual void OnPoisonUsed(Core&, const char* /*use*/) {}

  // The first half of an edge that has a channel.
  virtual void OnSignal(Core&, const Edge&) {}
  virtual void OnEdge(Core&, const Edge&) {}

  virtual void OnBufferPlaced(Core&, BufferKind, const Origin&) {}
  virtual void OnArenaReleased(Core&, const Arena&) {}
  virtual void OnAddressTaken(Core&, const Origin&) {}
  // `slot` is still in the state before the step.
  virtual void OnQueueStep(Core&, const QueueSlot& /*slot*/, SlotState /*step*/, Pipe) {}
  virtual void OnLock(Core&, Pipe, int /*id*/) {}
  virtual void OnUnlock(Core&, Pipe, int /*id*/) {}

  virtual void OnMemoryBarrier(Core&, unsigned /*earlier*/, unsigned /*later*/) {}
  // A vector function, SIMD or SIMT, starts or ends.
  virtual void OnVectorScopeEdge(Core&) {}

  // These two enclose a SIMT call.
  virtual void OnThreadsBegin(Core&) {}
  virtual void OnThreadsEnd(Core&) {}
  // Every live thread of the block has reached a barrier.
  virtual void OnThreadBarrier(Core&) {}
  // These lanes of a warp have met in a warp operation.
  virtual void OnWarpSync(Core&, int /*warp*/, uint32_t /*lanes*/) {}
  virtual void OnFence(Core&) {}
  // The scalar cache writes back and drops the line that holds `address`, or all if that is null.
  virtual void OnScalarCacheClean(Core&, const void* /*address*/) {}
  virtual void OnNdCacheInvalidate(Core&) {}
  // The threads' cache drops the line that holds `address`, or all if that is null.
  virtual void OnThreadCacheInvalidate(Core&, const void* /*address*/) {}
  // A thread, or the scalar code, reads a part of its own array that it has not written.
  virtual void OnUnwrittenArrayRead(Core&) {}

  // What the card's clock would now read on this core, if the observer predicts that.
  virtual std::optional<double> PredictedNanoseconds(Core&) { return std::nullopt; }
};

// Tells the observers of those of the core's open batches whose bit is set.
void CloseBatches(Core& core, uint64_t batches);

void TellInstructionBatch(Core& core);

ASCTWIN_INLINE void FlushInstructions(Core& core) {
  if (core.instruction_batch != nullptr && core.instruction_batch->size != 0) [[unlikely]]
    TellInstructionBatch(core);
}

// Calls that method of each of the core's observers, if it has any. Open batches stay open.
template <auto kEvent, class... Arguments>
ASCTWIN_INLINE void TellAtOnce(Core& core, const Arguments&... arguments) {
  if (!core.observed()) return;
  for (Observer* const* next = core.observers; *next != nullptr; ++next) {
    ((*next)->*kEvent)(core, arguments...);
  }
}

// The same, after the instructions and accesses that came before it.
template <auto kEvent, class... Arguments>
ASCTWIN_INLINE void Tell(Core& core, const Arguments&... arguments) {
  FlushInstructions(core);
  if (core.open_batches != 0) [[unlikely]]
    CloseBatches(core, core.open_batches);
  TellAtOnce<kEvent>(core, arguments...);
}

}  // namespace asctwin::device
