// A check's state for each core that is under way.
#pragma once

#include <memory>
#include <vector>

#include "asctwin/device/core.h"

namespace asctwin::checks {

// A block inherits the state that the last block in its seat left.
template <class State>
class PerCore {
 public:
  State& Begin(const device::Core& core) {
    while (std::ssize(states_) <= core.seat) states_.push_back(std::make_unique<State>());
    return (*this)[core];
  }

  State& operator[](const device::Core& core) const { return *states_[core.seat]; }

 private:
  std::vector<std::unique_ptr<State>> states_;
};

}  // namespace asctwin::checks
