// The bits of a core's control register.
#pragma once

#include <cstdint>

namespace asctwin::device {

inline constexpr int kAtomicTypeBit = 6;       // To 8: an AtomicType for copies to GM.
inline constexpr int kAtomicOperationBit = 9;  // To 10: an AtomicOperation.
inline constexpr int kKeepInfinityBit = 48;    // 0: half arithmetic and float casts saturate.
inline constexpr int kKeepNanBit = 50;         // 1: a saturating cast to fp8 keeps NaN.
inline constexpr int kClampIntegerMathBit = 53;
inline constexpr int kWrapIntegerCastBit = 59;
inline constexpr int kGlobalSaturationBit = 60;  // 1: bits 48 and 59 overrule a cast's SatMode.

enum class AtomicType : uint8_t { kNone, kFloat, kHalf, kInt16, kInt32, kInt8, kBfloat16 };
enum class AtomicOperation : uint8_t { kAdd, kMax, kMin };

constexpr uint64_t BitField(int first, int last) {
  return ~uint64_t{0} >> (63 - last + first) << first;
}
constexpr uint64_t ReadBits(uint64_t control, int first, int last) {
  return (control & BitField(first, last)) >> first;
}
constexpr uint64_t WithBits(uint64_t control, int first, int last, uint64_t value) {
  return (control & ~BitField(first, last)) | (value << first & BitField(first, last));
}

}  // namespace asctwin::device
