// A kernel's parameter types, deduced from its name.
#pragma once

#include "asctwin/device/mode.h"

namespace asctwin {
inline namespace ASCTWIN_ABI {

template <class... Parameters>
struct ParameterList {};

// Deduces only for a kernel that is not an overload set. The tag defers that until it is asked.
template <class Tag, class... Parameters>
ParameterList<Parameters...> ParametersOf(Tag tag, void (*kernel)(Parameters...));

}  // namespace ASCTWIN_ABI
}  // namespace asctwin
