// core-race, and pipe-race in GM: two accesses to the same GM bytes in no fixed order.
#pragma once

#include <array>
#include <vector>

#include "checks/byte_map.h"
#include "checks/check.h"
#include "checks/pipe_hazard.h"
#include "checks/site_table.h"

namespace asctwin::checks {

class GmRaces final : public Check {
 public:
  explicit GmRaces(const CheckContext& context);

  void OnAccess(Core& core, const Access& access) override {
    if (access.gm == nullptr) return;
    if (access.writes() || access.gm->written) return CheckAccess(core, access);
    if (!access.signals && regions_[access.gm->index].early_reads.size() < kMaxEarlyReads) {
      Defer(core, access);
    }
  }

 private:
  static constexpr size_t kMaxEarlyReads = 1 << 17;

  struct EarlyRead {
    int64_t begin;
    int64_t end;
    uint32_t stamp;
  };

  struct History {
    std::array<ByteMap, 3> stamps;  // By AccessKind: the number of the last access's stamp.
    // Most allocations are only ever read, so their reads are just listed until the first write.
    std::vector<EarlyRead> early_reads;
  };

  uint32_t StampNumber(const Core& core, const Access& access);
  void Defer(const Core& core, const Access& access);
  void CheckAccess(Core& core, const Access& access);
  void Compare(Core& core, const Access& access, const ByteMap& earlier, int64_t begin,
               int64_t end);
  void Record(const Core& core, const GmRegion& region, AccessKind kind, uint32_t stamp,
              int64_t begin, int64_t end);
  void ReportCoreRace(Core& core, const Access& access, const Stamp& earlier, int64_t begin,
                      int64_t end);

  const Ordering& ordering_;
  PipeHazards hazards_;
  std::vector<History> regions_;
  std::vector<Stamp> stamps_{1};
  std::array<uint32_t, 64> recent_stamps_{};
};

}  // namespace asctwin::checks
