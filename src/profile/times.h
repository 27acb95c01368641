// A time in nanoseconds, for the kernel as it is and for each change that advice may propose. All
// are computed side by side in one run, which is how advice knows its gain.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace asctwin::profile {

enum Variant : uint8_t {
  kAsWritten,
  // In this one and the later ones, a core has main memory and L2 to itself.
  kAlone,
  kMoreBuffers,
  kOverlappedWaits,  // Also has more buffers.
  kLargerCopies,
  kNoBankConflicts,
  kVariantCount,
};

struct Times {
  Times() = default;
  Times(double in_all) { values.fill(in_all); }

  double& operator[](Variant variant) { return values[variant]; }
  double operator[](Variant variant) const { return values[variant]; }
  double actual() const { return values[kAsWritten]; }

  Times With(Variant variant, double value) const {
    Times changed = *this;
    changed[variant] = value;
    return changed;
  }

  Times& operator+=(const Times& other) {
    for (int index = 0; index < kVariantCount; ++index) values[index] += other.values[index];
    return *this;
  }
  friend Times operator+(Times first, const Times& second) { return first += second; }

  void RaiseTo(const Times& other) {
    for (int index = 0; index < kVariantCount; ++index) {
      values[index] = std::max(values[index], other.values[index]);
    }
  }

  std::array<double, kVariantCount> values{};
};

// Of one instruction. The pipe can start its next after `occupied`, and a wait ends `latency`
// later.
struct Cost {
  Times occupied;
  Times latency = {};
};

}  // namespace asctwin::profile
