// One bit for each byte of a vector register.
#pragma once

#include <cstdint>

#include "asctwin/arch/platform.h"
#include "asctwin/device/mode.h"

namespace asctwin::vec {

inline constexpr int kRegisterBytes = kVectorRegisterBytes;
inline constexpr int kBlockBytes = kUbBlockBytes;
inline constexpr int kBlocksPerRegister = kRegisterBytes / kBlockBytes;

// An element `width` bytes wide (a power of two, up to 32) is active if its first byte's bit is
// set.
struct ByteMask {
  static constexpr int kWords = kRegisterBytes / 64;

  // In one word, the bit of each element's first byte.
  ASCTWIN_INLINE static constexpr uint64_t StartBits(int width) {
    return ~uint64_t{0} / ((uint64_t{1} << width) - 1);
  }
  ASCTWIN_INLINE static constexpr ByteMask Repeat(uint64_t word) {
    return {{word, word, word, word}};
  }
  ASCTWIN_INLINE static constexpr ByteMask All(int width = 1) { return Repeat(StartBits(width)); }
  // `count` may be out of range on either side.
  ASCTWIN_INLINE static constexpr ByteMask First(int64_t count, int width = 1) {
    if (count * width >= kRegisterBytes) [[likely]]
      return All(width);
    const int64_t bits = count * width;
    return All(width) &
           ByteMask{{LowBits(bits), LowBits(bits - 64), LowBits(bits - 128), LowBits(bits - 192)}};
  }

  ASCTWIN_INLINE constexpr bool Test(int bit) const {
    return (words[bit / 64] >> bit % 64 & 1) != 0;
  }
  ASCTWIN_INLINE constexpr void Set(int bit, bool value = true) {
    words[bit / 64] |= uint64_t{value} << bit % 64;
  }
  ASCTWIN_INLINE constexpr bool AllActive(int width) const {
    return (~(words[0] & words[1] & words[2] & words[3]) & StartBits(width)) == 0;
  }
  ASCTWIN_INLINE constexpr bool AnyActive(int width = 1) const {
    return ((words[0] | words[1] | words[2] | words[3]) & StartBits(width)) != 0;
  }
  ASCTWIN_INLINE constexpr int CountActive(int width = 1) const {
    int count = 0;
    for (const uint64_t word : words) count += __builtin_popcountll(word & StartBits(width));
    return count;
  }
  // The number of lanes if there is none.
  ASCTWIN_INLINE constexpr int FirstActive(int width) const {
    for (int word = 0; word < kWords; ++word) {
      const uint64_t bits = words[word] & StartBits(width);
      if (bits != 0) return (64 * word + __builtin_ctzll(bits)) / width;
    }
    return kRegisterBytes / width;
  }
  // Calls visit(lane) for the active elements, in order.
  template <class Visit>
  ASCTWIN_INLINE void ForActive(int width, Visit visit) const {
    for (int word = 0; word < kWords; ++word) {
      for (uint64_t bits = words[word] & StartBits(width); bits != 0; bits &= bits - 1) {
        visit((64 * word + __builtin_ctzll(bits)) / width);
      }
    }
  }
  // The bits of one 32-byte block.
  ASCTWIN_INLINE constexpr uint32_t Block(int block) const {
    return words[block / 2] >> block % 2 * kBlockBytes;
  }

  // Every byte of the active elements, and no other.
  ASCTWIN_INLINE constexpr ByteMask ActiveBytes(int width) const {
    const ByteMask starts = *this & All(width);
    const uint64_t ones = (uint64_t{1} << width) - 1;
    return {{starts.words[0] * ones, starts.words[1] * ones, starts.words[2] * ones,
             starts.words[3] * ones}};
  }
  // Lets the byte at this offset within each element stand for the element.
  ASCTWIN_INLINE constexpr ByteMask FromByte(int offset) const {
    return {{words[0] >> offset, words[1] >> offset, words[2] >> offset, words[3] >> offset}};
  }

#define ASCTWIN_BYTE_MASK_OPERATOR(op)                                                           \
  ASCTWIN_INLINE constexpr ByteMask operator op(const ByteMask& other) const {                   \
    return {{words[0] op other.words[0], words[1] op other.words[1], words[2] op other.words[2], \
             words[3] op other.words[3]}};                                                       \
  }
  ASCTWIN_BYTE_MASK_OPERATOR(&)
  ASCTWIN_BYTE_MASK_OPERATOR(|)
  ASCTWIN_BYTE_MASK_OPERATOR(^)
#undef ASCTWIN_BYTE_MASK_OPERATOR
  ASCTWIN_INLINE constexpr ByteMask operator~() const { return *this ^ All(); }

  uint64_t words[kWords];

 private:
  ASCTWIN_INLINE static constexpr uint64_t LowBits(int64_t count) {
    return count <= 0 ? 0 : count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
  }
};

}  // namespace asctwin::vec

// The short name under which the vendor-named functions reach their implementation.
namespace AscendC {
namespace twin = asctwin::vec;
}
