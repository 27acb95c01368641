// stale-cache for the ND copy, which reads GM through a cache of the core's own that only NdDmaDci
// refreshes.
#pragma once

#include <map>
#include <vector>

#include "checks/check.h"
#include "checks/ordering.h"

namespace asctwin::checks {

class NdCaches final : public Check {
 public:
  explicit NdCaches(const CheckContext& context) : Check(context), ordering_(context.ordering) {}

  void OnAccess(Core& core, const Access& access) override {
    if (access.path == device::CachePath::kNdCache) return OnNdRead(core, access);
    if (!cached_.empty() && access.in_gm() && access.writes()) OnWrite(core, access);
  }
  void OnNdCacheInvalidate(Core& core) override {
    std::erase_if(cached_, [&](const Cached& cached) { return cached.core == core.number; });
  }
  void OnCoreEnd(Core& core) override { OnNdCacheInvalidate(core); }

 private:
  struct Overwrite {
    int64_t end;
    Stamp stamp;
  };

  // What one core has read of one region.
  struct Cached {
    int32_t core;
    const GmRegion* region;
    Site first_read;
    std::map<int64_t, int64_t> read{};           // The end of each stretch, by its start.
    std::map<int64_t, Overwrite> overwritten{};  // Since it was read, by start.
  };

  void OnNdRead(Core& core, const Access& access);
  void OnWrite(const Core& core, const Access& access);
  void CheckRun(Core& core, const Access& access, const Cached& cached, int64_t begin, int64_t end);

  const Ordering& ordering_;
  std::vector<Cached> cached_;
};

}  // namespace asctwin::checks
