// The SIMD forms of hifloat8.h, between f32 lanes and one code per 32-bit lane.

// Highway includes this once per target, so the guard toggles.
#if defined(ASCTWIN_NUMERICS_HIFLOAT8_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCTWIN_NUMERICS_HIFLOAT8_INL_H
#undef ASCTWIN_NUMERICS_HIFLOAT8_INL_H
#else
#define ASCTWIN_NUMERICS_HIFLOAT8_INL_H
#endif

#include <hwy/highway.h>

#include "asctwin/numerics/convert.h"
#include "asctwin/numerics/rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {

// A template, so that only code that decodes pays for building it.
template <Dtype kFrom>
struct DecodeTable {
  float values[256] = {};
  alignas(64) uint16_t upper_halves[256] = {};

  constexpr DecodeTable() {
    for (int code = 0; code < 256; ++code) {
      values[code] = F32FromBits(Convert<kFrom, Dtype::kF32>(code));
      upper_halves[code] = Convert<kFrom, Dtype::kF32>(code) >> 16;
    }
  }
};

// No gather instruction: beside streaming stores, one takes a Xeon some 400 cycles.
template <Dtype kFrom, class VU>
HWY_INLINE hn::Vec<FloatTag<VU>> DecodeByTable(VU codes) {
  static constexpr DecodeTable<kFrom> kTable;
  const FloatTag<VU> df;
#if HWY_TARGET == HWY_AVX3
  if constexpr (sizeof(VU) == sizeof(__m512i)) {
    // Every value fits in bf16, so a permute looks up a quarter of the table.
    const auto quarter = [&](int first) HWY_ATTR {
      return _mm512_permutex2var_epi16(_mm512_load_si512(kTable.upper_halves + first), codes.raw,
                                       _mm512_load_si512(kTable.upper_halves + first + 32));
    };
    const auto by_bit = [&](int bit, __m512i clear, __m512i set) HWY_ATTR {
      const __mmask16 is_set = _mm512_test_epi32_mask(codes.raw, _mm512_set1_epi32(bit));
      return _mm512_mask_blend_epi32(is_set, clear, set);
    };
    const VU halves{
        by_bit(128, by_bit(64, quarter(0), quarter(64)), by_bit(64, quarter(128), quarter(192)))};
    return hn::BitCast(df, hn::ShiftLeft<16>(halves));
  }
#endif
  constexpr size_t kLanes = hn::MaxLanes(FloatTag<VU>());
  HWY_ALIGN uint32_t indices[kLanes];
  HWY_ALIGN float found[kLanes];
  hn::Store(codes, UnsignedTag<VU>(), indices);
#pragma GCC unroll 8
  for (size_t k = 0; k < kLanes; ++k) found[k] = kTable.values[indices[k]];
  return hn::Load(df, found);
}

// The encoder goes by rank: a magnitude's place in order of value, from 0 for zero to 127 for
// infinity. Eight consecutive ranks form a group, whose codes differ only in their last three bits.
constexpr int Hif8GroupExponent(int group) {
  int exponent = hifloat8::kMinExponent;
  for (int rank = 1; rank < 8 * group; ++exponent) rank += 1 << hifloat8::MantissaBits(exponent);
  return exponent;
}
constexpr uint8_t Hif8CodeXorRank(int group) {
  return group == 0 ? 0 : hifloat8::PowerCode(Hif8GroupExponent(group)) ^ (8 * group);
}
constexpr uint8_t Hif8Slope(int group) {
  return 2 << hifloat8::MantissaBits(Hif8GroupExponent(group));
}

// Replaces each byte, from 0 to 15, by kFn of it. A byte with its top bit set gives 0.
template <auto kFn, class VI>
HWY_INLINE VI LookUpBytes(VI bytes) {
  alignas(16) static constexpr uint8_t kTable[16] = {
      kFn(0), kFn(1), kFn(2),  kFn(3),  kFn(4),  kFn(5),  kFn(6),  kFn(7),
      kFn(8), kFn(9), kFn(10), kFn(11), kFn(12), kFn(13), kFn(14), kFn(15)};
  return hn::TableLookupBytesOr0(hn::LoadDup128(hn::ScalableTag<uint8_t>(), kTable), bytes);
}

// The rank, with eight bits of fraction, from the upper half of an f32 magnitude. It is linear in
// those bits, with a slope that doubles wherever the format gains a mantissa bit.
template <class VI>
HWY_INLINE VI Hif8Position(VI size) {
  const hn::DFromV<VI> di;
  constexpr auto kPower = [](int exponent) { return (127 + exponent) << 7; };
  const auto from = [&](int exponent)
                        HWY_ATTR { return hn::Max(size, Splat(di, kPower(exponent))); };
  const auto span = [&](int low, int high)
                        HWY_ATTR { return hn::Min(from(low), Splat(di, kPower(high))); };
  constexpr int kOrigin =
      8 * kPower(-3) + 4 * kPower(-7) + 2 * kPower(-15) + kPower(-22) + kPower(-24);
  VI sum = span(-3, 4);
  sum = sum + sum + span(-7, 8);
  sum = sum + sum + from(-15);
  return sum + sum + from(-22) + from(-24) - Splat(di, kOrigin);
}

// What to add to a position so that dropping its fraction rounds it. Its last bit is sticky.
template <Rounding kRounding, class VI>
HWY_INLINE VI Hif8RoundingBias(VI position, VI negative) {
  const hn::DFromV<VI> di;
  // A bare power of two is one step of its own size, so it counts as odd.
  const VI rank = hn::ShiftRight<8>(position);
  const VI parity = hn::IfThenElse(hn::Lt(rank, Splat(di, 8)), hn::Min(rank, Splat(di, 1)),
                                   hn::And(rank, Splat(di, 1)));
  switch (kRounding) {
    case Rounding::kRint:
      return parity + Splat(di, 0x7F);
    case Rounding::kFloor:
      return hn::And(negative, Splat(di, 0xFF));
    case Rounding::kCeil:
      return hn::AndNot(negative, Splat(di, 0xFF));
    case Rounding::kOdd:
      return hn::And(parity - Splat(di, 1), Splat(di, 0xFF));
    case Rounding::kTrunc:
      return hn::Zero(di);
    default:
      return Splat(di, 0x80);
  }
}

template <Dtype kSource, class VI>
HWY_INLINE VI Hif8HybridRank(VI position, VI lower) {
  const hn::DFromV<VI> di;
  const UnsignedTag<VI> du;
  const auto bits = [&](VI v) HWY_ATTR { return hn::BitCast(du, v); };
  // The slope times 256. Rank 0 has half that of its group.
  const VI group = hn::Or(hn::ShiftRight<3>(position), Splat(di, 0x80));
  const VI slope = hn::IfThenElse(hn::Lt(position, Splat(di, 0x100)), Splat(di, 0x100),
                                  LookUpBytes<Hif8Slope>(group));
  const auto fraction = hn::ShiftLeft<8>(bits(position)) + hn::MulHigh(bits(lower), bits(slope));
  VI threshold = hn::ShiftLeft<2>(lower);  // Its 14 bits, level with the fraction's first 14.
  if constexpr (kSource == Dtype::kF16) threshold = hn::Or(threshold, Splat(di, 0x4000));
  const auto to_nearest =
      hn::Or(hn::Eq(slope, Splat(di, 16 << 8)), hn::Lt(position, Splat(di, 0x80)));
  threshold = hn::IfThenElse(to_nearest, Splat(di, 0x8000), threshold);
  const auto away = hn::Eq(hn::SaturatedSub(bits(threshold), fraction), hn::Zero(du));
  return hn::ShiftRight<8>(position) - hn::BitCast(di, hn::VecFromMask(du, away));
}

// Encodes from the upper and lower halves of f32 values, in signed 16-bit lanes.
template <Rounding kRounding, Dtype kSource, class VI>
HWY_INLINE VI EncodeHif8Halves(VI upper, VI lower, Saturation saturation) {
  const hn::DFromV<VI> di;
  const UnsignedTag<VI> du;
  const bool saturate = saturation != Saturation::kOff;
  const VI size = hn::And(upper, Splat(di, 0x7FFF));
  const VI sticky = hn::Or(size, hn::BitCast(di, hn::Min(hn::BitCast(du, lower), Splat(du, 1))));
  // From the cap on, every mode gives the cap's own code. 49152 sits in infinity's slot.
  const VI cap = Splat(di, BitsOf(saturate ? 32768.0F : 49152.0F) >> 16);

  VI rank;
  if constexpr (kRounding == Rounding::kHybrid) {
    rank = hn::Min(Hif8HybridRank<kSource>(Hif8Position(hn::Min(size, cap)), lower),
                   Splat(di, saturate ? 126 : 127));
  } else {
    VI position = Hif8Position(hn::Min(sticky, cap));
    if constexpr (kRounding != Rounding::kRound) {
      position = hn::Max(position, hn::Min(sticky, Splat(di, 1)));
    }
    rank = hn::ShiftRight<8>(position +
                             Hif8RoundingBias<kRounding>(position, hn::BroadcastSignBit(upper)));
  }
  const VI sign = hn::And(hn::ShiftRight<8>(upper), Splat(di, hifloat8::kSign));
  const VI code =
      hn::Or(sign, hn::Xor(rank, LookUpBytes<Hif8CodeXorRank>(hn::ShiftRight<3>(rank))));
  return hn::IfThenElse(hn::Gt(sticky, Splat(di, 0x7F80)), Splat(di, saturate ? 0 : hifloat8::kNan),
                        hn::IfThenElseZero(hn::Gt(rank, hn::Zero(di)), code));
}

// Two vectors for the price of one: each 32-bit lane has the code of `first` in its lower half and
// that of `second` in its upper half. kSource is the type that the values came from. It picks
// hybrid rounding's threshold.
template <Rounding kRounding, Dtype kSource, class VF>
HWY_INLINE hn::Vec<UnsignedTag<VF>> EncodeHif8Pair(VF first, VF second, Saturation saturation) {
  const UnsignedTag<VF> du;
  const hn::Repartition<int16_t, decltype(du)> d16;
  const auto a = hn::BitCast(du, first);
  const auto b = hn::BitCast(du, second);
  const auto upper = hn::OddEven(hn::BitCast(d16, b), hn::BitCast(d16, hn::ShiftRight<16>(a)));
  const auto lower = hn::OddEven(hn::BitCast(d16, hn::ShiftLeft<16>(b)), hn::BitCast(d16, a));
  return hn::BitCast(du, EncodeHif8Halves<kRounding, kSource>(upper, lower, saturation));
}

}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
