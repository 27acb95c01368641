// Copies to GM for a launch whose data exceeds the CPU's caches.
//
// On the card, a copy in and a copy out overlap. Here they would take turns, and each would wait
// for memory. So a copy out goes around the cache, and meanwhile fetches what is likely to be
// copied in next. Only speed depends on any of this.
#pragma once

#include <cstdint>
#include <span>

namespace asctwin::device {

// Shorter copies gain nothing.
inline constexpr int64_t kLeastStreamedBytes = 2048;
// What a launch has moved before it counts as large.
inline constexpr int64_t kCachedLaunchBytes = int64_t{16} << 20;

// `expected` need not be readable.
void StreamOut(uint8_t* to, std::span<const uint8_t> from, std::span<const uint8_t> expected);

}  // namespace asctwin::device
