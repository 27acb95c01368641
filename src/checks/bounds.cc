#include "checks/bounds.h"

#include <algorithm>

#include "asctwin/base/error.h"

namespace asctwin::checks {
namespace {

using device::SlotState;

int64_t Distance(const void* from, const void* to) {
  return static_cast<int64_t>(reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from));
}

std::string Action(const Core& core, const Access& access) {
  const std::string actor =
      core.simt_thread < 0 ? Subject(core.site) : Concat("thread ", core.simt_thread);
  return Concat(actor, " ", Verb(access.kind), " ");
}

bool IsHeld(const UbBuffer& buffer) {
  return buffer.slot == nullptr || buffer.slot->state == SlotState::kAllocated ||
         buffer.slot->state == SlotState::kDequeued;
}

}  // namespace

bool Bounds::Locate(Core& core, const device::Range& range, Access& access) {
  access.bytes = range.bytes;
  access.count = range.count;
  access.pitch = range.pitch;
  access.signals = range.signals;
  if (range.bytes == 0 || range.count == 0) return false;
  const bool is_local_tensor = IsInUb(core, range.origin.base);
  if (!is_local_tensor && !IsInUb(core, range.address)) return LocateGm(core, range, access);
  access.offset = Distance(core.ub, range.address);
  CheckAlignment(core, range.address, range.alignment);
  return is_local_tensor ? LocateTensor(core, range.origin, access) : LocateRawUb(core, access);
}

void Bounds::CheckAlignment(Core& core, const void* address, int32_t alignment) {
  const uintptr_t excess = reinterpret_cast<uintptr_t>(address) & (alignment - 1);
  if (excess == 0) [[likely]]
    return;
  RawFinding* finding = log_.Open(core, Fault::kMisaligned, core.site);
  if (finding == nullptr) return;
  const std::string where = IsInUb(core, address) ? Concat("UB offset ", Distance(core.ub, address))
                                                  : Concat("GM address ", address);
  finding->message = Concat(Subject(core.site), " uses ", where, ", which must be a multiple of ",
                            alignment, " and is ", excess, " past one");
}

bool Bounds::LocateTensor(Core& core, const device::Origin& origin, Access& access) {
  const UbBuffer* buffer = memory_.Claim(core, origin);
  if (buffer == nullptr) return LocateRawUb(core, access);
  if (access.offset < buffer->begin || access.end() > buffer->end) {
    return ReportUbOverrun(core, buffer, access);
  }
  return origin.slot == 0 || CheckLease(core, *buffer, origin.lease, access);
}

bool Bounds::LocateRawUb(Core& core, Access& access) {
  const UbBuffer* buffer = memory_.BufferAt(core, access.offset);
  if (buffer == nullptr) {
    if (!memory_.HasBuffers(core) && access.end() <= core.ub_bytes) return true;
    // The likeliest owner is the buffer that ends just before.
    for (int64_t back = kUbBlockBytes; buffer == nullptr && back <= device::kUbSlackBytes;
         back *= 2) {
      buffer = memory_.BufferAt(core, access.offset - back);
    }
    return ReportUbOverrun(core, buffer, access);
  }
  if (access.end() > buffer->end) return ReportUbOverrun(core, buffer, access);
  return IsHeld(*buffer) || CheckLease(core, *buffer, buffer->slot->origin.lease, access);
}

bool Bounds::LocateRegister(Core& core, const void* address, Access& access) {
  if (!IsInUb(core, address)) ReportNowhere(core, {address, access.bytes}, access);
  access.offset = Distance(core.ub, address);
  UbBuffer* buffer = memory_.BufferAt(core, access.offset);
  if (buffer != nullptr && !(buffer->address_taken && IsHeld(*buffer))) [[unlikely]] {
    // No pointer to this buffer is valid, so one has run over from the buffer before.
    const UbBuffer* before = memory_.BufferAt(core, buffer->begin - 1);
    if (before != nullptr && before->last_vector_scope == vector_scope_) {
      return !access.may_overrun() && ReportUbOverrun(core, before, access);
    }
  }
  if (access.may_overrun()) {
    const int64_t limit = buffer != nullptr          ? buffer->end
                          : memory_.HasBuffers(core) ? 0
                                                     : core.ub_bytes;
    access.bytes = std::min(access.bytes, limit - access.offset);
    if (access.bytes <= 0) return false;
  }
  if (buffer != nullptr) buffer->last_vector_scope = vector_scope_;
  return LocateRawUb(core, access);
}

bool Bounds::CheckLease(Core& core, const UbBuffer& buffer, uint16_t lease, const Access& access) {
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
  UbBuffer* buffer = memory_.Claim(core, origin);
  if (buffer == nullptr) return;
  buffer->address_taken = true;
  // A stale tensor's pointer would pass for one of the buffer's new holder.
  if (origin.slot != 0 && buffer->slot != nullptr && buffer->slot->origin.lease != origin.lease) {
    CheckLease(core, *buffer, origin.lease, {AccessForm::kValue, Pipe::kScalar, AccessKind::kRead});
  }
}

bool Bounds::ReportUbOverrun(Core& core, const UbBuffer* buffer, const Access& access) {
  if (RawFinding* finding = log_.Open(core, Fault::kOutOfBounds, core.site)) {
    finding->message =
        Action(core, access) +
        (buffer != nullptr
             ? MemoryMap::Describe(*buffer, access.offset, access.end(), *finding)
             : Concat("UB bytes [", access.offset, ", ", access.end(), "), which no buffer holds"));
    if (access.form == AccessForm::kRegister && access.writes()) {
      finding->message += "; a mask from UpdateMask would stop the last store at the data's end";
    }
  }
  if (access.offset < 0 || access.end() > core.ub_bytes + device::kUbSlackBytes) log_.StopLaunch();
  return false;
}

bool Bounds::LocateGm(Core& core, const device::Range& range, Access& access) {
  GmRegion* region = range.origin.base != nullptr ? memory_.RegionAt(range.origin.base) : nullptr;
  if (region == nullptr) region = memory_.RegionAt(range.address);
  if (region == nullptr) {
    // A kernel's arguments, its constants and its threads' stacks are in the host's memory.
    if (access.form != AccessForm::kValue || range.origin.base != nullptr) {
      ReportNowhere(core, range, access);
    }
    last_foreign_address_ = range.address;
    return false;
  }
  access.gm = region;
  access.offset = Distance(region->base, range.address);
  CheckAlignment(core, range.address, range.alignment);
  if (access.offset >= 0 && access.offset < region->bytes && access.end() <= region->bytes) {
    return true;
  }
  return ReportGmOverrun(core, access);
}

bool Bounds::ReportGmOverrun(Core& core, const Access& access) {
  const GmRegion& region = *access.gm;
  if (RawFinding* finding = log_.Open(core, Fault::kOutOfBounds, core.site)) {
    finding->message = Action(core, access) +
                       memory_.Describe(core, &region, access.offset, access.end(), *finding);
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

void Bounds::ReportNowhere(Core& core, const device::Range& range, const Access& access) {
  if (RawFinding* finding = log_.Open(core, Fault::kOutOfBounds, core.site)) {
    constexpr uintptr_t kNearNull = 1 << 20;
    const char* reason = reinterpret_cast<uintptr_t>(range.address) < kNearNull
                             ? "; the tensor or pointer was never given a buffer"
                         : access.form != AccessForm::kValue && access.pipe == Pipe::kVector
                             ? ", which is not in UB"
                             : ", which is in no GM allocation; the card cannot reach host memory";
    finding->message =
        Concat(Action(core, access), range.bytes, " bytes at address ", range.address, reason);
  }
  log_.StopLaunch();
}

}  // namespace asctwin::checks
