// Starts a block's threads from a kernel's scalar code, under each of the vendor's spellings.
#pragma once

#include "asctwin/ascendc/language/vector_call.h"
#include "asctwin/ascendc/simt/builtins.h"

namespace asctwin::simt {
inline namespace ASCTWIN_ABI {

// Arguments come by value, so that a __ubuf__ array is a pointer and not a copy.
template <auto kFunction, class... Arguments>
ASCTWIN_INLINE void asc_vf_call(dim3 threads, Arguments... arguments) {
  const auto call = [](const Arguments&... values) __attribute__((always_inline)) {
    kFunction(values...);
  };
  RunThreads(static_cast<unsigned>(block_num), threads, call, arguments...);
}

template <auto kFunction, class... Arguments>
ASCTWIN_INLINE void VF_CALL(dim3 threads, Arguments... arguments) {
  simt::asc_vf_call<kFunction>(threads, arguments...);
}

template <auto kFunction, class... Arguments>
ASCTWIN_INLINE void async_invoke(dim3 threads, Arguments... arguments) {
  simt::asc_vf_call<kFunction>(threads, arguments...);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::simt

using asctwin::simt::asc_vf_call;

namespace cce {
using ::dim3;
using asctwin::simt::async_invoke;
}  // namespace cce

namespace AscendC {
using asctwin::simt::asc_vf_call;
namespace Simt {
using Dim3 = dim3;
using asctwin::simt::VF_CALL;
}  // namespace Simt
}  // namespace AscendC
