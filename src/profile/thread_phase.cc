#include "profile/thread_phase.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "asctwin/base/arithmetic.h"
#include "profile/banks.h"

namespace asctwin::profile {

using device::AccessKind;

struct ThreadPhase::Totals {
  double start;
  LineCache& cache;
  int warps;

  Times serving_ns = {};
  double issuing_ns = 0;
  double atomics_end = 0;
  Traffic l2 = {};  // Of whole warps.

  // Of the warp at hand. Loads with no store between them are under way together.
  double chain_ns = 0;
  double together_ns = 0;
};

// Each line serves one turn at a time, whichever core asks.
void ThreadPhase::QueueAtomics(std::span<uint32_t> positions, bool is_wide, double times,
                               Totals& totals) {
  constexpr size_t kLinesKept = 4096;
  atomic_queues_.resize(kLinesKept);
  std::ranges::sort(positions);
  const double turn_ns = is_wide ? machine_.simt.wide_atomic_ns : machine_.simt.atomic_ns;
  const int64_t line_bytes = machine_.chip.caches.simt_line_bytes;
  for (size_t lane = 0; lane < positions.size();) {
    const uint32_t line = positions[lane] / line_bytes;
    int turns = 0;
    for (int run = 0; lane < positions.size() && positions[lane] / line_bytes == line; ++lane) {
      run = is_wide || (run > 0 && positions[lane] == positions[lane - 1]) ? run + 1 : 1;
      turns = std::max(turns, run);
    }
    auto& [queued_line, until] = atomic_queues_[line % kLinesKept];
    if (std::exchange(queued_line, line) != line) until = 0;
    until = std::max(until, totals.start) + turns * times * turn_ns;
    totals.atomics_end = std::max(totals.atomics_end, until);
  }
}

// It stands for `times` requests.
ThreadPhase::Demand ThreadPhase::ExamineGmRequest(const SiteRecord& record,
                                                  std::span<uint32_t> positions, double times,
                                                  Totals& totals) {
  // Whether an atomic's result is used cannot be seen. A wide one costs the same either way.
  const bool is_wide_atomic = record.kind == AccessKind::kAtomic && record.bytes > 4;
  if (record.kind == AccessKind::kAtomic) QueueAtomics(positions, is_wide_atomic, times, totals);
  const int line_shift = std::countr_zero<uint64_t>(machine_.chip.caches.simt_line_bytes);
  const bool may_be_cached = record.kind == AccessKind::kRead && !record.skips_cache;
  int turns = 0, cached = 0;
  ForEachDistinct(positions, line_shift, [&](uint32_t line) {
    ++turns;
    cached += may_be_cached && totals.cache.Touch(line);
  });
  const int64_t bytes = std::ssize(positions) * std::min(record.bytes, machine_.simt.widest_access);
  const bool waits = (record.kind == AccessKind::kRead || is_wide_atomic) && cached < turns;
  return {1.0 * turns, std::min<double>(turns, ((bytes - 1) >> line_shift) + 1), 1.0 * cached,
          1.0 * waits};
}

ThreadPhase::Demand ThreadPhase::Examine(const WarpSteps& steps, Totals& totals) {
  const SiteRecord& record = steps.record;
  const uint32_t examined = std::min(steps.requests, SiteRecord::kAccessesKept);
  const double times = static_cast<double>(steps.requests) / examined;
  Demand sum;
  int64_t lanes_examined = 0, all_lanes = 0;
  for (uint32_t request = 0; request < examined; ++request) {
    std::array<uint32_t, kLanes> all;
    size_t count = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      if (steps.counts[lane] > request)
        all[count++] = (*record.positions)[request][steps.warp * kLanes + lane];
    }
    lanes_examined += count;
    const std::span<uint32_t> positions(all.data(), count);
    Demand one;
    if (record.in_gm) {
      one = ExamineGmRequest(record, positions, times, totals);
    } else {
      one.turns = SubBankTurns(machine_, positions, record.kind == AccessKind::kAtomic);
      one.least_turns = record.kind == AccessKind::kAtomic ? one.turns : 1;
    }
    sum = {sum.turns + one.turns, sum.least_turns + one.least_turns,
           sum.cached_turns + one.cached_turns, sum.waiting_requests + one.waiting_requests};
  }
  for (const uint32_t count : steps.counts) all_lanes += count;
  // Later requests take fewer turns if lanes have left the loop. A wide value takes several
  // requests.
  const double weight = std::max(1.0 * all_lanes / lanes_examined, steps.requests / sum.turns) *
                        CeilDiv(record.bytes, machine_.simt.widest_access);
  return {sum.turns * weight, sum.least_turns * weight, sum.cached_turns * weight,
          sum.waiting_requests * times};
}

void ThreadPhase::AddArithmetic(const WarpSteps& steps, Totals& totals) {
  const arch::SimtCosts& simt = machine_.simt;
  const auto [plain, slow, divisions, series] = steps.record.arithmetic;
  const double operations =
      1.0 * steps.requests *
      (plain + slow * simt.slow_operations + divisions * simt.division_operations +
       series * simt.series_operations);
  const double cycles = operations / simt.schedulers;
  const double latency_ns = machine_.Nanoseconds(operations * simt.operation_cycles);
  totals.issuing_ns += machine_.Nanoseconds(cycles);
  totals.chain_ns += latency_ns;
  Line& line = lines_[steps.record.line];
  line.count += steps.requests;
  line.arithmetic_cycles += cycles;
  shares_.Add(steps.record.line, machine_.Nanoseconds(cycles) + latency_ns / totals.warps);
}

void ThreadPhase::AddAccesses(const WarpSteps& steps, Totals& totals) {
  const arch::SimtCosts& simt = machine_.simt;
  const SiteRecord& record = steps.record;
  const Demand demand = Examine(steps, totals);
  const int64_t requests = steps.requests * CeilDiv(record.bytes, simt.widest_access);
  Line& line = lines_[record.line];
  line.count += requests;

  const bool reads = record.kind == AccessKind::kRead;
  const double ub_ns = machine_.Nanoseconds(
      record.kind == AccessKind::kAtomic ? simt.ub_atomic_cycles : simt.ub_cycles);
  Times serving;
  if (record.in_gm) {
    const double uncached = demand.turns - demand.cached_turns;
    serving = uncached * simt.line_ns + demand.cached_turns * ub_ns;
    serving[kLargerCopies] *= demand.least_turns / demand.turns;
    line.small_copy_ns += serving.actual() - serving[kLargerCopies];
    line.rows += demand.turns;
    const int64_t useful = std::ceil(uncached * demand.least_turns / demand.turns);
    (reads ? totals.l2.sectors.read : totals.l2.sectors.written) += useful;
    (reads ? totals.l2.wasted_read_bytes : totals.l2.wasted_written_bytes) +=
        std::max(uncached - useful, 0.0) * arch::kL2SectorBytes;
  } else {
    serving = Times(demand.turns * ub_ns).With(kNoBankConflicts, demand.least_turns * ub_ns);
    line.bank_conflict_ns += serving.actual() - serving[kNoBankConflicts];
  }
  totals.serving_ns += serving;
  totals.issuing_ns += machine_.Nanoseconds(requests) / simt.schedulers;

  const double missing = std::min<double>(record.l2_misses[steps.warp], demand.waiting_requests);
  const double waiting_ns = missing * machine_.memory.miss_ns +
                            (demand.waiting_requests - missing) * machine_.memory.hit_ns;
  // Scattered addresses have mostly been loaded themselves.
  const bool is_scattered = record.in_gm && demand.turns > 2 * demand.least_turns;
  if (!reads || is_scattered) totals.chain_ns += std::exchange(totals.together_ns, 0);
  totals.together_ns = std::max(totals.together_ns, waiting_ns);
  totals.chain_ns += machine_.Nanoseconds(requests * simt.operation_cycles);
  shares_.Add(record.line, serving.actual() + waiting_ns / totals.warps);
}

Cost ThreadPhase::Finish(ThreadRecords& records, int threads, double start, LineCache& cache) {
  Totals totals{start, cache, static_cast<int>(CeilDiv(threads, kLanes))};
  const std::span<SiteRecord* const> sorted = records.Sorted();
  double slowest_warp_ns = 0;
  for (int warp = 0; warp < totals.warps; ++warp) {
    for (const SiteRecord* record : sorted) {
      const auto counts =
          std::span(record->counts).subspan(size_t{1} * warp * kLanes).first<kLanes>();
      const WarpSteps steps{*record, warp, counts, std::ranges::max(counts)};
      if (steps.requests == 0) continue;
      record->is_arithmetic() ? AddArithmetic(steps, totals) : AddAccesses(steps, totals);
    }
    slowest_warp_ns = std::max(
        slowest_warp_ns, std::exchange(totals.chain_ns, 0) + std::exchange(totals.together_ns, 0));
  }
  Traffic& traffic = totals.l2;
  traffic.sectors.fetched = records.traffic().fetched;
  traffic.sectors.written_back = records.traffic().written_back;
  records.Clear(threads);

  Times time = totals.serving_ns;
  time.RaiseTo(totals.issuing_ns);
  time[kAsWritten] = std::max(time.actual(), memory_.Serve(start, traffic) - start);
  // Warps overlap each other's waits only in part, so where both limits are near, both count.
  for (double& value : time.values)
    value = std::sqrt(value * value + slowest_warp_ns * slowest_warp_ns);
  time.RaiseTo(totals.atomics_end - start);
  return {time, traffic.sectors.written > 0 ? machine_.memory.hit_ns : 0};
}

}  // namespace asctwin::profile
