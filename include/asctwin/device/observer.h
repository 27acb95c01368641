// The events of a checked launch. They come from one thread, each before the act that it describes,
// and `core.site` is the call that caused it. An observer may end the launch with Fail().
#pragma once

#include <cstdint>

#include "asctwin/device/access.h"
#include "asctwin/device/core.h"
#include "asctwin/device/fault.h"
#include "asctwin/device/queue.h"
#include "asctwin/device/unified_buffer.h"

namespace asctwin::device {

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void OnCoreBegin(Core&) {}
  virtual void OnCoreEnd(Core&) {}
  virtual void OnComplaint(Core&, Severity, Fault, const char* /*message*/) {}
  // `active_bytes` of the instruction's `total_bytes` belong to lanes that are switched on.
  virtual void OnInstruction(Core&, Pipe, int64_t /*active_bytes*/, int64_t /*total_bytes*/) {}

  // A scalar or a SIMT thread reads or writes one value.
  virtual void OnValueAccess(Core&, AccessKind, const Range&) {}
  // A pipe reads or writes a tensor, and whoever emits this keeps UB's shadow up to date.
  virtual void OnTensorAccess(Core&, Pipe, AccessKind, const Range&) {}
  // Both ranges have the same bytes and count. `kind` is kWrite or kAtomic.
  virtual void OnCopy(Core&, Pipe, AccessKind /*kind*/, const Range& /*to*/,
                      const Range& /*from*/) {}
  // Fills `shadow` with one byte for each that is loaded, and sets the load's token.
  virtual void OnRegisterLoad(Core&, const RegisterAccess&, uint8_t* /*shadow*/,
                              uint64_t& /*token*/) {}
  virtual void OnRegisterStore(Core&, const RegisterAccess&, const uint8_t* /*shadow*/) {}
  // An uninitialized value became `use`: "an address", "a scalar".
  virtual void OnPoisonUsed(Core&, const char* /*use*/) {}

  virtual void OnBufferPlaced(Core&, BufferKind, const Origin&) {}
  virtual void OnArenaReleased(Core&, const UbArena&) {}
  virtual void OnAddressTaken(Core&, const Origin&) {}
  // `slot` is still in the state before the step.
  virtual void OnQueueStep(Core&, const QueueSlot& /*slot*/, SlotState /*step*/, Pipe) {}
  virtual void OnAwaitFreed(Core&, const QueueSlot&, Pipe) {}

  virtual void OnSetFlag(Core&, Pipe /*from*/, Pipe /*to*/, int /*id*/) {}
  virtual void OnWaitFlag(Core&, Pipe /*from*/, Pipe /*to*/, int /*id*/) {}
  virtual void OnLock(Core&, Pipe, int /*id*/) {}
  virtual void OnUnlock(Core&, Pipe, int /*id*/) {}
  virtual void OnPipeBarrier(Core&, Pipe) {}
  virtual void OnDataSyncBarrier(Core&) {}
  virtual void OnMemoryBarrier(Core&, unsigned /*earlier*/, unsigned /*later*/) {}
  // A vector function, SIMD or SIMT, starts or ends.
  virtual void OnVectorScopeEdge(Core&) {}

  virtual void OnArrive(Core&, uint64_t /*key*/, int64_t /*round*/, Pipe) {}
  virtual void OnDepart(Core&, uint64_t /*key*/, int64_t /*round*/, Pipe) {}

  // Every live thread of the block has reached a barrier.
  virtual void OnThreadBarrier(Core&) {}
  // These lanes of a warp have met in a warp operation.
  virtual void OnWarpSync(Core&, int /*warp*/, uint32_t /*lanes*/) {}
  virtual void OnFence(Core&) {}
};

}  // namespace asctwin::device
