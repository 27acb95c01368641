// The shared path from what a kernel does to the records that observers get. Call these only in a
// launch that has observers.
#pragma once

#include <cstdint>

#include "asctwin/device/access.h"
#include "asctwin/device/core.h"
#include "asctwin/device/edge.h"
#include "asctwin/device/instruction.h"

namespace asctwin::device {

// Only while core.traces_instructions.
void TraceInstruction(Core& core, Instruction instruction);

// Only while core.arithmetic_observer is set.
void TraceThreadArithmetic(Core& core, const void* return_address, ThreadArithmetic arithmetic);

// A scalar or a SIMT thread reads or writes one value. This includes the instruction.
void TraceValue(Core& core, AccessKind kind, const Range& range);
void TraceTensor(Core& core, Pipe pipe, AccessKind kind, const Range& range);
// `kind` is kWrite or kAtomic.
void TraceCopy(Core& core, Pipe pipe, AccessKind kind, const Range& to, const Range& from);
// Fills `load.shadow`, and returns the load's token.
uint64_t TraceRegisterLoad(Core& core, RegisterAccess load);
void TraceRegisterStore(Core& core, const RegisterAccess& store, const uint8_t* shadow);

// The batch that has taken this access of the API call in progress, or else null: then trace it.
template <AccessKind kKind, int kBytes>
ASCTWIN_INLINE RegisterBatch* AddToBatch(Core& core, const void* reg, const void* address) {
  RegisterBatch& batch = core.batches[SiteHash(core.site, RegisterBatch::kPerCore)];
  return batch.Add(core.site.return_address, kKind, reg, address, kBytes) ? &batch : nullptr;
}

// The user's code chose this element of GM by a 32-bit index. Any code may call this.
void TraceNarrowIndex(const Site& site, const void* element, int element_bits);

void TraceSignal(Core& core, const Edge& edge);
void TraceEdge(Core& core, const Edge& edge);
// `to` waits for all that `from` has been given.
void TraceWait(Core& core, Pipe from, Pipe to);
// A core passes over a flag or a mutex of a pipe that it lacks.
void TraceSetFlag(Core& core, Pipe from, Pipe to, int id);
void TraceWaitFlag(Core& core, Pipe from, Pipe to, int id);
void TraceLock(Core& core, Pipe pipe, int id);
void TraceUnlock(Core& core, Pipe pipe, int id);

}  // namespace asctwin::device
