// Lets the host runtime see the loads and stores that a checked program's host code makes to
// chosen memory. Any other costs one test of a bit.
#pragma once

#include <atomic>
#include <cstdint>

#include "asctwin/device/access.h"
#include "device/gm_pages.h"

namespace asctwin::checks {

using HostAccessHandler = void (*)(device::AccessKind kind, const void* address, int64_t bytes);

// The handler also gets accesses to the allocation's neighbours, but none to memory that is not GM.
// Both are thread-safe, and return whether they changed anything.
bool WatchHostAccesses(const device::GmAllocation& allocation, HostAccessHandler handler);
bool UnwatchHostAccesses(const device::GmAllocation& allocation);

namespace host_watch {

inline constexpr uintptr_t kGranuleBytes = device::kGmGuardBytes;
inline constexpr uintptr_t kGranules = (uintptr_t{1} << 48) / kGranuleBytes;

extern uint8_t granule_bits[kGranules / 8];
extern std::atomic<HostAccessHandler> handler;

}  // namespace host_watch

inline void SeeHostAccess(device::AccessKind kind, const void* address, int64_t bytes) {
  using namespace host_watch;
  const uintptr_t granule = reinterpret_cast<uintptr_t>(address) / kGranuleBytes % kGranules;
  if ((__atomic_load_n(&granule_bits[granule / 8], __ATOMIC_ACQUIRE) >> granule % 8 & 1) != 0) {
    handler.load()(kind, address, bytes);
  }
}

}  // namespace asctwin::checks
