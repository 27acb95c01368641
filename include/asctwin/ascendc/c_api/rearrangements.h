// The C spelling of sorting and transposing in UB.
#pragma once

#include "asctwin/ascendc/c_api/spelling.h"
#include "asctwin/ascendc/tensor_ops/on_pointers.h"

inline constexpr int ASC_C_API_MRGSORT_ELEMENT_LEN = AscendC::MRG_SORT_ELEMENT_LEN;

// Each of these registers holds the addresses of 8 blocks, and a transposition takes two in a row.
enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

namespace asctwin::c_api::inline ASCTWIN_ABI {

template <class T>
ASCTWIN_INLINE void Merge(T* dst, T* const* lists, uint8_t repeats, uint16_t first, uint16_t second,
                          uint16_t third, uint16_t fourth, bool stop_when_one_is_empty,
                          uint8_t valid_bits) {
  using on_pointers::Tensor;
  const uint16_t lengths[] = {first, second, third, fourth};
  AscendC::MrgSort(Tensor(dst),
                   {Tensor(lists[0]), Tensor(lists[1]), Tensor(lists[2]), Tensor(lists[3])},
                   {lengths, stop_when_one_is_empty, valid_bits, repeats});
}

template <class T>
ASCTWIN_INLINE void TransposeBlocks(ub_addr8_t dst, ub_addr8_t src, uint8_t repeats,
                                    uint16_t dst_stride, uint16_t src_stride, bool dst_high = false,
                                    bool src_high = false) {
  RequireInRange("the result's address register", dst, VA0, VA6);
  RequireInRange("the source's address register", src, VA0, VA6);
  const Unsynchronized unsynchronized;
  const uint32_t* const offsets = device::CurrentCore().vector.block_addresses;
  uint8_t* const ub = device::CurrentCore().ub().base;
  vec::TransposeBlocks<T>({dst_high, src_high, repeats, dst_stride, src_stride},
                          [&](int i, auto& to, auto& from) ASCTWIN_LAMBDA {
                            to.address = ub + offsets[8 * dst + i];
                            from.address = ub + offsets[8 * src + i];
                          });
}

}  // namespace asctwin::c_api::inline ASCTWIN_ABI

namespace asctwin::intrinsics::inline ASCTWIN_ABI {

ASCTWIN_C_CALL("", asc_bitsort, on_pointers::Sort32)
ASCTWIN_C_CALL("", asc_mrgsort4, c_api::Merge)
ASCTWIN_C_CALL("", asc_transpose, on_pointers::Transpose)

ASCTWIN_INLINE void asc_get_vms4_sr(uint16_t* taken) {
  AscendC::GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
}

template <class T>
ASCTWIN_API void asc_set_va_reg(ub_addr8_t name, T* const* addresses) {
  device::Core& core = device::CurrentCore();
  for (int i = 0; i < 8; ++i)
    core.vector.block_addresses[8 * name + i] = core.ub().OffsetOf(addresses[i]);
}

#define ASCTWIN_TRANSPOSITION(name, Code)                                      \
  template <class... Rest>                                                     \
  ASCTWIN_API void name(ub_addr8_t dst, ub_addr8_t src, Rest... rest) {        \
    ASCTWIN_ENTER();                                                           \
    c_api::TransposeBlocks<Code>(dst, src, rest...);                           \
  }                                                                            \
  template <class... Rest>                                                     \
  ASCTWIN_API void name##_sync(ub_addr8_t dst, ub_addr8_t src, Rest... rest) { \
    ASCTWIN_ENTER();                                                           \
    name(dst, src, rest...);                                                   \
    AscendC::PipeBarrier<PIPE_ALL>();                                          \
  }
ASCTWIN_TRANSPOSITION(asc_transto5hd_b8, uint8_t)
ASCTWIN_TRANSPOSITION(asc_transto5hd_b16, uint16_t)
ASCTWIN_TRANSPOSITION(asc_transto5hd_b32, uint32_t)
#undef ASCTWIN_TRANSPOSITION

}  // namespace asctwin::intrinsics::inline ASCTWIN_ABI
