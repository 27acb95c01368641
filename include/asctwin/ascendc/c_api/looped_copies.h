// The C spelling of the loops around a copy, and of the copy of up to five dimensions.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/c_api/copies.h"
#include "asctwin/ascendc/copies/data_copy.h"
#include "asctwin/device/core_variables.h"
#include "asctwin/device/dma.h"

inline constexpr uint64_t ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG_VALUE = 0;

union asc_ndim_pad_count_config {
  uint64_t config = ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG_VALUE;
  __extension__ struct {
    uint8_t loop1_lp_count, loop1_rp_count, loop2_lp_count, loop2_rp_count;
    uint8_t loop3_lp_count, loop3_rp_count, loop4_lp_count, loop4_rp_count;
  };
};

namespace asctwin::c_api::inline ASCTWIN_ABI {

// Changes two fields of the route's loops, and checks them all as SetLoopModePara does.
template <auto kFirst, auto kSecond>
ASCTWIN_API void SetLoopFields(AscendC::DataCopyMVType type, uint64_t first, uint64_t second) {
  ASCTWIN_ENTER();
  const bool inward = type == AscendC::DataCopyMVType::OUT_TO_UB;
  const device::LoopMode now = device::CurrentLoopMode(inward ? device::kGmToUb : device::kUbToGm);
  AscendC::LoopModeParams params;
  params.loop1Size = now.count[0];
  params.loop2Size = now.count[1];
  params.loop1SrcStride = now.from_pitch[0];
  params.loop1DstStride = now.to_pitch[0];
  params.loop2SrcStride = now.from_pitch[1];
  params.loop2DstStride = now.to_pitch[1];
  params.*kFirst = first;
  params.*kSecond = second;
  copies::SetLoopMode(type, params);
}

// What the setters leave for asc_ndim_copy_gm2ub.
struct NdRegisters {
  device::NdCopy::Dimension dimensions[device::kMaxNdDimensions];
  uint64_t pad_value;

  ASCTWIN_INLINE static NdRegisters& OfThisCore() {
    static constexpr char kKey = 0;
    return *static_cast<NdRegisters*>(device::CoreVariable(&kKey, sizeof(NdRegisters)));
  }
};

}  // namespace asctwin::c_api::inline ASCTWIN_ABI

namespace asctwin::intrinsics::inline ASCTWIN_ABI {

#define ASCTWIN_LOOP_SETTER(name, type, first, second)                                       \
  ASCTWIN_INLINE void name(uint64_t first, uint64_t second) {                                \
    c_api::SetLoopFields<&AscendC::LoopModeParams::first, &AscendC::LoopModeParams::second>( \
        AscendC::DataCopyMVType::type, first, second);                                       \
  }
ASCTWIN_LOOP_SETTER(asc_set_gm2ub_loop_size, OUT_TO_UB, loop1Size, loop2Size)
ASCTWIN_LOOP_SETTER(asc_set_gm2ub_loop1_stride, OUT_TO_UB, loop1SrcStride, loop1DstStride)
ASCTWIN_LOOP_SETTER(asc_set_gm2ub_loop2_stride, OUT_TO_UB, loop2SrcStride, loop2DstStride)
ASCTWIN_LOOP_SETTER(asc_set_ub2gm_loop_size, UB_TO_OUT, loop1Size, loop2Size)
ASCTWIN_LOOP_SETTER(asc_set_ub2gm_loop1_stride, UB_TO_OUT, loop1SrcStride, loop1DstStride)
ASCTWIN_LOOP_SETTER(asc_set_ub2gm_loop2_stride, UB_TO_OUT, loop2SrcStride, loop2DstStride)
#undef ASCTWIN_LOOP_SETTER

ASCTWIN_INLINE void asc_set_gm2ub_pad(uint32_t code) { AscendC::SetPadValue(code); }

#define ASCTWIN_ND_STRIDES(axis)                                                                \
  ASCTWIN_API void asc_set_ndim_loop##axis##_stride(uint64_t dst_stride, uint64_t src_stride) { \
    ASCTWIN_ENTER();                                                                            \
    device::NdCopy::Dimension& dimension = c_api::NdRegisters::OfThisCore().dimensions[axis];   \
    dimension.to_pitch = static_cast<int64_t>(dst_stride);                                      \
    dimension.from_pitch = static_cast<int64_t>(src_stride);                                    \
  }
ASCTWIN_ND_STRIDES(0)
ASCTWIN_ND_STRIDES(1)
ASCTWIN_ND_STRIDES(2)
ASCTWIN_ND_STRIDES(3)
ASCTWIN_ND_STRIDES(4)
#undef ASCTWIN_ND_STRIDES

ASCTWIN_API void asc_set_ndim_pad_count(const asc_ndim_pad_count_config& counts) {
  ASCTWIN_ENTER();
  c_api::NdRegisters& registers = c_api::NdRegisters::OfThisCore();
  for (int axis = 1; axis < device::kMaxNdDimensions; ++axis) {
    const uint64_t pair = counts.config >> 16 * (axis - 1);
    registers.dimensions[axis].left_padding = static_cast<uint8_t>(pair);
    registers.dimensions[axis].right_padding = static_cast<uint8_t>(pair >> 8);
  }
}

template <class T>
ASCTWIN_API void asc_set_ndim_pad_value(T value) {
  ASCTWIN_ENTER();
  c_api::NdRegisters::OfThisCore().pad_value = CodeOf(value);
}

template <class T, c_api::CacheMode<asc_load_l2_cache_mode> Mode>
ASCTWIN_API void asc_ndim_copy_gm2ub(T* dst, const T* src, uint32_t size0, uint32_t size1,
                                     uint32_t size2, uint32_t size3, uint32_t size4,
                                     uint8_t left_padding, uint8_t right_padding,
                                     bool pads_with_constant, Mode cache) {
  ASCTWIN_ENTER();
  const c_api::Unsynchronized unsynchronized;
  const c_api::NdRegisters& registers = c_api::NdRegisters::OfThisCore();
  device::NdCopy copy{{reinterpret_cast<uint8_t*>(dst)},
                      c_api::InGm(src, cache),
                      sizeof(T),
                      device::kMaxNdDimensions};
  const uint32_t sizes[] = {size0, size1, size2, size3, size4};
  for (int axis = 0; axis < copy.rank; ++axis) {
    copy.dimensions[axis] = registers.dimensions[axis];
    copy.dimensions[axis].size = sizes[axis];
  }
  copy.dimensions[0].left_padding = left_padding;
  copy.dimensions[0].right_padding = right_padding;
  copy.pad_with_nearest = !pads_with_constant;
  copy.pad_value = registers.pad_value;
  copies::CopyNd(copy);
}

}  // namespace asctwin::intrinsics::inline ASCTWIN_ABI
