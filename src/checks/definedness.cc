#include "checks/definedness.h"

#include <algorithm>
#include <cstring>

#include "asctwin/base/error.h"
#include "device/gm_activity.h"

namespace asctwin::checks {

using device::kPoison;

namespace {

uint8_t* Shadow(const Core& core, Space space, int64_t offset) {
  return core.memory(space).shadow() + offset;
}

// A struct that is read whole has padding, which nobody initializes.
constexpr int64_t kLargestNumber = 8;

}  // namespace

void Definedness::OnCoreBegin(Core& core) {
  provenance_.BeginCore(core);
  has_guest_data_.Begin(core) = false;
  for (const arch::Memory& described : core.chip->memories) {
    // A cube core passes over vector code, which must then find nothing to complain of.
    const bool is_own = described.owner == core.id.kind;
    if (!is_own && described.space != Space::kUb) continue;
    const device::LocalMemory& memory = core.memory(described.space);
    std::memset(memory.shadow(), is_own ? kPoison : 0, memory.bytes + device::kLocalSlackBytes);
  }
}

void Definedness::OnQueueStep(Core& core, const device::QueueSlot& slot, device::SlotState step,
                              Pipe pipe) {
  uint8_t* shadow = device::LocalShadow(slot.origin.base);
  const Space space = SpaceOf(core, slot.origin.base);
  if (space == Space::kGm || !Owns(core, space) || has_guest_data_[core]) return;
  // A buffer may have been allocated past the end of its memory.
  const device::LocalMemory& memory = core.memory(space);
  const int64_t bytes =
      std::min<int64_t>(slot.origin.bytes, memory.bytes - memory.OffsetOf(slot.origin.base));
  if (bytes <= 0) return;
  if (step == device::SlotState::kAllocated) {
    if (pipe == Pipe::kMte2) {
      const auto* gap = static_cast<const uint8_t*>(std::memchr(shadow, kPoison, bytes));
      left_over_[shadow] = gap != nullptr ? gap - shadow : bytes;
    }
    std::memset(shadow, kPoison, bytes);
    provenance_.OnAllocTensor(core, slot.origin);
  } else if (step == device::SlotState::kEnqueued && pipe == Pipe::kMte2 &&
             std::all_of(shadow, shadow + bytes, [](uint8_t bits) { return bits == kPoison; })) {
    // Broadcasting kernels skip the copy when the buffer still holds the tile that they need.
    std::memset(shadow, 0, std::min(left_over_[shadow], bytes));
  }
}

bool Definedness::ReportLocal(Core& core, Space space, int64_t begin, int64_t end, const char* verb,
                              const char* ending) {
  // A byte of mask bits counts as data if any of them is.
  const uint8_t* shadow = Shadow(core, space, 0);
  const auto* first =
      static_cast<const uint8_t*>(std::memchr(shadow + begin, kPoison, end - begin));
  if (first == nullptr) return false;
  if (RawFinding* finding = log_.Open(core, Fault::kUninitialized, core.site)) {
    const uint8_t* last =
        std::find_if(first, shadow + end, [](uint8_t bits) { return bits != kPoison; });
    finding->message =
        Concat(Subject(core.site), " ", verb, " ",
               memory_.Describe(core, {space}, first - shadow, last - shadow, *finding), ending,
               ", but they were never written or come from bytes that were not");
    provenance_.ExplainLocal(core, space, first - shadow, *finding);
  }
  return true;
}

void Definedness::CheckLocalValue(Core& core, const Access& access) {
  uint8_t* shadow = Shadow(core, access.space, access.offset);
  if (access.kind != AccessKind::kWrite) {
    const int64_t poisoned = std::count(shadow, shadow + access.bytes, kPoison);
    if (poisoned == 0 || (access.bytes > kLargestNumber && poisoned < access.bytes)) return;
    ReportLocal(core, access.space, access.offset, access.end(), Verb(access.kind), "");
  }
  if (access.writes()) std::memset(shadow, 0, access.bytes);
}

void Definedness::CheckFreshGm(Core& core, const Access& access) {
  if (access.kind == AccessKind::kRead && access.form != AccessForm::kValue) return;
  access.ForEachRun([&](int64_t begin, int64_t end) {
    const device::ByteSpan gap =
        access.region->activity->FirstUnwritten(begin, std::min(end, access.region->bytes));
    const bool is_struct = access.kind == AccessKind::kRead && access.bytes > kLargestNumber;
    if (gap.empty() || (is_struct && gap != device::ByteSpan{begin, end})) return;
    if (RawFinding* finding = log_.Open(core, Fault::kUninitialized, core.site)) {
      finding->message = Concat(Subject(core.site), " ", Verb(access.kind), " ",
                                memory_.Describe(core, MemoryOf(access), begin, end, *finding),
                                ", which neither the host nor a kernel has written");
      Provenance::ExplainGm(*access.region, gap.begin, *finding);
    }
  });
}

void Definedness::CopyFromGm(Core& core, const Access& to, const Access* from) {
  to.ForEachRun([&](int64_t begin, int64_t end) {
    std::memset(Shadow(core, to.space, begin), 0, end - begin);
  });
  if (from == nullptr || (from->region->contents == device::GmContents::kInitialized &&
                          from->end() <= from->region->bytes)) {
    return;
  }
  const device::GmActivity& activity = *from->region->activity;
  for (int64_t run = 0; run < to.count; ++run) {
    const int64_t source = from->offset + run * from->pitch, end = source + to.bytes;
    uint8_t* shadow = Shadow(core, to.space, to.offset + run * to.pitch);
    for (device::ByteSpan gap = activity.FirstUnwritten(source, end); !gap.empty();
         gap = activity.FirstUnwritten(gap.end, end)) {
      std::memset(shadow + (gap.begin - source), kPoison, gap.end - gap.begin);
    }
  }
}

void Definedness::OnCopied(Core& core, const Access* to, const Access* from) {
  if (to == nullptr) return;
  if (to->in_gm()) {
    for (int64_t run = 0; from != nullptr && run < from->count; ++run) {
      const int64_t begin = from->offset + run * from->pitch;
      // What lands in the allocator's rounding is no result.
      const int64_t bytes = std::min(from->bytes, to->region->bytes - to->offset - run * to->pitch);
      if (bytes <= 0 || ReportLocal(core, from->space, begin, begin + bytes, "copies", " to GM"))
        return;
    }
    return;
  }
  if (to->partner == nullptr) provenance_.OnCopy(core, *to, from);
  if (from == nullptr || from->in_gm()) {
    CopyFromGm(core, *to, from);
  } else {
    for (int64_t run = 0; run < to->count; ++run) {
      std::memmove(device::LocalShadow(to->address) + run * to->pitch,
                   device::LocalShadow(from->address) + run * from->pitch, to->bytes);
    }
  }
}

void Definedness::OnPoisonUsed(Core& core, const char* use) {
  if (RawFinding* finding = log_.Open(core, Fault::kUninitialized, core.site)) {
    finding->message = Concat(Subject(core.site), " uses an uninitialized value as ", use);
    provenance_.ExplainOperand(core, *finding);
  }
}

}  // namespace asctwin::checks
