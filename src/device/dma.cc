#include "asctwin/device/dma.h"

#include <algorithm>
#include <cinttypes>
#include <cstring>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/group.h"
#include "asctwin/device/sync.h"
#include "device/core_internals.h"
#include "device/dma_steps.h"

namespace asctwin::device {
namespace {

LoopMode& LoopModeOf(Core& core, Route route) {
  return core.internals->block.loop_modes[route.to == Space::kGm];
}

// It moves nothing, but the card still decodes its addresses.
void CheckEmptyCopy(const Core& core, const BlockCopy& copy) {
  for (const auto& [space, end] :
       {std::pair(copy.route.to, copy.to), {copy.route.from, copy.from}}) {
    if (space == Space::kGm || end.origin.base == nullptr) continue;
    const int64_t offset = core.memory(space).OffsetOf(end.address);
    if (offset < 0 || offset > std::max(core.memory(space).bytes, core.overallocated_end)) {
      Complain(Severity::kError, Fault::kOutOfBounds,
               "this copy is empty, but its address must still be in %s, and is at offset %" PRId64,
               SpaceName(space), offset);
    } else if (offset % kUbBlockBytes != 0) {
      Complain(Severity::kError, Fault::kMisaligned,
               "this copy is empty, but its %s offset %" PRId64 " must still be a multiple of 32",
               SpaceName(space), offset);
    }
  }
}

// Calls step(copy) for each iteration of the route's loop mode.
template <class Step>
void Issue(Core& core, const BlockCopy& copy, Step step) {
  const Space own =
      copy.route.from == Space::kGm || IsServer(core) ? copy.route.to : copy.route.from;
  if (SkipsCall(core, arch::OwnerOf(own))) return;
  if (own != Space::kUb || copy.route.to == Space::kL1) {
    PipeOf(core, copy.route);  // A fast launch refuses a missing route too.
  }
  if (copy.bytes == 0 || copy.count == 0) {
    if (core.observed()) CheckEmptyCopy(core, copy);
    return;
  }
  if (copy.route.from == Space::kGm) YieldIfPolling(core, copy.from.address);
  static constexpr LoopMode kOnce;
  const bool loops_apply = copy.route == kGmToUb || copy.route == kUbToGm;
  const LoopMode& loops = loops_apply ? LoopModeOf(core, copy.route) : kOnce;
  if (core.traces_instructions) {
    TraceCopyInstruction(core, Opcode::kCopy, copy, loops.count[0] * loops.count[1]);
  }
  for (int64_t outer = 0; outer < loops.count[1]; ++outer) {
    for (int64_t inner = 0; inner < loops.count[0]; ++inner) {
      BlockCopy iteration = copy;
      iteration.to.address += outer * loops.to_pitch[1] + inner * loops.to_pitch[0];
      iteration.from.address += outer * loops.from_pitch[1] + inner * loops.from_pitch[0];
      step(iteration);
    }
  }
}

void MovePaddedRuns(Core& core, const BlockCopy& copy, const Padding& padding) {
  // A row is a stretch of data with its padding.
  const int64_t rows = padding.compact ? 1 : copy.count;
  const int64_t left = padding.compact ? 0 : padding.left_bytes;
  const int64_t data_end = left + (padding.compact ? copy.count * copy.bytes : copy.bytes);
  const int64_t right =
      RoundUp(data_end + (padding.compact ? 0 : padding.right_bytes), kUbBlockBytes) - data_end;
  // One sentence of the reference has the first element repeat even with isPad. Its parameter table
  // and the expected results of the vendor's examples for the 950 have the value.
  const bool repeats_first =
      padding.left_bytes == 0 && padding.right_bytes == 0 && !padding.has_value;
  const std::optional<uint64_t> value =
      padding.has_value ? padding.value : core.internals->block.pad_value;

  uint8_t* const first_row = copy.to.address;
  const bool initialized = repeats_first || value.has_value();
  AnnounceFill(core, copy.route.to,
               {first_row, left, rows, copy.to_pitch, copy.to.origin, kUbBlockBytes}, initialized);
  BlockCopy data = copy;
  data.to.address += left;
  MoveRuns(core, data, left == 0 ? kUbBlockBytes : 1);
  AnnounceFill(core, copy.route.to,
               {first_row + data_end, right, rows, copy.to_pitch, copy.to.origin}, initialized);
  if (!initialized || left + right == 0) return;

  for (int64_t index = 0; index < rows; ++index) {
    uint8_t* row = first_row + index * copy.to_pitch;
    uint64_t filler = value.value_or(0);
    if (repeats_first) std::memcpy(&filler, row, padding.element_bytes);
    FillElements(row, left, filler, padding.element_bytes);
    FillElements(row + data_end, right, filler, padding.element_bytes);
  }
}

}  // namespace

Space HomeOf(const Endpoint& end) { return HomeOf(CurrentCore(), end); }

int64_t OffsetIn(Space space, uint64_t address) {
  const LocalMemory& memory = CurrentCore().memory(space);
  const auto from_base = static_cast<uint32_t>(address - reinterpret_cast<uintptr_t>(memory.base));
  const bool is_pointer =
      address > static_cast<uint64_t>(memory.bytes) && from_base <= memory.bytes;
  return is_pointer ? from_base : static_cast<int64_t>(address);
}

void Copy(const BlockCopy& copy) {
  Core& core = CurrentCore();
  Issue(core, copy, [&](const BlockCopy& runs) { MoveRuns(core, runs, kUbBlockBytes); });
}

void CopyPadded(const BlockCopy& copy, const Padding& padding) {
  Core& core = CurrentCore();
  Issue(core, copy, [&](const BlockCopy& runs) { MovePaddedRuns(core, runs, padding); });
}

void SetPadValue(uint64_t value) { CurrentInternals().block.pad_value = value; }

void SetLoopMode(Route route, const LoopMode& loops) { LoopModeOf(CurrentCore(), route) = loops; }

LoopMode CurrentLoopMode(Route route) { return LoopModeOf(CurrentCore(), route); }

}  // namespace asctwin::device
