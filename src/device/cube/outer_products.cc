#include "device/cube/outer_products.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "asctwin/arch/cube.h"
#include "asctwin/numerics/math.h"
#include "numerics/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/cube/outer_products.cc"
#include <hwy/foreach_target.h>

#if ASCTWIN_IS_SIMD_TARGET
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using arch::kFractalLines;
using device::cube::OuterProducts;

using Floats = hn::ScalableTag<float>;
constexpr int64_t kLanes = hn::MaxLanes(Floats());
// Half of the target's registers hold sums: 16 with AVX-512 and NEON, and 8 with AVX2.
constexpr int64_t kRows = kLanes == 16 ? 8 : 4;
constexpr int64_t kMostPanels = kLanes == 16 ? 2 : 1;

// kRows rows of the sums, for kPanels panels of B, stay in registers along all of K.
template <int64_t kPanels>
HWY_INLINE void AddBlock(const OuterProducts& products, float* sums, const float* a,
                         const float* b) {
  constexpr int64_t kVectors = kPanels * kFractalLines / kLanes;
  const Floats d;
  const int64_t sum_pitch = products.a_panels * kFractalLines * kFractalLines;
  int64_t sum_offsets[kVectors], b_offsets[kVectors];
  hn::Vec<Floats> block[kRows][kVectors];
#pragma GCC unroll 4
  for (int64_t vector = 0; vector < kVectors; ++vector) {
    const int64_t panel = vector * kLanes / kFractalLines, lane = vector * kLanes % kFractalLines;
    sum_offsets[vector] = panel * sum_pitch + lane;
    b_offsets[vector] = panel * products.b_pitch + lane;
#pragma GCC unroll 8
    for (int64_t row = 0; row < kRows; ++row) {
      // The next block's sums have left the nearest cache since the last Mmad.
      __builtin_prefetch(sums + sum_offsets[vector] + (row + kRows) * kFractalLines);
      block[row][vector] = products.starts_at_zero
                               ? hn::Zero(d)
                               : hn::LoadU(d, sums + sum_offsets[vector] + row * kFractalLines);
    }
  }
  for (const float* const end = a + products.k * kFractalLines; a != end;
       a += kFractalLines, b += kFractalLines) {
#pragma GCC unroll 8
    for (int64_t row = 0; row < kRows; ++row) {
      const auto factor = hn::Set(d, a[row]);
#pragma GCC unroll 4
      for (int64_t vector = 0; vector < kVectors; ++vector) {
        block[row][vector] =
            hn::MulAdd(factor, hn::LoadU(d, b + b_offsets[vector]), block[row][vector]);
      }
    }
  }
  const auto limit =
      hn::Set(d, products.saturates ? std::numeric_limits<float>::max() : kF32Infinity);
  const auto nan_result = hn::Set(d, products.saturates ? 0 : kF32Nan);
#pragma GCC unroll 8
  for (int64_t row = 0; row < kRows; ++row) {
#pragma GCC unroll 4
    for (int64_t vector = 0; vector < kVectors; ++vector) {
      const auto sum = block[row][vector];
      hn::StoreU(hn::IfThenElse(hn::Eq(sum, sum), hn::Max(hn::Min(sum, limit), hn::Neg(limit)),
                                nan_result),
                 d, sums + sum_offsets[vector] + row * kFractalLines);
    }
  }
}

// These panels of B stay in the cache while all of A goes by.
template <int64_t kPanels>
HWY_NOINLINE void AddColumns(const OuterProducts products, int64_t first_panel) {
  const int64_t rows = products.a_panels * kFractalLines;
  for (int64_t row = 0; row < rows; row += kRows) {
    AddBlock<kPanels>(products, products.sums + (first_panel * rows + row) * kFractalLines,
                      products.a + row / kFractalLines * products.a_pitch + row % kFractalLines,
                      products.b + first_panel * products.b_pitch);
  }
}

void AddAllProducts(const OuterProducts& products) {
  int64_t panel = 0;
  for (; panel + kMostPanels <= products.b_panels; panel += kMostPanels) {
    AddColumns<kMostPanels>(products, panel);
  }
  if (panel < products.b_panels) AddColumns<1>(products, panel);
}

}  // namespace
}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace asctwin {
namespace scalar {
namespace {

// The definition.
void AddAllProducts(const device::cube::OuterProducts& products) {
  constexpr int64_t kSide = arch::kFractalLines;
  constexpr float kLargest = std::numeric_limits<float>::max();
  const int64_t rows = products.a_panels * kSide;
  for (int64_t column = 0; column < products.b_panels * kSide; ++column) {
    const float* b = products.b + column / kSide * products.b_pitch + column % kSide;
    for (int64_t row = 0; row < rows; ++row) {
      const float* a = products.a + row / kSide * products.a_pitch + row % kSide;
      float& result = products.sums[(column / kSide * rows + row) * kSide + column % kSide];
      float sum = products.starts_at_zero ? 0 : result;
      for (int64_t k = 0; k < products.k; ++k) sum = std::fma(a[k * kSide], b[k * kSide], sum);
      if (products.saturates) sum = std::isnan(sum) ? 0 : std::clamp(sum, -kLargest, kLargest);
      result = Canonical(sum);
    }
  }
}

}  // namespace
}  // namespace scalar

void device::cube::AddOuterProducts(const OuterProducts& products) {
  static constexpr auto kForms = ASCTWIN_FORMS_OF(AddAllProducts);
  kForms.Active()(products);
}

}  // namespace asctwin
#endif
