// The compiler's built-ins for the cube unit and for the flags between cores. Each acts as the
// documented function that it stands for.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/compat/core_builtins.h"
#include "asctwin/ascendc/copies/on_pointers.h"
#include "asctwin/ascendc/cube/loads.h"

namespace asctwin::intrinsics::inline ASCTWIN_ABI {

ASCTWIN_API void ffts_cross_core_sync(pipe_t pipe, uint64_t message) {
  ASCTWIN_ENTER();
  core_sync::SetCrossCoreFlag(message >> 4 & 3, c_api::SinglePipe(pipe), message >> 8 & 15);
}
ASCTWIN_API void wait_flag_dev(int64_t id) {
  ASCTWIN_ENTER();
  core_sync::AwaitCrossCoreFlag(0, device::Pipe::kScalar, id);
}
ASCTWIN_INLINE void set_ffts_base_addr(uint64_t address) { AscendC::SetSyncBaseAddr(address); }
ASCTWIN_INLINE void icache_preload(int64_t length) { AscendC::ICachePreLoad(length); }

// The first is for 4-bit operands. The second takes the address of their matrix, divided by 16.
#define ASCTWIN_OPERAND_LOADS(name, space)                                                      \
  template <class T>                                                                            \
  ASCTWIN_API void name##_s4(T* dst, const T* src, uint16_t first_m, uint16_t first_k,          \
                             uint8_t m_steps, uint8_t k_steps, int16_t src_stride,              \
                             uint16_t dst_stride, bool transposes) {                            \
    ASCTWIN_ENTER();                                                                            \
    cube::Load(on_pointers::At(dst), on_pointers::At(src), kDtypeOf<T>,                         \
               AscendC::LoadData2DParamsV2(first_m, first_k, m_steps, k_steps, src_stride,      \
                                           dst_stride, transposes, 0));                         \
  }                                                                                             \
  ASCTWIN_API void name##_mx(uint64_t dst, const void* src, uint16_t first_x, uint16_t first_y, \
                             uint8_t x_steps, uint8_t y_steps, uint16_t src_stride,             \
                             uint16_t dst_stride) {                                             \
    ASCTWIN_ENTER();                                                                            \
    cube::LoadScales(on_pointers::AtNumber(arch::Space::space, dst, 16), on_pointers::At(src),  \
                     {first_x, first_y, x_steps, y_steps, src_stride, dst_stride});             \
  }
ASCTWIN_OPERAND_LOADS(load_cbuf_to_ca, kL0a)
ASCTWIN_OPERAND_LOADS(load_cbuf_to_cb, kL0b)
#undef ASCTWIN_OPERAND_LOADS

}  // namespace asctwin::intrinsics::inline ASCTWIN_ABI
