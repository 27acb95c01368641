// The C spelling of copies between GM and UB. Lengths count bytes, and a stride is the bytes
// between the starts of two runs.
#pragma once

#include "asctwin/ascendc/c_api/sync.h"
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

template <class T>
ASCTWIN_INLINE device::BlockCopy Runs(device::Route route, T* to, const T* from, int64_t count,
                                      int64_t bytes, int64_t to_pitch, int64_t from_pitch) {
  RequireInRange("the copy's n_burst", count, 1, device::CurrentChip().copies.runs);
  RequireInRange("the copy's len_burst", bytes, 1, device::CurrentChip().copies.run_bytes);
  const int64_t ub_pitch = route == device::kGmToUb ? to_pitch : from_pitch;
  if (ub_pitch != bytes && ub_pitch % kUbBlockBytes != 0) {
    device::Complain(device::Severity::kError, device::Fault::kMisaligned,
                     "the copy's stride in UB is %d bytes; expected len_burst or a multiple of 32",
                     static_cast<int>(ub_pitch));
  }
  return {route,
          {reinterpret_cast<uint8_t*>(to)},
          {reinterpret_cast<uint8_t*>(const_cast<T*>(from))},
          bytes,
          count,
          to_pitch,
          from_pitch,
          sizeof(T)};
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::c_api

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

// Padding is SetPadValue's value if the kernel gave one, and otherwise has no defined value.
template <class T, c_api::CacheMode<asc_load_l2_cache_mode> Mode>
ASCTWIN_API void asc_copy_gm2ub_align(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst,
                                      uint8_t left_padding, uint8_t right_padding,
                                      bool /*constant_pad*/, Mode /*cache*/, uint64_t src_stride,
                                      uint32_t dst_stride) {
  ASCTWIN_ENTER();
  constexpr int32_t kBytes = sizeof(T);
  const device::Padding padding{
      .element_bytes = kBytes,
      .left_bytes = left_padding * kBytes,
      .right_bytes = right_padding * kBytes,
      .compact = dst_stride == len_burst && left_padding + right_padding == 0};
  RequireInRange("the copy's left padding in bytes", padding.left_bytes, 0, kUbBlockBytes);
  RequireInRange("the copy's right padding in bytes", padding.right_bytes, 0, kUbBlockBytes);
  device::CopyPadded(
      c_api::Runs(device::kGmToUb, dst, src, n_burst, len_burst, dst_stride, src_stride), padding);
}

template <class T, c_api::CacheMode<asc_store_l2_cache_mode> Mode>
ASCTWIN_API void asc_copy_ub2gm_align(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst,
                                      Mode /*cache*/, uint64_t dst_stride, uint32_t src_stride) {
  ASCTWIN_ENTER();
  device::Copy(c_api::Runs(device::kUbToGm, dst, src, n_burst, len_burst, dst_stride, src_stride));
}

template <class T>
ASCTWIN_INLINE void asc_copy_gm2ub_align(T* dst, const T* src, uint32_t bytes) {
  asc_copy_gm2ub_align(dst, src, 1, bytes, 0, 0, false, 0, 0, 0);
}

template <class T>
ASCTWIN_INLINE void asc_copy_ub2gm_align(T* dst, const T* src, uint32_t bytes) {
  asc_copy_ub2gm_align(dst, src, 1, bytes, 0, 0, 0);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
