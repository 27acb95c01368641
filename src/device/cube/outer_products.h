// The arithmetic of Mmad, on operands that are already f32.
#pragma once

#include <cstdint>

namespace asctwin::device::cube {

// A panel is 16 rows of A or 16 columns of B, as 16 floats for each k. The sums are fractals of 16
// by 16, in which those of one panel of B are neighbours.
struct OuterProducts {
  float* sums;
  const float* a;
  const float* b;
  int64_t a_panels;
  int64_t b_panels;
  int64_t a_pitch;  // In floats, between panels.
  int64_t b_pitch;
  int64_t k;
  bool starts_at_zero;
  bool saturates;  // At the end, an infinity becomes the largest float and NaN becomes 0.
};

// Gives the same bits on every SIMD target.
void AddOuterProducts(const OuterProducts& products);

}  // namespace asctwin::device::cube
