// Calls to SIMD vector functions. The SIMT headers add the form that starts with a thread count.
#pragma once

#include <type_traits>

#include "asctwin/ascendc/language/number_types.h"
#include "asctwin/ascendc/language/refusals.h"
#include "asctwin/device/events.h"

// In the global namespace an inline namespace's name would clash with AscendC's own.
namespace asctwin::vector_calls {
inline namespace ASCTWIN_ABI {

// The device's own numbers are classes only here, and a class without data passes nothing.
template <class T>
concept Struct = std::is_class_v<T> && !std::is_empty_v<T> && !Real<T> && !requires {
  &T::imag;
};

template <class Result, class... Parameters>
constexpr bool TakesStruct(Result (* /*function*/)(Parameters...)) {
  return (Struct<std::remove_cvref_t<Parameters>> || ...);
}
constexpr bool TakesStruct(...) { return false; }

template <auto kFunction, class... Arguments,
          class = std::enable_if_t<std::is_invocable_v<decltype(kFunction), Arguments...>>>
ASCTWIN_INLINE void asc_vf_call(Arguments&&... arguments) {
  // Only a warning, since operators that ship for the card do it.
  if constexpr (kChecked && TakesStruct(decltype(kFunction)())) {
    ReportUnsupportedCode(device::Severity::kWarning,
                          "asc_vf_call is documented to pass pointers and numbers, not a struct");
  }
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
