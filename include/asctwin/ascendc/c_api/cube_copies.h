// The C spelling of the copies into L1 and out of it, other than those to L0A and L0B.
#pragma once

#include "asctwin/ascendc/c_api/copies.h"
#include "asctwin/ascendc/c_api/spelling.h"
#include "asctwin/ascendc/copies/on_pointers.h"
#include "asctwin/ascendc/cube/copies.h"
#include "asctwin/ascendc/cube/loads.h"
#include "asctwin/device/cube/registers.h"
#include "asctwin/device/cube/rules.h"

// A block is 32 bytes in L1, and a fractal in L0A and L0B.
union asc_fill_value_config {
  uint64_t config = 0;
  struct {
    uint64_t repeat : 15;
    uint64_t reserved1 : 1;
    uint64_t blk_num : 15;
    uint64_t reserved2 : 1;
    uint64_t dst_gap : 15;
    uint64_t reserved3 : 17;
  };
};

namespace asctwin::c_api::inline ASCTWIN_ABI {

using arch::Space, device::cube::CurrentRegisters, on_pointers::At, on_pointers::AtNumber;

inline constexpr device::Route kGmToL1{Space::kGm, Space::kL1};

ASCTWIN_INLINE void CopyToL1(void* dst, const void* src, uint32_t bytes) {
  on_pointers::CopyBlocks(kGmToL1, dst, src, bytes);
}

// The pointers' type says whether the four numbers count blocks or fractals.
template <class T>
ASCTWIN_INLINE void CopyToL1(T* dst, const void* src, uint16_t first, uint16_t second,
                             uint16_t third, uint16_t dst_gap) {
  if constexpr (std::is_void_v<T>) {
    on_pointers::CopyBlocks(kGmToL1, dst, src, first, second, third, dst_gap);
  } else {
    cube::Load(At(dst), At(src), kDtypeOf<T>,
               AscendC::LoadData2DParams(first, second, third, 0, dst_gap, false, 0));
  }
}

// Here strides lie between the starts of runs.
ASCTWIN_INLINE void CopyToL1(void* dst, const void* src, uint32_t runs, uint32_t blocks,
                             uint8_t padding_mode, int64_t src_stride, uint32_t dst_stride) {
  ASCTWIN_NEEDS("asc_copy_gm2l1 with pad_func_mode");
  if (padding_mode != 0)
    device::Fail(device::Fault::kUnsupported, "asctwin does not model pad_func_mode");
  cube::Copy({kGmToL1, At(dst), At(src), blocks * kUbBlockBytes, runs, dst_stride * kUbBlockBytes,
              src_stride * kUbBlockBytes});
}

template <class T>
ASCTWIN_INLINE void CopyPaddedToL1(T* dst, const T* src, uint32_t runs, uint32_t bytes,
                                   uint8_t left, uint8_t right, bool uses_value, uint8_t cache,
                                   int64_t src_stride, uint32_t dst_stride) {
  constexpr int32_t kBytes = sizeof(T);
  const device::cube::Registers& registers = CurrentRegisters();
  const device::Padding padding{kBytes,
                                left * kBytes,
                                right * kBytes,
                                uses_value || left + right != 0,
                                registers.l1_padding,
                                dst_stride == bytes && left + right == 0};
  RequireInRange("the copy's left padding in bytes", padding.left_bytes, 0, kUbBlockBytes);
  RequireInRange("the copy's right padding in bytes", padding.right_bytes, 0, kUbBlockBytes);
  const device::LoopMode& loops = registers.l1_loops;
  for (int64_t outer = 0; outer < loops.count[1]; ++outer) {
    for (int64_t inner = 0; inner < loops.count[0]; ++inner) {
      device::CopyPadded(
          {kGmToL1, Offset(At(dst), outer * loops.to_pitch[1] + inner * loops.to_pitch[0]),
           Offset(InGm(src, cache), outer * loops.from_pitch[1] + inner * loops.from_pitch[0]),
           bytes, runs, dst_stride, src_stride},
          padding);
    }
  }
}

// The source's strides count bytes. Those in L1 are asc_set_gm2l1_nz_para's, and count blocks.
template <class T>
ASCTWIN_INLINE void CopyToColumns(bool column_major, T* dst, const T* src, uint64_t stride,
                                  uint8_t cache, uint16_t rows, uint32_t columns,
                                  uint64_t matrix_stride, bool small_columns) {
  ASCTWIN_NEEDS("asc_set_gm2l1_nz_para");
  const uint64_t layout = CurrentRegisters().nz_layout;
  cube::CopyToColumns(
      At(dst), InGm(src, cache),
      AscendC::Nd2NzParams(layout, rows, columns, matrix_stride / sizeof(T), stride / sizeof(T),
                           layout >> 32, layout >> 16, (layout >> 48) * kUbBlockBytes / sizeof(T)),
      {sizeof(T), column_major, small_columns && columns <= 4});
}

template <class T>
ASCTWIN_INLINE void CopyToColumns(bool column_major, T* dst, const T* src, uint16_t matrices,
                                  uint16_t rows, uint16_t columns, uint16_t matrix_stride,
                                  uint16_t stride, uint16_t dst_column_stride,
                                  uint16_t dst_row_stride, uint16_t dst_matrix_stride) {
  cube::CopyToColumns(At(dst), At(src),
                      {matrices, rows, columns, matrix_stride, stride, dst_column_stride,
                       dst_row_stride, dst_matrix_stride},
                      {sizeof(T), column_major});
}

ASCTWIN_INLINE void CopyL1ToUb(void* dst, const void* src, bool second_core, uint16_t runs,
                               uint16_t blocks, uint16_t src_gap, uint16_t dst_gap) {
  cube::CopyBlocks({Space::kL1, Space::kUb}, At(dst), At(src), {runs, blocks, src_gap, dst_gap},
                   second_core);
}

ASCTWIN_INLINE void CopyBias(uint64_t dst, const void* src, uint32_t bytes) {
  copies::CopyContiguous({Space::kL1, Space::kBias}, AtNumber(Space::kBias, dst), At(src), bytes,
                         1);
}

template <class T>
ASCTWIN_INLINE void CopyBias(uint64_t dst, const T* src, uint16_t widens, uint16_t runs,
                             uint16_t blocks, uint16_t src_gap, uint16_t dst_gap) {
  const device::Endpoint to = AtNumber(Space::kBias, dst);
  const AscendC::DataCopyParams params(runs, blocks, src_gap, dst_gap);
  if (widens == 0) return cube::CopyBlocks({Space::kL1, Space::kBias}, to, At(src), params);
  cube::CopyWidened(to, At(src), params,
                    std::is_same_v<T, bfloat16_t> ? Dtype::kBf16 : Dtype::kF16);
}

ASCTWIN_INLINE void CopyParameters(void* dst, const void* src, uint32_t bytes) {
  on_pointers::CopyBlocks({Space::kL1, Space::kFixpipe}, dst, src, bytes);
}

ASCTWIN_INLINE void CopyParameters(void* dst, const void* src, uint16_t runs, uint16_t blocks,
                                   uint16_t src_gap, uint16_t dst_gap) {
  const int64_t block = device::cube::Rules().scale_block_bytes, bytes = blocks * block;
  cube::Copy({{Space::kL1, Space::kFixpipe},
              At(dst),
              At(src),
              bytes,
              runs,
              bytes + dst_gap * block,
              bytes + src_gap * kUbBlockBytes});
}

// It repeats the value's bits, whatever the pointer's type.
template <class Value>
ASCTWIN_INLINE void Fill(void* dst, Value value, const asc_fill_value_config& config) {
  static_assert(sizeof(Value) <= 4, "the value is a half, a bfloat16_t or a uint32_t");
  cube::Fill(At(dst), config.repeat, config.blk_num, config.dst_gap, CodeOf(value), sizeof(Value));
}

ASCTWIN_INLINE void SetL1LoopStrides(int loop, int64_t src_stride, int64_t dst_stride) {
  CurrentRegisters().l1_loops.from_pitch[loop] = src_stride;
  CurrentRegisters().l1_loops.to_pitch[loop] = dst_stride;
}

}  // namespace asctwin::c_api::inline ASCTWIN_ABI

// As ASCTWIN_C_CALL, for a destination that is a number.
#define ASCTWIN_C_NUMBERED_CALL(api, name, function, ...)    \
  template <class... Rest>                                   \
  ASCTWIN_API void name(uint64_t dst, Rest... rest) {        \
    ASCTWIN_ENTER();                                         \
    ASCTWIN_NEEDS(api);                                      \
    function(__VA_ARGS__ dst, rest...);                      \
  }                                                          \
  template <class... Rest>                                   \
  ASCTWIN_API void name##_sync(uint64_t dst, Rest... rest) { \
    ASCTWIN_ENTER();                                         \
    name(dst, rest...);                                      \
    ::AscendC::PipeBarrier<PIPE_ALL>();                      \
  }

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

ASCTWIN_C_CALL("", asc_copy_gm2l1, c_api::CopyToL1)
ASCTWIN_C_CALL("asc_copy_gm2l1_align", asc_copy_gm2l1_align, c_api::CopyPaddedToL1)
ASCTWIN_C_CALL("", asc_copy_gm2l1_nd2nz, c_api::CopyToColumns, /*column_major=*/false, )
ASCTWIN_C_CALL("", asc_copy_gm2l1_dn2nz, c_api::CopyToColumns, /*column_major=*/true, )
ASCTWIN_C_CALL("", asc_copy_ub2l1, on_pointers::CopyBlocks, device::kUbToUb, )
ASCTWIN_C_CALL("", asc_copy_l12ub, c_api::CopyL1ToUb)
ASCTWIN_C_CALL("", asc_copy_l12gm, on_pointers::CopyBlocks, device::kUbToGm, )
ASCTWIN_C_CALL("", asc_copy_l12fb, c_api::CopyParameters)
ASCTWIN_C_NUMBERED_CALL("", asc_copy_l12bt, c_api::CopyBias)
ASCTWIN_C_CALL("", asc_fill_l1, c_api::Fill)
ASCTWIN_C_CALL("", asc_fill_l0a, c_api::Fill)
ASCTWIN_C_CALL("", asc_fill_l0b, c_api::Fill)

// From the lowest 16 bits up: the matrices, and the strides of rows, of columns and of matrices.
ASCTWIN_INLINE void asc_set_gm2l1_nz_para(uint64_t config) {
  c_api::CurrentRegisters().nz_layout = config;
}

// These four steer asc_copy_gm2l1_align. Strides count bytes.
ASCTWIN_INLINE void asc_set_gm2l1_pad(uint32_t value) {
  c_api::CurrentRegisters().l1_padding = value;
}
ASCTWIN_INLINE void asc_set_gm2l1_loop_size(int64_t inner, int64_t outer) {
  c_api::CurrentRegisters().l1_loops.count[0] = inner;
  c_api::CurrentRegisters().l1_loops.count[1] = outer;
}
ASCTWIN_INLINE void asc_set_gm2l1_loop1_stride(int64_t src_stride, int64_t dst_stride) {
  c_api::SetL1LoopStrides(0, src_stride, dst_stride);
}
ASCTWIN_INLINE void asc_set_gm2l1_loop2_stride(int64_t src_stride, int64_t dst_stride) {
  c_api::SetL1LoopStrides(1, src_stride, dst_stride);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
