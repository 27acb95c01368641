// Main memory and L2: what an access asks of them, and when they have served it.
#pragma once

#include "profile/bandwidth.h"
#include "profile/l2_cache.h"
#include "profile/machine.h"

namespace asctwin::profile {

// For the caches of a core. It is the same in every run, which an address is not.
inline uint32_t GmPosition(const device::GmRegion& region, int64_t offset) {
  constexpr uint32_t kRegionsApart = 0x9E3779B1 / arch::kL2LineBytes * arch::kL2LineBytes;
  return region.index * kRegionsApart + offset;
}

// In nanoseconds of the whole of each.
struct MemoryWork {
  double Slowest() const { return std::max({main, l2_reads, l2_writes}); }
  MemoryWork operator+(const MemoryWork& other) const {
    return {main + other.main, l2_reads + other.l2_reads, l2_writes + other.l2_writes};
  }

  double main = 0;
  double l2_reads = 0;  // A read that misses holds up those that would hit.
  double l2_writes = 0;
};

// What some accesses have asked.
struct Traffic {
  L2Traffic sectors;
  int64_t rows = 0;
  // By rows that are short, unaligned or scattered.
  double wasted_read_bytes = 0;
  double wasted_written_bytes = 0;
  double wasted_main_bytes = 0;
};

class SharedMemory {
 public:
  explicit SharedMemory(const Machine& machine) : costs_(machine.memory), l2_(machine.l2_bytes) {}

  void AddCopy(const device::Access& access, Traffic& traffic);
  // One that is like `access`, at that offset. Returns whether it missed L2.
  bool AddValue(const device::Access& access, int64_t offset, L2Traffic& traffic);
  // Adds it to the launch's totals, and returns its work.
  MemoryWork Count(const Traffic& traffic);
  // The same, but it takes its bandwidth. Returns when it has been served, apart from the latency.
  double Serve(double start, const Traffic& traffic);
  // Of a read from main memory that starts then.
  double MissLatency(double start) const;

  // Of the launch so far.
  const MemoryWork& work() const { return work_; }
  const MemoryWork& useful_work() const { return useful_work_; }
  int64_t main_bytes() const { return main_bytes_; }

 private:
  const arch::SharedMemoryCosts& costs_;
  L2Cache l2_;
  Bandwidth main_bandwidth_;
  Bandwidth l2_read_bandwidth_;
  Bandwidth l2_write_bandwidth_;
  MemoryWork work_;
  MemoryWork useful_work_;
  int64_t main_bytes_ = 0;
};

}  // namespace asctwin::profile
