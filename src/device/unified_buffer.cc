#include "asctwin/device/unified_buffer.h"

#include <algorithm>
#include <cinttypes>
#include <functional>
#include <tuple>
#include <utility>

#include "asctwin/base/arithmetic.h"
#include "asctwin/base/error.h"
#include "asctwin/device/events.h"
#include "device/core_internals.h"

namespace asctwin::device {
namespace {

// Where the part that buffers may have ends.
int64_t StaticArraysBegin(const Core& core, Space space = Space::kUb) {
  return core.memory(space).bytes - (space == Space::kUb ? core.internals->block.static_bytes : 0);
}

int64_t& OverallocatedEnd(const Core& core, Space space) {
  return core.internals->block.overallocated_ends[static_cast<int>(space)];
}

Origin Announce(Core& core, BufferKind kind, Space space, int64_t offset, int64_t bytes) {
  const Origin origin{core.memory(space).base + offset, static_cast<uint32_t>(bytes)};
  if (offset < core.memory(space).bytes) Tell<&Observer::OnBufferPlaced>(core, kind, origin);
  return origin;
}

std::vector<SiteNote> BufferNotes(const CoreInternals& self, Space space) {
  constexpr size_t kMostLines = 12;
  std::vector<std::tuple<const void*, int64_t, int64_t>> lines;  // With a count and a total.
  for (const PlacedBuffer& buffer : self.buffers) {
    if (buffer.space != space) continue;
    if (lines.empty() || std::get<0>(lines.back()) != buffer.site)
      lines.push_back({buffer.site, 0, 0});
    ++std::get<1>(lines.back());
    std::get<2>(lines.back()) += buffer.bytes;
  }
  // The largest are the ones to shrink.
  std::ranges::stable_sort(lines, std::greater(),
                           [](const auto& line) { return std::get<2>(line); });
  std::vector<SiteNote> notes;
  for (const auto& [site, count, bytes] :
       std::span(lines).first(std::min(lines.size(), kMostLines))) {
    notes.push_back({site, Concat(bytes, " bytes are taken here",
                                  count > 1 ? Concat(", as ", count, " buffers") : "")});
  }
  return notes;
}

// The card minds only the bytes that are touched. Static arrays would be in the way, though.
bool MayPassTheEnd(const Core& core, const Arena& arena, int64_t end) {
  return arena.begin == 0 && arena.end == core.memory(arena.space).bytes && end <= kMaxLocalBytes;
}

void ListBuffersInFailure(Space space) {
  CurrentInternals().block.failure_notes = BufferNotes(CurrentInternals(), space);
}

void* FindStaticArray(const BlockState& block, const void* key) {
  const auto found = std::ranges::find(block.static_arrays, key, &StaticArray::key);
  return found == block.static_arrays.end() ? nullptr : found->address;
}

}  // namespace

Arena WholeMemory(Space space) {
  return {.end = StaticArraysBegin(CurrentCore(), space), .space = space};
}

int64_t TakeBytes(Arena& arena, int64_t bytes) {
  const int64_t rounded = RoundUp(bytes, kUbBlockBytes);
  Core& core = CurrentCore();
  const Space space = arena.space;
  if (core.memory(space).bytes == 0) {
    Fail(Fault::kUnsupported, "the %s has no %s", core.chip->names.product, SpaceName(space));
  }
  if (arena.end == 0 && rounded > 0) {
    Fail(Fault::kQueueMisuse, "this TBufPool has no memory; call InitBufPool first");
  }
  const int64_t end = arena.next + rounded;
  if (end > arena.end && MayPassTheEnd(core, arena, end)) {
    int64_t& overallocated_end = OverallocatedEnd(core, space);
    // catlass always asks for more of the Fixpipe buffer than the reference gives it.
    if (core.observed() && overallocated_end == 0 && space != Space::kFixpipe) {
      Complain(
          Severity::kWarning, OverflowOf(space),
          Concat("these ", rounded, " bytes bring the buffers to ", end, ", but ", SpaceName(space),
                 " has ", arena.end, "; touching the excess would be an error"),
          BufferNotes(*core.internals, space));
    }
    overallocated_end = std::max(overallocated_end, end);
    core.overallocated_end = std::max(core.overallocated_end, end);
  } else if (end > arena.end) {
    ListBuffersInFailure(space);
    Fail(OverflowOf(space),
         "cannot allocate %" PRId64 " bytes of %s: %" PRId64 " of %" PRId64 " are taken already",
         rounded, SpaceName(space), arena.next - arena.begin, arena.end - arena.begin);
  }
  return std::exchange(arena.next, arena.next + rounded);
}

Origin PlaceBuffer(BufferKind kind, Space space, int64_t offset, int64_t bytes) {
  Core& core = CurrentCore();
  const int64_t room =
      std::max(StaticArraysBegin(core, space), OverallocatedEnd(core, space)) - offset;
  // A tensor only names bytes, and the device minds none of them until they are used.
  if (kind == BufferKind::kTensor && offset >= 0 && room > 0 && bytes > room) {
    Complain(Severity::kWarning, OverflowOf(space),
             "this tensor is declared to run past %s's end, so it is cut there; "
             "its size counts elements, not bytes",
             SpaceName(space));
    bytes = room;
  }
  if (offset < 0 || bytes < 0 || bytes > room) {
    ListBuffersInFailure(space);
    Fail(OverflowOf(space),
         "a buffer at %s bytes [%" PRId64 ", %" PRId64 ") does not fit in the %" PRId64
         " that are available",
         SpaceName(space), offset, offset + bytes, StaticArraysBegin(core, space));
  }
  if (offset % kUbBlockBytes != 0) {
    Complain(Severity::kError, Fault::kMisaligned,
             "a buffer starts at %s byte %" PRId64 ", which is not a multiple of 32",
             SpaceName(space), offset);
  }
  int64_t& highest_end = core.internals->block.highest_buffer_end;
  if (space == Space::kUb) highest_end = std::max(highest_end, offset + bytes);
  if (core.observed() && kind != BufferKind::kTensor) {
    core.internals->buffers.push_back({space, offset, bytes, core.site.return_address});
  }
  return Announce(core, kind, space, offset, bytes);
}

void RefuseOverallocated(const void* address, int64_t bytes) {
  const Core& core = CurrentCore();
  const uint64_t index = static_cast<uint64_t>(core.ub().OffsetOf(address)) / kSpaceDistance;
  if (index >= arch::kLocalSpaceCount) return;
  const auto space = static_cast<Space>(index);
  const LocalMemory& memory = core.memory(space);
  const int64_t offset = memory.OffsetOf(address);
  if (offset >= OverallocatedEnd(core, space) || offset + bytes <= memory.bytes) return;
  ListBuffersInFailure(space);
  Fail(OverflowOf(space),
       "this touches %s bytes [%" PRId64 ", %" PRId64 "), but %s has %" PRId64
       "; the buffers add up to %" PRId64,
       SpaceName(space), offset, offset + bytes, SpaceName(space), memory.bytes,
       OverallocatedEnd(core, space));
}

void ReleaseArena(Arena& arena) {
  Core& core = CurrentCore();
  CoreInternals& self = *core.internals;
  Tell<&Observer::OnArenaReleased>(core, arena);
  const int64_t end = std::max(arena.end, arena.next);
  for (int index = 0; index < self.slots_touched; ++index) {
    QueueSlot& slot = self.slots[index];
    const int64_t offset = core.memory(arena.space).OffsetOf(slot.origin.base);
    if (offset < arena.begin || offset + slot.origin.bytes > end) continue;
    slot.in_use = false;
    ReturnEvents(slot);
  }
  std::erase_if(self.buffers, [&](const PlacedBuffer& buffer) {
    return buffer.space == arena.space && buffer.offset >= arena.begin &&
           buffer.offset + buffer.bytes <= end;
  });
  arena.next = arena.begin;
  arena.buffers = 0;
  arena.shared = {};
}

void* StaticUbArray(const void* key, int64_t bytes, int64_t alignment) {
  Core& core = CurrentCore();
  BlockState& block = core.internals->block;
  if (void* const known = FindStaticArray(block, key)) return known;
  const ApiCall call(__builtin_return_address(0), "a __ubuf__ array");
  const int64_t taken = std::max(block.highest_buffer_end, core.dynamic_ub_bytes);
  // A gap lets the checker see an access just past an array's end.
  const int64_t gap = core.observed() && block.static_bytes > 0 ? kUbBlockBytes : 0;
  const int64_t room = StaticArraysBegin(core) - gap - bytes;
  const int64_t offset = RoundDown(room, std::max(alignment, kUbBlockBytes));
  if (room < 0 || offset < taken) {
    ListBuffersInFailure(Space::kUb);
    Fail(Fault::kUbOverflow,
         "a __ubuf__ array of %" PRId64 " bytes does not fit: %" PRId64 " of UB's %" PRId64
         " are taken already",
         bytes, taken + block.static_bytes, core.ub().bytes);
  }
  block.static_bytes = core.ub().bytes - offset;
  block.declared_static_bytes += RoundUp(bytes, kUbBlockBytes);
  if (core.simt_thread >= 0) CheckUbDeclaredBesideThreads(core);
  block.static_arrays.push_back({key, core.ub().base + offset});
  return Announce(core, BufferKind::kArray, Space::kUb, offset, bytes).base;
}

void* StaticCubeArray(Space space, const void* key, int64_t bytes, int64_t alignment) {
  Core& core = CurrentCore();
  BlockState& block = core.internals->block;
  if (void* const known = FindStaticArray(block, key)) return known;
  const ApiCall call(__builtin_return_address(0), "an array");
  int64_t& end = block.cube_array_ends[static_cast<int>(space)];
  const int64_t offset = RoundUp(end, std::max<int64_t>(alignment, core.chip->AlignmentOf(space)));
  end = offset + RoundUp(bytes, kUbBlockBytes);
  uint8_t* const start = PlaceBuffer(BufferKind::kArray, space, offset, end - offset).base;
  block.static_arrays.push_back({key, start});
  return start;
}

void* DynamicUbArray() {
  Core& core = CurrentCore();
  std::vector<StaticArray>& arrays = core.internals->block.static_arrays;
  if (core.observed() && std::ranges::count(arrays, nullptr, &StaticArray::key) == 0) {
    const ApiCall call(__builtin_return_address(0), "a __ubuf__ array");
    arrays.push_back({nullptr, core.ub().base});
    Announce(core, BufferKind::kArray, Space::kUb, 0, core.dynamic_ub_bytes);
  }
  return core.ub().base;
}

}  // namespace asctwin::device
