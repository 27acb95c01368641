// A 32-bit index into an allocation that has more elements than it can count. An offset that
// wrapped is in bounds, so the evidence is that the launch never touches the part beyond.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "asctwin/base/error.h"
#include "checks/check.h"

namespace asctwin::checks {

class WrappedOffsets final : public Check {
 public:
  using Check::Check;

  void OnAccess(Core&, const Access& access) override {
    if (access.offset >= kShortestPeriod) [[unlikely]] {
      int64_t& reached = regions_[access.region->index].reached;
      reached = std::max(reached, access.end());
    }
  }

  void OnNarrowIndex(Core& core, const GmRegion& region, int64_t offset, int64_t period) override {
    Suspects& suspects = regions_[region.index];
    suspects.first_alias = std::min(suspects.first_alias, offset + period);
    RawFinding* finding =
        suspects.log.Open(core, Fault::kOutOfBounds, core.site, {}, Severity::kWarning);
    if (finding == nullptr) return;
    finding->message = Concat(
        "a 32-bit index selects ",
        memory_.Describe(core, {Space::kGm, &region}, offset, offset + (period >> 32), *finding),
        ", and the launch touches nothing from byte ", offset + period,
        " on, where the index wraps; compute the offset in 64 bits");
  }

  // At the launch's end.
  void AddFindings(std::vector<RawFinding>& findings) {
    for (auto& [index, suspects] : regions_) {
      if (suspects.reached > suspects.first_alias) continue;
      for (RawFinding& finding : suspects.log.Take()) findings.push_back(std::move(finding));
    }
  }

 private:
  static constexpr int64_t kShortestPeriod = int64_t{1} << 31;  // Of 4-bit elements.

  struct Suspects {
    FindingLog log;
    int64_t first_alias = INT64_MAX;
    int64_t reached = 0;
  };

  std::map<size_t, Suspects> regions_;
};

}  // namespace asctwin::checks
