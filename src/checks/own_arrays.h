// uninitialized, for a local array of a thread or of the scalar code.
//
// Such an array starts as device::kUnwrittenWord. Reading that is harmless by itself, so it only
// makes the reader a suspect. A suspect's stores are then searched for what the pattern becomes.
#pragma once

#include <map>

#include "checks/check.h"

namespace asctwin::checks {

class OwnArrays final : public Check {
 public:
  using Check::Check;

  void OnCoreBegin(Core& core) override { suspects_.Begin(core).clear(); }
  void OnUnwrittenArrayRead(Core& core) override;
  void OnAccess(Core& core, const Access& access) override {
    if (has_suspects_ && access.form == AccessForm::kValue && access.writes()) [[unlikely]] {
      WatchIfSuspect(core, access);
    }
  }
  void OnVectorScopeEdge(Core& core) override;

 private:
  void WatchIfSuspect(Core& core, const Access& store);

  // By thread, or -1 for the scalar code: where it last read the pattern.
  PerCore<std::map<int32_t, Site>> suspects_;
  bool has_suspects_ = false;
};

}  // namespace asctwin::checks
