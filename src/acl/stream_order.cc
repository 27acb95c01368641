#include "acl/stream_order.h"

#include <algorithm>

namespace asctwin::acl {

Moment StreamOrder::Issue(Lane lane) { return {lane, lanes_[lane].clock[lane] = ++last_tick_}; }

LaneClock StreamOrder::Now(Lane lane) const {
  const auto state = lanes_.find(lane);
  return state != lanes_.end() ? state->second.clock : LaneClock();
}

void StreamOrder::Await(Lane lane, const LaneClock& clock) {
  LaneClock& own = lanes_[lane].clock;
  for (const auto& [other, tick] : clock) own[other] = std::max(own[other], tick);
  std::erase_if(own, [&](const auto& entry) { return IsFinished({entry.first, entry.second}); });
}

void StreamOrder::Finish(const LaneClock& clock) {
  for (const auto& [lane, tick] : clock) {
    const auto state = lanes_.find(lane);
    if (state != lanes_.end()) state->second.finished = std::max(state->second.finished, tick);
  }
}

void StreamOrder::FinishAll() {
  lanes_.clear();
  finished_everywhere_ = last_tick_;
}

bool StreamOrder::IsFinished(Moment task) const {
  const auto state = lanes_.find(task.lane);
  return state == lanes_.end() ||
         task.tick <= std::max(state->second.finished, finished_everywhere_);
}

bool StreamOrder::Precedes(Moment task, Lane lane) const {
  if (IsFinished(task)) return true;
  const auto state = lanes_.find(lane);
  if (state == lanes_.end()) return false;
  const auto known = state->second.clock.find(task.lane);
  return known != state->second.clock.end() && task.tick <= known->second;
}

}  // namespace asctwin::acl
