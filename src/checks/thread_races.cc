#include "checks/thread_races.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "asctwin/base/error.h"

namespace asctwin::checks {
namespace {

using device::kWarpSize;

constexpr int64_t kWordBytes = 4;

}  // namespace

void ThreadRaces::OnCoreBegin(Core& core) {
  State& state = cores_.Begin(core);
  state.last_barrier = Tick();
  state.just_fenced.reset();
}

void ThreadRaces::OnWarpSync(Core& core, int warp, uint32_t lanes) {
  State& state = cores_[core];
  state.threads.Allocate(kMaxThreads);
  const Time time = Tick();
  for (; lanes != 0; lanes &= lanes - 1) {
    state.threads[warp * kWarpSize + std::countr_zero(lanes)].warp_sync = time;
  }
}

void ThreadRaces::OnFence(Core& core) {
  if (core.simt_thread < 0) return;
  cores_[core].threads.Allocate(kMaxThreads);
  cores_[core].threads[core.simt_thread].fence = Tick();
  cores_[core].just_fenced[core.simt_thread] = true;
}

ThreadRaces::Touch ThreadRaces::Describe(const Core& core) {
  return {now_, static_cast<uint16_t>(sites_.Number(core.site)),
          static_cast<uint16_t>(core.simt_thread), 0};
}

bool ThreadRaces::IsOrdered(const State& state, const Touch& earlier, int thread) {
  if (earlier.time <= state.last_barrier || earlier.thread == thread) return true;
  const ThreadTimes& first = state.threads[earlier.thread];
  const ThreadTimes& second = state.threads[thread];
  if (earlier.thread / kWarpSize == thread / kWarpSize &&
      std::min(first.warp_sync, second.warp_sync) >= earlier.time) {
    return true;
  }
  // A lock or a flag: one thread fenced after its access, and the other has since used an atomic.
  return first.fence >= earlier.time && second.atomic > earlier.time;
}

// Calls visit(word, mask of its bytes).
template <class Visit>
void ThreadRaces::ForEachWord(State& state, const GmRegion* gm, int64_t begin, int64_t end,
                              Visit visit) {
  for (int64_t start = begin & -kWordBytes; start < end; start += kWordBytes) {
    const unsigned mask = 0xF << std::max<int64_t>(begin - start, 0) &
                          0xF >> std::max<int64_t>(start + kWordBytes - end, 0);
    const uint64_t index = static_cast<uint64_t>(start) / kWordBytes;
    if (gm == nullptr) {
      visit(state.ub[index], mask);
      continue;
    }
    const uintptr_t address = reinterpret_cast<uintptr_t>(gm->base) + start;
    // Neighbours stay together, and strides of a power of two do not pile up.
    const uint64_t scatter = (address >> 12) * 0x9E3779B97F4A7C15 >> 40;
    Word& word = state.gm[(index + scatter) % kGmWords];
    if (word.address != address) word = {address, {}};
    visit(word, mask);
  }
}

void ThreadRaces::Record(const State& state, Touch& slot, Touch touch, AccessKind kind) {
  if (slot.time == touch.time && slot.thread == touch.thread) touch.bytes |= slot.bytes;
  // Of many readers, the first is the one that a later thread's write would race with.
  const bool keep = kind != AccessKind::kWrite && (touch.bytes & ~slot.bytes) == 0 &&
                    !IsOrdered(state, slot, touch.thread);
  if (!keep) slot = touch;
}

void ThreadRaces::CheckAccess(Core& core, const Access& access) {
  State& state = cores_[core];
  state.threads.Allocate(kMaxThreads);
  if (!access.in_gm()) {
    state.ub.Allocate(core.ub().bytes / kWordBytes + 1);
  } else {
    state.gm.Allocate(kGmWords);
  }
  if (access.in_gm() && access.writes() && !early_reads_[*access.region].empty()) {
    for (EarlyRead& read : std::exchange(early_reads_[*access.region], {})) {
      if (read.resident_index != core.resident_index || read.touch.time <= state.last_barrier)
        continue;
      ForEachWord(state, access.region, read.offset, read.offset + read.bytes,
                  [&](Word& word, unsigned mask) {
                    read.touch.bytes = mask;
                    Record(state, word.touches[static_cast<int>(AccessKind::kRead)], read.touch,
                           AccessKind::kRead);
                  });
    }
  }

  if (access.kind == AccessKind::kAtomic || access.signals)
    state.threads[core.simt_thread].atomic = now_;
  Touch touch = Describe(core);
  ForEachWord(state, access.region, access.offset, access.end(), [&](Word& word, unsigned mask) {
    for (const AccessKind kind : {AccessKind::kRead, AccessKind::kWrite, AccessKind::kAtomic}) {
      const Touch& earlier = word.touches[static_cast<int>(kind)];
      if ((earlier.bytes & mask) == 0 || !Conflicts(access, kind)) continue;
      if (!IsOrdered(state, earlier, core.simt_thread)) Report(core, access, earlier, kind);
    }
    touch.bytes = mask;
    const AccessKind kind = RaceKind(access);
    if (IsRemembered(access)) Record(state, word.touches[static_cast<int>(kind)], touch, kind);
  });
}

void ThreadRaces::Report(Core& core, const Access& access, const Touch& earlier,
                         AccessKind earlier_kind) {
  const Site& other = sites_[earlier.site];
  RawFinding* finding = log_.Open(core, Fault::kThreadRace, core.site, other);
  if (finding == nullptr) return;
  const int thread = earlier.thread;
  finding->AddNote(other, Concat("thread ", thread, " ", Verb(earlier_kind), " them here"));
  const bool both_write = access.kind == AccessKind::kWrite && earlier_kind == AccessKind::kWrite;
  finding->message = Concat(
      "thread ", core.simt_thread, " ", Verb(access.kind), " ",
      memory_.Describe(core, MemoryOf(access), access.offset, access.end(), *finding),
      ", which thread ", thread, " ", Verb(earlier_kind), " in no fixed order with it; needs ",
      both_write ? "atomics, or " : "", "asc_syncthreads between these two");
}

}  // namespace asctwin::checks
