#include "profile/shared_memory.h"

#include "asctwin/base/arithmetic.h"

namespace asctwin::profile {

using arch::kL2LineBytes, arch::kL2SectorBytes;

void SharedMemory::AddCopy(const device::Access& access, Traffic& traffic) {
  traffic.rows += access.count;
  // A copy of several dimensions goes element by element through a cache of its own.
  const bool has_own_cache = access.path == device::CachePath::kNdCache;
  const L2Traffic at_first = traffic.sectors;
  access.ForEachRun([&](int64_t begin, int64_t end) {
    const L2Traffic before = traffic.sectors;
    l2_.Touch(access, begin, end, traffic.sectors);
    if (has_own_cache || begin < 0) return;
    const int64_t split_lines =
        (end - 1) / kL2LineBytes - begin / kL2LineBytes + 1 - CeilDiv(end - begin, kL2LineBytes);
    const double waste = costs_.bytes_per_row + split_lines * costs_.bytes_per_split_line +
                         (access.origin.skips_l2 ? costs_.bytes_per_uncached_row : 0);
    const bool reaches_main = traffic.sectors.fetched != before.fetched ||
                              traffic.sectors.written_back != before.written_back;
    double& in_l2 = access.writes() ? traffic.wasted_written_bytes : traffic.wasted_read_bytes;
    (reaches_main ? traffic.wasted_main_bytes : in_l2) += waste;
  });
  if (has_own_cache)
    traffic.sectors.read = at_first.read + access.bytes * access.count / kL2SectorBytes;
}

bool SharedMemory::AddValue(const device::Access& access, int64_t offset, L2Traffic& traffic) {
  const int64_t fetched_before = traffic.fetched;
  l2_.Touch(access, offset, offset + access.bytes, traffic);
  return traffic.fetched != fetched_before;
}

MemoryWork SharedMemory::Count(const Traffic& traffic) {
  const auto [read, written, fetched, fetched_past_l2, written_back] = traffic.sectors;
  const double fetch_ns = kL2SectorBytes / costs_.read_bytes_per_ns;
  const double l2_ns = kL2SectorBytes / costs_.l2_bytes_per_ns;
  const int64_t missed = fetched - fetched_past_l2;
  const MemoryWork useful{
      fetched * fetch_ns + written_back * kL2SectorBytes / costs_.write_back_bytes_per_ns,
      missed * fetch_ns + std::max<int64_t>(read - missed, 0) * l2_ns, written * l2_ns};
  MemoryWork all = useful;
  all.main += traffic.wasted_main_bytes / costs_.read_bytes_per_ns;
  all.l2_reads += traffic.wasted_read_bytes / costs_.l2_bytes_per_ns;
  all.l2_writes += traffic.wasted_written_bytes / costs_.l2_bytes_per_ns;
  main_bytes_ += kL2SectorBytes * (fetched + written_back);
  useful_work_ = useful_work_ + useful;
  work_ = work_ + all;
  return all;
}

double SharedMemory::Serve(double start, const Traffic& traffic) {
  const MemoryWork all = Count(traffic);
  return std::max({main_bandwidth_.Reserve(start, all.main),
                   l2_read_bandwidth_.Reserve(start, all.l2_reads),
                   l2_write_bandwidth_.Reserve(start, all.l2_writes)});
}

double SharedMemory::MissLatency(double start) const {
  const double load = main_bandwidth_.LoadBefore(start);
  return costs_.miss_ns * (1 + costs_.latency_under_load * load * load);
}

}  // namespace asctwin::profile
