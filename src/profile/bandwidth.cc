#include "profile/bandwidth.h"

#include <algorithm>

namespace asctwin::profile {

float& Bandwidth::TakenOf(int64_t slice) {
  if (taken_.empty()) taken_.resize(kSlices);
  for (newest_ = std::max(newest_, slice - kSlices); newest_ < slice;) {
    taken_[++newest_ % kSlices] = 0;
  }
  return taken_[slice % kSlices];
}

double Bandwidth::Reserve(double start, double work) {
  if (work <= 0) return start;
  // What has left the ring counts as taken.
  const int64_t first = std::max<int64_t>(start / kSliceNanoseconds, newest_ - kSlices + 1);
  for (int64_t slice = first;; ++slice) {
    float& taken = TakenOf(slice);
    const double begin = slice * kSliceNanoseconds;
    const double free_from = std::max(begin + taken, start);
    const double share = std::min(begin + kSliceNanoseconds - free_from, work);
    if (share <= 0) continue;
    taken += share;
    if ((work -= share) <= 0) return free_from + share;
  }
}

double Bandwidth::LoadBefore(double time) const {
  constexpr int64_t kSlicesSeen = 16;
  if (taken_.empty()) return 0;
  const int64_t end = time / kSliceNanoseconds;
  double taken = 0;
  for (int64_t slice = std::max(end - kSlicesSeen, newest_ - kSlices + 1);
       slice < std::min(end, newest_ + 1); ++slice) {
    taken += taken_[slice % kSlices];
  }
  return taken / (kSlicesSeen * kSliceNanoseconds);
}

}  // namespace asctwin::profile
