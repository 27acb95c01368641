// Calls to SIMD vector functions. The SIMT headers add the form that starts with a thread count.
#pragma once

#include <type_traits>

#include "asctwin/device/events.h"

// In the global namespace an inline namespace's name would clash with AscendC's own.
namespace asctwin::vector_calls {
inline namespace ASCTWIN_ABI {

template <auto kFunction, class... Arguments,
          class = std::enable_if_t<std::is_invocable_v<decltype(kFunction), Arguments...>>>
ASCTWIN_INLINE void asc_vf_call(Arguments&&... arguments) {
  const VectorScope scope;
  kFunction(static_cast<Arguments&&>(arguments)...);
}

template <auto kFunction, class... Arguments,
          class = std::enable_if_t<std::is_invocable_v<decltype(kFunction), Arguments...>>>
ASCTWIN_INLINE void VF_CALL(Arguments&&... arguments) {
  asc_vf_call<kFunction>(static_cast<Arguments&&>(arguments)...);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::vector_calls

using asctwin::vector_calls::asc_vf_call;

namespace AscendC {
using asctwin::vector_calls::asc_vf_call;
using asctwin::vector_calls::VF_CALL;
}  // namespace AscendC
