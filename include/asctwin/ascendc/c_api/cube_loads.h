// The C spelling of the loads into L0A and L0B. The number of arguments picks the form.
#pragma once

#include "asctwin/ascendc/c_api/cube_copies.h"

union asc_l13d_fmatrix_config {
  uint64_t config = 0;
  struct {
    uint16_t l1_height;
    uint16_t l1_width;
    uint8_t padding_left_size;
    uint8_t padding_right_size;
    uint8_t padding_top_size;
    uint8_t padding_bottom_size;
  };
};

union asc_load3d_v2_config {
  uint64_t config = 0x10000;
  struct {
    uint64_t rpt_stride : 16;
    uint64_t rpt_time : 8;
    uint64_t rpt_mode : 1;
    uint64_t reserved2 : 39;
  };
};

namespace asctwin::c_api::inline ASCTWIN_ABI {

template <class T>
ASCTWIN_INLINE void Load(T* dst, const T* src, uint16_t first, uint8_t repeats, uint16_t src_stride,
                         uint16_t dst_gap) {
  cube::Load(At(dst), At(src), kDtypeOf<T>,
             AscendC::LoadData2DParams(first, repeats, src_stride, 0, dst_gap, false, 0));
}

template <bool kTransposes = false, class T>
ASCTWIN_INLINE void Load(T* dst, const T* src, uint16_t first_m, uint16_t first_k, uint8_t m_steps,
                         uint8_t k_steps, int16_t src_stride, uint16_t dst_stride) {
  cube::Load(At(dst), At(src), kDtypeOf<T>,
             AscendC::LoadData2DParamsV2(first_m, first_k, m_steps, k_steps, src_stride, dst_stride,
                                         kTransposes, 0));
}

template <class T>
ASCTWIN_INLINE void Load(T* dst, const T* src, uint16_t k, uint16_t m, uint16_t first_k,
                         uint16_t first_m, uint8_t stride_w, uint8_t stride_h, uint8_t filter_w,
                         uint8_t filter_h, uint8_t dilation_w, uint8_t dilation_h, bool wide_filter,
                         bool tall_filter, bool transposes, bool second_image, uint16_t channels) {
  cube::Load(At(dst), At(src), kDtypeOf<T>,
             cube::ImageParams{{},
                               0,
                               0,
                               channels,
                               k,
                               m,
                               first_k,
                               first_m,
                               stride_w,
                               stride_h,
                               filter_w,
                               filter_h,
                               dilation_w,
                               dilation_h,
                               transposes,
                               false,
                               wide_filter,
                               tall_filter,
                               second_image});
}

// The last two arguments mean one thing on a chip that can spread a square's source, and another
// elsewhere.
template <class T>
ASCTWIN_INLINE void LoadSquares(T* dst, const T* src, uint16_t first, uint8_t repeats,
                                uint16_t src_stride, uint16_t dst_gap, uint16_t seventh,
                                uint16_t eighth) {
  if (device::cube::Has(arch::CubeFeature::kSpreadTransposedLoad)) {
    return cube::Load(
        At(dst), At(src), kDtypeOf<T>,
        AscendC::LoadData2dTransposeParamsV2(first, repeats, src_stride, dst_gap, seventh, eighth));
  }
  cube::Load(
      At(dst), At(src), kDtypeOf<T>,
      AscendC::LoadData2dTransposeParams(first, repeats, src_stride, dst_gap, eighth, seventh));
}

ASCTWIN_INLINE void LoadSparse(int8_t* dst, const int8_t* src, const void* indices, uint16_t first,
                               uint8_t repeats) {
  cube::LoadSparse(At(dst), At(src), At(indices), first, repeats);
}

// `dst` is the address of their matrix, divided by 16.
ASCTWIN_INLINE void LoadScales(Space space, uint64_t dst, const fp8_e8m0_t* src, uint16_t first_x,
                               uint16_t first_y, uint8_t x_steps, uint8_t y_steps,
                               uint16_t src_stride, uint16_t dst_stride) {
  cube::LoadScales(AtNumber(space, dst, 16), At(src),
                   {first_x, first_y, x_steps, y_steps, src_stride, dst_stride});
}

ASCTWIN_INLINE void SetImage(const asc_l13d_fmatrix_config& image, AscendC::FmatrixMode which) {
  const uint8_t pads[] = {image.padding_left_size, image.padding_right_size, image.padding_top_size,
                          image.padding_bottom_size};
  AscendC::SetFmatrix(image.l1_height, image.l1_width, pads, which);
}

}  // namespace asctwin::c_api::inline ASCTWIN_ABI

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

ASCTWIN_C_CALL("", asc_copy_gm2l0a, c_api::Load)
ASCTWIN_C_CALL("", asc_copy_gm2l0b, c_api::Load)
ASCTWIN_C_CALL("", asc_copy_l12l0a, c_api::Load)
ASCTWIN_C_CALL("", asc_copy_l12l0b, c_api::Load)
ASCTWIN_C_CALL("", asc_copy_l12l0a_transpose, c_api::Load<true>)
ASCTWIN_C_CALL("", asc_copy_l12l0b_transpose, c_api::Load<true>)
ASCTWIN_C_CALL("asc_copy_l12l0a_trans", asc_copy_l12l0a_trans, c_api::LoadSquares)
ASCTWIN_C_CALL("", asc_copy_l12l0b_trans, c_api::LoadSquares)
ASCTWIN_C_CALL("asc_copy_l12l0b_sparse", asc_copy_l12l0b_sparse, c_api::LoadSparse)
ASCTWIN_C_NUMBERED_CALL("asc_copy_l12l0a_mx", asc_copy_l12l0a_mx, c_api::LoadScales,
                        arch::Space::kL0a, )
ASCTWIN_C_NUMBERED_CALL("asc_copy_l12l0b_mx", asc_copy_l12l0b_mx, c_api::LoadScales,
                        arch::Space::kL0b, )

ASCTWIN_INLINE void asc_set_l13d_fmatrix(const asc_l13d_fmatrix_config& config) {
  c_api::SetImage(config, AscendC::FmatrixMode::FMATRIX_LEFT);
}
ASCTWIN_INLINE void asc_set_l13d_fmatrix_b(const asc_l13d_fmatrix_config& config) {
  c_api::SetImage(config, AscendC::FmatrixMode::FMATRIX_RIGHT);
}
template <class T>
ASCTWIN_INLINE void asc_set_l13d_padding(T value) {
  AscendC::SetLoadDataPaddingValue(value);
}
ASCTWIN_INLINE void asc_set_l13d_rpt(const asc_load3d_v2_config& config) {
  AscendC::SetLoadDataRepeat(AscendC::LoadDataRepeatParam(config.rpt_stride, config.rpt_time,
                                                          config.rpt_mode, config.config >> 32));
}
ASCTWIN_INLINE void asc_set_l13d_size(uint64_t bytes) { AscendC::SetLoadDataBoundary(bytes); }

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
