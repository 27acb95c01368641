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

// kFn(index) for lanes from 0 to 15, where the results fit a byte.
template <auto kFn, class VI>
HWY_INLINE VI LookUp16(VI index) {
  const hn::DFromV<VI> di;
#if HWY_TARGET == HWY_SCALAR
  return Splat(di, kFn(hn::GetLane(index)));
#else
  alignas(16) static constexpr uint8_t kTable[16] = {
      kFn(0), kFn(1), kFn(2),  kFn(3),  kFn(4),  kFn(5),  kFn(6),  kFn(7),
      kFn(8), kFn(9), kFn(10), kFn(11), kFn(12), kFn(13), kFn(14), kFn(15)};
  const auto table = hn::LoadDup128(hn::ScalableTag<uint8_t>(), kTable);
  return hn::And(hn::TableLookupBytes(table, index), Splat(di, 0xFF));
#endif
}

constexpr uint8_t Hif8PowerCodeUp(int distance) { return hifloat8::PowerCode(distance); }
constexpr uint8_t Hif8PowerCodeDown(int distance) { return hifloat8::PowerCode(-distance); }

// Bits that HiFloat8 drops from an f32 mantissa, for |exponent| = distance.
template <class VI>
HWY_INLINE VI Hif8DroppedBits(VI distance) {
  const hn::DFromV<VI> di;
  const auto beyond = [&](int limit) HWY_ATTR {
    return hn::VecFromMask(di, hn::Gt(distance, Splat(di, limit)));
  };
  return hn::Sub(Splat(di, 20), hn::Add(hn::Add(beyond(3), beyond(7)), beyond(15)));
}

// kSource is the type that the values came from. It picks hybrid rounding's threshold.
template <Rounding kRounding, Dtype kSource, class VF>
HWY_INLINE hn::Vec<UnsignedTag<VF>> EncodeHif8(VF values, Saturation saturation) {
  namespace hif8 = hifloat8;
  const SignedTag<VF> di;
  const UnsignedTag<VF> du;
  const bool saturate = saturation != Saturation::kOff;
  const auto bits = hn::BitCast(di, values);
  // Everything above the cap overflows in every mode, and the cap still has exponent 15.
  const auto size = hn::Min(hn::BitCast(di, hn::Abs(values)), Splat(di, BitsOf(65535.0F)));
  const auto distance = hn::Abs(hn::Sub(hn::ShiftRight<23>(size), Splat(di, 127)));
  const auto dropped = Hif8DroppedBits(distance);
  const auto step = hn::Shl(Splat(di, 1), dropped);
  const auto smallest = Splat(di, BitsOf(0x1p-22F));
  const auto half_smallest = Splat(di, BitsOf(0x1p-23F));

  // Round in f32's own layout, where a carry moves into the exponent by itself.
  auto rounded = size;
  if constexpr (kRounding == Rounding::kRound) {
    // From 2^-23 on, the hidden 1 is the half that rounds up.
    rounded = hn::Add(size, hn::ShiftRight<1>(step));
    rounded = hn::IfThenZeroElse(hn::Lt(size, half_smallest), hn::Max(rounded, smallest));
  } else if constexpr (kRounding == Rounding::kHybrid) {
    const auto half = Splat(di, hif8::kHalfThreshold);
    auto threshold = kSource == Dtype::kF16
                         ? hn::Or(hn::And(size, half), Splat(di, hif8::kHalfThreshold >> 1))
                         : hn::And(size, Splat(di, (1 << hif8::kThresholdBits) - 1));
    threshold = hn::IfThenElse(hn::Gt(distance, Splat(di, 3)), threshold, half);
    const auto bar = hn::Shl(threshold, hn::Sub(dropped, Splat(di, hif8::kThresholdBits)));
    // Below 2^-22 the hidden 1 is the first discarded bit, so the mantissa counts for half.
    const auto stays_zero = hn::Lt(hn::Sub(size, half_smallest),
                                   hn::Max(hn::Sub(hn::Add(bar, bar), step), hn::Zero(di)));
    rounded = hn::IfThenElse(hn::Lt(size, smallest), hn::IfThenZeroElse(stays_zero, smallest),
                             hn::Add(size, hn::Sub(step, bar)));
  } else {
    // The general path: a count of steps, with the hidden 1 in place so that parity is right.
    const auto field = hn::Max(hn::ShiftRight<23>(size), Splat(di, 1));
    const auto binade = hn::ShiftLeft<23>(hn::Sub(field, Splat(di, 1)));
    const auto below = hn::Max(hn::Sub(hn::ShiftRight<23>(smallest), field), hn::Zero(di));
    const auto shift = hn::Min(hn::Add(dropped, below), Splat(di, 30));
    const auto count =
        hn::BitCast(di, RoundShift<kRounding>(hn::BitCast(du, hn::Sub(size, binade)),
                                              hn::BitCast(du, shift), SignMask(bits)));
    rounded = hn::IfThenElse(hn::Lt(size, smallest),
                             hn::IfThenZeroElse(hn::Eq(count, hn::Zero(di)), smallest),
                             hn::Add(binade, hn::Shl(count, dropped)));
  }
  // 49152 sits in infinity's slot.
  rounded = hn::Min(rounded, Splat(di, BitsOf(saturate ? 32768.0F : 49152.0F)));

  const auto exponent = hn::Sub(hn::ShiftRight<23>(rounded), Splat(di, 127));
  const auto row = hn::And(hn::Abs(exponent), Splat(di, 15));
  auto code = hn::IfNegativeThenElse(exponent, LookUp16<Hif8PowerCodeDown>(row),
                                     LookUp16<Hif8PowerCodeUp>(row));
  // After a carry the mantissa is 0, so the old width still serves.
  code = hn::Add(code, hn::Shr(hn::And(rounded, Splat(di, 0x7FFFFF)), dropped));
  code = hn::IfThenElse(hn::Lt(exponent, Splat(di, -hif8::kMaxExponent)),
                        hn::Add(exponent, Splat(di, 1 - hif8::kMinExponent)), code);
  const auto sign = hn::And(hn::ShiftRight<24>(bits), Splat(di, hif8::kSign));
  code = hn::IfThenElseZero(hn::Gt(code, hn::Zero(di)), hn::Or(code, sign));
  const auto is_nan = hn::RebindMask(di, hn::IsNaN(values));
  return hn::BitCast(du, hn::IfThenElse(is_nan, Splat(di, saturate ? 0 : hif8::kNan), code));
}

}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
