// thread-race: two SIMT threads of a block touch the same bytes with no barrier between them.
//
// Two kinds are only warnings. A warp's lanes run in lockstep on the card, which orders their
// different instructions, though here they take turns. And stores of one value give that value.
#pragma once

#include <array>
#include <bitset>
#include <set>
#include <vector>

#include "asctwin/device/threads.h"
#include "checks/check.h"
#include "checks/site_table.h"
#include "checks/zeroed_array.h"

namespace asctwin::checks {

class ThreadRaces final : public Check {
 public:
  using Check::Check;

  class Shortcut;

  void OnCoreBegin(Core& core) override;
  void OnAccess(Core& core, const Access& access) override {
    if (core.simt_thread < 0) return;
    if (!access.in_gm() || access.writes() || access.signals || access.region->written) {
      return CheckAccess(core, access);
    }
    std::vector<EarlyRead>& reads = early_reads_[*access.region];
    reads.reserve(kMaxEarlyReads);  // So that a Shortcut never allocates.
    if (reads.size() < kMaxEarlyReads) {
      reads.push_back({access.offset, access.bytes, core.resident_index, Describe(core)});
    }
  }
  void OnVectorScopeEdge(Core& core) override { OnThreadBarrier(core); }
  void OnThreadBarrier(Core& core) override { cores_[core].last_barrier = Tick(); }
  void OnWarpSync(Core& core, int warp, uint32_t lanes) override;
  void OnFence(Core& core) override;
  void OnLaunchEnd() override;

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
  static constexpr int64_t kWordBytes = 4;

  // Advances at each barrier, fence and warp operation.
  using Time = uint32_t;

  struct Touch {
    Time time;
    uint16_t site;
    uint16_t thread : 11;
    uint16_t bytes : 4;           // A mask of the word's four.
    uint16_t reads_back : 1 = 0;  // It reads what its own thread has just written.
  };
  static_assert(kMaxThreads <= 1 << 11);

  struct Side {
    Site site;
    int thread;
    AccessKind kind;
  };

  enum class Verdict : uint8_t { kRace, kLockstep, kSameValue };

  struct Warning {
    size_t finding;
    std::array<const void*, 2> sites;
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
    ZeroedArray<Touch> volatile_ub[2];  // The last reads, and the last writes.
    ZeroedArray<Word> gm;  // A cache: of two words that share a place, the older is forgotten.
  };

  Time Tick() { return now_++; }
  Touch Describe(const Core& core);
  void CheckAccess(Core& core, const Access& access);
  template <class Visit>
  void ForEachWord(State& state, const GmRegion* gm, int64_t begin, int64_t end, Visit visit);
  static Word& GmWord(State& state, uintptr_t address);
  static bool IsOrdered(const State& state, const Touch& earlier, int thread);
  static void Record(const State& state, Word& word, Touch touch, AccessKind kind);
  void CheckVolatile(Core& core, const Access& access, Touch touch);
  void Judge(Core& core, const Access& access, const Touch& earlier, AccessKind earlier_kind);
  void Explain(RawFinding* finding, Verdict verdict, const Core& core, const Access& access,
               const Side& later, const Side& earlier);

  Time now_ = 1;
  PerCore<State> cores_;
  SiteTable sites_;
  std::vector<Warning> warnings_;
  std::set<const void*> racing_sites_;
  // Most allocations are only ever read, so their reads are just listed until the first write.
  PerRegion<std::vector<EarlyRead>> early_reads_;
};

ASCTWIN_INLINE ThreadRaces::Word& ThreadRaces::GmWord(State& state, uintptr_t address) {
  // Neighbours stay together, and strides of a power of two do not pile up.
  const uint64_t scatter = (address >> 12) * 0x9E3779B97F4A7C15 >> 40;
  Word& word = state.gm[(address / kWordBytes + scatter) % kGmWords];
  if (word.address != address) word = {address, {}};
  return word;
}

ASCTWIN_INLINE bool ThreadRaces::IsOrdered(const State& state, const Touch& earlier, int thread) {
  if (earlier.time <= state.last_barrier || earlier.thread == thread) return true;
  const ThreadTimes& first = state.threads[earlier.thread];
  const ThreadTimes& second = state.threads[thread];
  if (earlier.thread / device::kWarpSize == thread / device::kWarpSize &&
      std::min(first.warp_sync, second.warp_sync) >= earlier.time) {
    return true;
  }
  // A lock or a flag: one thread fenced after its access, and the other has since used an atomic.
  return first.fence >= earlier.time && second.atomic > earlier.time;
}

ASCTWIN_INLINE void ThreadRaces::Record(const State& state, Word& word, Touch touch,
                                        AccessKind kind) {
  Touch& slot = word.touches[static_cast<int>(kind)];
  const Touch& write = word.touches[static_cast<int>(AccessKind::kWrite)];
  touch.reads_back =
      kind == AccessKind::kRead && write.thread == touch.thread && write.time > state.last_barrier;
  if (slot.time == touch.time && slot.thread == touch.thread) touch.bytes |= slot.bytes;
  // Of many readers, the first is the one that a later thread's write would race with.
  const bool keep = kind != AccessKind::kWrite && (touch.bytes & ~slot.bytes) == 0 &&
                    !IsOrdered(state, slot, touch.thread);
  if (!keep) slot = touch;
}

// For one site's later accesses to the memory of its first. Each method does what OnAccess would,
// or returns false if there may be more to do.
class ThreadRaces::Shortcut {
 public:
  Shortcut(ThreadRaces& races, const Core& core, const Access& first);

  // For a region that has not been written.
  bool TryToListRead(int64_t offset, int64_t bytes) const {
    if (state_.just_fenced[core_.simt_thread]) return false;
    if (early_reads_->size() < kMaxEarlyReads) [[unlikely]]
      ListRead(offset, bytes);
    return true;
  }

  template <Space kSpace, AccessKind kKind, int kBytes>
  ASCTWIN_LAMBDA bool TryToRecord(uint64_t offset) const {
    const int thread = core_.simt_thread;
    // Host memory that counts as GM may start anywhere.
    if (state_.just_fenced[thread] || offset % std::min<int>(kBytes, kWordBytes) != 0) return false;
    if (kKind == AccessKind::kAtomic) state_.threads[thread].atomic = races_.now_;
    const unsigned mask = kBytes < kWordBytes ? ((1U << kBytes) - 1) << offset % kWordBytes : 0xF;
    const Touch touch{races_.now_, site_, static_cast<uint16_t>(thread),
                      static_cast<uint16_t>(mask)};
    for (int part = 0; part * kWordBytes < kBytes; ++part) {
      const uint64_t index = offset / kWordBytes + part;
      Word& word =
          kSpace == Space::kUb ? state_.ub[index] : GmWord(state_, gm_ + index * kWordBytes);
      const auto races_with = [&](AccessKind kind) ASCTWIN_LAMBDA {
        const Touch& earlier = word.touches[static_cast<int>(kind)];
        return (kind == AccessKind::kWrite || kind != kKind) && (earlier.bytes & mask) != 0 &&
               !IsOrdered(state_, earlier, thread);
      };
      if (races_with(AccessKind::kRead) || races_with(AccessKind::kWrite) ||
          races_with(AccessKind::kAtomic)) {
        return false;
      }
      Record(state_, word, touch, kKind);
    }
    return true;
  }

 private:
  void ListRead(int64_t offset, int64_t bytes) const;

  const ThreadRaces& races_;
  const Core& core_;
  State& state_;
  uint16_t site_;
  uintptr_t gm_ = 0;
  std::vector<EarlyRead>* early_reads_ = nullptr;
};

}  // namespace asctwin::checks
