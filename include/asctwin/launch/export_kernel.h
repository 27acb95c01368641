// ASCTWIN_EXPORT_KERNEL(entry) describes a kernel as a KernelModule, from its signature.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "asctwin/ascendc/language/number_types.h"
#include "asctwin/launch/module.h"
#include "asctwin/launch/signature.h"

namespace asctwin {
inline namespace ASCTWIN_ABI {

template <class T>
constexpr const char* DtypeNameOf() {
  if constexpr (std::is_same_v<T, bool>) {
    return "bool";
  } else if constexpr (std::is_enum_v<T>) {
    return DtypeNameOf<std::underlying_type_t<T>>();
  } else if constexpr (std::is_arithmetic_v<T> || requires { T::kDtype; }) {
    return Name(kDtypeOf<T>);
  } else {
    return "";
  }
}

template <class T>
constexpr launch::Parameter DescribeParameter() {
  using Value = std::remove_cv_t<std::remove_pointer_t<T>>;
  if constexpr (std::is_void_v<Value>) {
    return {"", 0, true};
  } else {
    return {DtypeNameOf<Value>(), sizeof(Value), std::is_pointer_v<T>};
  }
}

template <class Call, class... Parameters>
const launch::KernelModule* MakeModule(const char* name,
                                       ParameterList<Parameters...> /*parameters*/) {
  static constexpr launch::Parameter kParameters[] = {
      DescribeParameter<std::decay_t<Parameters>>()..., {}};
  constexpr auto kCall = [](void* const* addresses) {
    [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      Call()(*static_cast<std::decay_t<Parameters>*>(addresses[kIndex])...);
    }
    (std::index_sequence_for<Parameters...>());
  };
  static const launch::KernelModule module{name, kParameters, sizeof...(Parameters), kCall,
                                           launch::kThisBuild};
  return &module;
}

// An entry named like a function of <math.h> is an overload set, and has no one signature. Such an
// entry takes only GM addresses, so this counts them.
template <class Call, class... Addresses>
auto AddressParameters() {
  constexpr size_t kMostParameters = 32;
  if constexpr (std::is_invocable_v<Call, Addresses&...>) {
    return ParameterList<Addresses...>();
  } else if constexpr (sizeof...(Addresses) < kMostParameters) {
    return AddressParameters<Call, Addresses..., uint8_t*>();
  } else {
    static_assert(sizeof(Call) == 0,
                  "the entry must name one function that returns void; give a template's "
                  "arguments, as in entry=\"add<float, 256>\"");
  }
}

template <class Signature, class Call>
const launch::KernelModule* ExportKernel(const char* name, Signature /*signature*/, Call /*call*/) {
  if constexpr (std::is_invocable_v<Signature, int>) {
    return MakeModule<Call>(name, std::invoke_result_t<Signature, int>());
  } else {
    return MakeModule<Call>(name, AddressParameters<Call>());
  }
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin

#define ASCTWIN_EXPORT_KERNEL(...)                                                            \
  extern "C" __attribute__((visibility("default"))) const void* asctwin_module() {            \
    return ::asctwin::ExportKernel(                                                           \
        #__VA_ARGS__,                                                                         \
        [](auto asctwin_tag) -> decltype(::asctwin::ParametersOf(asctwin_tag, __VA_ARGS__)) { \
          return {};                                                                          \
        },                                                                                    \
        [](auto&... asctwin_args) -> decltype(void(__VA_ARGS__(asctwin_args...))) {           \
          __VA_ARGS__(asctwin_args...);                                                       \
        });                                                                                   \
  }
