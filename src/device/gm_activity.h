// Which bytes of one GM region held data when a launch began, and which the launch has touched.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "device/global_memory_internals.h"

namespace asctwin::device {

// Reads are many, and matter only to work that runs beside the launch.
enum class GmTracking : uint8_t { kFirstWrites, kEveryAccess };

class GmActivity {
 public:
  GmActivity(const GmStretch& stretch, GmTracking tracking)
      : last_host_write(stretch.last_host_write),
        allocation_(*stretch.allocation),
        earlier_data_(stretch.data),
        tracks_reads_(tracking == GmTracking::kEveryAccess),
        tracks_writes_(tracks_reads_ || allocation_.contents == GmContents::kUninitialized) {}

  void Record(const Access& access) {
    if (!(access.writes() ? tracks_writes_ : tracks_reads_)) return;
    ByteSet& touched = touched_[static_cast<int>(access.kind)];
    access.ForEachRun([&](int64_t begin, int64_t end) {
      end = std::min(end, allocation_.bytes);
      if (end > 0) touched.Insert(std::max<int64_t>(begin, 0), end);
    });
  }

  // The first stretch of [begin, end) that nobody has written. Empty if there is none.
  ByteSpan FirstUnwritten(int64_t begin, int64_t end) const;

  // What the launch wrote holds data from now on. Adds to `uses`, unless that is null.
  void Finish(std::vector<GmUse>* uses);

  const HostWrite last_host_write;

 private:
  GmAllocation allocation_;
  std::shared_ptr<const ByteSet> earlier_data_;
  std::array<ByteSet, 3> touched_;  // By AccessKind.
  bool tracks_reads_;
  bool tracks_writes_;
};

}  // namespace asctwin::device
