// On the card, the next tile is copied in while this one is computed. Here the two would take
// turns, so in a large launch each register load also fetches a piece of what is likely to be
// copied next. Only speed depends on it.
#pragma once

#include <cstdint>

#include "asctwin/device/mode.h"

namespace asctwin::device {

// Addresses that need not be readable.
struct ExpectedRead {
  uintptr_t next;
  uintptr_t end;
};

// What follows the thread's latest long copy from GM, and has not been fetched yet.
extern __thread ExpectedRead expected_read __attribute__((tls_model("initial-exec")));

template <int kBytes>
ASCTWIN_INLINE void ReadAhead() {
  constexpr int kLineBytes = 64;
  constexpr int kIntoL2 = 2;
  if constexpr (kBytes >= kLineBytes) {
    const uintptr_t next = expected_read.next;
    if (next >= expected_read.end) return;
    expected_read.next = next + kBytes;
    for (int at = 0; at < kBytes; at += kLineBytes) {
      __builtin_prefetch(reinterpret_cast<const void*>(next + at), 0, kIntoL2);
    }
  }
}

}  // namespace asctwin::device
