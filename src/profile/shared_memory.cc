#include "profile/shared_memory.h"

#include "asctwin/base/arithmetic.h"

namespace asctwin::profile {

using arch::kL2LineBytes, arch::kL2SectorBytes;

void SharedMemory::AddCopy(const device::Access& access, Traffic& traffic) {
  traffic.rows += access.count;
  // A copy of several dimensions goes element by element through a cache of its own.
  const bool has_own_cache = access.path == device::CachePath::kNdCache;
  const int64_t touched_before = traffic.sectors.touched;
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
    (reaches_main ? traffic.wasted_main_bytes : traffic.wasted_bytes) += waste;
  });
  if (has_own_cache)
    traffic.sectors.touched = touched_before + access.bytes * access.count / kL2SectorBytes;
}

bool SharedMemory::AddValue(const device::Access& access, L2Traffic& traffic) {
  const int64_t fetched_before = traffic.fetched;
  l2_.Touch(access, access.offset, access.end(), traffic);
  return traffic.fetched != fetched_before;
}

MemoryWork SharedMemory::Count(const Traffic& traffic) {
  const auto [touched, fetched, written_back] = traffic.sectors;
  const MemoryWork useful{kL2SectorBytes * (fetched / costs_.read_bytes_per_ns +
                                            written_back / costs_.write_back_bytes_per_ns),
                          kL2SectorBytes * touched / costs_.l2_bytes_per_ns};
  const MemoryWork all{useful.main + traffic.wasted_main_bytes / costs_.read_bytes_per_ns,
                       useful.l2 + traffic.wasted_bytes / costs_.l2_bytes_per_ns};
  main_bytes_ += kL2SectorBytes * (fetched + written_back);
  useful_work_ = {useful_work_.main + useful.main, useful_work_.l2 + useful.l2};
  work_ = {work_.main + all.main, work_.l2 + all.l2};
  return all;
}

double SharedMemory::Serve(double start, const Traffic& traffic) {
  const MemoryWork all = Count(traffic);
  return std::max(main_bandwidth_.Reserve(start, all.main), l2_bandwidth_.Reserve(start, all.l2));
}

}  // namespace asctwin::profile
