#include "ops/gelu_quant/estimate.h"

#include "numerics/dispatch.h"

#ifndef HWY_TARGET_INCLUDE
namespace asctwin {
namespace {

// An estimate is rounded in fixed point, with 16 bits of fraction.
constexpr float kFixedOne = 1 << 16;

// Minimax fits of (2 Q(a))^(1/4) on [0, kTailEnd], weighted by their effect on the GELU.
constexpr float kTailEnd = 5;
constexpr float kErfTailRoot[] = {0x1.CF20B2p-14F, -0x1.C49D52p-10F, 0x1.00DC98p-7F,
                                  0x1.E5C58Cp-10F, -0x1.D7523Ap-5F,  -0x1.99B960p-3F,
                                  0x1.000378p+0F};
constexpr float kTanhTailRoot[] = {0x1.B20942p-14F, -0x1.837D8Ap-10F, 0x1.9776A0p-8F,
                                   0x1.5666DEp-8F,  -0x1.ECF02Ep-5F,  -0x1.97D180p-3F,
                                   0x1.FFF93Ep-1F};

}  // namespace
}  // namespace asctwin
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/gelu_quant/estimate.cc"
#include <hwy/foreach_target.h>

#if ASCTWIN_IS_SIMD_TARGET
#include "asctwin/numerics/math-inl.h"
#include "numerics/tile-inl.h"
#include "ops/common/int8_codes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {
namespace {

// The coefficients are not constants of the code, so that one loop serves both forms.
class TwiceGelu {
 public:
  HWY_INLINE explicit TwiceGelu(GeluForm form) {
    const float* fit = form == GeluForm::kErf ? kErfTailRoot : kTanhTailRoot;
#pragma GCC unroll 8
    for (int i = 0; i < kTerms; ++i) terms_[i] = hn::Set(F32Tag(), fit[i]);
  }

  // Unlike max(x, 0), x + |x| is NaN wherever the device's GELU is.
  HWY_INLINE F32Lanes operator()(F32Lanes x) const {
    const F32Lanes size = hn::Abs(x);
    const F32Lanes capped = hn::Min(size, hn::Set(F32Tag(), kTailEnd));
    F32Lanes root = terms_[0];
#pragma GCC unroll 8
    for (int i = 1; i < kTerms; ++i) root = Fma(root, capped, terms_[i]);
    const F32Lanes square = root * root;
    return hn::NegMulAdd(capped * square, square, x + size);
  }

 private:
  static constexpr int kTerms = std::size(kErfTailRoot);

  F32Lanes terms_[kTerms];
};

// An Intel core is slow to multiply subnormals, which the exact form of a bf16 only looks up.
template <Dtype kFrom>
HWY_INLINE F32Lanes LoadForEstimate(TileInput in, int64_t index) {
  const F32Lanes x = WidenLanes<kFrom>(in, index);
  return kFrom == Dtype::kBf16 ? x + hn::Set(F32Tag(), 0x1p-60F) : x;
}

template <Dtype kFrom>
void EstimateTile(GeluForm form, TileInput in, OperandTile scales, std::byte* out, int64_t count) {
  const TwiceGelu twice_gelu(form);
  constexpr int64_t kLanes = hn::MaxLanes(F32Tag());
  for (int64_t first = 0; first < count; first += kInt8Step) {
    PrefetchLines<kFrom, kInt8Step>(in, first);
    F32Lanes results[kInt8Step / kLanes];
#pragma GCC unroll 4
    for (int64_t i = 0; i < kInt8Step; i += kLanes) {
      results[i / kLanes] = twice_gelu(LoadForEstimate<kFrom>(in, first + i)) *
                            (LoadLanes(F32Tag(), scales, first + i) * hn::Set(F32Tag(), 0.5F));
    }
#pragma GCC unroll 4
    for (int64_t i = 0; i < kInt8Step; i += kLanes) {
      StoreBytes(results[i / kLanes], out + (first + i) * sizeof(float));
    }
  }
}

// Adding a half and the margin leaves the code in a lane's upper 16 bits, and a fraction below
// twice the margin where it is in doubt. What does not fit has no fraction, so it is in doubt too.
template <Dtype kFrom, bool kUniform>
HWY_INLINE Doubts RoundEstimates(const TwiceGelu& twice_gelu, TileInput in, OperandTile scales,
                                 OperandTile offsets, EstimateWindow window, TileOutput out,
                                 int64_t count) {
  const F32Tag df;
  const hn::Repartition<uint8_t, F32Tag> d8;
  const auto factor_at = [&](int64_t i) HWY_ATTR {
    return LoadLanes(df, scales, i) * hn::Set(df, window.reciprocal * (kFixedOne / 2));
  };
  const auto addend_at = [&](int64_t i) HWY_ATTR {
    return Fma(LoadLanes(df, offsets, i), hn::Set(df, kFixedOne),
               hn::Set(df, kFixedOne / 2 + static_cast<float>(window.margin)));
  };
  const F32Lanes first_factor = factor_at(0);
  const F32Lanes first_addend = addend_at(0);
  const auto fixed_at = [&](int64_t i) HWY_ATTR {
    const F32Lanes fixed =
        Fma(twice_gelu(LoadForEstimate<kFrom>(in, i)), kUniform ? first_factor : factor_at(i),
            kUniform ? first_addend : addend_at(i));
    return hn::BitCast(I16Tag(), NearestOrLowest(fixed));
  };
  // Saturating both halves of a lane gives the code, beside a byte that is the fraction if that is
  // small, and otherwise at least 127.
  const auto pairs_at = [&](int64_t i) HWY_ATTR {
    return hn::BitCast(I16Tag(), PackSaturated(fixed_at(i), fixed_at(i + kInt8Step / 4)));
  };
  const auto least_sure = hn::BitCast(d8, Splat(I16Tag(), 2 * window.margin));
  Doubts doubts = 0;
  for (int64_t first = 0; first < count; first += kInt8Step) {
    PrefetchLines<kFrom, kInt8Step>(in, first);
    const auto low = pairs_at(first);
    const auto high = pairs_at(first + kInt8Step / 2);
    StoreLanes(SaturateToInt8(hn::ShiftRight<8>(low), hn::ShiftRight<8>(high)), out, first);
    const auto least = hn::Min(hn::BitCast(d8, low), hn::BitCast(d8, high));
    const Doubts in_doubt = hn::AllTrue(d8, hn::Eq(hn::Max(least, least_sure), least)) ? 0 : 1;
    doubts |= in_doubt << (static_cast<uint64_t>(first) / kTileGrain);
  }
  return doubts;
}

template <Dtype kFrom>
HWY_FLATTEN Doubts RoundTile(GeluForm form, TileInput in, OperandTile scales, OperandTile offsets,
                             EstimateWindow window, TileOutput out, int64_t count) {
  const TwiceGelu twice_gelu(form);
  if (scales.IsUniform() && offsets.IsUniform()) {
    return RoundEstimates<kFrom, true>(twice_gelu, in, scales, offsets, window, out, count);
  }
  return RoundEstimates<kFrom, false>(twice_gelu, in, scales, offsets, window, out, count);
}

std::optional<GeluEstimator> ChooseGeluEstimator(Dtype from) {
  return WithConstant<Dtype::kF32, Dtype::kF16, Dtype::kBf16>(from, []<Dtype kFrom>() {
    return GeluEstimator{EstimateTile<kFrom>, RoundTile<kFrom>};
  });
}

}  // namespace
}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace asctwin {
namespace scalar {
namespace {

std::optional<GeluEstimator> ChooseGeluEstimator(Dtype) { return std::nullopt; }

}  // namespace
}  // namespace scalar

std::optional<GeluEstimator> GeluEstimatorFor(Dtype from) {
  return ASCTWIN_FORMS_OF(ChooseGeluEstimator).Active()(from);
}

// After the GELU, the exact form rounds twice and the estimate at most three times. Short of where
// both saturate, each rounding is of a number below 129 plus the offset. A sixth covers the terms
// of higher order, and one unit the conversion to fixed point.
std::optional<EstimateWindow> EstimateWindow::For(GeluForm form, float divisor, float largest_scale,
                                                  float largest_offset) {
  constexpr float kRoundings = 6 * 0x1p-24F;
  constexpr float kWidestMargin = 63;  // Twice this must fit 7 bits.
  const float reciprocal = 1 / divisor;
  const float error =
      GeluEstimateError(form) * (largest_scale * reciprocal) + kRoundings * (129 + largest_offset);
  const float margin = error * kFixedOne + 1;
  if (!(margin < kWidestMargin)) return std::nullopt;
  return EstimateWindow{reciprocal, static_cast<int32_t>(margin) + 1};
}

}  // namespace asctwin
#endif
