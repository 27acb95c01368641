#include "profile/l2_cache.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace asctwin::profile {
namespace {

constexpr int64_t kSectorsPerLine = arch::kL2LineBytes / arch::kL2SectorBytes;

int CountSectors(unsigned bits) { return 0x4332322132212110 >> 4 * bits & 7; }

}  // namespace

L2Cache::L2Cache(int64_t bytes)
    : capacity_(bytes / arch::kL2LineBytes), clock_(capacity_), ring_(std::bit_ceil(capacity_)) {}

L2Cache::Line& L2Cache::Enter(Stamp& stamp, L2Traffic& traffic) {
  const auto at = [&](Stamp place) -> Line& { return ring_[place & (ring_.size() - 1)]; };
  const Stamp age = clock_ - stamp;
  if (age < capacity_ / 2) return at(stamp);
  const Line kept = age < capacity_ ? std::exchange(at(stamp), {}) : Line{};
  stamp = ++clock_;
  traffic.written_back += CountSectors(std::exchange(at(clock_ - capacity_), {}).dirty);
  return at(stamp) = kept;
}

void L2Cache::Touch(const device::Access& access, int64_t begin, int64_t end, L2Traffic& traffic) {
  const device::GmRegion& region = *access.region;
  begin = std::max<int64_t>(begin, 0);
  end = std::min(end, region.bytes);
  if (begin >= end) return;
  const int64_t first = begin / arch::kL2SectorBytes, last = (end - 1) / arch::kL2SectorBytes;
  const bool reads = access.kind != device::AccessKind::kWrite;
  if (access.origin.skips_l2) {
    (reads ? traffic.fetched : traffic.written_back) += last - first + 1;
    if (reads) traffic.fetched_past_l2 += last - first + 1;
    return;
  }
  (reads ? traffic.read : traffic.written) += last - first + 1;
  if (stamps_.size() <= region.index) stamps_.resize(region.index + 1);
  std::vector<Stamp>& stamps = stamps_[region.index];
  if (std::ssize(stamps) <= last / kSectorsPerLine) stamps.resize(last / kSectorsPerLine + 1);
  for (int64_t sector = first; sector <= last;) {
    const int64_t within = sector % kSectorsPerLine;
    const int64_t count = std::min(kSectorsPerLine - within, last - sector + 1);
    const unsigned wanted = ((1U << count) - 1) << within;
    Line& line = Enter(stamps[sector / kSectorsPerLine], traffic);
    if (reads) traffic.fetched += CountSectors(wanted & ~line.held);
    line.held |= wanted;
    if (access.writes()) line.dirty |= wanted;
    sector += count;
  }
}

}  // namespace asctwin::profile
