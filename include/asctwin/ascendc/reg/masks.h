// Making masks, and computing on them.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/reg/execute.h"

namespace AscendC::Reg {
enum class MaskPattern {
  ALL,
  VL1,
  VL2,
  VL3,
  VL4,
  VL8,
  VL16,
  VL32,
  VL64,
  VL128,
  M3,
  M4,
  H,
  Q,
  ALLF = 15
};
}

namespace asctwin::vec::inline ASCTWIN_ABI {

constexpr ByteMask MaskOfPattern(AscendC::Reg::MaskPattern pattern, int width) {
  using enum AscendC::Reg::MaskPattern;
  const int lanes = kRegisterBytes / width;
  if (pattern == M3 || pattern == M4) {
    ByteMask mask = {};
    for (int lane = 0; lane < lanes; lane += pattern == M3 ? 3 : 4) mask.Set(lane * width);
    return mask;
  }
  const int counts[] = {lanes, 1, 2, 3, 4, 8, 16, 32, 64, 128, 0, 0, lanes / 2, lanes / 4, 0, 0};
  return ByteMask::First(counts[static_cast<int>(pattern)], width);
}

// A mask as a register of one byte per bit, so that it is rearranged as registers are.
ASCTWIN_INLINE Register Expand(const MaskReg& mask) {
  Register bytes;
  BytesFromMask(bytes.bytes, mask.bits);
  if constexpr (kChecked) {
    BytesFromMask(bytes.poison, mask.poison);
    bytes.loads = mask.loads;
  }
  return bytes;
}

ASCTWIN_INLINE MaskReg Contract(const Register& bytes) {
  MaskReg mask;
  mask.bits = MaskFromBytes(bytes.bytes);
  if constexpr (kChecked) {
    mask.poison = MaskFromBytes(bytes.poison);
    mask.loads = bytes.loads;
  }
  return mask;
}

// Calls convert(bits) on a mask's bits and on their shadow.
template <class Convert>
ASCTWIN_INLINE MaskReg MoveBits(const MaskReg& mask, Convert convert) {
  MaskReg result = mask;
  result.bits = convert(mask.bits);
  if constexpr (kChecked) result.poison = convert(mask.poison);
  return result;
}

// A mask in memory has one shadow bit for each of its bits.
template <int kTimes, class From>
ASCTWIN_INLINE MaskReg MaskFromStoredBits(const From& from, int offset = 0) {
  MaskReg mask;
  mask.bits = RepeatBits<kTimes>(from.bytes + offset);
  if constexpr (kChecked) {
    mask.poison = RepeatBits<kTimes>(from.poison + offset);
    mask.loads = from.loads;
  }
  return mask;
}

// One bit for each element, at the start of the result.
template <int kWidth>
ASCTWIN_INLINE Register StoredBits(const MaskReg& mask) {
  Register stored;
  Write(stored.bytes, 0, PackBits<kWidth>(mask.bits));
  if constexpr (kChecked) {
    Write(stored.poison, 0, PackBits<kWidth>(mask.poison));
    stored.loads = mask.loads;
  }
  return stored;
}

// A bit that is known to be clear settles the result, whatever the other is.
ASCTWIN_INLINE MaskReg Both(const MaskReg& a, const MaskReg& b) {
  MaskReg result;
  result.bits = a.bits & b.bits;
  if constexpr (kChecked) {
    result.poison = (a.poison | b.poison) & (a.poison | a.bits) & (b.poison | b.bits);
    result.loads = a.loads | b.loads;
  }
  return result;
}

ASCTWIN_INLINE MaskReg Inverse(const MaskReg& mask) {
  MaskReg result = mask;
  result.bits = ~mask.bits;
  return result;
}

ASCTWIN_INLINE MaskReg Either(const MaskReg& a, const MaskReg& b) {
  return Inverse(Both(Inverse(a), Inverse(b)));
}

// The even bits, into one half of the result. The other half is clear.
template <AscendC::Reg::HighLowPart kPart>
ASCTWIN_INLINE MaskReg Packed(const MaskReg& mask) {
  return MoveBits(mask, [](const ByteMask& bits) ASCTWIN_LAMBDA {
    const ByteMask low = PackBits<2>(bits);
    return kPart == AscendC::Reg::HighLowPart::LOWEST
               ? low
               : ByteMask{{0, 0, low.words[0], low.words[1]}};
  });
}

// One half of `mask`, into the even bits.
template <AscendC::Reg::HighLowPart kPart>
ASCTWIN_INLINE MaskReg Unpacked(const MaskReg& mask) {
  return MoveBits(mask, [](const ByteMask& bits) ASCTWIN_LAMBDA {
    const uint64_t* half = bits.words + (kPart == AscendC::Reg::HighLowPart::LOWEST ? 0 : 2);
    return RepeatBits<2>(reinterpret_cast<const uint8_t*>(half)) & ByteMask::All(2);
  });
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::Reg::inline ASCTWIN_ABI {

template <class T, MaskPattern kPattern = MaskPattern::ALL, const RegTrait& kTrait = RegTraitNumOne>
ASCTWIN_API_INLINE MaskReg CreateMask() {
  constexpr twin::ByteMask kBits = twin::MaskOfPattern(kPattern, sizeof(T) / kTrait.REG_NUM);
  MaskReg mask = twin::KnownMask(kBits);
  ASCTWIN_ISSUE(twin::Untyped(), mask);
  return mask;
}

// Activates the first `count` elements, and takes a register's worth off `count`.
template <class T, const RegTrait& kTrait = RegTraitNumOne>
ASCTWIN_API_INLINE MaskReg UpdateMask(uint32_t& count) {
  constexpr int kWidth = sizeof(T) / kTrait.REG_NUM;
  constexpr uint32_t kLanes = twin::kRegisterBytes / kWidth;
  MaskReg mask = twin::KnownMask(twin::ByteMask::First(count, kWidth));
  ASCTWIN_ISSUE(twin::Untyped(), mask);
  count = count < kLanes ? 0 : count - kLanes;
  return mask;
}

// The mask that SetVectorMask set.
template <class T>
ASCTWIN_API_INLINE MaskReg MoveMask() {
  ASCTWIN_REQUIRE_TYPE(MoveMask, sizeof(T) == 2 || sizeof(T) == 4);
  const uint64_t* words = asctwin::device::CurrentCore().vector.mask;
  MaskReg mask =
      twin::KnownMask(twin::RepeatBits<sizeof(T)>(reinterpret_cast<const uint8_t*>(words)));
  ASCTWIN_ISSUE(twin::Untyped(), mask);
  return mask;
}

template <class T = DefaultType, int16_t kOffset, twin::SingleRegister U>
ASCTWIN_API_INLINE void MaskGenWithRegTensor(MaskReg& dst, const U& src) {
  constexpr int kWidth = twin::kWidthOf<U>;
  ASCTWIN_REQUIRE_TYPE(MaskGenWithRegTensor, kWidth == 2 || kWidth == 4);
  static_assert(kOffset >= 0 && kOffset < 8 * kWidth, "the offset is past the register's end");
  ASCTWIN_ISSUE(twin::Untyped(), dst, src);
  dst = twin::MaskFromStoredBits<kWidth>(src.reg[0], kOffset * twin::kLanesOf<U> / 8);
}

ASCTWIN_API_INLINE void Move(MaskReg& dst, const MaskReg& src) {
  ASCTWIN_ISSUE(twin::Untyped(), dst, src);
  dst = src;
}

ASCTWIN_API_INLINE void Move(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {
  ASCTWIN_ISSUE(twin::Untyped(), dst, src, mask);
  dst = twin::Both(src, mask);
}

ASCTWIN_API_INLINE void Not(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {
  ASCTWIN_ISSUE(twin::Untyped(), dst, src, mask);
  dst = twin::Both(twin::Inverse(src), mask);
}

ASCTWIN_API_INLINE void And(MaskReg& dst, const MaskReg& a, const MaskReg& b, const MaskReg& mask) {
  ASCTWIN_ISSUE(twin::Untyped(), dst, a, b, mask);
  dst = twin::Both(twin::Both(a, b), mask);
}

ASCTWIN_API_INLINE void Or(MaskReg& dst, const MaskReg& a, const MaskReg& b, const MaskReg& mask) {
  ASCTWIN_ISSUE(twin::Untyped(), dst, a, b, mask);
  dst = twin::Both(twin::Either(a, b), mask);
}

ASCTWIN_API_INLINE void Select(MaskReg& dst, const MaskReg& if_set, const MaskReg& if_clear,
                               const MaskReg& mask) {
  ASCTWIN_ISSUE(twin::Untyped(), dst, if_set, if_clear, mask);
  dst = twin::Either(twin::Both(mask, if_set), twin::Both(twin::Inverse(mask), if_clear));
}

ASCTWIN_API_INLINE void Xor(MaskReg& dst, const MaskReg& a, const MaskReg& b, const MaskReg& mask) {
  ASCTWIN_ISSUE(twin::Untyped(), dst, a, b, mask);
  dst = twin::Both(twin::Both(twin::Either(a, b), twin::Inverse(twin::Both(a, b))), mask);
}

template <HighLowPart kPart = HighLowPart::LOWEST>
ASCTWIN_API_INLINE void Pack(MaskReg& dst, const MaskReg& src) {
  ASCTWIN_ISSUE(twin::Untyped(), dst, src);
  dst = twin::Packed<kPart>(src);
}

template <HighLowPart kPart = HighLowPart::LOWEST>
ASCTWIN_API_INLINE void UnPack(MaskReg& dst, const MaskReg& src) {
  ASCTWIN_ISSUE(twin::Untyped(), dst, src);
  dst = twin::Unpacked<kPart>(src);
}

}  // namespace AscendC::Reg::inline ASCTWIN_ABI
