#include "device/streaming_copy.h"

#include <algorithm>
#include <cstring>

#include "asctwin/base/arithmetic.h"

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace asctwin::device {

#if defined(__x86_64__)
void StreamOut(uint8_t* to, std::span<const uint8_t> from, std::span<const uint8_t> expected) {
  constexpr int64_t kLine = 64;
  const auto head = static_cast<int64_t>(-reinterpret_cast<uintptr_t>(to) % kLine);
  const int64_t end = head + RoundDown(std::ssize(from) - head, kLine);
  const int64_t lines_per_step = CeilDiv(std::ssize(expected), std::ssize(from));
  std::memcpy(to, from.data(), head);
  for (int64_t at = head, fetched = 0; at < end; at += kLine) {
    const int64_t goal = std::min(fetched + lines_per_step * kLine, std::ssize(expected));
    for (; fetched < goal; fetched += kLine) __builtin_prefetch(&expected[fetched], 0, 2);
    for (int64_t part = at; part < at + kLine; part += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + part),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(&from[part])));
    }
  }
  std::memcpy(to + end, from.data() + end, from.size() - end);
  _mm_sfence();  // Such stores are otherwise unordered, even against atomics.
}
#else
// Arm cores detect a stream of whole lines by themselves.
void StreamOut(uint8_t* to, std::span<const uint8_t> from, std::span<const uint8_t>) {
  std::memcpy(to, from.data(), from.size());
}
#endif

}  // namespace asctwin::device
