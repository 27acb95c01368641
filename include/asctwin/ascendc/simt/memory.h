// Loads and stores with cache hints, and questions about address spaces. Every load sees the
// latest store, and the checker reports one that might not on the card.
#pragma once

#include <cstddef>

#include "asctwin/ascendc/simt/builtins.h"

enum L1CacheType : uint32_t { NON_CACHEABLE = 0, CACHEABLE = 1 };
enum class LD_L2CacheType : uint32_t { L2_CACHE_HINT_NORMAL_FV = 0 };
enum class ST_L2CacheType : uint32_t { L2_CACHE_HINT_NORMAL_FV = 0 };

namespace asctwin::simt {
inline namespace ASCTWIN_ABI {

// A kernel refreshes its cache when it expects another core's write. Null is every line.
ASCTWIN_API_INLINE void InvalidateCache([[maybe_unused]] const volatile void* address) {
  ASCTWIN_ENTER();
  if constexpr (kChecked) device::InvalidateThreadCache(const_cast<const void*>(address));
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  SpendTurn(kNothingChanged);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::simt

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

// A load that bypasses the core's cache is a way to wait for another core.
template <class T>
ASCTWIN_API_INLINE std::remove_cv_t<T> asc_ldcg(T* address) {
  ASCTWIN_ENTER();
  simt::SpendTurn(simt::kOrdinaryAccess);
  ASCTWIN_TRACE(Value, device::AccessKind::kRead,
                {.address = const_cast<const std::remove_cv_t<T>*>(address),
                 .bytes = sizeof(T),
                 .alignment = alignof(T) < 4 ? alignof(T) : 4,
                 .signals = std::is_volatile_v<T>,
                 .path = device::CachePath::kBypass});
  return *address;
}

template <LD_L2CacheType kL2 = LD_L2CacheType::L2_CACHE_HINT_NORMAL_FV,
          L1CacheType kL1 = NON_CACHEABLE, class T>
ASCTWIN_INLINE std::remove_cv_t<T> __ldg(T* address) {
  if constexpr (kL1 == NON_CACHEABLE) return asc_ldcg(address);
  return *address;
}

template <ST_L2CacheType kL2 = ST_L2CacheType::L2_CACHE_HINT_NORMAL_FV,
          L1CacheType kL1 = NON_CACHEABLE, class T>
ASCTWIN_INLINE void __stg(T* address, std::type_identity_t<T> value) {
  *address = value;
}

template <class T>
ASCTWIN_INLINE std::remove_cv_t<T> asc_ldca(T* address) {
  return __ldg<LD_L2CacheType::L2_CACHE_HINT_NORMAL_FV, CACHEABLE>(address);
}

template <class T>
ASCTWIN_INLINE void asc_stcg(T* address, std::type_identity_t<T> value) {
  __stg(address, value);
}

template <class T>
ASCTWIN_INLINE void asc_stwt(T* address, std::type_identity_t<T> value) {
  __stg<ST_L2CacheType::L2_CACHE_HINT_NORMAL_FV, CACHEABLE>(address, value);
}

ASCTWIN_INLINE void asc_dcci_single(const volatile void* address) {
  simt::InvalidateCache(address);
}
ASCTWIN_INLINE void asc_dcci_entire(const volatile void* /*address*/) {
  simt::InvalidateCache(nullptr);
}
ASCTWIN_INLINE void __builtin_cce_dcci(const volatile void* address, int entire, int /*kind*/) {
  simt::InvalidateCache(entire != 0 ? nullptr : address);
}

ASCTWIN_API_INLINE unsigned __isUbuf(const void* address) {
  return device::IsInUb(device::CurrentCore(), address);
}
ASCTWIN_INLINE unsigned __isLocal(const void* address) { return device::IsOnThreadStack(address); }
ASCTWIN_INLINE unsigned __isGlobal(const void* address) {
  return address != nullptr && !__isUbuf(address) && !__isLocal(address);
}

// An address in UB counts from UB's start. The other two spaces use the host's addresses.
ASCTWIN_API_INLINE size_t __cvta_generic_to_ubuf(const void* address) {
  return reinterpret_cast<size_t>(address) -
         reinterpret_cast<size_t>(device::CurrentCore().ub().base);
}
ASCTWIN_API_INLINE void* __cvta_ubuf_to_generic(size_t offset) {
  return device::CurrentCore().ub().base + offset;
}
inline size_t __cvta_generic_to_global(const void* address) {
  return reinterpret_cast<size_t>(address);
}
inline size_t __cvta_generic_to_local(const void* address) {
  return reinterpret_cast<size_t>(address);
}
inline void* __cvta_global_to_generic(size_t bits) { return reinterpret_cast<void*>(bits); }
inline void* __cvta_local_to_generic(size_t bits) { return reinterpret_cast<void*>(bits); }

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
