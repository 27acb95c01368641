// A __BLOCK_LOCAL__ variable, of which each core has its own. Cores share threads, so thread_local
// would not do.
#pragma once

#include <type_traits>

#include "asctwin/device/core_variables.h"
#include "asctwin/device/events.h"

namespace asctwin::inline ASCTWIN_ABI {

template <class T>
class BlockLocal {
  static_assert(std::is_trivially_copyable_v<T>,
                "asctwin has __BLOCK_LOCAL__ only for numbers, pointers and plain structs");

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

  // A struct's members, for one expression. It writes back only the bytes that changed, since the
  // expression may have several of these.
  struct Members {
    ~Members() {
      T now = owner;
      const auto* const old_bytes = reinterpret_cast<const char*>(&before);
      const auto* const new_bytes = reinterpret_cast<const char*>(&copy);
      for (size_t i = 0; i < sizeof(T); ++i) {
        if (old_bytes[i] != new_bytes[i]) reinterpret_cast<char*>(&now)[i] = new_bytes[i];
      }
      owner = now;
    }
    T* operator->() { return &copy; }

    BlockLocal& owner;
    const T before = owner;
    T copy = before;
  };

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

// The driver puts this around every name that is spelled like such a struct's.
template <class T>
typename BlockLocal<T>::Members MembersOf(BlockLocal<T>& variable) {
  return {variable};
}
template <class T>
constexpr T* MembersOf(T& namesake) {
  return &namesake;
}

}  // namespace asctwin::inline ASCTWIN_ABI
