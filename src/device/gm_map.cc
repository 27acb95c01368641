#include "device/gm_map.h"

#include <algorithm>

#include "device/global_memory_internals.h"

namespace asctwin::device {

GmMap::Stretch GmMap::Find(uintptr_t address) {
  const auto after = std::ranges::upper_bound(stretches_, address, {}, &Stretch::begin);
  if (after != stretches_.begin() && address < after[-1].end) return after[-1];

  const GmStretch found = GmStretchAt(address);
  Stretch stretch{found.begin, found.end};
  // Another thread may have allocated or freed since the neighbours were looked up.
  if (after != stretches_.begin()) stretch.begin = std::max(stretch.begin, after[-1].end);
  if (after != stretches_.end()) stretch.end = std::min(stretch.end, after->begin);
  if (found.allocation) {
    const auto points_here = [&](const NamedAddress& argument) {
      return reinterpret_cast<uintptr_t>(argument.address) - found.begin < found.end - found.begin;
    };
    const auto argument = std::ranges::find_if(arguments_, points_here);
    stretch.region =
        &regions_.emplace_back(GmRegion{*found.allocation, regions_.size(),
                                        argument != arguments_.end() ? argument->name : nullptr});
    stretch.region->activity = &activities_.emplace_back(
        found, uses_ != nullptr ? GmTracking::kEveryAccess : GmTracking::kFirstWrites);
  }
  stretches_.insert(after, stretch);
  return stretch;
}

}  // namespace asctwin::device
