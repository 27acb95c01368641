// How inline kernel code emits events. In a fast build all of it compiles to nothing.
#pragma once

#include "asctwin/device/core.h"
#include "asctwin/device/mode.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/trace.h"

#if ASCTWIN_CHECKED
// The first statement of an ASCTWIN_API function that can emit an event or fail. The outermost such
// call is the one that reports name. It must not enclose a call to the user's code.
#define ASCTWIN_ENTER() \
  const ::asctwin::ApiCall asctwin_api_call(__builtin_return_address(0), __func__)
#else
#define ASCTWIN_ENTER() static_cast<void>(0)
#endif

// ASCTWIN_TRACE(Wait, from, to) calls TraceWait, and ASCTWIN_EMIT(OnFence) that method of each
// observer, with the core put first.
#define ASCTWIN_TRACE(what, ...)                                                     \
  do {                                                                               \
    if constexpr (::asctwin::kChecked) {                                             \
      ::asctwin::device::Trace##what(::asctwin::device::CurrentCore(), __VA_ARGS__); \
    }                                                                                \
  } while (false)
#define ASCTWIN_EMIT(event, ...)                                        \
  do {                                                                  \
    if constexpr (::asctwin::kChecked) {                                \
      ::asctwin::device::Tell<&::asctwin::device::Observer::event>(     \
          ::asctwin::device::CurrentCore() __VA_OPT__(, ) __VA_ARGS__); \
    }                                                                   \
  } while (false)

// In a function that some generation lacks, after ASCTWIN_ENTER().
#define ASCTWIN_NEEDS(api) (::asctwin::kChecked ? ::asctwin::device::RequireApi(api) : void())

namespace asctwin {
inline namespace ASCTWIN_ABI {

class ApiCall {
 public:
  ASCTWIN_INLINE ApiCall(const void* return_address, const char* function)
      : core_(device::CurrentCore()) {
    if (core_.api_depth++ != 0) return;
    core_.site = {return_address, function};
    ++core_.api_calls;
  }
  ASCTWIN_INLINE ~ApiCall() { --core_.api_depth; }
  ApiCall(const ApiCall&) = delete;
  ApiCall& operator=(const ApiCall&) = delete;

 private:
  device::Core& core_;
};

ASCTWIN_API void NoteReturnHere() {
  if (device::current_core != nullptr)
    device::current_core->last_return = __builtin_return_address(0);
}

// The driver puts this before each `return;` of a kernel that waits for other cores, so that a
// deadlock can say where the missing ones went.
[[gnu::always_inline]] constexpr void NoteReturn() {
  if (kChecked && !__builtin_is_constant_evaluated()) NoteReturnHere();
}

// While alive the core is inside a vector function, where raw accesses are on the vector pipe.
class VectorScope {
 public:
  ASCTWIN_API_INLINE VectorScope() {
    if constexpr (kChecked) {
      if (device::CurrentCore().vector_scope_depth++ == 0) ASCTWIN_EMIT(OnVectorScopeEdge);
    }
  }
  ASCTWIN_API_INLINE ~VectorScope() {
    if constexpr (kChecked) {
      if (--device::CurrentCore().vector_scope_depth == 0) ASCTWIN_EMIT(OnVectorScopeEdge);
    }
  }
  VectorScope(const VectorScope&) = delete;
  VectorScope& operator=(const VectorScope&) = delete;
};

}  // namespace ASCTWIN_ABI
}  // namespace asctwin
