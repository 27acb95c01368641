// core-race, and pipe-race in GM: two accesses to the same GM bytes in no fixed order.
#pragma once

#include <array>
#include <vector>

#include "asctwin/base/function_ref.h"
#include "checks/byte_map.h"
#include "checks/check.h"
#include "checks/gm_flags.h"
#include "checks/pipe_hazard.h"
#include "checks/site_table.h"

namespace asctwin::checks {

class GmRaces final : public Check {
 public:
  explicit GmRaces(const CheckContext& context);

  class Shortcut;

  void OnCoreBegin(Core& core) override;
  void OnCoreEnd(Core&) override { JudgeStore(); }
  void OnCopied(Core& core, const Access* to, const Access* from) override;
  void OnFence(Core& core) override;

  void OnAccess(Core& core, const Access& access) override {
    if (!access.in_gm()) {
      if (access.pipe == Pipe::kScalar && !access.writes()) flags_.OnLocalScalarRead(core, access);
      return;
    }
    if (access.writes()) JudgeStore();
    if (access.pipe != Pipe::kVector) {
      FollowScalarCache(core, access);
      if (flags_.OnGmAccess(core, access)) return;
    }
    if (access.writes() || access.region->written) return CheckAccess(core, access);
    if (!access.signals && regions_[*access.region].early_reads.size() < kMaxEarlyReads) {
      Defer(core, access);
    }
  }

  // Calls visit(stamp, begin, end) for each stretch's last write, and for an atomic update of it.
  template <class Visit>
  void ForEachWrite(const GmRegion& region, int64_t begin, int64_t end, Visit visit) {
    for (const AccessKind kind : {AccessKind::kWrite, AccessKind::kAtomic}) {
      const ByteMap& writes = regions_[region].stamps[static_cast<int>(kind)];
      if (!writes.allocated()) continue;
      writes.Read(begin, end, [&](uint32_t stamp, int64_t part_begin, int64_t part_end) {
        if (stamp != 0) visit(stamps_[stamp], part_begin, part_end);
      });
    }
  }

  // The same for those that may be later than the core's next scalar access.
  template <class Visit>
  void ForEachUnorderedWrite(const Core& core, const GmRegion& region, int64_t begin, int64_t end,
                             Visit visit) {
    ForEachWrite(region, begin, end, [&](const Stamp& write, int64_t part_begin, int64_t part_end) {
      if (!ordering_.HappensBefore(write, core, Pipe::kScalar)) visit(write, part_begin, part_end);
    });
  }

  // Whether a thread's plain read finds a flag that another core's thread has raised, and so comes
  // after it. Only a loop around the read makes that sound, so a cached one gets a warning.
  bool SeesThreadFlag(Core& core, const Access& read);

 private:
  static constexpr size_t kMaxEarlyReads = 1 << 17;

  // Cores pass flags by writing one and cleaning the scalar cache, while another invalidates its
  // cache and reads. Whether that read is in a waiting loop cannot be seen when it succeeds at
  // once, so its race is a warning, and what follows it counts as ordered.
  struct ScalarCache {
    bool dirty;
    bool just_invalidated;  // Since then the core has touched GM only by scalar reads.
  };

  // Threads raise a flag by a store after a fence, and wait for it with volatile or these reads.
  enum class ThreadRole : uint8_t { kNone, kRaisesFlag, kCachedRead, kUncachedRead };

  struct GmStamp : Stamp {
    bool may_poll;
    ThreadRole role;
  };

  struct EarlyRead {
    int64_t begin;
    int64_t end;
    uint32_t stamp;
  };

  // A write over other cores' writes. It is harmless if it leaves their bytes as they are.
  struct Overwrite {
    struct Stretch {
      const uint8_t* address;
      std::vector<uint8_t> before;
    };

    size_t as_error;  // Its two findings, of which one is withdrawn.
    size_t as_warning;
    std::vector<Stretch> stretches;
  };

  struct History {
    std::array<ByteMap, 3> stamps;  // By AccessKind: the number of the last access's stamp.
    // Most allocations are only ever read, so their reads are just listed until the first write.
    std::vector<EarlyRead> early_reads;
  };

  void FollowScalarCache(const Core& core, const Access& access);
  bool MayPoll(const Core& core, const Access& access) const {
    return access.pipe == Pipe::kScalar && caches_[core].just_invalidated;
  }
  ThreadRole RoleOf(const Core& core, const Access& access) const;
  uint32_t StampNumber(const Core& core, const Access& access);
  void Defer(const Core& core, const Access& access);
  void CheckAccess(Core& core, const Access& access);
  void Compare(Core& core, const Access& access, const ByteMap& earlier, int64_t begin,
               int64_t end);
  void Record(const Core& core, const GmRegion& region, AccessKind kind, uint32_t stamp,
              int64_t begin, int64_t end);
  void ReportCoreRace(Core& core, const Access& access, const GmStamp& earlier, int64_t begin,
                      int64_t end);
  void ReportSameValue(Core& core, const Access& access, const GmStamp& earlier, int64_t begin,
                       int64_t end);
  // A value is seen only after its event.
  void JudgeStore() {
    if (!overwrites_.empty()) [[unlikely]]
      JudgeOverwrites([](const uint8_t* old) { return old; });
  }
  // new_bytes(address) says where to find what the write leaves there.
  void JudgeOverwrites(FunctionRef<const uint8_t*(const uint8_t*)> new_bytes);

  Ordering& ordering_;
  PipeHazards hazards_;
  GmFlags flags_;
  std::vector<Overwrite> overwrites_;
  PerRegion<History> regions_;
  PerCore<ScalarCache> caches_;
  std::vector<GmStamp> stamps_{1};
  std::array<uint32_t, 64> recent_stamps_{};
};

// For one core's threads, on a region that has been written.
class GmRaces::Shortcut {
 public:
  Shortcut(GmRaces& races, const Core& core, const GmRegion& region)
      : races_(races), core_(core), history_(races.regions_[region]) {}

  // Whether such a plain access would race with nothing on record.
  template <AccessKind kKind>
  bool IsClear(int64_t begin, int64_t end) const {
    return IsAfter(AccessKind::kWrite, begin, end) && IsAfter(AccessKind::kAtomic, begin, end) &&
           (kKind == AccessKind::kRead || IsAfter(AccessKind::kRead, begin, end));
  }

 private:
  ASCTWIN_LAMBDA bool IsAfter(AccessKind kind, int64_t begin, int64_t end) const {
    const ByteMap& earlier = history_.stamps[static_cast<int>(kind)];
    if (!earlier.allocated()) return true;
    const std::optional<uint32_t> stamp = earlier.SoleValue(begin, end);
    return stamp && (*stamp == 0 ||
                     races_.ordering_.HappensBefore(races_.stamps_[*stamp], core_, Pipe::kVector));
  }

  const GmRaces& races_;
  const Core& core_;
  const History& history_;
};

}  // namespace asctwin::checks
