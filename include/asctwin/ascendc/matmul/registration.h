// What REGIST_MATMUL_OBJ declares.
#pragma once

#include <cstddef>
#include <type_traits>

#include "asctwin/ascendc/matmul/matmul.h"

namespace asctwin::matmul {
inline namespace ASCTWIN_ABI {

// `First` and `Rest` are objects, each with its tiling. One alone may leave that to Init.
template <class First, class... Rest>
class Registered {
 public:
  static constexpr bool kIsServed = First::kIsServed;

  // Some builds pass a kernel's workspace on by themselves, so there is nothing to check.
  ASCTWIN_API Registered(AscendC::TPipe* pipe, const void* workspace, bool checks_workspace,
                         First& first, Rest&&... rest) {
    ASCTWIN_ENTER();
    Registration::Entry entries[sizeof...(Rest) / 2 + 1];
    List(entries, first, rest...);
    registration_.Open({&pipe->ArenaIn(arch::Space::kUb), L1ArenaOf(pipe)}, workspace,
                       checks_workspace, entries);
  }
  ASCTWIN_API ~Registered() {
    ASCTWIN_ENTER();
    registration_.Close();
  }
  Registered(const Registered&) = delete;
  Registered& operator=(const Registered&) = delete;

 private:
  template <class Typed>
  ASCTWIN_INLINE static void List(Registration::Entry* entry, Typed& typed) {
    *entry = {&typed.object(), nullptr};
  }
  template <class Typed, class... Later>
  ASCTWIN_INLINE static void List(Registration::Entry* entry, Typed& typed, const void* tiling,
                                  Later&... later) {
    *entry = {&typed.object(), tiling};
    if constexpr (sizeof...(Later) > 0) List(entry + 1, later...);
  }

  Registration registration_;
};

template <class First, class... Rest>
Registered(AscendC::TPipe*, const void*, bool, First&, Rest&&...) -> Registered<First, Rest...>;

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::matmul

// Once it has served the vector cores, a cube core has nothing more to do in this function.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is declared here.
#define ASCTWIN_REGISTER_MATMULS(name, pipe, workspace, ...)                          \
  const ::asctwin::matmul::Registered name(pipe, workspace, ASCTWIN_CHECKS_WORKSPACE, \
                                           __VA_ARGS__);                              \
  if (g_coreType == ::AscendC::AIC && decltype(name)::kIsServed) return

#if defined(HAVE_WORKSPACE) || defined(ASCENDC_CPU_DEBUG)
#define ASCTWIN_CHECKS_WORKSPACE false
#else
#define ASCTWIN_CHECKS_WORKSPACE true
#endif
