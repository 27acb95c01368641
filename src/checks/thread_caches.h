// stale-cache for SIMT threads, which read GM through a cache of their core's and write through it.
//
// A core's first read of a line takes a copy, which lasts until the core invalidates it or ends.
// The copy is sure to have only the writes that were complete by then, and the threads' own. So a
// later read of any other write may be stale. If that write is not complete even now, it is a race,
// and is left to that check.
#pragma once

#include <array>
#include <optional>

#include "checks/gm_races.h"
#include "checks/ordering.h"

namespace asctwin::checks {

class ThreadCaches final : public Check {
 public:
  explicit ThreadCaches(const CheckContext& context)
      : Check(context), ordering_(context.ordering) {}

  // It knows the last write of each byte.
  void Consult(GmRaces& history) { history_ = &history; }

  void OnCoreBegin(Core& core) override;
  void OnAccess(Core& core, const Access& access) override {
    if (core.simt_thread < 0 || !access.in_gm() || !IsCachedRead(access)) return;
    if (access.region->written) CheckRead(core, access);
    Fill(core, access);
  }
  void BeforeSynchronization(Core& core) override { cores_[core].may_know_more = true; }
  void OnVectorScopeEdge(Core& core) override { BeforeSynchronization(core); }
  void OnThreadCacheInvalidate(Core& core, const void* address) override;

  static bool IsCachedRead(const Access& access) {
    return !access.writes() && !access.signals && access.path == device::CachePath::kUsual;
  }

  // Whether a cached read of these bytes would be no finding.
  bool IsFresh(const Core& core, const GmRegion& region, int64_t begin, int64_t end) const {
    return !FindMissedWrite(core, region, begin, end);
  }

 private:
  // More than the card's cache holds. Of two lines that share a place, the older is forgotten.
  static constexpr int kLineBits = 11;
  // A line that was read before so many synchronizations is forgotten too.
  static constexpr uint64_t kMoments = 64;

  struct Line {
    uintptr_t number;
    uint64_t moment;  // Of its first read.
    const void* first_read;
  };

  struct State {
    std::vector<Line> lines;
    // What was complete at each of the last moments.
    std::array<Ordering::Knowledge, kMoments> knowledge;
    uint64_t moment = 0;
    uint64_t oldest_moment = 1;
    bool may_know_more = true;
  };

  struct MissedWrite {
    Stamp write;
    int64_t begin;
    int64_t end;
    const void* first_read;
  };

  static int LineShift(const Core& core) {
    return std::countr_zero<uint64_t>(core.chip->caches.simt_line_bytes);
  }
  static Line& PlaceOf(State& state, uintptr_t number) {
    return state.lines[number * 0x9E3779B97F4A7C15 >> (64 - kLineBits)];
  }
  static bool Holds(const State& state, const Line& line, uintptr_t number) {
    return line.number == number && line.moment >= state.oldest_moment;
  }

  void Fill(const Core& core, const Access& read) {
    State& state = cores_[core];
    if (state.may_know_more) [[unlikely]]
      UpdateMoment(core);
    const auto address = reinterpret_cast<uintptr_t>(read.address);
    const uintptr_t last = (address + read.bytes - 1) >> LineShift(core);
    for (uintptr_t number = address >> LineShift(core); number <= last; ++number) {
      Line& line = PlaceOf(state, number);
      if (!Holds(state, line, number)) line = {number, state.moment, core.site.return_address};
    }
  }

  void UpdateMoment(const Core& core);
  std::optional<MissedWrite> FindMissedWrite(const Core& core, const GmRegion& region,
                                             int64_t begin, int64_t end) const;
  void CheckRead(Core& core, const Access& read);

  const Ordering& ordering_;
  GmRaces* history_ = nullptr;
  PerCore<State> cores_;
};

}  // namespace asctwin::checks
