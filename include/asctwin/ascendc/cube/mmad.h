// Mmad, MmadMx, MmadWithSparse and their modes.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/arch/cube.h"
#include "asctwin/ascendc/memory/tensors.h"

namespace asctwin::cube {

template <Dtype kType>
struct ScaledByte {
  static constexpr Dtype kDtype = kType;

  uint8_t code;
};

}  // namespace asctwin::cube

namespace AscendC {

struct MmadParams {
  constexpr MmadParams() {}
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulates,
                       int32_t offset, bool sparse, bool winograd_a, bool winograd_b)
      : m(rows),
        n(columns),
        k(depth),
        isBias(accumulates),
        fmOffset(offset),
        enSsparse(sparse),
        enWinogradA(winograd_a),
        enWinogradB(winograd_b) {}
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag,
                       bool starts_from_bias, bool starts_at_zero)
      : m(rows),
        n(columns),
        k(depth),
        unitFlag(unit_flag),
        cmatrixSource(starts_from_bias),
        cmatrixInitVal(starts_at_zero) {}

  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  bool isBias = false;  // An older way to add to what L0C holds.
  // The card does not use these four.
  int32_t fmOffset = 0;
  bool enSsparse = false;
  bool enWinogradA = false;
  bool enWinogradB = false;
  uint8_t unitFlag = 0;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
  bool kDirectionAlign = false;
  bool disableGemv = false;
};

// The element types of L0A and L0B with which Mmad means MmadMx.
using mx_fp8_e4m3_t = asctwin::cube::ScaledByte<asctwin::Dtype::kE4m3>;
using mx_fp8_e5m2_t = asctwin::cube::ScaledByte<asctwin::Dtype::kE5m2>;

enum class HF32Mode : uint8_t { DISABLE, ENABLE };
enum class HF32TransMode : uint8_t { NEAREST_EVEN, NEAREST_ZERO };

}  // namespace AscendC

namespace asctwin::cube {

// On a vector core it does nothing. `bias` may be null.
void Mmad(const device::Endpoint& c, const device::Endpoint& a, const device::Endpoint& b,
          const device::Endpoint* bias, const arch::ProductTypes& types,
          const AscendC::MmadParams& params);

enum class MmadMode : uint8_t { kHf32, kHf32TiesAway, kHif8 };
void SetMode(MmadMode mode, bool on);

// Mmad of 4-bit floats has always meant MmadMx.
template <class T>
inline constexpr bool kHasScales =
    (IsFloat(kDtypeOf<T>) && Bits(kDtypeOf<T>) == 4) || std::is_same_v<T, ScaledByte<kDtypeOf<T>>>;

template <arch::Product kProduct, class Sum, class A, class B>
inline constexpr arch::ProductTypes kProductTypes = {
    kHasScales<A> ? arch::Product::kScaled : kProduct, kDtypeOf<A>, kDtypeOf<B>, kDtypeOf<Sum>};

}  // namespace asctwin::cube

namespace AscendC {
inline namespace ASCTWIN_ABI {

#define ASCTWIN_MMAD(name, product)                                                             \
  template <class T, class U, class S>                                                          \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& left,                  \
                        const LocalTensor<S>& right, const MmadParams& params) {                \
    ASCTWIN_ENTER();                                                                            \
    asctwin::cube::Mmad(dst.endpoint(), left.endpoint(), right.endpoint(), nullptr,             \
                        asctwin::cube::kProductTypes<asctwin::arch::Product::product, T, U, S>, \
                        params);                                                                \
  }                                                                                             \
  template <class T, class U, class S, class V>                                                 \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& left,                  \
                        const LocalTensor<S>& right, const LocalTensor<V>& bias,                \
                        const MmadParams& params) {                                             \
    ASCTWIN_ENTER();                                                                            \
    asctwin::cube::Mmad(dst.endpoint(), left.endpoint(), right.endpoint(), &bias.endpoint(),    \
                        asctwin::cube::kProductTypes<asctwin::arch::Product::product, T, U, S>, \
                        params);                                                                \
  }
ASCTWIN_MMAD(Mmad, kDense)
ASCTWIN_MMAD(MmadMx, kScaled)
#undef ASCTWIN_MMAD

template <class T = int32_t, class U = int8_t>
ASCTWIN_API void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& left,
                                const LocalTensor<U>& right, const MmadParams& params) {
  ASCTWIN_ENTER();
  asctwin::cube::Mmad(dst.endpoint(), left.endpoint(), right.endpoint(), nullptr,
                      asctwin::cube::kProductTypes<asctwin::arch::Product::kSparse, T, U, U>,
                      params);
}

// Float operands are first rounded to HF32.
inline void SetHF32Mode(bool on) { asctwin::cube::SetMode(asctwin::cube::MmadMode::kHf32, on); }
inline void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }

// NEAREST_ZERO sends ties away from zero.
inline void SetHF32TransMode(bool ties_away) {
  asctwin::cube::SetMode(asctwin::cube::MmadMode::kHf32TiesAway, ties_away);
}
inline void SetHF32TransMode(HF32TransMode mode) {
  SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO);
}

// The order in which the fractals of a result are computed changes only the time.
inline void SetMMRowMajor() {}
inline void SetMMColumnMajor() {}
inline void SetMMLayoutTransform(bool /*row_major*/) {}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
