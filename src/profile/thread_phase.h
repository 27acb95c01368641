// The time of a block's SIMT threads from one barrier to the next.
//
// A warp takes a step as often as its busiest lane does, which is what divergence costs. A site's
// first few requests are examined, and its later ones are taken to be like them. Two things then
// limit the phase: the rate at which all warps' steps are issued and served, and the latency of
// those that one warp takes in turn.
#pragma once

#include <span>
#include <vector>

#include "profile/line_cache.h"
#include "profile/thread_records.h"

namespace asctwin::profile {

class ThreadPhase {
 public:
  ThreadPhase(const Machine& machine, SharedMemory& memory, Lines& lines, Shares& shares)
      : machine_(machine), memory_(memory), lines_(lines), shares_(shares) {}

  // Of a block with so many threads. It clears their records.
  Cost Finish(ThreadRecords& records, int threads, double start, LineCache& cache);

 private:
  // One warp's part of a record.
  struct WarpSteps {
    const SiteRecord& record;
    int warp;
    std::span<const uint32_t, kLanes> counts;
    uint32_t requests;  // The largest of those.
  };

  // What a warp asks at one site. Each is for all its requests together.
  struct Demand {
    double turns = 0;  // At lines of GM, or at UB's sub-banks.
    double least_turns = 0;
    double cached_turns = 0;
    double waiting_requests = 0;  // Loads that go past the core's cache.
  };

  struct Totals;

  Demand Examine(const WarpSteps& steps, Totals& totals);
  Demand ExamineGmRequest(const SiteRecord& record, std::span<uint32_t> positions, double times,
                          Totals& totals);
  void QueueAtomics(std::span<uint32_t> positions, bool is_wide, double times, Totals& totals);
  void AddArithmetic(const WarpSteps& steps, Totals& totals);
  void AddAccesses(const WarpSteps& steps, Totals& totals);

  const Machine& machine_;
  SharedMemory& memory_;
  Lines& lines_;
  Shares& shares_;
  // By a hash of a line of GM: which line it was, and until when its atomics are queued.
  std::vector<std::pair<uint32_t, double>> atomic_queues_;
};

}  // namespace asctwin::profile
