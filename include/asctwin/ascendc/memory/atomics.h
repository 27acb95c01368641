// Scalar atomics on GM, and the atomic mode of copies to GM.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/memory/tensors.h"
#include "asctwin/ascendc/system/registers.h"

namespace asctwin {

template <class T>
constexpr device::AtomicType AtomicTypeOf() {
  using enum device::AtomicType;
  static_assert(OneOf<T, float, half, bfloat16_t, int8_t, int16_t, int32_t>,
                "atomic copies take float, half, bfloat16_t, int8_t, int16_t or int32_t");
  if (std::is_integral_v<T>) return sizeof(T) == 1 ? kInt8 : sizeof(T) == 2 ? kInt16 : kInt32;
  return std::is_same_v<T, float> ? kFloat : std::is_same_v<T, half> ? kHalf : kBfloat16;
}

inline namespace ASCTWIN_ABI {

// Replaces *address with update(*address) in one step, and returns the old value.
template <class T, class Update>
ASCTWIN_INLINE T UpdateAtomically(T* address, Update update) {
  device::YieldIfPolling(device::CurrentCore(), address);
  auto* code = TouchValue<UnsignedOfSize<sizeof(T)>>(device::AccessKind::kAtomic,
                                                     {reinterpret_cast<uint8_t*>(address)});
  auto old = __atomic_load_n(code, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(code, &old, CodeOf<T>(update(FromCode<T>(old))), true,
                                      __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
  }
  return FromCode<T>(old);
}

template <class T>
ASCTWIN_INLINE void RequireScalarAtomicType() {
  static_assert(OneOf<T, int32_t, uint32_t, float, int64_t, uint64_t>,
                "scalar atomics take int32_t, uint32_t, float, int64_t or uint64_t");
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin

namespace AscendC {
inline namespace ASCTWIN_ABI {

template <class T>
void SetAtomicType() {
  asctwin::WriteControlBits(6, 8, static_cast<uint64_t>(asctwin::AtomicTypeOf<T>()));
}

template <class T>
void SetAtomicAdd() {
  SetAtomicType<T>();
  asctwin::WriteControlBits(9, 10, static_cast<uint64_t>(asctwin::device::AtomicOperation::kAdd));
}

template <class T>
void SetAtomicMax() {
  SetAtomicType<T>();
  asctwin::WriteControlBits(9, 10, static_cast<uint64_t>(asctwin::device::AtomicOperation::kMax));
}

template <class T>
void SetAtomicMin() {
  SetAtomicType<T>();
  asctwin::WriteControlBits(9, 10, static_cast<uint64_t>(asctwin::device::AtomicOperation::kMin));
}

inline void DisableDmaAtomic() { asctwin::WriteControlBits(6, 8, 0); }
inline void SetAtomicNone() { DisableDmaAtomic(); }

template <class T>
ASCTWIN_API T AtomicAdd(T* address, std::type_identity_t<T> value) {
  asctwin::RequireScalarAtomicType<T>();
  ASCTWIN_ENTER();
  return asctwin::UpdateAtomically(address, [value](T old) -> T {
    if constexpr (std::is_integral_v<T>) return asctwin::CodeOf(old) + asctwin::CodeOf(value);
    return old + value;
  });
}

template <class T>
ASCTWIN_API T AtomicMax(T* address, std::type_identity_t<T> value) {
  asctwin::RequireScalarAtomicType<T>();
  ASCTWIN_ENTER();
  return asctwin::UpdateAtomically(address, [value](T old) { return old < value ? value : old; });
}

template <class T>
ASCTWIN_API T AtomicMin(T* address, std::type_identity_t<T> value) {
  asctwin::RequireScalarAtomicType<T>();
  ASCTWIN_ENTER();
  return asctwin::UpdateAtomically(address, [value](T old) { return value < old ? value : old; });
}

template <class T>
ASCTWIN_API T AtomicExch(T* address, std::type_identity_t<T> value) {
  asctwin::RequireScalarAtomicType<T>();
  ASCTWIN_ENTER();
  return asctwin::UpdateAtomically(address, [value](T) { return value; });
}

template <class T>
ASCTWIN_API T AtomicCas(T* address, std::type_identity_t<T> expected,
                        std::type_identity_t<T> value) {
  static_assert(asctwin::OneOf<T, uint32_t, uint64_t>, "AtomicCas takes uint32_t or uint64_t");
  ASCTWIN_ENTER();
  return asctwin::UpdateAtomically(address, [=](T old) { return old == expected ? value : old; });
}

// Cores signal each other with these two, so the checker counts them as atomics.
template <class T>
ASCTWIN_API T ReadGmByPassDCache(T* address) {
  ASCTWIN_ENTER();
  asctwin::device::YieldIfPolling(asctwin::device::CurrentCore(), address);
  ASCTWIN_TRACE(
      Value, asctwin::device::AccessKind::kRead,
      {address, sizeof(T), 1, 0, {}, sizeof(T), true, asctwin::device::CachePath::kBypass});
  return __atomic_load_n(address, __ATOMIC_SEQ_CST);
}

template <class T>
ASCTWIN_API void WriteGmByPassDCache(T* address, std::type_identity_t<T> value) {
  ASCTWIN_ENTER();
  ASCTWIN_TRACE(
      Value, asctwin::device::AccessKind::kWrite,
      {address, sizeof(T), 1, 0, {}, sizeof(T), true, asctwin::device::CachePath::kBypass});
  __atomic_store_n(address, value, __ATOMIC_SEQ_CST);
}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
