#include "device/gm_pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

namespace asctwin::device {
namespace {

constexpr int64_t kGuardedAllocations = 64;
constexpr int64_t kLargestSharedBytes = 4 << 20;
constexpr int64_t kSharedMappingBytes = 16 << 20;

int64_t Margin() {
  static const int64_t bytes = std::max<int64_t>(sysconf(_SC_PAGESIZE), kGmSlackBytes);
  return bytes;
}

// The pages take no memory afterwards, and read as zeros.
void Discard(const GmPages& pages) {
  madvise(pages.base - Margin(), pages.capacity + 2 * Margin(), MADV_DONTNEED);
}

}  // namespace

GmPages GmPageStore::Take(int64_t bytes, GmSource source) {
  if (guarded_count_ < kGuardedAllocations || bytes > kLargestSharedBytes) {
    auto mapping = std::make_unique<Mapping>(bytes + 2 * kGmGuardBytes);
    uint8_t* const opened =
        mapping->Open(kGmGuardBytes - kMappingUnit, kMappingUnit + bytes + kGmSlackBytes);
    ++guarded_count_;
    return {opened + kMappingUnit, bytes, std::move(mapping)};
  }
  const auto capacity = static_cast<int64_t>(std::bit_ceil<uint64_t>(std::max(bytes, Margin())));
  std::deque<uint8_t*>& vacant = vacant_[{source, capacity}];
  if (vacant.empty()) {
    uint8_t* const start = shared_.emplace_back(kSharedMappingBytes + 2 * kGmGuardBytes)
                               .Open(kGmGuardBytes, kSharedMappingBytes);
    // A huge page would make the margins take memory.
    madvise(start, kSharedMappingBytes, MADV_NOHUGEPAGE);
    const int64_t pitch = capacity + 2 * Margin();
    for (int64_t at = 0; at + pitch <= kSharedMappingBytes; at += pitch) {
      vacant.push_back(start + at + Margin());
    }
  }
  // The one that has been vacant longest, so that a stale pointer stays in no allocation.
  GmPages pages{vacant.front(), capacity};
  vacant.pop_front();
  Discard(pages);
  return pages;
}

void GmPageStore::GiveBack(GmPages pages, GmSource source) {
  if (pages.mapping) {
    --guarded_count_;
    return;
  }
  Discard(pages);
  vacant_[{source, pages.capacity}].push_back(pages.base);
}

}  // namespace asctwin::device
