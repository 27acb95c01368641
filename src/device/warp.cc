#include "device/warp.h"

#include <utility>

namespace asctwin::device {

uint32_t Warp::LanesWith(int leader) const {
  const WarpStep& led = steps_[leader];
  uint32_t lanes = 0;
  ForEachLane(meeting, [&](int lane) {
    const WarpStep& step = steps_[lane];
    const bool same_place = step.line == led.line && nestings_[lane] == nestings_[leader];
    if (step.members == led.members && step.fold == led.fold && (led.members != 0 || same_place)) {
      lanes |= 1U << lane;
    }
  });
  return lanes;
}

// Lanes that lag behind go first, so that they catch up with the rest as they do on the device:
// those deepest in branches and loops, and of these the ones on the earliest line.
uint32_t Warp::NextGroup() const {
  uint32_t hindmost = 0;
  std::pair<int, int> hindmost_place;
  for (uint32_t rest = meeting; rest != 0;) {
    const int leader = std::countr_zero(rest);
    const uint32_t lanes = LanesWith(leader);
    rest &= ~lanes;
    const uint32_t members = steps_[leader].members;
    const std::pair place{-nestings_[leader].depth, steps_[leader].line};
    if (members != 0) {
      if ((members & (meeting | at_barrier) & ~lanes) == 0) return lanes;
    } else if (hindmost == 0 || place < hindmost_place) {
      hindmost = lanes;
      hindmost_place = place;
    }
  }
  return hindmost;
}

uint32_t Warp::Complete() {
  const uint32_t lanes = NextGroup();
  if (lanes == 0) return 0;
  meeting &= ~lanes;
  if (const WarpFold fold = steps_[std::countr_zero(lanes)].fold) {
    const uint64_t folded = fold(values_.data(), lanes);
    ForEachLane(lanes, [&](int lane) { values_[lane] = folded; });
  } else {
    ForEachLane(lanes, [&](int lane) {
      const int source = steps_[lane].source;
      values_[lane] = (lanes >> source & 1) != 0 ? steps_[source].value : kAbsentLaneValue;
    });
  }
  return lanes;
}

}  // namespace asctwin::device
