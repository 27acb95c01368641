// Names a launch's pointers by their position, as "2" or "2[0]". If there is a finding, the report
// then looks up the kernel's own names, which a clean launch need not pay for.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "asctwin/device/launch.h"

namespace asctwin::launch {

class ArgumentNames {
 public:
  // Call it for every argument in turn, with null for one that is no pointer.
  void Add(const void* address, const char* real_name = nullptr) {
    ++count_;
    latest_ = real_name != nullptr ? real_name : std::to_string(count_);
    AddNamed(latest_, address);
  }
  // Of the tensor list that was added last.
  void AddMember(int64_t index, const void* address) {
    AddNamed(latest_ + '[' + std::to_string(index) + ']', address);
  }

  std::span<const device::NamedAddress> all() const { return arguments_; }

 private:
  void AddNamed(std::string name, const void* address) {
    arguments_.push_back({names_.emplace_back(std::move(name)).c_str(), address});
  }

  int count_ = 0;
  std::string latest_;
  std::deque<std::string> names_;
  std::vector<device::NamedAddress> arguments_;
};

}  // namespace asctwin::launch
