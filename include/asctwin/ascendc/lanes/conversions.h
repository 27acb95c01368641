// Which conversions the vector unit has, and running them over bytes.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/lanes/elementwise.h"
#include "asctwin/ascendc/language/number_types.h"

namespace asctwin::vec::inline ASCTWIN_ABI {

template <class... Dtypes>
constexpr bool IsAmong(Dtype dtype, Dtypes... choices) {
  return ((dtype == choices) || ...);
}

constexpr bool RegistersConvert(Dtype from, Dtype to) {
  using enum Dtype;
  switch (from) {
    case kI4:
      return IsAmong(to, kI16, kF16, kBf16);
    case kI8:
      return IsAmong(to, kI16, kF16, kI32);
    case kU8:
      return IsAmong(to, kU16, kF16, kU32);
    case kE2m1:
    case kE1m2:
    case kE8m0:
      return to == kBf16;
    case kHif8:
      return IsAmong(to, kF16, kF32);
    case kE4m3:
    case kE5m2:
      return to == kF32;
    case kI16:
      return IsAmong(to, kI4, kU8, kF16, kI32, kU32, kF32);
    case kU16:
      return IsAmong(to, kU8, kU32);
    case kF16:
      return IsAmong(to, kI4, kI8, kU8, kHif8, kI16, kBf16, kI32, kF32);
    case kBf16:
      return IsAmong(to, kE2m1, kE1m2, kE8m0, kF16, kI32, kF32);
    case kI32:
      return IsAmong(to, kU8, kI16, kU16, kF32, kI64);
    case kU32:
      return IsAmong(to, kU8, kI16, kU16);
    case kF32:
      return IsAmong(to, kHif8, kE5m2, kE4m3, kI16, kF16, kBf16, kI32, kI64);
    case kI64:
      return IsAmong(to, kI32, kF32);
    default:
      return false;
  }
}

constexpr bool TensorsConvert(Dtype from, Dtype to) {
  using enum Dtype;
  if (from == kF64) return IsAmong(to, kBf16, kF32, kI32, kI64);
  return RegistersConvert(from, to) || (from == kI64 && to == kF64) ||
         (from == kI32 && to == kF16) || (from == kF32 && to == kF32);
}

// Whether the result can depend on the rounding mode.
constexpr bool Rounds(Dtype from, Dtype to) {
  if (IsInteger(to)) return IsFloat(from);
  return to != Dtype::kE8m0 && Bits(from) >= Bits(to);
}

constexpr bool TakesRounding(Dtype from, Dtype to, Rounding rounding) {
  using enum Dtype;
  if (!Rounds(from, to)) return true;
  if (to == kHif8) return rounding == Rounding::kRound || rounding == Rounding::kHybrid;
  if (IsAmong(to, kE4m3, kE5m2)) return rounding == Rounding::kRint;
  if (rounding == Rounding::kOdd) return from == kF32 && to == kF16;
  return rounding != Rounding::kHybrid;
}

// Gives the pairs that take no mode a single instantiation.
constexpr Rounding EffectiveRounding(Dtype from, Dtype to, Rounding rounding) {
  if (Rounds(from, to)) return rounding;
  return to == Dtype::kE8m0 ? Rounding::kTrunc : Rounding::kRint;
}

// The same type on both sides rounds to a whole number.
template <Dtype kFrom, Dtype kTo, Rounding kRounding, class V>
ASCTWIN_INLINE V ConvertCodes(V codes, Saturation saturation) {
  if constexpr (kFrom == kTo) {
    const auto whole = lanes::RoundToIntegral<kRounding>(lanes::Decode<kFrom>(codes));
    if (kTo == Dtype::kBf16 && saturation == Saturation::kOff) {
      return hn::ShiftRight<16>(hn::BitCast(hn::DFromV<V>(), lanes::Canonical(whole)));
    }
    return lanes::Encode<kTo, Rounding::kRint>(whole, saturation);
  } else {
    return lanes::ConvertLanes<kFrom, kTo, kRounding>(codes, saturation);
  }
}

// Converts the code at one bit offset of each lane, and puts it at another among zeros.
template <Dtype kFrom, Dtype kTo, Rounding kRounding, int kFromBit, int kToBit, class V>
ASCTWIN_INLINE V ConvertSlot(V packed, Saturation saturation) {
  V codes = hn::ShiftRight<kFromBit>(packed);
  if constexpr (kFromBit + Bits(kFrom) < 8 * sizeof(hn::TFromV<V>)) {
    codes = hn::And(codes, hn::Set(hn::DFromV<V>(), CodeMask(kFrom)));
  }
  return hn::ShiftLeft<kToBit>(ConvertCodes<kFrom, kTo, kRounding>(codes, saturation));
}

// How a conversion sits in a register. It works in groups as wide as the wider type, where the
// narrower one has slot number kSlot. A pair of 4-bit values counts as one, and so does its
// partner.
template <Dtype kFrom, Dtype kTo, int kSlot>
struct CastLayout {
  static constexpr bool kPairs = Bits(kFrom) == 4 || Bits(kTo) == 4;
  static constexpr int kFromBytes = Bits(kFrom) * (kPairs ? 2 : 1) / 8;
  static constexpr int kToBytes = Bits(kTo) * (kPairs ? 2 : 1) / 8;
  static constexpr int kGroupBytes = kFromBytes > kToBytes ? kFromBytes : kToBytes;
  static constexpr int kFromOffset = kFromBytes < kGroupBytes ? kSlot * kFromBytes : 0;
  static constexpr int kToOffset = kToBytes < kGroupBytes ? kSlot * kToBytes : 0;
};

// The other slots, and the groups that are not `active`, become zero. `dst` may be `src`.
template <Dtype kFrom, Dtype kTo, Rounding kRounding, int kSlot>
ASCTWIN_INLINE void ConvertRegister(uint8_t* dst, const uint8_t* src, const ByteMask& active,
                                    Saturation saturation) {
  using Layout = CastLayout<kFrom, kTo, kSlot>;
  constexpr int kFromBit = 8 * Layout::kFromOffset;
  constexpr int kToBit = 8 * Layout::kToOffset;
  const Tag<lanes::CodeLane<kFrom, kTo>> d;
  // Kernels run 16-bit steps under a 32-bit mask, which leaves every second group idle.
  const bool two_per_lane =
      Layout::kPairs || (Layout::kGroupBytes == 2 && active.FromByte(2).AnyActive(4));
  ForChunks(kRegisterBytes, [&](int64_t at) ASCTWIN_LAMBDA {
    const auto packed = LoadChunk(d, src + at);
    auto result = ConvertSlot<kFrom, kTo, kRounding, kFromBit, kToBit>(packed, saturation);
    if constexpr (Layout::kPairs || Layout::kGroupBytes == 2) {
      constexpr int kNextFrom = kFromBit + (Bits(kFrom) == 4 ? 4 : 16);
      constexpr int kNextTo = kToBit + (Bits(kTo) == 4 ? 4 : 16);
      if (two_per_lane) {
        result = hn::Or(result,
                        ConvertSlot<kFrom, kTo, kRounding, kNextFrom, kNextTo>(packed, saturation));
      }
    }
    StoreChunk(result, dst + at);
  });
  if (Layout::kGroupBytes == 2 && !two_per_lane) {
    ZeroInactive<4>(dst, active);
  } else {
    ZeroInactive<Layout::kGroupBytes>(dst, active);
  }
}

// Converts densely packed elements, a multiple of 32 of them. `dst` may be `src` unless it is
// wider.
template <Dtype kFrom, Dtype kTo, Rounding kRounding>
ASCTWIN_INLINE void ConvertDense(uint8_t* dst, const uint8_t* src, int64_t count,
                                 Saturation saturation) {
  using Layout = CastLayout<kFrom, kTo, 0>;
  using Lane = lanes::CodeLane<kFrom, kTo>;
  const Tag<Lane> d;
  const int64_t groups = Layout::kPairs ? count / 2 : count;
  for (int64_t i = 0; i < groups; i += hn::MaxLanes(d)) {
    const auto packed =
        LoadWidened<Lane, UnsignedOfSize<Layout::kFromBytes>>(src + i * Layout::kFromBytes);
    auto result = packed;
    if constexpr (Layout::kPairs) {
      result =
          hn::Or(ConvertSlot<kFrom, kTo, kRounding, 0, 0>(packed, saturation),
                 ConvertSlot<kFrom, kTo, kRounding, Bits(kFrom), Bits(kTo)>(packed, saturation));
    } else {
      result = ConvertCodes<kFrom, kTo, kRounding>(packed, saturation);
    }
    if constexpr (Layout::kToBytes == sizeof(Lane)) {
      StoreChunk(result, dst + i * Layout::kToBytes);
    } else {
      const hn::Rebind<UnsignedOfSize<Layout::kToBytes>, decltype(d)> narrow;
      StoreChunk(hn::TruncateTo(narrow, result), dst + i * Layout::kToBytes);
    }
  }
}

template <class From, class To>
ASCTWIN_INLINE Saturation CurrentSaturation(bool requested) {
  return CastSaturation(kDtypeOf<From>, kDtypeOf<To>, requested, device::CurrentCore().control);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI
