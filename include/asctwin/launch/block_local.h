// A __BLOCK_LOCAL__ variable, of which each core has its own. Cores share threads, so thread_local
// would not do.
#pragma once

#include <type_traits>

#include "asctwin/device/core_variables.h"
#include "asctwin/device/events.h"

namespace asctwin::inline ASCTWIN_ABI {

template <class T>
class BlockLocal {
  static_assert(std::is_scalar_v<T>, "asctwin has __BLOCK_LOCAL__ only for numbers and pointers");

 public:
  constexpr BlockLocal(T initial = {}) : initial_(initial) {}
  BlockLocal(const BlockLocal&) = delete;

  // Only these two touch the storage, which the checker would take for the host's memory.
  ASCTWIN_API operator T() const {
    ASCTWIN_ENTER();
    const Slot& slot = OfThisCore();
    return slot.is_set ? slot.value : initial_;
  }
  ASCTWIN_API BlockLocal& operator=(T value) {
    ASCTWIN_ENTER();
    OfThisCore() = {value, true};
    return *this;
  }

  BlockLocal& operator=(const BlockLocal& other) { return *this = T(other); }
  T operator->() const { return *this; }
  BlockLocal& operator++() { return *this += 1; }
  BlockLocal& operator--() { return *this -= 1; }
  T operator++(int) { return T(++*this) - 1; }
  T operator--(int) { return T(--*this) + 1; }

#define ASCTWIN_UPDATE(op)                    \
  template <class U>                          \
  BlockLocal& operator op(const U& operand) { \
    T value = *this;                          \
    return *this = (value op operand);        \
  }
  // clang-format off
  ASCTWIN_UPDATE(+=) ASCTWIN_UPDATE(-=) ASCTWIN_UPDATE(*=) ASCTWIN_UPDATE(/=) ASCTWIN_UPDATE(%=)
  ASCTWIN_UPDATE(&=) ASCTWIN_UPDATE(|=) ASCTWIN_UPDATE(^=) ASCTWIN_UPDATE(<<=) ASCTWIN_UPDATE(>>=)
#undef ASCTWIN_UPDATE

 private:
      // clang-format on
      struct Slot {
    T value;
    bool is_set;
  };

  ASCTWIN_INLINE Slot& OfThisCore() const {
    return *static_cast<Slot*>(device::CoreVariable(this, sizeof(Slot)));
  }

  T initial_;
};

}  // namespace asctwin::inline ASCTWIN_ABI
