// Loads and stores with cache hints, and questions about address spaces. No cache is modelled:
// every load sees the latest store.
#pragma once

#include <cstddef>

#include "asctwin/ascendc/simt/builtins.h"

enum L1CacheType : uint32_t { NON_CACHEABLE = 0, CACHEABLE = 1 };
enum class LD_L2CacheType : uint32_t { L2_CACHE_HINT_NORMAL_FV = 0 };
enum class ST_L2CacheType : uint32_t { L2_CACHE_HINT_NORMAL_FV = 0 };

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

// A load that bypasses the core's cache is a way to wait for another core.
template <LD_L2CacheType kL2 = LD_L2CacheType::L2_CACHE_HINT_NORMAL_FV,
          L1CacheType kL1 = NON_CACHEABLE, class T>
ASCTWIN_INLINE std::remove_cv_t<T> __ldg(T* address) {
  if constexpr (kL1 == NON_CACHEABLE) simt::SpendTurn(simt::kOrdinaryAccess);
  return *address;
}

template <ST_L2CacheType kL2 = ST_L2CacheType::L2_CACHE_HINT_NORMAL_FV,
          L1CacheType kL1 = NON_CACHEABLE, class T>
ASCTWIN_INLINE void __stg(T* address, std::type_identity_t<T> value) {
  *address = value;
}

template <class T>
ASCTWIN_INLINE std::remove_cv_t<T> asc_ldcg(T* address) {
  return __ldg(address);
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

// No effect, as there is no cache. A caller expects another core's write, so others get a turn.
ASCTWIN_INLINE void asc_dcci_single(const volatile void* /*address*/) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  simt::SpendTurn(simt::kNothingChanged);
}
ASCTWIN_INLINE void asc_dcci_entire(const volatile void* address) { asc_dcci_single(address); }
ASCTWIN_INLINE void __builtin_cce_dcci(const volatile void* address, int /*lines*/, int /*kind*/) {
  asc_dcci_single(address);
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
