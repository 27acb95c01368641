// The steps that every kind of copy is made of. Each checks UB's bounds and tells the observer.
#pragma once

#include "asctwin/device/core.h"
#include "asctwin/device/dma.h"

namespace asctwin::device {

// Moves the runs once, with no loop mode. `ub_alignment` is what the UB ends must meet.
void MoveRuns(Core& core, const BlockCopy& copy, int32_t ub_alignment);

// MTE2 writes UB bytes that do not come from GM. The caller then fills them.
void AnnounceFill(Core& core, const Range& range, bool initialized);

// Repeats the low `element_bytes` bytes of `value`.
void FillElements(uint8_t* to, int64_t bytes, uint64_t value, int32_t element_bytes);

}  // namespace asctwin::device
