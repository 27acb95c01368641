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
                    Record(state, word, read.touch, AccessKind::kRead);
                  });
    }
  }

  if (access.kind == AccessKind::kAtomic || access.signals)
    state.threads[core.simt_thread].atomic = now_;
  Touch touch = Describe(core);
  if (access.signals && !access.in_gm()) CheckVolatile(core, access, touch);
  ForEachWord(state, access.region, access.offset, access.end(), [&](Word& word, unsigned mask) {
    const auto races_with = [&](AccessKind kind) {
      const Touch& earlier = word.touches[static_cast<int>(kind)];
      return (earlier.bytes & mask) != 0 && Conflicts(access, kind) &&
             !IsOrdered(state, earlier, core.simt_thread);
    };
    for (const AccessKind kind : {AccessKind::kRead, AccessKind::kWrite, AccessKind::kAtomic}) {
      const Touch& earlier = word.touches[static_cast<int>(kind)];
      // What a thread reads back is at risk only if its write is.
      if (earlier.reads_back != 0 && races_with(AccessKind::kWrite)) continue;
      if (races_with(kind)) Judge(core, access, earlier, kind);
    }
    touch.bytes = mask;
    if (IsRemembered(access)) Record(state, word, touch, RaceKind(access));
  });
}

// Volatile accesses do not race, but they are the usual way to count on lockstep. A thread that has
// fenced is raising a flag instead.
void ThreadRaces::CheckVolatile(Core& core, const Access& access, Touch touch) {
  State& state = cores_[core];
  for (ZeroedArray<Touch>& touches : state.volatile_ub) {
    touches.Allocate(core.ub().bytes / kWordBytes + 1);
  }
  const int64_t word = access.offset / kWordBytes;
  touch.bytes = ((1U << std::min(access.bytes, kWordBytes)) - 1) << access.offset % kWordBytes;
  Touch& read = state.volatile_ub[0][word];
  Touch& write = state.volatile_ub[1][word];
  const auto is_neighbours = [&](const Touch& earlier) {
    return (earlier.bytes & touch.bytes) != 0 &&
           earlier.thread / kWarpSize == touch.thread / kWarpSize &&
           !IsOrdered(state, earlier, touch.thread);
  };
  const auto has_fenced = [&](int thread) {
    return state.threads[thread].fence > state.last_barrier;
  };
  if (access.writes()) {
    if (is_neighbours(read) && !has_fenced(touch.thread))
      Judge(core, access, read, AccessKind::kRead);
    write = touch;
    return;
  }
  if (is_neighbours(write) && !has_fenced(write.thread))
    Judge(core, access, write, AccessKind::kWrite);
  if (!is_neighbours(read)) read = touch;
}

void ThreadRaces::Judge(Core& core, const Access& access, const Touch& earlier,
                        AccessKind earlier_kind) {
  const Side later{core.site, core.simt_thread, access.kind};
  const Side other{sites_[earlier.site], earlier.thread, earlier_kind};
  const bool both_store = later.kind == AccessKind::kWrite && other.kind == AccessKind::kWrite;
  const bool in_one_warp = later.thread / kWarpSize == other.thread / kWarpSize;
  const bool are_one_instruction = later.site.return_address == other.site.return_address;
  if (!both_store) {
    return Explain(log_.Open(core, Fault::kThreadRace, later.site, other.site,
                             in_one_warp ? Severity::kWarning : Severity::kError),
                   in_one_warp ? Verdict::kLockstep : Verdict::kRace, core, access, later, other);
  }
  const Verdict if_changed =
      in_one_warp && !are_one_instruction ? Verdict::kLockstep : Verdict::kRace;
  stores_.Watch(core, access, [=, this, &core](StoreWatch::Bytes before, StoreWatch::Bytes after) {
    const Verdict verdict = std::ranges::equal(before, after) ? Verdict::kSameValue : if_changed;
    Explain(stores_.Open(core, Fault::kThreadRace, later.site, other.site,
                         verdict == Verdict::kRace ? Severity::kError : Severity::kWarning),
            verdict, core, access, later, other);
  });
}

void ThreadRaces::Explain(RawFinding* finding, Verdict verdict, const Core& core,
                          const Access& access, const Side& later, const Side& earlier) {
  if (finding == nullptr) return;
  const std::array sites{later.site.return_address, earlier.site.return_address};
  if (verdict == Verdict::kRace) {
    racing_sites_.insert(sites.begin(), sites.end());
  } else {
    warnings_.push_back({log_.last_opened(), sites});
  }
  const bool both_store = later.kind == AccessKind::kWrite && earlier.kind == AccessKind::kWrite;
  const std::string ending =
      verdict == Verdict::kLockstep ? " in the same warp. On the card its lanes run in lockstep, "
                                      "but here they take turns, so "
                                      "the result may differ; a barrier or a warp operation "
                                      "between these two makes it the same"
      : verdict == Verdict::kSameValue
          ? " in no fixed order with it; both write the same value"
          : Concat(" in no fixed order with it; needs ", both_store ? "atomics, or " : "",
                   "asc_syncthreads between these two");
  finding->AddNote(earlier.site,
                   Concat("thread ", earlier.thread, " ", Verb(earlier.kind), " them here"));
  finding->message =
      Concat("thread ", later.thread, " ", Verb(later.kind), " ",
             memory_.Describe(core, MemoryOf(access), access.offset, access.end(), *finding),
             ", which thread ", earlier.thread, " ", Verb(earlier.kind), ending);
}

// A missing barrier shows within warps too, where it would only distract from the error.
void ThreadRaces::OnLaunchEnd() {
  for (const auto& [finding, sites] : warnings_) {
    if (racing_sites_.contains(sites[0]) || racing_sites_.contains(sites[1])) {
      log_.WithdrawAll(finding);
    }
  }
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
