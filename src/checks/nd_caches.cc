#include "checks/nd_caches.h"

#include <algorithm>

#include "asctwin/base/error.h"

namespace asctwin::checks {
namespace {

// A stretch that starts at or before `offset` may reach past it.
template <class Map>
auto FirstNear(Map& stretches, int64_t offset) {
  const auto after = stretches.upper_bound(offset);
  return after == stretches.begin() ? after : std::prev(after);
}

}  // namespace

void NdCaches::OnNdRead(Core& core, const Access& access) {
  auto cached = std::ranges::find_if(cached_, [&](const Cached& known) {
    return known.core == core.number && known.region == access.region;
  });
  if (cached == cached_.end())
    cached = cached_.insert(cached, {core.number, access.region, core.site});
  if (!cached->overwritten.empty()) {
    access.ForEachRun(
        [&](int64_t begin, int64_t end) { CheckRun(core, access, *cached, begin, end); });
  }
  // The cache fetches whole lines, so the gaps between runs count as read.
  auto stretch = FirstNear(cached->read, access.offset);
  if (stretch == cached->read.end() || stretch->first > access.offset ||
      stretch->second < access.offset) {
    stretch = cached->read.emplace(access.offset, access.end()).first;
  }
  stretch->second = std::max(stretch->second, access.end());
  for (auto next = std::next(stretch);
       next != cached->read.end() && next->first <= stretch->second;) {
    stretch->second = std::max(stretch->second, next->second);
    next = cached->read.erase(next);
  }
}

void NdCaches::OnWrite(const Core& core, const Access& access) {
  constexpr size_t kMostOverwrites = 4096;
  const Stamp stamp{core.number, ordering_.Now(core, access.pipe), access.pipe, access.kind,
                    core.site};
  for (Cached& cached : cached_) {
    if (cached.region != access.region) continue;
    access.ForEachRun([&](int64_t begin, int64_t end) {
      for (auto read = FirstNear(cached.read, begin);
           read != cached.read.end() && read->first < end; ++read) {
        if (read->second <= begin || cached.overwritten.size() == kMostOverwrites) continue;
        cached.overwritten[std::max(begin, read->first)] = {std::min(end, read->second), stamp};
      }
    });
  }
}

void NdCaches::CheckRun(Core& core, const Access& access, const Cached& cached, int64_t begin,
                        int64_t end) {
  for (auto next = FirstNear(cached.overwritten, begin);
       next != cached.overwritten.end() && next->first < end; ++next) {
    const Overwrite& write = next->second;
    // A write that is not ordered before the read is a race, and is reported as one.
    if (write.end <= begin || !ordering_.HappensBefore(write.stamp, core, access.pipe)) continue;
    RawFinding* finding = log_.Open(core, Fault::kStaleCache, core.site, write.stamp.site);
    if (finding == nullptr) return;
    finding->AddNote(write.stamp.site, Concat(NameOf(core, write.stamp.core), " writes them here"));
    finding->AddNote(cached.first_read, "the cache was filled here");
    finding->message =
        Concat(Subject(core.site), " reads ",
               memory_.Describe(core, MemoryOf(access), std::max(begin, next->first),
                                std::min(end, write.end), *finding),
               ", of which the ND copy's cache may hold an older copy; needs NdDmaDci before this");
    return;
  }
}

}  // namespace asctwin::checks
