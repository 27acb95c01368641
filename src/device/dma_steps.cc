#include "device/dma_steps.h"

#include <algorithm>
#include <cinttypes>
#include <cstring>
#include <utility>

#include "asctwin/device/fault.h"
#include "asctwin/device/group.h"
#include "asctwin/device/read_ahead.h"
#include "asctwin/device/trace.h"
#include "asctwin/device/unified_buffer.h"
#include "device/atomic_copy.h"
#include "device/core_internals.h"
#include "device/streaming_copy.h"

namespace asctwin::device {
namespace {

template <size_t kBytes>
void MoveElements(const BlockCopy& copy) {
  uint8_t* to = copy.to.address;
  const uint8_t* from = copy.from.address;
  const int64_t count = copy.count, to_pitch = copy.to_pitch, from_pitch = copy.from_pitch;
  if (from_pitch == 0 && to_pitch == kBytes) {
    uint8_t element[kBytes];
    std::memcpy(element, from, kBytes);
    const int64_t seeded = std::min<int64_t>(count, 256 / kBytes);
    for (int64_t index = 0; index < seeded; ++index) {
      std::memcpy(to + index * kBytes, element, kBytes);
    }
    for (int64_t done = seeded; done < count; done *= 2) {
      std::memcpy(to + done * kBytes, to, std::min(done, count - done) * kBytes);
    }
    return;
  }
  for (int64_t index = 0; index < count; ++index) {
    std::memmove(to + index * to_pitch, from + index * from_pitch, kBytes);
  }
}

void MoveBytes(const BlockCopy& copy) {
  if (copy.bytes == 1) return MoveElements<1>(copy);
  if (copy.bytes == 2) return MoveElements<2>(copy);
  if (copy.bytes == 4) return MoveElements<4>(copy);
  if (copy.bytes == 8) return MoveElements<8>(copy);
  // Past 2 KiB glibc uses `rep movsb`, which on Zen is ten times slower at some alignments.
  const int64_t piece = copy.route == kUbToUb ? copy.bytes : 2048;
  for (int64_t run = 0; run < copy.count; ++run) {
    for (int64_t at = 0; at < copy.bytes; at += piece) {
      std::memmove(copy.to.address + run * copy.to_pitch + at,
                   copy.from.address + run * copy.from_pitch + at,
                   std::min(piece, copy.bytes - at));
    }
  }
}

// Returns whether it has done the copy.
bool StreamIfLarge(CoreInternals& core, const BlockCopy& copy) {
  if (copy.count != 1 || copy.bytes < kLeastStreamedBytes) return false;
  std::atomic<int64_t>& copied = core.launch->copied_bytes;
  if (copied.load(std::memory_order_relaxed) < kCachedLaunchBytes) {
    copied.fetch_add(copy.bytes, std::memory_order_relaxed);
    return false;
  }
  const std::span<const uint8_t> from(copy.from.address, copy.bytes);
  // The first input of a tile is usually the one that moves on.
  if (copy.route == kGmToUb && expected_read.next >= expected_read.end) {
    const uintptr_t end = reinterpret_cast<uintptr_t>(from.data()) + from.size();
    expected_read = {end, end + from.size()};
  }
  if (copy.route != kUbToGm) return false;
  StreamOut(copy.to.address, from);
  return true;
}

}  // namespace

Pipe PipeOf(const Core& core, Route route) {
  if (IsServer(core)) {
    for (Space* end : {&route.from, &route.to}) *end = *end == Space::kUb ? Space::kGm : *end;
  }
  for (const arch::CopyPath& path : core.chip->copy_paths) {
    if (path.route == route) return path.pipe;
  }
  Fail(Fault::kUnsupported, "the %s cannot copy from %s to %s", core.chip->names.product,
       SpaceName(route.from), SpaceName(route.to));
}

Space HomeOf(const Core& core, const Endpoint& end) {
  const void* const home = end.origin.base != nullptr ? end.origin.base : end.address;
  for (const Core* member : MembersOf(core)) {
    const uint64_t index = static_cast<uint64_t>(member->ub().OffsetOf(home)) / kSpaceDistance;
    if (index < arch::kLocalSpaceCount) return static_cast<Space>(index);
  }
  return Space::kGm;
}

void RequireWithin(Core& core, Space space, const Range& range) {
  if (space == Space::kGm) return;
  const Core& holder = core.group.is_mixed() ? HolderOf(core, space, range.address) : core;
  const LocalMemory& memory = holder.memory(space);
  const int64_t begin = memory.OffsetOf(range.address);
  const int64_t end = begin + (range.count - 1) * range.pitch + range.bytes;
  if (begin >= 0 && end <= memory.bytes) return;
  RefuseOverallocated(range.address, end - begin);
  if (range.origin.base == nullptr && (begin < 0 || begin >= kSpaceDistance)) {
    Fail(Fault::kOutOfBounds, "a copy uses a LocalTensor that was never allocated");
  }
  Fail(Fault::kOutOfBounds, "%s reaches %s bytes [%" PRId64 ", %" PRId64 "), but %s has %" PRId64,
       space == Space::kUb ? "a copy" : "this call", SpaceName(space), begin, end, SpaceName(space),
       memory.bytes);
}

void TraceCopyInstruction(Core& core, Opcode opcode, const BlockCopy& runs, int64_t times) {
  const auto operand = [&](Space space, const Endpoint& end, int64_t pitch) {
    return InstructionOperand{space == Space::kGm ? OperandPlace::kGm : OperandPlace::kLocal,
                              end.address, runs.bytes, runs.count * times, pitch};
  };
  TraceInstruction(core, {.opcode = opcode,
                          .pipe = PipeOf(core, runs.route),
                          .repeats = runs.count * times,
                          .result = operand(runs.route.to, runs.to, runs.to_pitch),
                          .sources = {operand(runs.route.from, runs.from, runs.from_pitch)}});
}

void MoveRuns(Core& core, const BlockCopy& runs, int32_t local_alignment) {
  BlockCopy copy = runs;
  if (copy.to_pitch == copy.bytes && copy.from_pitch == copy.bytes) {
    copy.bytes *= std::exchange(copy.count, 1);
  }
  const bool to_gm = copy.route.to == Space::kGm;
  const auto alignment = [&](Space space) {
    if (space == Space::kGm) return copy.gm_alignment;
    return space == Space::kUb || space == Space::kL1 ? local_alignment
                                                      : core.chip->AlignmentOf(space);
  };
  const Range to{copy.to.address, copy.bytes,     copy.count,
                 copy.to_pitch,   copy.to.origin, alignment(copy.route.to)};
  const Range from{
      copy.from.address,          copy.bytes, copy.count, copy.from_pitch, copy.from.origin,
      alignment(copy.route.from), false,      copy.path};
  RequireWithin(core, copy.route.to, to);
  RequireWithin(core, copy.route.from, from);
  const bool atomic = to_gm && ReadBits(core.control, kAtomicTypeBit, kAtomicTypeBit + 2) != 0;
  if (core.observed()) {
    TraceCopy(core, PipeOf(core, copy.route), atomic ? AccessKind::kAtomic : AccessKind::kWrite, to,
              from);
  }
  if (!atomic) {
    if (!StreamIfLarge(*core.internals, copy)) MoveBytes(copy);
    return;
  }
  for (int64_t run = 0; run < copy.count; ++run) {
    CombineAtomically(copy.to.address + run * copy.to_pitch,
                      copy.from.address + run * copy.from_pitch, copy.bytes, core.control);
  }
}

void AnnounceFill(Core& core, Space space, const Range& range, bool initialized) {
  if (range.bytes == 0 || range.count == 0) return;
  RequireWithin(core, space, range);
  if (!core.observed()) return;
  TraceTensor(core, PipeOf(core, {Space::kGm, space}), AccessKind::kWrite, range);
  SetShadow(range, initialized ? 0 : kPoison);
}

void SetShadow(const Range& range, uint8_t shadow) {
  for (int64_t run = 0; run < range.count; ++run) {
    std::memset(LocalShadow(range.address) + run * range.pitch, shadow, range.bytes);
  }
}

void FillElements(uint8_t* to, int64_t bytes, uint64_t value, int32_t element_bytes) {
  for (int64_t index = 0; index < bytes; ++index) {
    to[index] = static_cast<uint8_t>(value >> (8 * (index & (element_bytes - 1))));
  }
}

}  // namespace asctwin::device
