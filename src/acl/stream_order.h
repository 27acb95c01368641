// What the program's synchronization guarantees about the order of work on its streams.
//
// Each task gets the next tick of one counter. A lane's clock holds, for each lane, the last tick
// that is sure to have ended before its own next task starts. The host's threads share what they
// have waited for, since their own locks cannot be seen. That can hide a race, but not invent one.
#pragma once

#include <cstdint>
#include <map>

namespace asctwin::acl {

// A stream, or a branch of a capture that is being replayed.
using Lane = uintptr_t;
using LaneClock = std::map<Lane, uint64_t>;

struct Moment {
  Lane lane;
  uint64_t tick;
};

// Not thread-safe.
class StreamOrder {
 public:
  Moment Issue(Lane lane);
  // All that has been issued to the lane, or that it waits for.
  LaneClock Now(Lane lane) const;
  void Await(Lane lane, const LaneClock& clock);

  // The host waits.
  void Finish(const LaneClock& clock);
  void FinishAll();
  // Its tasks count as finished.
  void Forget(Lane lane) { lanes_.erase(lane); }

  bool IsFinished(Moment task) const;
  // Whether the task ends before the lane's next one starts.
  bool Precedes(Moment task, Lane lane) const;

 private:
  struct LaneState {
    LaneClock clock;
    uint64_t finished = 0;
  };

  std::map<Lane, LaneState> lanes_;
  uint64_t last_tick_ = 0;
  uint64_t finished_everywhere_ = 0;
};

}  // namespace asctwin::acl
