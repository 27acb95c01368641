// ASCTWIN_ACCEPTED(Add, "count", T) is the one line by which an API function is held to its chip's
// table of accepted types (arch/accepted_types.h). It names the function, its form, and one or two
// element types. A fast build drops it.
//
// A checked build asks the table when the call first runs. It also leaves two records in the
// module's section `asctwin_calls`, from which launch/refused_calls.cc reports what the card's
// compiler would refuse even if it never runs: one with the address of this code, and one that
// stays when the optimizer removes the code.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/language/number_types.h"
#include "asctwin/device/core.h"
#include "asctwin/device/vector/accepted_calls.h"
#include "asctwin/device/vector/engine.h"

#define ASCTWIN_ACCEPTED(function, form, ...) \
  ASCTWIN_ACCEPTED_USAGE(function, form, ::asctwin::vec::kUsage<__VA_ARGS__>)

#if ASCTWIN_CHECKED
// The flag "?" ties a record to its function, of which the linker keeps one copy.
#define ASCTWIN_CALL_RECORD(code, function, form)                  \
  asm volatile(                                                    \
      "1:\n.pushsection asctwin_calls, \"a?\"\n.balign 4\n"        \
      ".long " code ", %c0, %c1\n.asciz \"" function "\", \"" form \
      "\"\n"                                                       \
      ".balign 4\n.popsection" ::"n"(kAsctwinUsage.words[0]),      \
      "n"(kAsctwinUsage.words[1]))

#define ASCTWIN_ACCEPTED_USAGE(function, form, ...)                                               \
  do {                                                                                            \
    static constexpr auto kAsctwinUsage =                                                         \
        __builtin_bit_cast(::asctwin::vec::UsageWords, __VA_ARGS__);                              \
    struct Witness {                                                                              \
      __attribute__((used, no_sanitize("thread"))) static void Stay() {                           \
        ASCTWIN_CALL_RECORD("0", #function, form);                                                \
      }                                                                                           \
    };                                                                                            \
    ASCTWIN_CALL_RECORD("1b - .", #function, form);                                               \
    static const ::asctwin::arch::Generation* accepted_by;                                        \
    ::asctwin::vec::AskChip(                                                                      \
        #function, form, __builtin_bit_cast(::asctwin::arch::Usage, kAsctwinUsage), accepted_by); \
  } while (false)
#else
#define ASCTWIN_ACCEPTED_USAGE(function, form, ...) static_cast<void>(form)
#endif

namespace asctwin::vec::inline ASCTWIN_ABI {

struct UsageWords {
  int32_t words[2];
};

// A type that the vendor does not name counts by its size.
template <class T>
inline constexpr arch::Element kElementOf = [] {
  if constexpr (std::is_void_v<T>) {
    return arch::Element::kAbsent;
  } else if constexpr (std::is_same_v<T, bool>) {
    return arch::Element::kBool;
  } else if constexpr (OneOf<T, complex32, complex64>) {
    return sizeof(T) == 4 ? arch::Element::kComplex32 : arch::Element::kComplex64;
  } else if constexpr (std::is_arithmetic_v<T> || requires { T::kDtype; }) {
    return arch::ElementOfDtype(kDtypeOf<T>);
  } else {
    return arch::ElementOfDtype(UnsignedDtype(sizeof(T)));
  }
}();

template <class First, class Second = void>
inline constexpr arch::Usage kUsage = {kElementOf<std::remove_cv_t<First>>,
                                       kElementOf<std::remove_cv_t<Second>>};

ASCTWIN_INLINE constexpr arch::CastRounding CastRoundingOf(AscendC::RoundMode mode) {
  return mode <= AscendC::RoundMode::CAST_HYBRID ? static_cast<arch::CastRounding>(mode)
                                                 : arch::CastRounding::kUnknown;
}

ASCTWIN_INLINE void AskChip(const char* function, const char* form, arch::Usage usage,
                            const arch::Generation*& accepted_by) {
  if (__atomic_load_n(&accepted_by, __ATOMIC_RELAXED) == device::CurrentCore().chip) [[likely]]
    return;
  CheckCall(__builtin_return_address(0), function, form, usage, accepted_by);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI
