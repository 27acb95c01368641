// flag-misuse between cores: a counter that overflows, and sets and waits that do not pair up.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "checks/check.h"

namespace asctwin::checks {

class CoreFlags final : public Check {
 public:
  using Check::Check;

  void OnCoreBegin(Core& core) override { cores_.Begin(core) = {}; }
  void OnCoreEnd(Core& core) override;
  void OnSignal(Core& core, const device::Edge& edge) override;
  void OnEdge(Core& core, const device::Edge& edge) override;
  void OnLaunchEnd() override;

 private:
  struct Call {
    int32_t core = 0;
    Site site;
  };

  struct Balance {
    int64_t sets_over_waits = 0;
    Call last_set;
    Call last_wait;
  };

  // One core's, for one flag.
  struct Counter : Balance {
    std::map<uint64_t, int64_t> rounds;  // The latest of each company of cores that sets it.
    std::string flag;                    // For messages.
    bool has_overflowed = false;
  };

  void CountSet(Core& core, const device::Edge& edge);
  void ReportLeftSets();

  struct State {
    std::map<int, Site> flags;  // Where it last set or waited for each.
    std::optional<Site> sync_all;
  };

  PerCore<State> cores_;
  std::map<std::pair<int32_t, int>, Counter> counters_;  // By core and counter.
  std::map<uint64_t, Balance> hand_offs_;
};

}  // namespace asctwin::checks
