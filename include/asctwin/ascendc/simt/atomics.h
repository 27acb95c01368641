// Atomic updates of GM and UB. Each returns the old value.
#pragma once

#include "asctwin/ascendc/memory/atomics.h"
#include "asctwin/ascendc/simt/arithmetic.h"

namespace asctwin::simt {
inline namespace ASCTWIN_ABI {

template <class T>
concept AtomicInteger = std::is_integral_v<T> && sizeof(T) >= 4;
template <class T>
concept AtomicUnsigned = AtomicInteger<T> && std::is_unsigned_v<T>;
template <class T>
concept AtomicWord = AtomicInteger<T> || OneOf<T, float, half2, bfloat16x2_t>;
template <class T>
concept AtomicNumber = AtomicWord<T> || OneOf<T, half, bfloat16_t>;

template <class T, class Update>
ASCTWIN_INLINE T Atomically(T* address, Update update) {
  T old;
  if (device::IsInUb(device::CurrentCore(), address)) {
    if constexpr (sizeof(T) == 8) {
      device::Fail(device::Fault::kInvalidArgument,
                   "thread %u makes a 64-bit atomic update of UB; only GM has those", ThreadRank());
    }
    // One host thread runs all that can reach this UB.
    old = *TouchValue<T>(device::AccessKind::kAtomic, {reinterpret_cast<uint8_t*>(address)});
    *address = update(old);
  } else {
    old = UpdateAtomically(address, update);
  }
  SpendTurn(CodeOf<T>(update(old)) == CodeOf(old) ? kNothingChanged : kOrdinaryAccess);
  return old;
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::simt

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

#define ASCTWIN_ATOMIC(name, Types, ...)                                         \
  template <simt::Types T>                                                       \
  ASCTWIN_API_INLINE T name(T* address, std::type_identity_t<T> value) {         \
    ASCTWIN_ENTER();                                                             \
    return simt::Atomically(                                                     \
        address, [value]([[maybe_unused]] T old)                                 \
                     __attribute__((always_inline)) { return T(__VA_ARGS__); }); \
  }
ASCTWIN_ATOMIC(asc_atomic_add, AtomicNumber, simt::Sum(old, value))
ASCTWIN_ATOMIC(asc_atomic_sub, AtomicWord, simt::Difference(old, value))
ASCTWIN_ATOMIC(asc_atomic_max, AtomicNumber, simt::Extreme<true>(old, value))
ASCTWIN_ATOMIC(asc_atomic_min, AtomicNumber, simt::Extreme<false>(old, value))
ASCTWIN_ATOMIC(asc_atomic_exch, AtomicWord, value)
ASCTWIN_ATOMIC(asc_atomic_and, AtomicInteger, (old & value))
ASCTWIN_ATOMIC(asc_atomic_or, AtomicInteger, old | value)
ASCTWIN_ATOMIC(asc_atomic_xor, AtomicInteger, old ^ value)
ASCTWIN_ATOMIC(asc_atomic_inc, AtomicUnsigned, old >= value ? 0 : old + 1)
ASCTWIN_ATOMIC(asc_atomic_dec, AtomicUnsigned, old == 0 || old > value ? value : old - 1)
#undef ASCTWIN_ATOMIC

// Compares bits, so that a loop on a float that is NaN still ends.
template <simt::AtomicWord T>
ASCTWIN_API_INLINE T asc_atomic_cas(T* address, std::type_identity_t<T> expected,
                                    std::type_identity_t<T> value) {
  ASCTWIN_ENTER();
  return simt::Atomically(
      address, [=](T old) __attribute__((always_inline)) {
        return CodeOf(old) == CodeOf(expected) ? value : old;
      });
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
