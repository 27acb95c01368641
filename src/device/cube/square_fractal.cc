// Nearly every 16-bit fractal is transposed on its way to a product, so this has wide forms.
#include "asctwin/arch/cube.h"
#include "device/cube/transpose.h"
#include "numerics/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/cube/square_fractal.cc"
#include <hwy/foreach_target.h>

#if ASCTWIN_IS_SIMD_TARGET
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {
namespace {

#if HWY_ARCH_X86
// Interleaving works within each half of a vector, so it turns two blocks of 8 by 8 at once.
void TransposeLines(uint8_t* to, const uint8_t* from) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::FixedTag<uint16_t, arch::kFractalLines> d;
  const hn::Repartition<uint8_t, decltype(d)> bytes;
  constexpr int64_t kHalf = arch::kFractalLines / 2;
#pragma GCC unroll 2
  for (int64_t side = 0; side < 2; ++side) {
    hn::Vec<decltype(d)> rows[kHalf], mixed[kHalf];
#pragma GCC unroll 8
    for (int64_t row = 0; row < kHalf; ++row) {
      const auto upper = hn::LoadU(bytes, from + row * arch::kLineBytes);
      const auto lower = hn::LoadU(bytes, from + (row + kHalf) * arch::kLineBytes);
      rows[row] = hn::BitCast(d, side == 0 ? hn::ConcatLowerLower(bytes, lower, upper)
                                           : hn::ConcatUpperUpper(bytes, lower, upper));
    }
#pragma GCC unroll 3
    for (int round = 0; round < 3; ++round) {
#pragma GCC unroll 4
      for (int64_t row = 0; row < kHalf / 2; ++row) {
        mixed[2 * row] = hn::InterleaveLower(d, rows[row], rows[row + kHalf / 2]);
        mixed[2 * row + 1] = hn::InterleaveUpper(d, rows[row], rows[row + kHalf / 2]);
      }
#pragma GCC unroll 8
      for (int64_t row = 0; row < kHalf; ++row) rows[row] = mixed[row];
    }
#pragma GCC unroll 8
    for (int64_t row = 0; row < kHalf; ++row) {
      hn::StoreU(hn::BitCast(bytes, rows[row]), bytes,
                 to + (side * kHalf + row) * arch::kLineBytes);
    }
  }
}
#else
void TransposeLines(uint8_t* to, const uint8_t* from) {
  device::cube::Transpose(to, arch::kLineBytes, from, arch::kLineBytes, 16, 16, 16);
}
#endif

}  // namespace
}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace asctwin {
namespace scalar {
namespace {

void TransposeLines(uint8_t* to, const uint8_t* from) {
  device::cube::Transpose(to, arch::kLineBytes, from, arch::kLineBytes, 16, 16, 16);
}

}  // namespace
}  // namespace scalar

void device::cube::TransposeSquareFractal(uint8_t* to, const uint8_t* from) {
  static constexpr auto kForms = ASCTWIN_FORMS_OF(TransposeLines);
  kForms.Active()(to, from);
}

}  // namespace asctwin
#endif
