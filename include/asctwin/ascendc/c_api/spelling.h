// How a function of the C API is defined from one on pointers.
#pragma once

#include "asctwin/ascendc/sync/pipes.h"

namespace asctwin::c_api::inline ASCTWIN_ABI {

// The compiler adds no waits to a call that is made while this lives.
class Unsynchronized {
 public:
  ASCTWIN_INLINE Unsynchronized() {
    if constexpr (kChecked) device::CurrentCore().in_c_api = true;
  }
  ASCTWIN_INLINE ~Unsynchronized() {
    if constexpr (kChecked) device::CurrentCore().in_c_api = false;
  }
  Unsynchronized(const Unsynchronized&) = delete;
  Unsynchronized& operator=(const Unsynchronized&) = delete;
};

}  // namespace asctwin::c_api::inline ASCTWIN_ABI

// Defines `name`, and `name_sync`, which then waits for every pipe. `api` is what a chip may lack.
// The rest is a function's name, and the arguments that go before the caller's.
#define ASCTWIN_C_CALL(api, name, function, ...)           \
  template <class T, class... Rest>                        \
  ASCTWIN_API void name(T* first, Rest... rest) {          \
    ASCTWIN_ENTER();                                       \
    ASCTWIN_NEEDS(api);                                    \
    const ::asctwin::c_api::Unsynchronized unsynchronized; \
    function(__VA_ARGS__ first, rest...);                  \
  }                                                        \
  template <class T, class... Rest>                        \
  ASCTWIN_API void name##_sync(T* first, Rest... rest) {   \
    ASCTWIN_ENTER();                                       \
    name(first, rest...);                                  \
    ::AscendC::PipeBarrier<PIPE_ALL>();                    \
  }
#define ASCTWIN_C_VECTOR(name, ...) ASCTWIN_C_CALL("Arithmetic on pointers", name, __VA_ARGS__)
