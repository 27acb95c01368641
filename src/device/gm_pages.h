// The address space behind GM allocations.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <utility>

#include "asctwin/device/global_memory.h"
#include "asctwin/device/mapping.h"

namespace asctwin::device {

// No memory but GM of the same source lies this close to an allocation.
inline constexpr int64_t kGmGuardBytes = 1 << 20;

// Zeroed pages, with kGmSlackBytes or more to spare on either side.
struct GmPages {
  uint8_t* base = nullptr;
  int64_t capacity = 0;
  std::unique_ptr<Mapping> mapping{};  // Null if they are cut from a shared one.
};

// Between inaccessible guards, even a far overrun is caught. Those cost address space and mappings,
// of which a process has about 65,000, so beyond the first few only large allocations get them.
// Not thread-safe.
class GmPageStore {
 public:
  GmPages Take(int64_t bytes, GmSource source);
  void GiveBack(GmPages pages, GmSource source);

 private:
  std::map<std::pair<GmSource, int64_t>, std::deque<uint8_t*>> vacant_;  // By capacity.
  std::deque<Mapping> shared_;
  int64_t guarded_count_ = 0;
};

}  // namespace asctwin::device
