#include "checks/definedness.h"

#include <algorithm>
#include <cstring>

#include "asctwin/base/error.h"

namespace asctwin::checks {

using device::kPoison;

namespace {

uint8_t* Shadow(const Core& core, Space space, int64_t offset) {
  return core.memory(space).shadow() + offset;
}

// A struct that is read whole has padding, which nobody initializes.
constexpr int64_t kLargestNumber = 8;

}  // namespace

void Definedness::RememberScratch(Core& core, const Access& access) {
  constexpr size_t kMostRemembered = 16;
  std::vector<Scratch>& known = scratch_[core];
  std::erase_if(known, [&](const Scratch& old) {
    return old.begin >= access.offset && old.end <= access.end();
  });
  if (known.size() == kMostRemembered) known.pop_back();
  known.insert(known.begin(), {access.offset, access.end(), core.site});
}

void Definedness::OnCoreBegin(Core& core) {
  scratch_.Begin(core).clear();
  for (const device::LocalMemory& memory : core.memories) {
    if (memory.bytes == 0) continue;
    std::memset(memory.shadow(), kPoison, memory.bytes + device::kLocalSlackBytes);
  }
}

void Definedness::OnQueueStep(Core& core, const device::QueueSlot& slot, device::SlotState step,
                              Pipe pipe) {
  uint8_t* shadow = device::LocalShadow(slot.origin.base);
  // A buffer may have been allocated past the end of UB.
  const int64_t bytes =
      std::min<int64_t>(slot.origin.bytes, core.ub().bytes - core.ub().OffsetOf(slot.origin.base));
  if (bytes <= 0) return;
  if (step == device::SlotState::kAllocated) {
    if (pipe == Pipe::kMte2) {
      const auto* gap = static_cast<const uint8_t*>(std::memchr(shadow, kPoison, bytes));
      left_over_[shadow] = gap != nullptr ? gap - shadow : bytes;
    }
    std::memset(shadow, kPoison, bytes);
    const int64_t begin = core.ub().OffsetOf(slot.origin.base);
    std::erase_if(scratch_[core],
                  [&](const Scratch& old) { return old.begin < begin + bytes && begin < old.end; });
  } else if (step == device::SlotState::kEnqueued && pipe == Pipe::kMte2 &&
             std::all_of(shadow, shadow + bytes, [](uint8_t bits) { return bits == kPoison; })) {
    // Broadcasting kernels skip the copy when the buffer still holds the tile that they need.
    std::memset(shadow, 0, std::min(left_over_[shadow], bytes));
  }
}

ByteMap& Definedness::Written(const GmRegion& region) {
  gm_written_[region].Allocate(region.bytes);
  if (touched_.size() <= region.index) touched_.resize(region.index + 1);
  touched_[region.index] = &region;
  return gm_written_[region];
}

bool Definedness::KnowsAsUnwritten(const device::GmAllocation& gm, int64_t begin, int64_t end) {
  const auto region = std::ranges::find_if(
      touched_, [&](const GmRegion* next) { return next != nullptr && next->base == gm.base; });
  if (region == touched_.end()) return true;
  bool has_gap = false;
  gm_written_[**region].Read(begin, end,
                             [&](uint32_t is_data, int64_t, int64_t) { has_gap |= is_data == 0; });
  return has_gap;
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
               memory_.Describe(core, {space}, first - shadow, last - shadow, *finding), ending);
    const auto scratch = std::ranges::find_if(scratch_[core], [&](const Scratch& used) {
      return space == Space::kUb && used.begin <= first - shadow && first - shadow < used.end;
    });
    if (scratch == scratch_[core].end()) {
      finding->message += ", but they were never written or come from bytes that were not";
    } else {
      finding->message += ", but they hold no data";
      finding->AddNote(scratch->site, Concat(Subject(scratch->site), " used them as scratch here"));
    }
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
  ByteMap& written = Written(*access.region);
  const bool uses_contents =
      access.kind == AccessKind::kAtomic ||
      (access.kind == AccessKind::kRead && access.form == AccessForm::kValue);
  access.ForEachRun([&](int64_t begin, int64_t end) {
    bool has_gap = false, has_data = false;
    if (uses_contents) {
      written.Read(begin, end, [&](uint32_t is_data, int64_t, int64_t) {
        (is_data != 0 ? has_data : has_gap) = true;
      });
    }
    const bool is_struct = access.kind == AccessKind::kRead && access.bytes > kLargestNumber;
    RawFinding* finding = has_gap && !(is_struct && has_data)
                              ? log_.Open(core, Fault::kUninitialized, core.site)
                              : nullptr;
    if (finding != nullptr) {
      finding->message = Concat(Subject(core.site), " ", Verb(access.kind), " ",
                                memory_.Describe(core, MemoryOf(access), begin, end, *finding),
                                ", which neither the host nor a kernel has written");
    }
    if (access.writes()) written.Write(begin, end, [](uint32_t) { return 1; });
  });
}

void Definedness::CopyFromGm(Core& core, const Access& to, const Access* from) {
  to.ForEachRun([&](int64_t begin, int64_t end) {
    std::memset(Shadow(core, to.space, begin), 0, end - begin);
  });
  if (from == nullptr || from->region->contents == device::GmContents::kInitialized) return;
  for (int64_t run = 0; run < to.count; ++run) {
    const int64_t source = from->offset + run * from->pitch;
    uint8_t* shadow = Shadow(core, to.space, to.offset + run * to.pitch);
    Written(*from->region)
        .Read(source, source + to.bytes, [&](uint32_t is_data, int64_t begin, int64_t end) {
          if (is_data == 0) std::memset(shadow + (begin - source), kPoison, end - begin);
        });
  }
}

void Definedness::OnCopied(Core& core, const Access* to, const Access* from) {
  if (to == nullptr) return;
  if (to->in_gm()) {
    for (int64_t run = 0; from != nullptr && run < from->count; ++run) {
      const int64_t begin = from->offset + run * from->pitch;
      if (ReportLocal(core, from->space, begin, begin + from->bytes, "copies", " to GM")) return;
    }
  } else if (from == nullptr || from->in_gm()) {
    CopyFromGm(core, *to, from);
  } else {
    for (int64_t run = 0; run < to->count; ++run) {
      std::memmove(Shadow(core, to->space, to->offset + run * to->pitch),
                   Shadow(core, from->space, from->offset + run * from->pitch), to->bytes);
    }
  }
}

void Definedness::OnPoisonUsed(Core& core, const char* use) {
  if (RawFinding* finding = log_.Open(core, Fault::kUninitialized, core.site)) {
    finding->message = Concat(Subject(core.site), " uses an uninitialized value as ", use);
  }
}

}  // namespace asctwin::checks
