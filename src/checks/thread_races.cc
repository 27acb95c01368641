#include "checks/thread_races.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "asctwin/base/error.h"

namespace asctwin::checks {
namespace {

using device::kWarpSize;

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

// Calls visit(word, mask of its bytes).
template <class Visit>
void ThreadRaces::ForEachWord(State& state, const GmRegion* gm, int64_t begin, int64_t end,
                              Visit visit) {
  for (int64_t start = begin & -kWordBytes; start < end; start += kWordBytes) {
    const unsigned mask = 0xF << std::max<int64_t>(begin - start, 0) &
                          0xF >> std::max<int64_t>(start + kWordBytes - end, 0);
    visit(gm == nullptr ? state.ub[start / kWordBytes]
                        : GmWord(state, reinterpret_cast<uintptr_t>(gm->base) + start),
          mask);
  }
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

ThreadRaces::Shortcut::Shortcut(ThreadRaces& races, const Core& core, const Access& first)
    : races_(races), core_(core), state_(races.cores_[core]), site_(races.Describe(core).site) {
  if (!first.in_gm()) return;
  gm_ = reinterpret_cast<uintptr_t>(first.region->base);
  early_reads_ = &races.early_reads_[*first.region];
}

[[gnu::noinline]] void ThreadRaces::Shortcut::ListRead(int64_t offset, int64_t bytes) const {
  const Touch touch{races_.now_, site_, static_cast<uint16_t>(core_.simt_thread), 0};
  early_reads_->push_back({offset, bytes, core_.resident_index, touch});
}

}  // namespace asctwin::checks
