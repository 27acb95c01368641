// The macros that pass an operator's tiling key and tiling data to its kernel.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/entry/kernel_types.h"
#include "asctwin/device/events.h"

namespace asctwin {
inline namespace ASCTWIN_ABI {

ASCTWIN_API_INLINE uint64_t TilingKey() { return device::CurrentCore().tiling_key; }

template <class Value>
ASCTWIN_API void ReadTiling(Value& value, const void* bytes) {
  ASCTWIN_ENTER();
  ASCTWIN_TRACE(Value, device::AccessKind::kRead, {bytes, sizeof value});
  __builtin_memcpy(static_cast<void*>(&value), bytes, sizeof value);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin

// The vendor builds a kernel per key. Here one build holds every branch and the launch picks.
#define TILING_KEY_VAR (::asctwin::TilingKey())
#define TILING_KEY_IS(key) (TILING_KEY_VAR == static_cast<uint64_t>(key))
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

// Where the vendor's build generates the default struct, name ours with -DASCTWIN_TILING_STRUCT.
#ifndef ASCTWIN_TILING_STRUCT
#define ASCTWIN_TILING_STRUCT NameItWithRegisterTilingDefault
#endif
#define REGISTER_TILING_DEFAULT(...) \
  using NameItWithRegisterTilingDefault [[maybe_unused]] = __VA_ARGS__;
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING

#define GET_TILING_DATA_WITH_STRUCT(Struct, name, tiling) \
  Struct name;                                            \
  ::asctwin::ReadTiling(name, tiling);
#define GET_TILING_DATA(name, tiling) \
  GET_TILING_DATA_WITH_STRUCT(ASCTWIN_TILING_STRUCT, name, tiling)
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, tiling) \
  [[maybe_unused]] Struct* name = (Struct*)(tiling);
#define GET_TILING_DATA_MEMBER(Struct, member, name, tiling) \
  decltype(Struct::member) name;                             \
  ::asctwin::ReadTiling(name, &reinterpret_cast<const Struct*>(tiling)->member);
#define COPY_TILING_WITH_STRUCT(Struct, source, name)      \
  GET_TILING_DATA_WITH_STRUCT(Struct, name##_copy, source) \
  const Struct* name = &name##_copy;
#define COPY_TILING_WITH_ARRAY(Element, count, source, name) \
  Element name##_copy[count];                                \
  ::asctwin::ReadTiling(name##_copy, source);                \
  const Element(*name)[count] = &name##_copy;
