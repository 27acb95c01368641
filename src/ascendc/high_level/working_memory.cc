#include "ascendc/high_level/working_memory.h"

#include <algorithm>
#include <span>

#include "ascendc/high_level/operand_rules.h"
#include "asctwin/device/trace.h"
#include "device/vector/walk.h"

namespace asctwin::vec {
namespace {

using device::Complain, device::Fault, device::Purpose, device::Severity;

// From the tensor's start to the end of its buffer, whose last block is all its own.
int64_t RoomAt(const device::Core& core, const device::Endpoint& tensor) {
  if (!device::IsInUb(core, tensor.address)) return 0;
  const device::Origin& buffer = tensor.origin;
  int64_t room = core.ub().bytes - core.ub().OffsetOf(tensor.address);
  if (buffer.base != nullptr) {
    room = std::min(room, buffer.base + RoundUp(buffer.bytes, kUbBlockBytes) - tensor.address);
  }
  return std::max<int64_t>(room, 0);
}

// The first `bytes` of the tensor, or as many as it has.
device::Range TakeFrom(const device::Core& core, const device::Endpoint& tensor, int64_t bytes,
                       const char* role) {
  const int64_t room = RoomAt(core, tensor);
  if (room < bytes) {
    Complain(Severity::kError, Fault::kOutOfBounds, "%s needs %ld bytes in its %s, which has %ld",
             core.site.function, bytes, role, room);
  }
  return {.address = tensor.address,
          .bytes = std::min(bytes, room),
          .origin = tensor.origin,
          .purpose = Purpose::kScratch};
}

// The results are written last, so they keep their state.
void PoisonAround(std::span<const Stretch> results, const uint8_t* first, int64_t bytes) {
  if (bytes <= 0) return;
  if (results.empty()) return SetPoisoned(first, bytes, true);
  const ByteSpan kept(results[0]);
  const int64_t before =
      std::clamp<int64_t>(kept.begin - reinterpret_cast<intptr_t>(first), 0, bytes);
  const int64_t after = std::clamp<int64_t>(kept.end - reinterpret_cast<intptr_t>(first), 0, bytes);
  PoisonAround(results.subspan(1), first, before);
  PoisonAround(results.subspan(1), first + after, bytes - after);
}

void Spoil(device::Core& core, const Call& call, const device::Range& range) {
  device::TraceTensor(core, device::Pipe::kVector, device::AccessKind::kWrite, range);
  for (int64_t run = 0; run < range.count; ++run) {
    PoisonAround(call.results, static_cast<const uint8_t*>(range.address) + run * range.pitch,
                 range.bytes);
  }
}

void CheckApartFromOperands(const device::Core& core, const Call& call,
                            const device::Range& scratch) {
  const ByteSpan used({static_cast<uint8_t*>(const_cast<void*>(scratch.address))}, scratch.bytes);
  const auto meets = [&](const Stretch& operand) { return used.Meets(ByteSpan(operand)); };
  const bool meets_result = std::ranges::any_of(call.results, meets);
  if (!meets_result && std::ranges::none_of(call.sources, meets) &&
      std::ranges::none_of(call.weights, meets)) {
    return;
  }
  const int64_t begin = core.ub().OffsetOf(scratch.address);
  Complain(Severity::kError, Fault::kOverlap,
           "%s works in UB bytes [%ld, %ld), %s, which overlap its %s", core.site.function, begin,
           begin + scratch.bytes,
           scratch.purpose == Purpose::kFreeUb ? "the first that the TPipe has not given out"
                                               : "its scratch tensor",
           meets_result ? "result" : "source");
}

void WriteSource(device::Core& core, const Call& call, const arch::Demands& demands) {
  const Stretch& source = call.sources[0];
  const int64_t width = ItemBytes(source.dtype);
  device::Range range = {source.start.address, demands.written_source.columns * width,
                         demands.written_source.rows, call.workload.columns * width,
                         source.start.origin};
  // A source that leaves its buffer has been reported.
  if ((range.count - 1) * range.pitch + range.bytes > RoomAt(core, source.start)) return;
  if (demands.restores_source) {
    return device::TraceTensor(core, device::Pipe::kVector, device::AccessKind::kWrite, range);
  }
  range.purpose = Purpose::kScratch;
  Spoil(core, call, range);
}

}  // namespace

device::Range TakeFreeUb(const device::Core& core, const device::UbArena* pipe, int64_t bytes,
                         int64_t needed, Severity severity) {
  if (pipe == nullptr) {
    Complain(severity, Fault::kQueueMisuse,
             "%s works in the UB that the TPipe has not given out, but this core has no live TPipe",
             core.site.function);
    return {};
  }
  const int64_t room =
      std::max<int64_t>(pipe->end - core.chip->ub_reserve.hidden_from_stack - pipe->next, 0);
  if (room < needed) {
    Complain(severity, Fault::kUbOverflow,
             "%s needs %ld bytes of UB that the TPipe has not given out, but %ld are left",
             core.site.function, needed, room);
  }
  return {.address = core.ub().base + pipe->next,
          .bytes = std::min(bytes, room),
          .purpose = Purpose::kFreeUb};
}

void UseWorkingMemory(device::Core& core, const Call& call, const arch::Demands& demands,
                      const device::UbArena* pipe) {
  if (const int64_t bytes = demands.scratch_bytes; bytes > 0) {
    const int64_t most = std::max(bytes, demands.most_scratch_bytes);
    const int64_t offered = std::min(call.scratch.bytes, RoomAt(core, call.scratch.start));
    device::Range scratch =
        call.scratch.given
            ? TakeFrom(core, call.scratch.start, std::clamp(offered, bytes, most), "scratch tensor")
            : TakeFreeUb(core, pipe, most, bytes);
    scratch.alignment = kUbBlockBytes;
    if (!demands.shares_scratch) CheckApartFromOperands(core, call, scratch);
    Spoil(core, call, scratch);
  }
  if (const int64_t bytes = demands.free_ub_bytes; bytes > 0) {
    // So small a table would spill only into the UB that the chip reserves.
    const device::Range table = TakeFreeUb(core, pipe, bytes, bytes, Severity::kWarning);
    CheckApartFromOperands(core, call, table);
    Spoil(core, call, table);
  }
  if (demands.result_bytes > 0) {
    Spoil(core, call, TakeFrom(core, call.results[0].start, demands.result_bytes, "result"));
  }
  if (demands.written_source.rows > 0) WriteSource(core, call, demands);
  if (const Stretch& indices = call.sources[1]; demands.destroys_indices && indices.count > 0) {
    Spoil(core, call, TakeFrom(core, indices.start, ByteSpan(indices).bytes(), "source indices"));
  }
}

}  // namespace asctwin::vec
