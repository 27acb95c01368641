// The scratch argument of a high-level function. The form without one passes kFreeUb to the form
// with one.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/high_level/call.h"
#include "asctwin/ascendc/memory/tensors.h"

namespace asctwin::vec::inline ASCTWIN_ABI {

struct OptionalScratch : ScratchSpace {
  constexpr OptionalScratch() = default;
  ASCTWIN_INLINE OptionalScratch(const AscendC::LocalTensor<uint8_t>& tensor)
      : ScratchSpace{tensor.endpoint(), true, tensor.GetSize()} {}
};

inline constexpr OptionalScratch kFreeUb;

// A few functions take scratch of their operands' type.
template <class T>
ASCTWIN_INLINE ScratchSpace ScratchIn(const AscendC::LocalTensor<T>& tensor) {
  return {tensor.endpoint(), true, static_cast<int64_t>(tensor.GetSize() * sizeof(T))};
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI
