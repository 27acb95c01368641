// A local memory as 32-byte blocks, each with a mask of its bytes.
#pragma once

#include <cstdint>

#include "asctwin/arch/units.h"

namespace asctwin::checks {

inline constexpr uint32_t kWholeBlock = ~uint32_t{0};

// The blocks [first, last] that a run of at least one byte touches.
struct BlockSpan {
  BlockSpan(int64_t begin, int64_t end)
      : first(static_cast<uint64_t>(begin) / kUbBlockBytes),
        last(static_cast<uint64_t>(end - 1) / kUbBlockBytes),
        first_mask(kWholeBlock << (begin & (kUbBlockBytes - 1))),
        last_mask(kWholeBlock >> (-end & (kUbBlockBytes - 1))) {}

  uint32_t MaskOf(int64_t block) const {
    return (block == first ? first_mask : kWholeBlock) & (block == last ? last_mask : kWholeBlock);
  }

  int64_t first;
  int64_t last;
  uint32_t first_mask;
  uint32_t last_mask;
};

}  // namespace asctwin::checks
