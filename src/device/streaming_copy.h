// Copies to GM for a launch whose data exceeds the CPU's caches.
//
// On the card, a copy in and a copy out overlap. Here they would take turns, and each would wait
// for memory. So a copy out goes around the cache, and meanwhile fetches the rest of the
// expected read (read_ahead.h). Only speed depends on any of this.
#pragma once

#include <cstdint>
#include <span>

namespace asctwin::device {

// Shorter copies gain nothing.
inline constexpr int64_t kLeastStreamedBytes = 2048;
// What a launch has moved before it counts as large.
inline constexpr int64_t kCachedLaunchBytes = int64_t{16} << 20;

void StreamOut(uint8_t* to, std::span<const uint8_t> from);

}  // namespace asctwin::device
