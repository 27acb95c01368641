#include "profile/pacer.h"

#include <algorithm>
#include <limits>

#include "asctwin/device/sync.h"

namespace asctwin::profile {

void Pacer::Await(const device::Core& core, double time) {
  constexpr double kLeadNanoseconds = 100;
  constexpr double kNone = std::numeric_limits<double>::infinity();
  if (time <= horizon_ || core.block_count * core.group.size() == 1) return;
  if (std::ssize(awaited_) <= core.resident_index) awaited_.resize(core.resident_index + 1, kNone);
  awaited_[core.resident_index] = time;
  ++waiting_;
  while (time > horizon_) {
    const double before = horizon_;
    device::YieldToAllBlocks();
    // Every other core has had its turn, and now waits here or for something else.
    if (horizon_ == before) horizon_ = std::ranges::min(awaited_) + kLeadNanoseconds;
  }
  --waiting_;
  awaited_[core.resident_index] = kNone;
}

}  // namespace asctwin::profile
