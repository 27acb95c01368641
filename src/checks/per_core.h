// A check's state for each core that is under way, and for each GM region.
#pragma once

#include <memory>
#include <vector>

#include "asctwin/device/core.h"

namespace asctwin::checks {

// A core inherits the state that the last one with its resident index left.
template <class State>
class PerCore {
 public:
  State& Begin(const device::Core& core) {
    while (std::ssize(states_) <= core.resident_index) states_.push_back(std::make_unique<State>());
    return (*this)[core];
  }

  State& operator[](const device::Core& core) const { return *states_[core.resident_index]; }

 private:
  std::vector<std::unique_ptr<State>> states_;
};

template <class State>
class PerRegion {
 public:
  State& operator[](const device::GmRegion& region) {
    if (states_.size() <= region.index) [[unlikely]]
      GrowTo(region.index);
    return *states_[region.index];
  }

 private:
  [[gnu::noinline]] void GrowTo(size_t index) {
    while (states_.size() <= index) states_.push_back(std::make_unique<State>());
  }

  std::vector<std::unique_ptr<State>> states_;
};

}  // namespace asctwin::checks
