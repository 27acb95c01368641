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

int64_t StaticArraysBegin(const Core& core) {
  return core.ub().bytes - core.internals->block.static_bytes;
}

Origin Announce(Core& core, BufferKind kind, int64_t offset, int64_t bytes) {
  const Origin origin{core.ub().base + offset, static_cast<uint32_t>(bytes)};
  if (offset < core.ub().bytes) Tell<&Observer::OnBufferPlaced>(core, kind, origin);
  return origin;
}

std::vector<SiteNote> BufferNotes(const CoreInternals& self) {
  constexpr size_t kMostLines = 12;
  std::vector<std::tuple<const void*, int64_t, int64_t>> lines;  // With a count and a total.
  for (const PlacedBuffer& buffer : self.buffers) {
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
bool MayPassTheEnd(const Core& core, int64_t end) {
  return core.internals->block.static_bytes == 0 && end <= kMaxLocalBytes;
}

void ListBuffersInFailure() {
  CurrentInternals().block.failure_notes = BufferNotes(CurrentInternals());
}

}  // namespace

UbArena WholeUb() { return {0, 0, StaticArraysBegin(CurrentCore())}; }

int64_t TakeUb(UbArena& arena, int64_t bytes) {
  const int64_t rounded = RoundUp(bytes, kUbBlockBytes);
  if (arena.end == 0 && rounded > 0) {
    Fail(Fault::kQueueMisuse, "this TBufPool has no memory; call InitBufPool first");
  }
  Core& core = CurrentCore();
  const int64_t end = arena.next + rounded;
  const bool is_whole_ub = arena.begin == 0 && arena.end == core.ub().bytes;
  if (end > arena.end && is_whole_ub && MayPassTheEnd(core, end)) {
    if (core.observed() && core.overallocated_end == 0) {
      Complain(Severity::kWarning, Fault::kUbOverflow,
               Concat("these ", rounded, " bytes bring the buffers to ", end, ", but UB has ",
                      arena.end, "; touching the excess would be an error"),
               BufferNotes(*core.internals));
    }
    core.overallocated_end = std::max(core.overallocated_end, end);
  } else if (end > arena.end) {
    ListBuffersInFailure();
    Fail(Fault::kUbOverflow,
         "cannot allocate %" PRId64 " bytes of UB: %" PRId64 " of %" PRId64 " are taken already",
         rounded, arena.next - arena.begin, arena.end - arena.begin);
  }
  return std::exchange(arena.next, arena.next + rounded);
}

Origin PlaceBuffer(BufferKind kind, int64_t offset, int64_t bytes) {
  Core& core = CurrentCore();
  const int64_t room = std::max(StaticArraysBegin(core), core.overallocated_end) - offset;
  // A tensor only names bytes, and the device minds none of them until they are used.
  if (kind == BufferKind::kTensor && offset >= 0 && room > 0 && bytes > room) {
    Complain(Severity::kWarning, Fault::kUbOverflow,
             "this tensor is declared to run past UB's end, so it is cut there; "
             "its size counts elements, not bytes");
    bytes = room;
  }
  if (offset < 0 || bytes < 0 || bytes > room) {
    ListBuffersInFailure();
    Fail(Fault::kUbOverflow,
         "a buffer at UB bytes [%" PRId64 ", %" PRId64 ") does not fit in the %" PRId64
         " that are available",
         offset, offset + bytes, StaticArraysBegin(core));
  }
  if (offset % kUbBlockBytes != 0) {
    Complain(Severity::kError, Fault::kMisaligned,
             "a buffer starts at UB byte %" PRId64 ", which is not a multiple of 32", offset);
  }
  int64_t& highest_end = core.internals->block.highest_buffer_end;
  highest_end = std::max(highest_end, offset + bytes);
  if (core.observed() && kind != BufferKind::kTensor) {
    core.internals->buffers.push_back({offset, bytes, core.site.return_address});
  }
  return Announce(core, kind, offset, bytes);
}

void RefuseOverallocated(const void* address, int64_t bytes) {
  const Core& core = CurrentCore();
  const int64_t offset = core.ub().OffsetOf(address);
  if (offset < 0 || offset >= core.overallocated_end || offset + bytes <= core.ub().bytes) return;
  ListBuffersInFailure();
  Fail(Fault::kUbOverflow,
       "this touches UB bytes [%" PRId64 ", %" PRId64 "), but UB has %" PRId64
       "; the buffers add up to %" PRId64,
       offset, offset + bytes, core.ub().bytes, core.overallocated_end);
}

void ReleaseArena(UbArena& arena) {
  Core& core = CurrentCore();
  CoreInternals& self = *core.internals;
  Tell<&Observer::OnArenaReleased>(core, arena);
  const int64_t end = std::max(arena.end, arena.next);
  for (int index = 0; index < self.slots_touched; ++index) {
    QueueSlot& slot = self.slots[index];
    const int64_t offset = slot.origin.base - core.ub().base;
    if (offset < arena.begin || offset + slot.origin.bytes > end) continue;
    slot.in_use = false;
    ReturnEvents(slot);
  }
  std::erase_if(self.buffers, [&](const PlacedBuffer& buffer) {
    return buffer.offset >= arena.begin && buffer.offset + buffer.bytes <= end;
  });
  arena.next = arena.begin;
  arena.buffers = 0;
}

void* StaticUbArray(const void* key, int64_t bytes, int64_t alignment) {
  Core& core = CurrentCore();
  BlockState& block = core.internals->block;
  for (const StaticArray& array : block.static_arrays) {
    if (array.key == key) return array.address;
  }
  const ApiCall call(__builtin_return_address(0), "a __ubuf__ array");
  const int64_t taken = std::max(block.highest_buffer_end, core.dynamic_ub_bytes);
  // A gap lets the checker see an access just past an array's end.
  const int64_t gap = core.observed() && block.static_bytes > 0 ? kUbBlockBytes : 0;
  const int64_t room = StaticArraysBegin(core) - gap - bytes;
  const int64_t offset = RoundDown(room, std::max(alignment, kUbBlockBytes));
  if (room < 0 || offset < taken) {
    ListBuffersInFailure();
    Fail(Fault::kUbOverflow,
         "a __ubuf__ array of %" PRId64 " bytes does not fit: %" PRId64 " of UB's %" PRId64
         " are taken already",
         bytes, taken + block.static_bytes, core.ub().bytes);
  }
  block.static_bytes = core.ub().bytes - offset;
  block.declared_static_bytes += RoundUp(bytes, kUbBlockBytes);
  if (core.simt_thread >= 0) CheckUbDeclaredBesideThreads(core);
  block.static_arrays.push_back({key, core.ub().base + offset});
  return Announce(core, BufferKind::kArray, offset, bytes).base;
}

void* DynamicUbArray() {
  Core& core = CurrentCore();
  std::vector<StaticArray>& arrays = core.internals->block.static_arrays;
  if (core.observed() && std::ranges::count(arrays, nullptr, &StaticArray::key) == 0) {
    const ApiCall call(__builtin_return_address(0), "a __ubuf__ array");
    arrays.push_back({nullptr, core.ub().base});
    Announce(core, BufferKind::kArray, 0, core.dynamic_ub_bytes);
  }
  return core.ub().base;
}

}  // namespace asctwin::device
