// The steps that every kind of copy is made of. Each checks the local memory's bounds, and tells
// the observers.
#pragma once

#include "asctwin/device/core.h"
#include "asctwin/device/dma.h"
#include "asctwin/device/instruction.h"

namespace asctwin::device {

// Ends the launch if the chip lacks the route.
Pipe PipeOf(const Core& core, Route route);

Space HomeOf(const Core& core, const Endpoint& end);

// Ends the launch unless the range is within that memory. Fast launches check this too, since a
// copy can jump the guard pages around a memory.
void RequireWithin(Core& core, Space space, const Range& range);

// The record of `runs`, done `times` over, as one instruction.
void TraceCopyInstruction(Core& core, Opcode opcode, const BlockCopy& runs, int64_t times);

// Moves the runs once, with no loop mode. `local_alignment` is what the ends outside GM must meet.
void MoveRuns(Core& core, const BlockCopy& copy, int32_t local_alignment);

// A copy from GM writes bytes that do not come from there. The caller then fills them.
void AnnounceFill(Core& core, Space space, const Range& range, bool initialized);

void SetShadow(const Range& range, uint8_t shadow);

// Repeats the low `element_bytes` bytes of `value`.
void FillElements(uint8_t* to, int64_t bytes, uint64_t value, int32_t element_bytes);

}  // namespace asctwin::device
