#include "device/streaming_copy.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/read_ahead.h"

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace asctwin::device {

__thread ExpectedRead expected_read = {};

#if defined(__x86_64__)
void StreamOut(uint8_t* to, std::span<const uint8_t> from) {
  constexpr int64_t kLine = 64;
  const auto head = static_cast<int64_t>(-reinterpret_cast<uintptr_t>(to) % kLine);
  const int64_t end = head + RoundDown(std::ssize(from) - head, kLine);
  const ExpectedRead expected = std::exchange(expected_read, {});
  const auto wanted = static_cast<int64_t>(std::max(expected.end, expected.next) - expected.next);
  const int64_t lines_per_step = CeilDiv(wanted, std::ssize(from));
  std::memcpy(to, from.data(), head);
  for (int64_t at = head, fetched = 0; at < end; at += kLine) {
    const int64_t goal = std::min(fetched + lines_per_step * kLine, wanted);
    for (; fetched < goal; fetched += kLine) {
      __builtin_prefetch(reinterpret_cast<const void*>(expected.next + fetched), 0, 2);
    }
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
void StreamOut(uint8_t* to, std::span<const uint8_t> from) {
  expected_read = {};
  std::memcpy(to, from.data(), from.size());
}
#endif

}  // namespace asctwin::device
