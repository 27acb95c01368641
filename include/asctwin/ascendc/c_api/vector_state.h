// The C spelling of the vector unit's mask, compare, scale and result registers.
#pragma once

#include "asctwin/ascendc/c_api/spelling.h"
#include "asctwin/ascendc/tensor_ops/on_pointers.h"

inline constexpr int ASC_VDEQ_SIZE = AscendC::VDEQ_TENSOR_SIZE;

namespace asctwin::intrinsics::inline ASCTWIN_ABI {

ASCTWIN_INLINE void asc_set_mask_count() { AscendC::SetMaskCount(); }
ASCTWIN_INLINE void asc_set_mask_norm() { AscendC::SetMaskNorm(); }
ASCTWIN_INLINE void asc_set_vector_mask(uint64_t high, uint64_t low) {
  AscendC::SetVectorMask<void>(high, low);
}

template <class T>
ASCTWIN_API void asc_set_cmp_mask(T* src) {
  ASCTWIN_ENTER();
  const c_api::Unsynchronized unsynchronized;
  on_pointers::LoadCompareMask(src);
}
template <class T>
ASCTWIN_API void asc_get_cmp_mask(T* dst) {
  ASCTWIN_ENTER();
  const c_api::Unsynchronized unsynchronized;
  on_pointers::StoreCompareMask(dst);
}

ASCTWIN_INLINE void asc_set_deq_scale(half scale) { AscendC::SetDeqScale(scale); }
ASCTWIN_INLINE void asc_set_deq_scale(float scale, int16_t offset, bool is_signed) {
  AscendC::SetDeqScale(scale, offset, is_signed);
}
template <class T>
ASCTWIN_INLINE void asc_set_deq_scale(T* table, const float* scales, const int16_t* offsets,
                                      const bool* are_signed) {
  AscendC::SetDeqScale(on_pointers::Tensor(table), {scales, offsets, are_signed});
}

ASCTWIN_API int64_t asc_get_rsvd_count() { return device::CurrentCore().vector.kept_elements; }

// Of the last reduction by repeat, whichever extreme that looked for.
template <class T>
ASCTWIN_API void asc_get_reduce_max_cnt(T& value, uint32_t& index) {
  const device::VectorState& state = device::CurrentCore().vector;
  value = FromCode<T>(state.last_reduction);
  index = state.last_extreme_index;
}
template <class T>
ASCTWIN_INLINE void asc_get_reduce_min_cnt(T& value, uint32_t& index) {
  asc_get_reduce_max_cnt(value, index);
}

}  // namespace asctwin::intrinsics::inline ASCTWIN_ABI
