// Main memory and L2: what an access asks of them, and when they have served it.
#pragma once

#include "profile/bandwidth.h"
#include "profile/l2_cache.h"
#include "profile/machine.h"

namespace asctwin::profile {

// In nanoseconds of the whole of each.
struct MemoryWork {
  double Slower() const { return std::max(main, l2); }

  double main = 0;
  double l2 = 0;
};

// What some accesses have asked.
struct Traffic {
  L2Traffic sectors;
  int64_t rows = 0;
  double wasted_bytes = 0;  // By rows that are short or unaligned.
  double wasted_main_bytes = 0;
};

class SharedMemory {
 public:
  explicit SharedMemory(const Machine& machine) : costs_(machine.memory), l2_(machine.l2_bytes) {}

  void AddCopy(const device::Access& access, Traffic& traffic);
  // Returns whether it missed L2.
  bool AddValue(const device::Access& access, L2Traffic& traffic);
  // Adds it to the launch's totals, and returns its work.
  MemoryWork Count(const Traffic& traffic);
  // The same, but it takes its bandwidth. Returns when it has been served, apart from the latency.
  double Serve(double start, const Traffic& traffic);

  // Of the launch so far.
  const MemoryWork& work() const { return work_; }
  const MemoryWork& useful_work() const { return useful_work_; }
  int64_t main_bytes() const { return main_bytes_; }

 private:
  const arch::SharedMemoryCosts& costs_;
  L2Cache l2_;
  Bandwidth main_bandwidth_;
  Bandwidth l2_bandwidth_;
  MemoryWork work_;
  MemoryWork useful_work_;
  int64_t main_bytes_ = 0;
};

}  // namespace asctwin::profile
