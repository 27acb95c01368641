// An index into GM. It is the vendor's uint64_t, and remembers whether it was computed in 32 bits.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/device/mode.h"

namespace asctwin {
inline namespace ASCTWIN_ABI {

#if ASCTWIN_CHECKED
struct GmIndex {
  ASCTWIN_LAMBDA GmIndex(uint64_t index = 0) : value(index) {}
  template <class Integer>
  requires(std::is_integral_v<Integer> && sizeof(Integer) == 4) ASCTWIN_LAMBDA
      GmIndex(Integer index)
      : value(index), may_have_wrapped(!__builtin_constant_p(index)) {}
  template <class Other>
  requires(std::is_class_v<Other>&& std::is_convertible_v<const Other&, uint64_t>) ASCTWIN_LAMBDA
      GmIndex(const Other& index)
      : value(index) {}

  ASCTWIN_LAMBDA operator uint64_t() const { return value; }

  uint64_t value;
  bool may_have_wrapped = false;
};
#else
using GmIndex = uint64_t;
#endif

}  // namespace ASCTWIN_ABI
}  // namespace asctwin
