#include "profile/thread_phase.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "asctwin/base/arithmetic.h"
#include "profile/banks.h"

namespace asctwin::profile {

using device::AccessKind;

struct ThreadPhase::Totals {
  double start;
  LineCache& cache;
  int64_t cache_lines;

  Times serving_ns = {};
  double issuing_ns = 0;
  double slowest_warp_ns = 0;
  double atomics_end = 0;
  Traffic l2 = {};  // Of whole warps.
};

ThreadPhase::Stream& ThreadPhase::StreamAt(Warp& warp, const device::Site& site,
                                           const device::Access& value) {
  // Lanes mostly pass the sites in the same order.
  for (size_t tried = 0; tried < warp.size; ++tried) {
    if (++warp.latest >= warp.size) warp.latest = 0;
    Stream& stream = warp.streams[warp.latest];
    if (stream.site.return_address == site.return_address && stream.kind == value.kind &&
        stream.in_gm == value.in_gm()) {
      return stream;
    }
  }
  warp.latest = warp.size++;
  if (warp.streams.size() < warp.size) warp.streams.emplace_back();
  Stream& stream = warp.streams[warp.latest];
  stream.site = site;
  stream.kind = value.kind;
  stream.in_gm = value.in_gm();
  stream.skips_cache = value.signals || value.path == device::CachePath::kBypass;
  stream.bytes = value.bytes;
  stream.l2_misses = 0;
  stream.counts = {};
  return stream;
}

void ThreadPhase::Add(int thread, const device::Site& site, const device::Access& value) {
  Stream& stream = StreamAt(warps_[thread / kLanes], site, value);
  const uint32_t request = stream.counts[thread % kLanes]++;
  if (request < kExamined) {
    stream.positions[request][thread % kLanes] = stream.in_gm ? GmPosition(value) : value.offset;
  }
  if (stream.in_gm) stream.l2_misses += memory_.AddValue(value, traffic_);
}

// Each line serves one turn at a time, whichever core asks.
void ThreadPhase::QueueAtomics(std::span<const uint64_t> sorted, bool is_wide, double times,
                               Totals& totals) {
  constexpr size_t kLinesKept = 4096;
  atomic_queues_.resize(kLinesKept);
  const double turn_ns = is_wide ? machine_.simt.wide_atomic_ns : machine_.simt.atomic_ns;
  for (size_t lane = 0; lane < sorted.size();) {
    const uint64_t line = sorted[lane] / machine_.chip.caches.simt_line_bytes;
    int turns = 0;
    for (int run = 0;
         lane < sorted.size() && sorted[lane] / machine_.chip.caches.simt_line_bytes == line;
         ++lane) {
      run = is_wide || (run > 0 && sorted[lane] == sorted[lane - 1]) ? run + 1 : 1;
      turns = std::max(turns, run);
    }
    auto& [queued_line, until] = atomic_queues_[line % kLinesKept];
    if (std::exchange(queued_line, line) != line) until = 0;
    until = std::max(until, totals.start) + turns * times * turn_ns;
    totals.atomics_end = std::max(totals.atomics_end, until);
  }
}

ThreadPhase::Demand ThreadPhase::Examine(const Stream& stream, Totals& totals) {
  const uint32_t requests = std::ranges::max(stream.counts);
  const uint32_t examined = std::min(requests, kExamined);
  const bool is_atomic = stream.kind == AccessKind::kAtomic;
  // Whether an atomic's result is used cannot be seen. A wide one costs the same either way.
  const bool is_wide_atomic = is_atomic && stream.bytes > 4;
  const bool returns_value = stream.kind == AccessKind::kRead || is_wide_atomic;
  const int64_t line_bytes = machine_.chip.caches.simt_line_bytes;
  const int line_shift = std::countr_zero<uint64_t>(line_bytes);
  // A wide value takes several requests.
  const int64_t pieces = CeilDiv(stream.bytes, machine_.simt.widest_access);
  const int64_t piece_bytes = std::min(stream.bytes, machine_.simt.widest_access);
  const double scale = static_cast<double>(requests) / examined;
  const double weight = scale * pieces;
  Demand demand{.requests = static_cast<double>(requests) * pieces};
  for (uint32_t request = 0; request < examined; ++request) {
    std::array<uint64_t, kLanes> all;
    size_t count = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      if (stream.counts[lane] > request) all[count++] = stream.positions[request][lane];
    }
    const std::span<uint64_t> positions(all.data(), count);
    if (!stream.in_gm) {
      const int turns = SubBankTurns(machine_, positions, is_atomic);
      demand.turns += weight * turns;
      demand.least_turns += weight * (is_atomic ? turns : 1);
      continue;
    }
    if (!std::ranges::is_sorted(positions)) std::ranges::sort(positions);
    if (is_atomic) QueueAtomics(positions, is_wide_atomic, scale, totals);
    const bool may_be_cached = stream.kind == AccessKind::kRead && !stream.skips_cache;
    int64_t turns = 0, cached = 0;
    for (size_t lane = 0; lane < count; ++lane) {
      const uint64_t line = positions[lane] >> line_shift;
      if (lane > 0 && line == positions[lane - 1] >> line_shift) continue;
      ++turns;
      cached += may_be_cached && totals.cache.Touch(line, totals.cache_lines);
    }
    demand.turns += weight * turns;
    demand.cached_turns += weight * cached;
    demand.least_turns += weight * std::min(turns, CeilDiv(count * piece_bytes, line_bytes));
    if (returns_value && cached < turns) demand.waiting_requests += scale;
  }
  return demand;
}

void ThreadPhase::AddWarp(const Warp& warp, Totals& totals) {
  const arch::SimtCosts& simt = machine_.simt;
  const double own_ns = machine_.Nanoseconds(machine_.scalar.value_cycles);
  const double ub_ns = machine_.Nanoseconds(simt.ub_cycles);
  // Loads with no store between them are under way together.
  double chain_ns = 0, together_ns = 0;
  for (const Stream& stream : std::span(warp.streams).first(warp.size)) {
    const Demand demand = Examine(stream, totals);
    const LineIndex index = lines_.Find(stream.site, Pipe::kVector, CoreKind::kVector);
    Line& line = lines_[index];
    line.is_of_threads = true;
    line.count += demand.requests;

    Times serving;
    if (stream.in_gm) {
      const double uncached = demand.turns - demand.cached_turns;
      serving = uncached * simt.line_ns + demand.cached_turns * ub_ns;
      serving[kLargerCopies] *= demand.least_turns / demand.turns;
      line.small_copy_ns += serving.actual() - serving[kLargerCopies];
      line.rows += demand.turns;
      const bool reads = stream.kind == AccessKind::kRead;
      const int64_t useful = std::ceil(uncached * demand.least_turns / demand.turns);
      (reads ? totals.l2.sectors.read : totals.l2.sectors.written) += useful;
      (reads ? totals.l2.wasted_read_bytes : totals.l2.wasted_written_bytes) +=
          std::max(uncached - useful, 0.0) * arch::kL2SectorBytes;
    } else {
      serving = Times(demand.turns * ub_ns).With(kNoBankConflicts, demand.least_turns * ub_ns);
      line.bank_conflict_ns += serving.actual() - serving[kNoBankConflicts];
    }
    totals.serving_ns += serving;
    totals.issuing_ns += demand.requests * own_ns / simt.schedulers;

    const double missing = std::min<double>(stream.l2_misses, demand.waiting_requests);
    const double waiting_ns = missing * machine_.memory.miss_ns +
                              (demand.waiting_requests - missing) * machine_.memory.hit_ns;
    // Scattered addresses have mostly been loaded themselves.
    const bool is_scattered = stream.in_gm && demand.turns > 2 * demand.least_turns;
    if (stream.kind != AccessKind::kRead || is_scattered) chain_ns += std::exchange(together_ns, 0);
    together_ns = std::max(together_ns, waiting_ns);
    chain_ns += demand.requests * own_ns;
    shares_.Add(index, serving.actual() + waiting_ns / std::ssize(warps_));
  }
  totals.slowest_warp_ns = std::max(totals.slowest_warp_ns, chain_ns + together_ns);
}

Cost ThreadPhase::Finish(double start, LineCache& cache, int64_t cache_bytes) {
  Totals totals{start, cache, cache_bytes / machine_.chip.caches.simt_line_bytes};
  for (Warp& warp : warps_) {
    AddWarp(warp, totals);
    warp.size = 0;
  }
  Traffic& traffic = totals.l2;
  traffic.sectors.fetched = traffic_.fetched;
  traffic.sectors.written_back = std::exchange(traffic_, {}).written_back;
  Times time = totals.serving_ns;
  time.RaiseTo(totals.issuing_ns);
  time[kAsWritten] = std::max(time.actual(), memory_.Serve(start, traffic) - start);
  // Warps overlap each other's waits only in part, so where both limits are near, both count.
  for (double& value : time.values) {
    value = std::sqrt(value * value + totals.slowest_warp_ns * totals.slowest_warp_ns);
  }
  time.RaiseTo(totals.atomics_end - start);
  return {time, traffic.sectors.written > 0 ? machine_.memory.hit_ns : 0};
}

}  // namespace asctwin::profile
