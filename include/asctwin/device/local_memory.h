// One of a core's own memories, with its shadow.
#pragma once

#include <cstdint>

#include "asctwin/device/mode.h"

namespace asctwin::device {

inline constexpr int64_t kMaxLocalBytes = int64_t{1} << 22;
// Register loads run past the end of their data, so this much after a memory is still readable.
inline constexpr int64_t kLocalSlackBytes = 4096;
// In a checked launch each byte has a shadow byte this far on, whose set bits are uninitialized.
inline constexpr int64_t kShadowDistance = 2 * kMaxLocalBytes;
inline constexpr uint8_t kPoison = 0xFF;
// A core's memories lie this far apart, in the order of Space, so an address tells its space.
inline constexpr int64_t kSpaceDistance = 2 * kShadowDistance;

// Only for an address in a local memory, in a checked launch.
ASCTWIN_INLINE uint8_t* LocalShadow(const void* address) {
  return static_cast<uint8_t*>(const_cast<void*>(address)) + kShadowDistance;
}

struct LocalMemory {
  ASCTWIN_LAMBDA int64_t OffsetOf(const void* address) const {
    return static_cast<int64_t>(reinterpret_cast<uintptr_t>(address) -
                                reinterpret_cast<uintptr_t>(base));
  }
  // Whether the address is in the memory or in its slack.
  ASCTWIN_LAMBDA bool Reaches(const void* address) const {
    return static_cast<uint64_t>(OffsetOf(address)) <
           static_cast<uint64_t>(bytes + kLocalSlackBytes);
  }
  ASCTWIN_LAMBDA uint8_t* shadow() const { return LocalShadow(base); }

  uint8_t* base = nullptr;
  int64_t bytes = 0;
};

}  // namespace asctwin::device
