// The C spelling of Mmad, and of the copies out of L0C.
#pragma once

#include "asctwin/ascendc/c_api/cube_copies.h"
#include "asctwin/ascendc/cube/fixpipe.h"
#include "asctwin/ascendc/cube/mmad.h"

// A second conversion after QuantMode_t's. asctwin models only NoConv.
// clang-format off
enum QuantMode_post : uint8_t {
  NoConv, QS162B8_POST, VQS162B8_POST, QF162B8_POST, VQF162B8_POST, QS162S4_POST, VQS162S4_POST,
  QF162S4_POST, VQF162S4_POST, QS162S16_POST, VQS162S16_POST, QF162S16_POST, VQF162S16_POST,
};
// clang-format on

namespace asctwin::c_api::inline ASCTWIN_ABI {

inline constexpr int64_t kParameterAddressUnit = 128;

// `variant` is disable_gemv on a chip that has that switch, and elsewhere k_direction_align.
template <arch::Product kProduct, class Sum, class A, class B>
ASCTWIN_INLINE void Multiply(Sum* c, const A* a, const B* b, uint16_t m, uint16_t k, uint16_t n,
                             uint8_t unit_flag, bool variant, bool starts_from_bias,
                             bool starts_at_zero) {
  AscendC::MmadParams params(m, n, k, unit_flag, starts_from_bias, starts_at_zero);
  (device::cube::Has(arch::CubeFeature::kGemvSwitch) ? params.disableGemv
                                                     : params.kDirectionAlign) = variant;
  cube::Mmad(At(c), At(a), At(b), nullptr, cube::kProductTypes<kProduct, Sum, A, B>, params);
}

template <arch::Product kProduct, class Sum, class A, class B>
ASCTWIN_INLINE void Multiply(Sum* c, const A* a, const B* b, uint16_t m, uint16_t k, uint16_t n,
                             uint8_t /*reserved*/, uint8_t /*weight_offset*/, uint8_t unit_flag,
                             bool pads_k, bool offsets_weights, bool starts_from_bias,
                             bool starts_at_zero) {
  if (offsets_weights)
    device::Fail(device::Fault::kUnsupported, "asctwin does not model is_weight_offset");
  Multiply<kProduct>(c, a, b, m, k, n, unit_flag, pads_k, starts_from_bias, starts_at_zero);
}

ASCTWIN_INLINE void MultiplySparse(int32_t* c, const int8_t* a, const int8_t* b, uint16_t m,
                                   uint16_t k, uint16_t n, uint8_t unit_flag, bool starts_from_bias,
                                   bool starts_at_zero) {
  Multiply<arch::Product::kSparse>(c, a, b, m, k, n, unit_flag, false, starts_from_bias,
                                   starts_at_zero);
}

// The form of a chip without the later stages, whose NZ stride counts blocks.
template <class T, class Sum>
ASCTWIN_INLINE void WriteOut(T* dst, const Sum* src, uint16_t n, uint16_t m, uint32_t dst_stride,
                             uint16_t src_stride, uint8_t unit_flag, uint64_t mode, uint8_t relu,
                             bool splits, bool row_major) {
  AscendC::DataCopyCO12DstParams params(n, m, dst_stride, src_stride,
                                        static_cast<QuantMode_t>(mode), relu, splits, row_major);
  params.unitFlag = unit_flag;
  cube::CopyOut({At(dst), At(src), kDtypeOf<T>, kDtypeOf<Sum>, AscendC::CFG_NZ}, params);
}

template <class T, class Sum>
ASCTWIN_INLINE void WriteOut(T* dst, const Sum* src, uint16_t n, uint16_t m, uint32_t dst_stride,
                             uint16_t src_stride, uint8_t halves, bool second_core, uint8_t clips,
                             uint8_t unit_flag, uint64_t mode, uint8_t relu, bool splits,
                             bool row_major, uint64_t later_mode, uint8_t later_relu,
                             bool later_clips, uint8_t operation, bool dequantizes, bool pads,
                             bool broadcasts, bool column_major) {
  if (!device::cube::IsCubeCore()) return;
  device::cube::Require(arch::CubeFeature::kElementStrideParams);
  if (clips != 0 || later_mode != NoConv || later_relu != 0 || later_clips || operation != 0 ||
      dequantizes || pads || broadcasts) {
    device::Fail(
        device::Fault::kUnsupported,
        "asctwin does not model clip_relu_pre, nor the arguments from quant_post to broadcast_en");
  }
  const AscendC::FixpipeConfig layout = row_major      ? AscendC::CFG_ROW_MAJOR
                                        : column_major ? AscendC::CFG_COLUMN_MAJOR
                                                       : AscendC::CFG_NZ;
  cube::WriteFromRegisters({At(dst), At(src), kDtypeOf<T>, kDtypeOf<Sum>, layout},
                           {n, m, src_stride, dst_stride, static_cast<QuantMode_t>(mode), 0, false,
                            unit_flag, halves, second_core, splits},
                           relu);
}

// To GM or L1, there is a hint for the cache in place of the choice of cores.
template <class T, class Sum, class... Rest>
requires(sizeof...(Rest) == 14) ASCTWIN_INLINE
    void WriteOut(T* dst, const Sum* src, uint16_t n, uint16_t m, uint32_t dst_stride,
                  uint16_t src_stride, uint8_t /*cache*/, Rest... rest) {
  WriteOut(dst, src, n, m, dst_stride, src_stride, 0, false, rest...);
}

// To L1, the hint and the last two may be left out.
template <class T, class Sum, class... Rest>
requires(sizeof...(Rest) == 12) ASCTWIN_INLINE
    void WriteOut(T* dst, const Sum* src, uint16_t n, uint16_t m, uint32_t dst_stride,
                  uint16_t src_stride, Rest... rest) {
  WriteOut(dst, src, n, m, dst_stride, src_stride, 0, false, rest..., false, false);
}

}  // namespace asctwin::c_api::inline ASCTWIN_ABI

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

ASCTWIN_C_CALL("", asc_mmad, c_api::Multiply<arch::Product::kDense>)
ASCTWIN_C_CALL("", asc_mmad_s4, c_api::Multiply<arch::Product::kDense>)
ASCTWIN_C_CALL("", asc_mmad_mx, c_api::Multiply<arch::Product::kScaled>)
ASCTWIN_C_CALL("", asc_mmad_sparse, c_api::MultiplySparse)
ASCTWIN_C_CALL("", asc_copy_l0c2gm, c_api::WriteOut)
ASCTWIN_C_CALL("", asc_copy_l0c2l1, c_api::WriteOut)
ASCTWIN_C_CALL("", asc_copy_l0c2ub, c_api::WriteOut)

ASCTWIN_INLINE void asc_enable_hf32() { AscendC::SetHF32Mode(true); }
ASCTWIN_INLINE void asc_set_fp32_mode() { AscendC::SetHF32Mode(false); }
ASCTWIN_INLINE void asc_enable_hf32_trans(uint32_t mode) { AscendC::SetHF32TransMode(mode != 0); }
ASCTWIN_INLINE void asc_enable_hif8() { cube::SetMode(cube::MmadMode::kHif8, true); }
ASCTWIN_INLINE void asc_enable_fp8() { cube::SetMode(cube::MmadMode::kHif8, false); }

// The order in which the fractals of a result are computed changes only the time.
ASCTWIN_INLINE void asc_set_mmad_direction_m() {}
ASCTWIN_INLINE void asc_set_mmad_direction_n() {}

ASCTWIN_INLINE void asc_set_l0c2gm_nz2nd(int64_t matrices, int64_t src_stride, int64_t dst_stride) {
  cube::SetOutputBatch(matrices, src_stride, dst_stride);
}
ASCTWIN_INLINE void asc_set_l0c_copy_params(uint16_t matrices, uint16_t src_stride,
                                            uint16_t dst_stride) {
  cube::SetOutputBatch(matrices, src_stride, dst_stride);
}
ASCTWIN_INLINE void asc_set_l0c_copy_prequant(uint64_t parameter) {
  cube::SetQuantization(parameter);
}
ASCTWIN_INLINE void asc_set_l0c2gm_lrelu_alpha(float slope) {
  c_api::CurrentRegisters().leaky_slope = slope;
}

// Both addresses are in the Fixpipe buffer, and count 128 bytes.
ASCTWIN_API void asc_set_l0c2gm_config(uint64_t slopes, uint64_t parameters,
                                       bool clears_unit_flags) {
  ASCTWIN_ENTER();
  cube::SetColumnParameters(
      c_api::AtNumber(arch::Space::kFixpipe, parameters, c_api::kParameterAddressUnit),
      clears_unit_flags);
  c_api::CurrentRegisters().relu_offset =
      device::OffsetIn(arch::Space::kFixpipe, slopes * c_api::kParameterAddressUnit);
}
ASCTWIN_INLINE uint64_t asc_get_l0c2gm_prequant() {
  return c_api::CurrentRegisters().quantization_offset / c_api::kParameterAddressUnit;
}
ASCTWIN_INLINE uint64_t asc_get_l0c2gm_relu() {
  return c_api::CurrentRegisters().relu_offset / c_api::kParameterAddressUnit;
}
ASCTWIN_INLINE uint64_t asc_get_l0c2gm_unitflag() {
  return c_api::CurrentRegisters().cleared_unit_flags;
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
