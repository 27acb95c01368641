// The calls that -fsanitize=thread puts into a checked kernel, in place of libtsan. They turn
// accesses through raw pointers into events. Host code is seen only in watched memory.
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "asctwin/device/mapping.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/thread_memory.h"
#include "checks/host_accesses.h"
#include "device/tracer.h"

namespace asctwin::checks {
namespace {

using device::AccessKind;

[[gnu::noinline]] void Emit(device::Core& core, AccessKind kind, const void* address, int64_t bytes,
                            int32_t alignment, bool signals, const void* return_address) {
  ++core.api_depth;
  core.site = {return_address, nullptr};
  device::TraceSingleValue(core, kind, {address, bytes, 1, 0, {}, alignment, signals});
  --core.api_depth;
}

ASCTWIN_INLINE bool InUserKernelCode(const device::Core* core) {
  return core != nullptr && core->api_depth == 0 && core->observed();
}

// Most accesses are to the fiber's own stack, which has a guard this large above it.
ASCTWIN_INLINE bool IsNearOnStack(const void* address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa()) <
         device::kMappingUnit;
}

ASCTWIN_INLINE bool IsWorthSeeing(AccessKind kind, const void* address) {
  const device::Core* const core = device::current_core;
  return !IsNearOnStack(address) && InUserKernelCode(core) &&
         (kind != AccessKind::kRead || core->tracer->HostWordSlot(address) != address);
}

// A narrower value could match by chance, so its whole word must.
ASCTWIN_INLINE bool IsInUnwrittenWord(const void* address) {
  uint32_t word = 0;
  const size_t within = reinterpret_cast<uintptr_t>(address) % sizeof word;
  std::memcpy(&word, static_cast<const uint8_t*>(address) - within, sizeof word);
  return word == device::kUnwrittenWord;
}

[[gnu::noinline]] void EmitUnwrittenRead(const void* return_address) {
  if (!InUserKernelCode(device::current_core)) return;
  device::Core& core = *device::current_core;
  const device::ScopedApiDepth busy(core, device::kLibraryDepth);
  core.site = {return_address, nullptr};
  device::Tell<&device::Observer::OnUnwrittenArrayRead>(core);
}

ASCTWIN_INLINE void SeeAccess(AccessKind kind, const volatile void* address, int64_t bytes,
                              int32_t alignment, bool signals, const void* return_address) {
  const auto* const plain = const_cast<const void*>(address);
  if (device::current_core == nullptr) return SeeHostAccess(kind, plain, bytes);
  if (!IsWorthSeeing(kind, plain)) return;
  Emit(*device::current_core, kind, plain, bytes, alignment, signals, return_address);
}

// Out of line, so that a hook that has nothing to do saves no registers.
template <AccessKind kKind, int kBytes, int kAlignment>
[[gnu::noinline]] void BatchOrEmit(const void* address, const void* return_address) {
  device::Core& core = *device::current_core;
  if (core.tracer->thread_batch.Take(core, return_address, kKind, address, kBytes)) return;
  Emit(core, kKind, address, kBytes, kAlignment, false, return_address);
}

template <AccessKind kKind, int kBytes, int kAlignment>
ASCTWIN_INLINE void SeeValue(const void* address, const void* return_address) {
  if (device::current_core == nullptr) return SeeHostAccess(kKind, address, kBytes);
  if (kKind == AccessKind::kRead && IsNearOnStack(address) && IsInUnwrittenWord(address)) {
    return EmitUnwrittenRead(return_address);
  }
  if (IsWorthSeeing(kKind, address))
    BatchOrEmit<kKind, kBytes, kAlignment>(address, return_address);
}

// A call outside __VEC_SCOPE__ and asc_vf_call may be that of a vector function.
void CrossFunctionEdge() {
  device::Core* core = device::current_core;
  if (InUserKernelCode(core) && core->vector_scope_depth == 0) {
    device::Tell<&device::Observer::OnVectorScopeEdge>(*core);
  }
}

}  // namespace

#define ASCTWIN_HOOK(kind, address, bytes, alignment) \
  SeeAccess(AccessKind::kind, address, bytes, alignment, false, __builtin_return_address(0))
#define ASCTWIN_VALUE_HOOK(kind, address, bytes, alignment) \
  SeeValue<AccessKind::kind, bytes, alignment>(address, __builtin_return_address(0))
#define ASCTWIN_SIGNAL_HOOK(kind, address, bytes, alignment) \
  SeeAccess(AccessKind::kind, address, bytes, alignment, true, __builtin_return_address(0))

// Compilers also use the wider hooks for whole structs, so they demand no more than 4-byte
// alignment.
#define ASCTWIN_SIZED_HOOKS(bytes, alignment)                                                      \
  void __tsan_read##bytes(void* at) { ASCTWIN_VALUE_HOOK(kRead, at, bytes, alignment); }           \
  void __tsan_write##bytes(void* at) { ASCTWIN_VALUE_HOOK(kWrite, at, bytes, alignment); }         \
  void __tsan_volatile_read##bytes(void* at) { ASCTWIN_SIGNAL_HOOK(kRead, at, bytes, alignment); } \
  void __tsan_volatile_write##bytes(void* at) {                                                    \
    ASCTWIN_SIGNAL_HOOK(kWrite, at, bytes, alignment);                                             \
  }                                                                                                \
  void __tsan_unaligned_volatile_read##bytes(void* at) {                                           \
    ASCTWIN_SIGNAL_HOOK(kRead, at, bytes, 1);                                                      \
  }                                                                                                \
  void __tsan_unaligned_volatile_write##bytes(void* at) {                                          \
    ASCTWIN_SIGNAL_HOOK(kWrite, at, bytes, 1);                                                     \
  }                                                                                                \
  void __tsan_unaligned_read##bytes(void* at) { ASCTWIN_VALUE_HOOK(kRead, at, bytes, 1); }         \
  void __tsan_unaligned_write##bytes(void* at) { ASCTWIN_VALUE_HOOK(kWrite, at, bytes, 1); }

#define ASCTWIN_FETCH_HOOK(bits, name, builtin)                                                  \
  uint##bits##_t __tsan_atomic##bits##_##name(volatile uint##bits##_t* at, uint##bits##_t value, \
                                              int) {                                             \
    ASCTWIN_HOOK(kAtomic, at, sizeof value, sizeof value);                                       \
    return builtin(at, value, __ATOMIC_SEQ_CST);                                                 \
  }

#define ASCTWIN_COMPARE_HOOK(bits, name)                                                  \
  int __tsan_atomic##bits##_##name(volatile uint##bits##_t* at, uint##bits##_t* expected, \
                                   uint##bits##_t value, int, int) {                      \
    ASCTWIN_HOOK(kAtomic, at, sizeof value, sizeof value);                                \
    return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST,      \
                                       __ATOMIC_SEQ_CST);                                 \
  }

#define ASCTWIN_ATOMIC_HOOKS(bits)                                                            \
  uint##bits##_t __tsan_atomic##bits##_load(const volatile uint##bits##_t* at, int) {         \
    ASCTWIN_SIGNAL_HOOK(kRead, at, sizeof *at, sizeof *at);                                   \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                             \
  }                                                                                           \
  void __tsan_atomic##bits##_store(volatile uint##bits##_t* at, uint##bits##_t value, int) {  \
    ASCTWIN_SIGNAL_HOOK(kWrite, at, sizeof value, sizeof value);                              \
    __atomic_store_n(at, value, __ATOMIC_SEQ_CST);                                            \
  }                                                                                           \
  uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                  \
      volatile uint##bits##_t* at, uint##bits##_t expected, uint##bits##_t value, int, int) { \
    ASCTWIN_HOOK(kAtomic, at, sizeof value, sizeof value);                                    \
    return __sync_val_compare_and_swap(at, expected, value);                                  \
  }                                                                                           \
  ASCTWIN_COMPARE_HOOK(bits, compare_exchange_strong)                                         \
  ASCTWIN_COMPARE_HOOK(bits, compare_exchange_weak)                                           \
  ASCTWIN_FETCH_HOOK(bits, exchange, __atomic_exchange_n)                                     \
  ASCTWIN_FETCH_HOOK(bits, fetch_add, __atomic_fetch_add)                                     \
  ASCTWIN_FETCH_HOOK(bits, fetch_sub, __atomic_fetch_sub)                                     \
  ASCTWIN_FETCH_HOOK(bits, fetch_and, __atomic_fetch_and)                                     \
  ASCTWIN_FETCH_HOOK(bits, fetch_or, __atomic_fetch_or)                                       \
  ASCTWIN_FETCH_HOOK(bits, fetch_xor, __atomic_fetch_xor)                                     \
  ASCTWIN_FETCH_HOOK(bits, fetch_nand, __atomic_fetch_nand)

extern "C" {

ASCTWIN_SIZED_HOOKS(1, 1)
ASCTWIN_SIZED_HOOKS(2, 2)
ASCTWIN_SIZED_HOOKS(4, 4)
ASCTWIN_SIZED_HOOKS(8, 4)
ASCTWIN_SIZED_HOOKS(16, 4)
ASCTWIN_ATOMIC_HOOKS(8)
ASCTWIN_ATOMIC_HOOKS(16)
ASCTWIN_ATOMIC_HOOKS(32)
ASCTWIN_ATOMIC_HOOKS(64)

void __tsan_read_range(void* at, size_t bytes) { ASCTWIN_HOOK(kRead, at, bytes, 1); }
void __tsan_write_range(void* at, size_t bytes) { ASCTWIN_HOOK(kWrite, at, bytes, 1); }
void __tsan_func_entry(void*) { CrossFunctionEdge(); }
void __tsan_func_exit() { CrossFunctionEdge(); }
void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int) {}
void __tsan_init() {}
void __tsan_vptr_read(void**) {}
void __tsan_vptr_update(void**, void*) {}
void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}

// Checked programs link with --wrap for these three. Newer compilers call the __tsan_ names.
void* __wrap_memmove(void* to, const void* from, size_t bytes) {
  if (bytes != 0) {
    ASCTWIN_HOOK(kRead, from, bytes, 1);
    ASCTWIN_HOOK(kWrite, to, bytes, 1);
  }
  return std::memmove(to, from, bytes);
}
void* __wrap_memset(void* to, int value, size_t bytes) {
  if (bytes != 0) ASCTWIN_HOOK(kWrite, to, bytes, 1);
  return std::memset(to, value, bytes);
}
[[gnu::alias("__wrap_memmove")]] void* __wrap_memcpy(void*, const void*, size_t);
[[gnu::alias("__wrap_memmove")]] void* __tsan_memcpy(void*, const void*, size_t);
[[gnu::alias("__wrap_memmove")]] void* __tsan_memmove(void*, const void*, size_t);
[[gnu::alias("__wrap_memset")]] void* __tsan_memset(void*, int, size_t);

}  // extern "C"
}  // namespace asctwin::checks
