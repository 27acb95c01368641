// A resource that cores share. It keeps how much of each recent slice of time is taken, so a
// request may come a little out of order and still use what was left over.
#pragma once

#include <cstdint>
#include <vector>

namespace asctwin::profile {

class Bandwidth {
 public:
  // Takes `work` nanoseconds of the whole resource, as soon after `start` as they are free. Returns
  // when they end.
  double Reserve(double start, double work);
  // The share of it that was taken in the last few microseconds before `time`.
  double LoadBefore(double time) const;

 private:
  static constexpr double kSliceNanoseconds = 128;
  static constexpr int64_t kSlices = 1 << 15;

  float& TakenOf(int64_t slice);

  std::vector<float> taken_;  // A ring that ends with slice `newest_`.
  int64_t newest_ = kSlices - 1;
};

}  // namespace asctwin::profile
