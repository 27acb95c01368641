// The time of a block's SIMT threads from one barrier to the next.
//
// On the card a warp's lanes make each access together. Here threads run one after another, so the
// n-th access of each lane at one site is taken for one request. A site's first few requests are
// examined, and its later ones are taken to be like them. Two things then limit the phase: the rate
// at which requests are served, and the latency of the loads that one warp makes in turn.
#pragma once

#include <array>
#include <vector>

#include "asctwin/device/threads.h"
#include "profile/lines.h"
#include "profile/shared_memory.h"

namespace asctwin::profile {

// The lines of GM in a core's own cache, direct-mapped.
class LineCache {
 public:
  // Returns whether it was there already.
  bool Touch(uint64_t line, int64_t capacity) {
    tags_.resize(capacity);
    const uint64_t region = line >> 32;
    return std::exchange(tags_[(line + region * 0x9E37) % capacity], line + 1) == line + 1;
  }

 private:
  std::vector<uint64_t> tags_;
};

// The same in every run, which an address is not.
inline uint64_t GmPosition(const device::Access& access) {
  return (uint64_t{access.region->index} << 44) + access.offset;
}

class ThreadPhase {
 public:
  ThreadPhase(const Machine& machine, SharedMemory& memory, Lines& lines)
      : machine_(machine), memory_(memory), lines_(lines) {}

  void Add(int thread, const device::Site& site, const device::Access& value);
  bool reaches_gm() const { return traffic_.read + traffic_.written > 0; }
  // Returns the phase's cost. Its lines' shares of that are then in shares().
  Cost Finish(double start, LineCache& cache, int64_t cache_bytes);

  Shares& shares() { return shares_; }

 private:
  static constexpr int kLanes = device::kWarpSize;
  static constexpr uint32_t kExamined = 16;

  // One warp's accesses at one site.
  struct Stream {
    device::Site site;
    device::AccessKind kind;
    bool in_gm;
    bool skips_cache;
    int64_t bytes;
    int64_t l2_misses;
    std::array<uint32_t, kLanes> counts;
    std::array<std::array<uint64_t, kLanes>, kExamined> positions;
  };

  struct Warp {
    std::vector<Stream> streams;  // Those past `size` are spare.
    size_t size = 0;
    size_t latest = 0;
  };

  // What a stream asks. Each is for all its requests together.
  struct Demand {
    double requests = 0;
    double turns = 0;  // At lines of GM, or at UB's sub-banks.
    double least_turns = 0;
    double cached_turns = 0;
    double waiting_requests = 0;  // Loads that go past the core's cache.
  };

  struct Totals;

  static Stream& StreamAt(Warp& warp, const device::Site& site, const device::Access& value);
  Demand Examine(const Stream& stream, Totals& totals);
  void QueueAtomics(std::span<const uint64_t> sorted, bool is_wide, double times, Totals& totals);
  void AddWarp(const Warp& warp, Totals& totals);

  const Machine& machine_;
  SharedMemory& memory_;
  Lines& lines_;
  Shares shares_;
  std::array<Warp, device::kMaxBlockThreads / kLanes> warps_;
  L2Traffic traffic_;  // Of single lanes.
  // By a hash of a line of GM: which line it was, and until when its atomics are queued.
  std::vector<std::pair<uint64_t, double>> atomic_queues_;
};

}  // namespace asctwin::profile
