#include "asctwin/ascendc/high_level/global_fill.h"

#include <algorithm>

#include "ascendc/high_level/working_memory.h"
#include "asctwin/device/trace.h"
#include "device/vector/walk.h"

namespace asctwin::vec {
namespace {

// Equal for two values that fill memory with the same bytes.
uint64_t PatternOf(const GlobalFill& fill) {
  uint64_t pattern = 0;
  for (int i = 0; i < 8; ++i) {
    pattern |= uint64_t{static_cast<const uint8_t*>(fill.value)[i % fill.width]} << 8 * i;
  }
  return pattern;
}

void TraceStaging(device::Core& core, const device::Range& staged) {
  device::TraceInstruction(
      core, {.opcode = device::Opcode::kDuplicate,
             .repeats = CeilDiv(staged.bytes, kVectorRegisterBytes),
             .active_lane_bytes = staged.bytes,
             .result = {device::OperandPlace::kLocal, staged.address, staged.bytes}});
}

void TraceCopiesOut(device::Core& core, const device::Range& dst, const device::Range& staged) {
  using device::OperandPlace;
  for (int64_t done = 0; done < dst.bytes; done += staged.bytes) {
    const int64_t bytes = std::min(staged.bytes, dst.bytes - done);
    device::TraceInstruction(
        core,
        {.opcode = device::Opcode::kCopy,
         .pipe = device::Pipe::kMte3,
         .result = {OperandPlace::kGm, static_cast<const uint8_t*>(dst.address) + done, bytes},
         .sources = {{{OperandPlace::kLocal, staged.address, bytes}}}});
  }
}

}  // namespace

void TraceGlobalFill(const GlobalFill& fill) {
  using device::AccessKind, device::Pipe;
  device::Core& core = device::CurrentCore();
  const int64_t wanted =
      std::clamp<int64_t>(fill.dst.bytes, 0, core.chip->high_level->fill.most_staged_bytes);
  const device::Range staged = TakeFreeUb(core, fill.pipe, wanted, kUbBlockBytes);

  // Staging the same value again cannot spoil the copies that are still under way.
  device::VectorState& state = core.vector;
  const uint64_t pattern = PatternOf(fill);
  if (state.staged_at != staged.address || state.staged_pattern != pattern) {
    device::TraceTensor(core, Pipe::kVector, AccessKind::kWrite, staged);
  }
  state.staged_at = staged.address;
  state.staged_pattern = pattern;
  if (staged.bytes > 0) SetPoisoned(staged.address, staged.bytes, true);
  const bool traces = core.traces_instructions && staged.bytes > 0;
  if (traces) TraceStaging(core, staged);

  device::TraceWait(core, Pipe::kVector, Pipe::kMte3);
  if (traces) TraceCopiesOut(core, fill.dst, staged);
  device::TraceTensor(core, Pipe::kMte3, AccessKind::kRead, staged);
  device::TraceTensor(core, Pipe::kMte3, AccessKind::kWrite, fill.dst);
  device::TraceWait(core, Pipe::kMte3, Pipe::kMte3);
}

}  // namespace asctwin::vec
