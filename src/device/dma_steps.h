// The steps that every kind of copy is made of. Each checks the local memory's bounds, and tells
// the observers.
#pragma once

#include "asctwin/device/core.h"
#include "asctwin/device/dma.h"
#include "asctwin/device/instruction.h"

namespace asctwin::device {

// Ends the launch if the chip lacks the route.
Pipe PipeOf(const Core& core, Route route);

// The record of `runs`, done `times` over, as one instruction.
void TraceCopyInstruction(Core& core, Opcode opcode, const BlockCopy& runs, int64_t times);

// Moves the runs once, with no loop mode. `local_alignment` is what the ends outside GM must meet.
void MoveRuns(Core& core, const BlockCopy& copy, int32_t local_alignment);

// A copy to UB writes bytes that do not come from GM. The caller then fills them.
void AnnounceFill(Core& core, const Range& range, bool initialized);

// Repeats the low `element_bytes` bytes of `value`.
void FillElements(uint8_t* to, int64_t bytes, uint64_t value, int32_t element_bytes);

}  // namespace asctwin::device
