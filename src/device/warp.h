// Decides which lanes of a warp take part in an operation, and what each gets from it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "asctwin/device/threads.h"

namespace asctwin::device {

template <class Visit>
void ForEachLane(uint32_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

class Warp {
 public:
  void Arrive(int lane, const WarpStep& step, Nesting nesting) {
    // Field by field, since a wider load would stall until the caller's stores were complete.
    steps_[lane].line = step.line;
    steps_[lane].members = step.members;
    steps_[lane].value = values_[lane] = step.value;
    steps_[lane].fold = step.fold;
    steps_[lane].source = step.source;
    nestings_[lane] = nesting;
    meeting |= 1U << lane;
  }

  // Completes the next operation and returns its lanes, or none if every one lacks a member. Call
  // it when no lane can run.
  uint32_t Complete();

  uint64_t result(int lane) const { return values_[lane]; }
  const WarpStep& step(int lane) const { return steps_[lane]; }

  // One bit per lane. A lane that has started, is not running and is in none of these has returned.
  uint32_t runnable = 0;
  uint32_t meeting = 0;
  uint32_t at_barrier = 0;

 private:
  uint32_t LanesWith(int leader) const;
  uint32_t NextGroup() const;

  std::array<WarpStep, kWarpSize> steps_;
  std::array<Nesting, kWarpSize> nestings_;
  std::array<uint64_t, kWarpSize> values_;
};

}  // namespace asctwin::device
