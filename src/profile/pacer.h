// Keeps the running cores level in predicted time. Otherwise each would run to its end before the
// next began, and they could not share L2 and main memory without a record of the whole launch.
#pragma once

#include <vector>

#include "asctwin/device/core.h"

namespace asctwin::profile {

class Pacer {
 public:
  // Lets the other cores run until none that can run is far behind `time`.
  void Await(const device::Core& core, double time);
  bool holds_any() const { return waiting_ != 0; }

 private:
  double horizon_ = 0;
  int waiting_ = 0;
  std::vector<double> awaited_;  // By resident index.
};

}  // namespace asctwin::profile
