// What the driver binds a variable declared `__ubuf__`, `__cbuf__` and so on to.
#pragma once

#include <algorithm>

#include "asctwin/arch/platform.h"
#include "asctwin/device/mode.h"
#include "asctwin/device/unified_buffer.h"

namespace asctwin {
inline namespace ASCTWIN_ABI {

// The address of `site` identifies the variable, and its type has the declared alignment.
template <class T, class Site>
ASCTWIN_INLINE T& StaticUbVariable(const Site& site) {
  constexpr auto kAlignment = std::max<int64_t>({kUbBlockBytes, alignof(T), alignof(Site)});
  return *static_cast<T*>(device::StaticUbArray(&site, sizeof(T), kAlignment));
}

template <arch::Space kSpace, class T, class Site>
ASCTWIN_INLINE T& StaticCubeVariable(const Site& site) {
  return *static_cast<T*>(device::StaticCubeArray(kSpace, &site, sizeof(T), alignof(Site)));
}

template <class T>
ASCTWIN_INLINE T& DynamicUbVariable() {
  return *static_cast<T*>(device::DynamicUbArray());
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin
