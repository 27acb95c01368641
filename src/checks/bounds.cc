#include "checks/bounds.h"

#include <algorithm>

#include "asctwin/base/arithmetic.h"
#include "asctwin/base/error.h"
#include "asctwin/device/group.h"
#include "asctwin/device/service.h"

namespace asctwin::checks {
namespace {

using device::SlotState;

std::string Action(const Core& core, const Access& access) {
  const std::string actor =
      core.simt_thread < 0 ? Subject(core.site) : Concat("thread ", core.simt_thread);
  return Concat(actor, " ", Verb(access.kind), " ");
}

bool IsHeld(const LocalBuffer& buffer) {
  return buffer.slot == nullptr || buffer.slot->state == SlotState::kAllocated ||
         buffer.slot->state == SlotState::kDequeued;
}

// The cube unit moves whole fractals, and a tensor at a fixed address or an array only names bytes.
// So one that is declared too small does no harm until another lies behind it.
bool SpillsIntoFreeBytes(const MemoryMap& memory, const Core& core, const LocalBuffer& buffer,
                         const Access& access) {
  const bool names_bytes =
      buffer.kind == device::BufferKind::kTensor || buffer.kind == device::BufferKind::kArray;
  if (access.space == Space::kUb || access.partner != nullptr || !names_bytes ||
      access.offset < buffer.begin || access.end() > core.memory(access.space).bytes) {
    return false;
  }
  for (int64_t at = RoundUp(buffer.end, kUbBlockBytes); at < access.end(); at += kUbBlockBytes) {
    if (memory.BufferAt(core, access.space, at) != nullptr) return false;
  }
  return true;
}

}  // namespace

std::pair<int64_t, int64_t> FreelyUsableAround(const MemoryMap& memory, const Core& core,
                                               const Access& access) {
  const LocalBuffer* buffer = memory.BufferAt(core, access.space, access.offset);
  if (buffer == nullptr || !IsHeld(*buffer)) return {0, 0};
  // Another buffer may share some of its bytes.
  const auto owns = [&](int64_t at) { return memory.BufferAt(core, access.space, at) == buffer; };
  int64_t begin = access.offset & -kUbBlockBytes, end = begin;
  while (owns(begin - kUbBlockBytes)) begin -= kUbBlockBytes;
  while (owns(end)) end += kUbBlockBytes;
  return {begin, std::min(end, buffer->end)};
}

void Bounds::ReportMisaligned(Core& core, const Access& access, const void* address,
                              int32_t alignment) {
  RawFinding* finding = log_.Open(core, Fault::kMisaligned, core.site);
  if (finding == nullptr) return;
  const auto number = reinterpret_cast<intptr_t>(address);
  const int64_t offset = access.offset + (number - reinterpret_cast<intptr_t>(access.address));
  finding->message = Concat(Subject(core.site), " uses ", SpaceName(access.space), " offset ",
                            offset, ", which must be a multiple of ", alignment, " and is ",
                            number & (alignment - 1), " past one");
}

bool Bounds::AdmitLocal(Core& core, const Access& access) {
  if (access.purpose == device::Purpose::kFreeUb) return true;
  const device::Origin& origin = access.origin;
  const LocalBuffer* buffer = origin.base != nullptr ? memory_.Claim(core, origin) : nullptr;
  if (buffer == nullptr && origin.base != nullptr && IsServer(core)) {
    buffer = memory_.Claim(HolderOf(core, access.space, origin.base), origin);
  }
  if (buffer == nullptr) return AdmitRaw(core, access);
  if (access.offset < buffer->begin || access.end() > buffer->end) {
    return ReportLocalOverrun(core, buffer, access);
  }
  return origin.slot == 0 || CheckLease(core, *buffer, origin.lease, access);
}

bool Bounds::AdmitRaw(Core& core, const Access& access) {
  const Space space = access.space;
  const LocalBuffer* buffer = memory_.BufferAt(core, space, access.offset);
  if (buffer == nullptr) {
    if (!memory_.HasBuffers(core, space) && access.end() <= core.memory(space).bytes) return true;
    // The likeliest owner is the buffer that ends just before.
    for (int64_t back = kUbBlockBytes; buffer == nullptr && back <= device::kLocalSlackBytes;
         back *= 2) {
      buffer = memory_.BufferAt(core, space, access.offset - back);
    }
    return ReportLocalOverrun(core, buffer, access);
  }
  if (access.end() > buffer->end) return ReportLocalOverrun(core, buffer, access);
  return IsHeld(*buffer) || CheckLease(core, *buffer, buffer->slot->origin.lease, access);
}

bool Bounds::AdmitRegister(Core& core, Access& access) {
  if (access.in_gm()) ReportNowhere(core, access);
  CheckAlignment(core, access, access.whole_register->address, access.whole_register->alignment);
  LocalBuffer* buffer = memory_.BufferAt(core, access.space, access.offset);
  if (buffer != nullptr && !(buffer->address_taken && IsHeld(*buffer))) [[unlikely]] {
    // No pointer to this buffer is valid, so one has run over from the buffer before.
    const LocalBuffer* before = memory_.BufferAt(core, access.space, buffer->begin - 1);
    if (before != nullptr && before->last_vector_scope == vector_scope_) {
      return access.may_overrun() ? JudgeStrayLoad(core, before, access)
                                  : ReportLocalOverrun(core, before, access);
    }
  }
  if (access.may_overrun()) {
    const int64_t limit = buffer != nullptr                        ? buffer->end
                          : memory_.HasBuffers(core, access.space) ? 0
                                                                   : core.ub().bytes;
    if (limit <= access.offset) return JudgeStrayLoad(core, nullptr, access);
    if (buffer != nullptr && (buffer->leading_load.vector_scope != vector_scope_ ||
                              access.offset <= buffer->leading_load.offset)) {
      buffer->leading_load = {vector_scope_, access.offset, core.site.return_address};
    }
    access.bytes = std::min(access.bytes, limit - access.offset);
  }
  if (buffer != nullptr) buffer->last_vector_scope = vector_scope_;
  return AdmitRaw(core, access);
}

const LocalBuffer* Bounds::SafeBufferOf(const Core& core, const Access& access) const {
  const LocalBuffer* buffer = memory_.BufferAt(core, access.space, access.offset);
  const bool is_safe = buffer != nullptr && buffer->address_taken && IsHeld(*buffer) &&
                       !buffer->is_overlaid && access.end() <= buffer->end;
  return is_safe ? buffer : nullptr;
}

bool Bounds::JudgeStrayLoad(Core& core, const LocalBuffer* owner, const Access& access) {
  for (int64_t back = kUbBlockBytes; owner == nullptr && back <= device::kLocalSlackBytes;
       back += kUbBlockBytes) {
    owner = memory_.BufferAt(core, access.space, access.offset - back);
  }
  const bool leaves_ub = access.offset >= core.ub().bytes;
  // In an unrolled loop's last step the later loads may find nothing left. A step too many is one
  // in which the leading load does not either.
  const bool steps_on = owner != nullptr && owner->leading_load.vector_scope == vector_scope_ &&
                        owner->leading_load.return_address == core.site.return_address;
  if (!leaves_ub && !steps_on) return false;
  // Such a load is harmless while its lanes go unused, unless it walks out of UB.
  if (RawFinding* finding =
          log_.Open(core, Fault::kOutOfBounds, core.site, {},
                    leaves_ub && steps_on ? Severity::kError : Severity::kWarning)) {
    finding->message =
        Action(core, access) +
        (owner != nullptr ? MemoryMap::Describe(*owner, access.offset, access.end(), *finding)
                          : Concat("UB bytes [", access.offset, ", ", access.end(), ")")) +
        (leaves_ub ? ", all past the end of UB"
                   : ", all past its end; does the loop take too many steps?");
  }
  return false;
}

bool Bounds::CheckLease(Core& core, const LocalBuffer& buffer, uint16_t lease,
                        const Access& access) {
  const device::QueueSlot* slot = buffer.slot;
  if (slot == nullptr || (IsHeld(buffer) && slot->origin.lease == lease)) return true;
  const bool enqueued = slot->state == SlotState::kEnqueued && slot->origin.lease == lease;
  RawFinding* finding =
      enqueued ? log_.Open(core, Fault::kQueueMisuse, core.site, {}, Severity::kWarning)
               : log_.Open(core, Fault::kUseAfterFree, core.site);
  if (finding == nullptr) return enqueued;
  const bool was_freed = slot->last_step.return_address != nullptr;
  if (was_freed) {
    finding->AddNote(slot->last_step, enqueued ? "it was enqueued here"
                                      : slot->state == SlotState::kFree
                                          ? "it was freed here"
                                          : "it is in new use since here");
  }
  finding->message =
      Action(core, access) +
      (access.bytes == 0 ? "the address of a tensor"
                         : MemoryMap::Describe(buffer, access.offset, access.end(), *finding)) +
      (enqueued ? " between its EnQue and its DeQue" : " after FreeTensor");
  return enqueued;
}

void Bounds::OnAddressTaken(Core& core, const device::Origin& origin) {
  if (origin.base == nullptr) return;
  LocalBuffer* buffer = memory_.Claim(core, origin);
  if (buffer == nullptr) return;
  buffer->address_taken = true;
  // A stale tensor's pointer would pass for one of the buffer's new holder.
  if (origin.slot != 0 && buffer->slot != nullptr && buffer->slot->origin.lease != origin.lease) {
    CheckLease(core, *buffer, origin.lease, {});
  }
}

bool Bounds::ReportLocalOverrun(Core& core, const LocalBuffer* buffer, const Access& access) {
  const bool harmless = buffer != nullptr && SpillsIntoFreeBytes(memory_, core, *buffer, access);
  if (RawFinding* finding = log_.Open(core, Fault::kOutOfBounds, core.site, {},
                                      harmless ? Severity::kWarning : Severity::kError)) {
    finding->message =
        Action(core, access) +
        (buffer != nullptr ? MemoryMap::Describe(*buffer, access.offset, access.end(), *finding)
                           : Concat(SpaceName(access.space), " bytes [", access.offset, ", ",
                                    access.end(), "), which no buffer holds"));
    if (access.form == AccessForm::kRegister && access.writes()) {
      finding->message += "; a mask from UpdateMask would stop the last store at the data's end";
    }
    if (harmless)
      finding->message += "; nothing else lies there, but its size should count whole fractals";
  }
  if (access.offset < 0 ||
      access.end() > core.memory(access.space).bytes + device::kLocalSlackBytes)
    log_.StopLaunch();
  return harmless;
}

void Bounds::ReportHostMemory(Core& core, const Access& access) {
  RawFinding* finding = log_.Open(core, Fault::kOutOfBounds, core.site);
  if (finding == nullptr) return;
  finding->message =
      Action(core, access) +
      memory_.Describe(core, MemoryOf(access), access.offset, access.end(), *finding) +
      ", which is from aclrtMallocHost; the card cannot reach host memory";
  finding->AddNote({access.region->allocated_at}, "the memory was allocated here");
}

bool Bounds::AdmitGmOverrun(Core& core, const Access& access) {
  const GmRegion& region = *access.region;
  const arch::GmAllocator& allocator = core.chip->gm_allocator;
  const int64_t rounded = RoundUp(region.bytes, allocator.size_multiple) + allocator.extra_bytes;
  const bool is_padded = region.source == device::GmSource::kDeviceMalloc ||
                         (allocator.pads_every_tensor() && region.owned && !access.writes());
  if (is_padded && access.offset >= 0 && access.offset < rounded && access.end() <= rounded) {
    if (RawFinding* finding =
            log_.Open(core, Fault::kOutOfBounds, core.site, {}, Severity::kWarning)) {
      finding->message =
          Concat(Action(core, access),
                 memory_.Describe(core, MemoryOf(access), access.offset, access.end(), *finding),
                 ", which is safe only because aclrtMalloc rounds its size up to ", rounded);
    }
    return true;
  }
  if (RawFinding* finding = log_.Open(core, Fault::kOutOfBounds, core.site)) {
    finding->message =
        Action(core, access) +
        memory_.Describe(core, MemoryOf(access), access.offset, access.end(), *finding);
    constexpr int64_t kFarAway = int64_t{1} << 30;
    if (access.offset < -kFarAway || access.offset - region.bytes > kFarAway) {
      finding->message += "; an offset may have wrapped in 32 bits";
    }
  }
  const int64_t slack = region.owned ? device::kGmSlackBytes : 0;
  if (access.offset < -slack || access.offset > region.bytes + slack ||
      access.end() > region.bytes + slack) {
    log_.StopLaunch();
  }
  return false;
}

void Bounds::ReportNowhere(Core& core, const Access& access) {
  if (RawFinding* finding = log_.Open(core, Fault::kOutOfBounds, core.site)) {
    constexpr uintptr_t kNearNull = 1 << 20;
    const char* reason =
        reinterpret_cast<uintptr_t>(access.address) < kNearNull
            ? " through a tensor or pointer that was never given a buffer"
        : access.form != AccessForm::kValue && access.pipe == Pipe::kVector
            ? " at an address that is not in UB"
            : " at an address that is in no GM allocation; the card cannot reach host memory";
    finding->message = Concat(Action(core, access), access.bytes, " bytes", reason);
  }
  log_.StopLaunch();
}

}  // namespace asctwin::checks
