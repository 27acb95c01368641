#include "checks/host_accesses.h"

#include <mutex>
#include <unordered_map>
#include <unordered_set>

namespace asctwin::checks {

uint8_t host_watch::granule_bits[kGranules / 8];
std::atomic<HostAccessHandler> host_watch::handler;

namespace {

struct Watches {
  void Count(const device::GmAllocation& allocation, int change) {
    using namespace host_watch;
    const auto begin = reinterpret_cast<uintptr_t>(allocation.base);
    for (uintptr_t at = begin / kGranuleBytes; at * kGranuleBytes < begin + allocation.bytes;
         ++at) {
      const uintptr_t granule = at % kGranules;
      const uint8_t bit = 1 << granule % 8;
      if ((counts[granule] += change) > 0) {
        __atomic_fetch_or(&granule_bits[granule / 8], bit, __ATOMIC_RELEASE);
      } else {
        __atomic_fetch_and(&granule_bits[granule / 8], ~bit, __ATOMIC_RELEASE);
        counts.erase(granule);
      }
    }
  }

  std::mutex mutex;
  std::unordered_set<const void*> bases;
  std::unordered_map<uintptr_t, int> counts;  // By granule.
};

// Never destroyed: static objects may free their memory after it would have been.
Watches* const watches = new Watches;

}  // namespace

bool WatchHostAccesses(const device::GmAllocation& allocation, HostAccessHandler handler) {
  const std::lock_guard lock(watches->mutex);
  if (!watches->bases.insert(allocation.base).second) return false;
  host_watch::handler = handler;
  watches->Count(allocation, 1);
  return true;
}

bool UnwatchHostAccesses(const device::GmAllocation& allocation) {
  const std::lock_guard lock(watches->mutex);
  if (watches->bases.erase(allocation.base) == 0) return false;
  watches->Count(allocation, -1);
  return true;
}

}  // namespace asctwin::checks
