// Finds the GM region of an address, for one launch. It learns allocations as they are touched, so
// a launch costs the same however many the process has.
#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <span>
#include <vector>

#include "asctwin/device/access.h"
#include "asctwin/device/launch.h"
#include "device/gm_activity.h"

namespace asctwin::device {

class GmMap {
 public:
  explicit GmMap(const LaunchOptions& options)
      : arguments_(options.arguments), uses_(options.gm_uses) {}
  // What the launch wrote counts as initialized from now on.
  ~GmMap() {
    for (GmActivity& activity : activities_) activity.Finish(uses_);
  }
  GmMap(const GmMap&) = delete;
  GmMap& operator=(const GmMap&) = delete;

  // The region that holds the address, or has it in its slack, or null. `hint` is any number that
  // tends to be the same for addresses in one region.
  GmRegion* RegionAt(const void* pointer, size_t hint) {
    Stretch& recent = recent_[hint % kHints];
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    if (address - recent.begin >= recent.end - recent.begin) [[unlikely]] {
      recent = Find(address);
    }
    return recent.region;
  }

  // Whether a program that uses the host runtime gave the kernel this very pointer.
  bool IsRuntimeArgument(const void* pointer) const {
    return uses_ != nullptr && pointer != nullptr &&
           std::ranges::count(arguments_, pointer, &NamedAddress::address) > 0;
  }

  static constexpr size_t kHints = 64;

 private:
  // All of its addresses have the same answer.
  struct Stretch {
    uintptr_t begin = 0;
    uintptr_t end = 0;
    GmRegion* region = nullptr;
  };

  Stretch Find(uintptr_t address);

  std::span<const NamedAddress> arguments_;
  std::vector<GmUse>* uses_;
  std::deque<GmRegion> regions_;
  std::deque<GmActivity> activities_;
  std::vector<Stretch> stretches_;  // Sorted.
  std::array<Stretch, kHints> recent_;
};

}  // namespace asctwin::device
