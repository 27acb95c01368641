// The C spelling of copies between GM and UB. Lengths count bytes, and a stride is the bytes
// between the starts of two runs.
#pragma once

#include "asctwin/ascendc/c_api/spelling.h"
#include "asctwin/ascendc/c_api/sync.h"
#include "asctwin/ascendc/copies/on_pointers.h"
#include "asctwin/ascendc/memory/atomics.h"
#include "asctwin/device/dma.h"

enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN,
  NOTALLOC_DROP,
};

enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4,
};

namespace asctwin::c_api {

// Older code gives the number in place of the enum.
template <class T, class Enum>
concept CacheMode = std::is_same_v<T, Enum> || std::is_integral_v<T>;

inline namespace ASCTWIN_ABI {

// An address in GM with its cache mode, of a load or a store.
template <class Mode>
ASCTWIN_INLINE device::Endpoint InGm(const void* address, Mode cache) {
  constexpr int kFirstUncached = static_cast<int>(asc_load_l2_cache_mode::NOTALLOC_KEEP);
  return {static_cast<uint8_t*>(const_cast<void*>(address)),
          {.skips_l2 = static_cast<int>(cache) >= kFirstUncached}};
}

template <class T>
ASCTWIN_INLINE device::BlockCopy Runs(device::Route route, const device::Endpoint& to,
                                      const device::Endpoint& from, int64_t count, int64_t bytes,
                                      int64_t to_pitch, int64_t from_pitch) {
  RequireInRange("the copy's n_burst", count, 1, device::CurrentChip().copies.runs);
  RequireInRange("the copy's len_burst", bytes, 1, device::CurrentChip().copies.run_bytes);
  const int64_t ub_pitch = route == device::kGmToUb ? to_pitch : from_pitch;
  if (ub_pitch != bytes && ub_pitch % kUbBlockBytes != 0) {
    device::Complain(device::Severity::kError, device::Fault::kMisaligned,
                     "the copy's stride in UB is %d bytes; expected len_burst or a multiple of 32",
                     static_cast<int>(ub_pitch));
  }
  return {route, to, from, bytes, count, to_pitch, from_pitch, sizeof(T)};
}

// Padding is SetPadValue's value if the kernel gave one, and otherwise has no defined value.
template <class T, CacheMode<asc_load_l2_cache_mode> Mode>
ASCTWIN_INLINE void CopyIn(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst,
                           uint8_t left_padding, uint8_t right_padding, bool /*constant_pad*/,
                           Mode cache, uint64_t src_stride, uint32_t dst_stride) {
  constexpr int32_t kBytes = sizeof(T);
  const device::Padding padding{
      .element_bytes = kBytes,
      .left_bytes = left_padding * kBytes,
      .right_bytes = right_padding * kBytes,
      .compact = dst_stride == len_burst && left_padding + right_padding == 0};
  RequireInRange("the copy's left padding in bytes", padding.left_bytes, 0, kUbBlockBytes);
  RequireInRange("the copy's right padding in bytes", padding.right_bytes, 0, kUbBlockBytes);
  device::CopyPadded(Runs<T>(device::kGmToUb, {reinterpret_cast<uint8_t*>(dst)}, InGm(src, cache),
                             n_burst, len_burst, dst_stride, src_stride),
                     padding);
}

template <class T, CacheMode<asc_store_l2_cache_mode> Mode>
ASCTWIN_INLINE void CopyOut(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst, Mode cache,
                            uint64_t dst_stride, uint32_t src_stride) {
  device::Copy(Runs<T>(device::kUbToGm, InGm(dst, cache),
                       {reinterpret_cast<uint8_t*>(const_cast<T*>(src))}, n_burst, len_burst,
                       dst_stride, src_stride));
}

// These two have gaps in place of strides.
template <class T>
ASCTWIN_INLINE void CopyIn(T* dst, const T* src, uint16_t runs, uint32_t bytes, uint8_t left,
                           uint8_t right, uint32_t src_gap, uint32_t dst_gap) {
  on_pointers::CopyPadded(device::kGmToUb, sizeof(T), dst, src, runs, bytes, left, right, src_gap,
                          dst_gap);
}
template <class T>
ASCTWIN_INLINE void CopyOut(T* dst, const T* src, uint16_t runs, uint32_t bytes, uint8_t left,
                            uint8_t right, uint32_t src_gap, uint32_t dst_gap) {
  on_pointers::CopyPadded(device::kUbToGm, sizeof(T), dst, src, runs, bytes, left, right, src_gap,
                          dst_gap);
}

template <class T>
ASCTWIN_INLINE void CopyIn(T* dst, const T* src, uint32_t bytes) {
  CopyIn(dst, src, 1, bytes, 0, 0, false, 0, 0, 0);
}

template <class T>
ASCTWIN_INLINE void CopyOut(T* dst, const T* src, uint32_t bytes) {
  CopyOut(dst, src, 1, bytes, 0, 0, 0);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::c_api

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

ASCTWIN_C_CALL("", asc_copy_gm2ub, on_pointers::CopyBlocks, device::kGmToUb, )
ASCTWIN_C_CALL("", asc_copy_ub2gm, on_pointers::CopyBlocks, device::kUbToGm, )
ASCTWIN_C_CALL("", asc_copy_ub2ub, on_pointers::CopyBlocks, device::kUbToUb, )
ASCTWIN_C_CALL("", asc_copy_gm2ub_align, c_api::CopyIn)
ASCTWIN_C_CALL("", asc_copy_ub2gm_align, c_api::CopyOut)

template <class T>
ASCTWIN_INLINE void asc_set_copy_pad_val(T value) {
  AscendC::SetPadValue(value);
}

// Later copies to GM combine with what is there.
#define ASCTWIN_ATOMIC_MODES(suffix, T)                                             \
  ASCTWIN_INLINE void asc_set_atomic_add_##suffix() { AscendC::SetAtomicAdd<T>(); } \
  ASCTWIN_INLINE void asc_set_atomic_max_##suffix() { AscendC::SetAtomicMax<T>(); } \
  ASCTWIN_INLINE void asc_set_atomic_min_##suffix() { AscendC::SetAtomicMin<T>(); }
ASCTWIN_ATOMIC_MODES(int8, int8_t)
ASCTWIN_ATOMIC_MODES(int16, int16_t)
ASCTWIN_ATOMIC_MODES(int, int32_t)
ASCTWIN_ATOMIC_MODES(float16, half)
ASCTWIN_ATOMIC_MODES(bfloat, bfloat16_t)
ASCTWIN_ATOMIC_MODES(float, float)
#undef ASCTWIN_ATOMIC_MODES
ASCTWIN_INLINE void asc_set_atomic_none() { AscendC::DisableDmaAtomic(); }

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
