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

  constexpr DecodeTable() {
    for (int code = 0; code < 256; ++code) {
      values[code] = F32FromBits(Convert<kFrom, Dtype::kF32>(code));
    }
  }
};

template <Dtype kFrom, class VU>
HWY_INLINE hn::Vec<FloatTag<VU>> DecodeByTable(VU codes) {
  static constexpr DecodeTable<kFrom> kTable;
  return hn::GatherIndex(FloatTag<VU>(), kTable.values, hn::BitCast(SignedTag<VU>(), codes));
}

// kFn(index) for 16-bit lanes from 0 to 15, where the results fit a byte.
template <auto kFn, class VI>
HWY_INLINE VI LookUp16(VI index) {
  alignas(16) static constexpr uint8_t kTable[16] = {
      kFn(0), kFn(1), kFn(2),  kFn(3),  kFn(4),  kFn(5),  kFn(6),  kFn(7),
      kFn(8), kFn(9), kFn(10), kFn(11), kFn(12), kFn(13), kFn(14), kFn(15)};
  const auto table = hn::LoadDup128(hn::ScalableTag<uint8_t>(), kTable);
  return hn::And(hn::TableLookupBytes(table, index), Splat(hn::DFromV<VI>(), 0xFF));
}

constexpr uint8_t Hif8PowerCodeUp(int distance) { return hifloat8::PowerCode(distance); }
constexpr uint8_t Hif8PowerCodeDown(int distance) { return hifloat8::PowerCode(-distance); }
constexpr uint8_t Hif8StepsPerBinade(int quarter) {
  return 1 << hifloat8::MantissaBits(4 * quarter);
}

// All ones where a magnitude rounds away from zero. `fraction` has the first 16 discarded bits, and
// `rest` is non-zero if any later one is. `odd` has the count's parity in its last bit.
template <Rounding kRounding, class VI>
HWY_INLINE VI Hif8RoundsAway(VI fraction, VI rest, VI odd, VI negative) {
  const hn::DFromV<VI> di;
  const auto non_zero = [&](VI v) HWY_ATTR { return hn::VecFromMask(di, hn::Ne(v, hn::Zero(di))); };
  const VI inexact = non_zero(hn::Or(fraction, rest));
  odd = hn::And(odd, Splat(di, 1));
  switch (kRounding) {
    case Rounding::kRint:
      return hn::And(hn::BroadcastSignBit(fraction),
                     non_zero(hn::Or(hn::ShiftLeft<1>(fraction), hn::Or(rest, odd))));
    case Rounding::kFloor:
      return hn::And(negative, inexact);
    case Rounding::kCeil:
      return hn::AndNot(negative, inexact);
    case Rounding::kOdd:
      return hn::AndNot(non_zero(odd), inexact);
    case Rounding::kTrunc:
      return hn::Zero(di);
    default:
      return hn::BroadcastSignBit(fraction);
  }
}

// Encodes from the upper and lower halves of f32 values, in signed 16-bit lanes.
template <Rounding kRounding, Dtype kSource, class VI>
HWY_INLINE VI EncodeHif8Halves(VI upper, VI lower, Saturation saturation) {
  namespace hif8 = hifloat8;
  const hn::DFromV<VI> di;
  const UnsignedTag<VI> du;
  const auto all = [&](int value) HWY_ATTR { return Splat(di, value); };
  const auto as_unsigned = [&](VI v) HWY_ATTR { return hn::BitCast(du, v); };
  const bool saturate = saturation != Saturation::kOff;

  const VI size = hn::And(upper, all(0x7FFF));
  // From the cap on, every mode gives the cap's own code. 49152 sits in infinity's slot.
  const VI cap = all(BitsOf(saturate ? 32768.0F : 49152.0F) >> 16);
  const VI capped = hn::Min(size, cap);
  const VI true_exponent = hn::Sub(hn::ShiftRight<7>(capped), all(127));
  VI exponent = hn::Max(true_exponent, all(hif8::kMinExponent - 1));
  const VI steps = LookUp16<Hif8StepsPerBinade>(hn::ShiftRight<2>(hn::Abs(exponent)));
  const auto top_bits =
      hn::Or(hn::ShiftLeft<9>(as_unsigned(capped)), hn::ShiftRight<7>(as_unsigned(lower)));
  // The product's upper half is the mantissa, and its lower half is what is discarded.
  VI mantissa = hn::BitCast(di, hn::MulHigh(top_bits, as_unsigned(steps)));
  VI fraction = hn::Mul(hn::BitCast(di, top_bits), steps);

  // Below 2^-22 the count is 0, and the hidden 1 is discarded too.
  const auto below_smallest = hn::Lt(exponent, all(hif8::kMinExponent));
  const auto below_half = hn::Lt(true_exponent, all(hif8::kMinExponent - 1));
  const VI with_hidden = hn::Or(hn::BitCast(di, hn::ShiftRight<1>(top_bits)), all(0x8000));
  fraction = hn::IfThenElse(below_smallest, with_hidden, fraction);

  VI away;
  if constexpr (kRounding == Rounding::kHybrid) {
    // The threshold's 14 bits, level with the fraction's first 14.
    VI threshold = hn::ShiftLeft<2>(lower);
    if constexpr (kSource == Dtype::kF16) threshold = hn::Or(threshold, all(0x4000));
    threshold = hn::IfThenElse(hn::Eq(steps, all(8)), all(0x8000), threshold);
    const auto shortfall = hn::SaturatedSub(as_unsigned(threshold), as_unsigned(fraction));
    away = hn::VecFromMask(di, hn::AndNot(below_half, hn::Eq(hn::BitCast(di, shortfall), all(0))));
  } else {
    const VI rest = hn::IfThenElse(below_half, hn::Or(size, lower), hn::And(lower, all(0xFF)));
    const VI odd = hn::IfThenZeroElse(below_smallest, hn::Or(mantissa, steps));
    away = Hif8RoundsAway<kRounding>(hn::IfThenZeroElse(below_half, fraction), rest, odd,
                                     hn::BroadcastSignBit(upper));
  }
  mantissa = hn::Sub(mantissa, hn::IfThenElseZero(hn::Lt(size, cap), away));
  const auto carry = hn::Eq(mantissa, steps);
  exponent = hn::Sub(exponent, hn::VecFromMask(di, carry));

  const VI distance = hn::Abs(exponent);
  const VI row = hn::And(distance, all(15));
  const VI power = hn::IfThenElse(hn::Lt(exponent, all(0)), LookUp16<Hif8PowerCodeDown>(row),
                                  LookUp16<Hif8PowerCodeUp>(row));
  VI code = hn::IfThenElse(hn::Gt(distance, all(hif8::kMaxExponent)),
                           hn::Add(exponent, all(1 - hif8::kMinExponent)),
                           hn::Add(power, hn::IfThenZeroElse(carry, mantissa)));
  const VI sign = hn::And(hn::ShiftRight<8>(upper), all(hif8::kSign));
  code = hn::IfThenElseZero(hn::Gt(code, all(0)), hn::Or(code, sign));
  const VI any_lower = hn::BitCast(di, hn::Min(as_unsigned(lower), Splat(du, 1)));
  const auto is_nan = hn::Gt(hn::Or(size, any_lower), all(0x7F80));
  return hn::IfThenElse(is_nan, all(saturate ? 0 : hif8::kNan), code);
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
