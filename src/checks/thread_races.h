// thread-race: two SIMT threads of a block touch the same bytes with no barrier between them.
#pragma once

#include <array>
#include <bitset>
#include <vector>

#include "asctwin/device/threads.h"
#include "checks/check.h"
#include "checks/site_table.h"
#include "checks/zeroed_array.h"

namespace asctwin::checks {

class ThreadRaces final : public Check {
 public:
  using Check::Check;

  void OnCoreBegin(Core& core) override;
  void OnAccess(Core& core, const Access& access) override {
    if (core.simt_thread < 0) return;
    if (!access.in_gm() || access.writes() || access.signals || access.region->written) {
      return CheckAccess(core, access);
    }
    std::vector<EarlyRead>& reads = early_reads_[*access.region];
    if (reads.size() < kMaxEarlyReads) {
      reads.push_back({access.offset, access.bytes, core.resident_index, Describe(core)});
    }
  }
  void OnVectorScopeEdge(Core& core) override { OnThreadBarrier(core); }
  void OnThreadBarrier(Core& core) override { cores_[core].last_barrier = Tick(); }
  void OnWarpSync(Core& core, int warp, uint32_t lanes) override;
  void OnFence(Core& core) override;

  // Whether the running thread has accessed nothing since a fence. Ask once for each access.
  bool TakeFence(const Core& core) {
    auto just_fenced = cores_[core].just_fenced[core.simt_thread];
    if (!just_fenced) return false;
    just_fenced = false;
    return true;
  }

 private:
  static constexpr int kMaxThreads = device::kMaxBlockThreads;
  static constexpr size_t kMaxEarlyReads = 1 << 15;
  static constexpr int64_t kGmWords = 1 << 15;

  // Advances at each barrier, fence and warp operation.
  using Time = uint32_t;

  struct Touch {
    Time time;
    uint16_t site;
    uint16_t thread : 12;
    uint16_t bytes : 4;  // A mask of the word's four.
  };

  // A 4-byte word's last write, last read and last atomic, by AccessKind.
  struct Word {
    uintptr_t address;
    std::array<Touch, 3> touches;
  };

  struct EarlyRead {
    int64_t offset;
    int64_t bytes;
    int32_t resident_index;
    Touch touch;
  };

  struct ThreadTimes {
    Time warp_sync;
    Time fence;
    Time atomic;
  };

  struct State {
    Time last_barrier = 0;
    std::bitset<kMaxThreads> just_fenced;
    ZeroedArray<ThreadTimes> threads;
    ZeroedArray<Word> ub;
    ZeroedArray<Word> gm;  // A cache: of two words that share a place, the older is forgotten.
  };

  Time Tick() { return now_++; }
  Touch Describe(const Core& core);
  void CheckAccess(Core& core, const Access& access);
  template <class Visit>
  void ForEachWord(State& state, const GmRegion* gm, int64_t begin, int64_t end, Visit visit);
  static bool IsOrdered(const State& state, const Touch& earlier, int thread);
  static void Record(const State& state, Touch& slot, Touch touch, AccessKind kind);
  void Report(Core& core, const Access& access, const Touch& earlier, AccessKind earlier_kind);

  Time now_ = 1;
  PerCore<State> cores_;
  SiteTable sites_;
  // Most allocations are only ever read, so their reads are just listed until the first write.
  PerRegion<std::vector<EarlyRead>> early_reads_;
};

}  // namespace asctwin::checks
