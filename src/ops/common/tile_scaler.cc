#include "ops/common/tile_scaler.h"

#include "asctwin/numerics/math.h"
#include "numerics/dispatch.h"

#ifndef HWY_TARGET_INCLUDE
namespace asctwin {
namespace scalar {
namespace {

bool HasExtremeScale(TileInput scales, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    if (IsExtremeScale(LoadAsF32(scales, i))) return true;
  }
  return false;
}

}  // namespace
}  // namespace scalar
}  // namespace asctwin
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/common/tile_scaler.cc"
#include <hwy/foreach_target.h>

#if ASCTWIN_IS_SIMD_TARGET
#include "asctwin/numerics/math-inl.h"
#include "numerics/tile-inl.h"
#include "ops/common/int8_codes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {
namespace {

bool HasExtremeScale(TileInput scales, int64_t count) {
  const F32Tag df;
  const int64_t lanes = hn::Lanes(df);
  if (count < lanes) return scalar::HasExtremeScale(scales, count);
  const auto is_extreme = [&](int64_t i) HWY_ATTR {
    const F32Lanes size = hn::Abs(LoadLanes(df, scales, i));
    return hn::Or(hn::Lt(size, hn::Set(df, kLeastPlainScale)),
                  hn::Gt(size, hn::Set(df, 1 / kLeastPlainScale)));
  };
  auto found = is_extreme(count - lanes);
#pragma GCC unroll 4
  for (int64_t i = 0; i < count - lanes; i += lanes) found = hn::Or(found, is_extreme(i));
  return !hn::AllFalse(df, found);
}

template <ScaleFormula kFormula>
HWY_INLINE F32Lanes Scale(F32Lanes x, F32Lanes scale, F32Lanes offset) {
  switch (kFormula) {
    case ScaleFormula::kDivide:
      return DivAnyNan(x, scale) + offset;
    case ScaleFormula::kDivideUnflushed:
      return x / scale + offset;
    case ScaleFormula::kMultiply:
      return x * scale + offset;
    case ScaleFormula::kMultiplyBySquare:
      return x * (scale * scale) + offset;
    case ScaleFormula::kMultiplyTwice:
      return (x * scale) * scale + offset;
    default:
      return (x - offset) * scale;
  }
}

template <Dtype kFrom, ScaleFormula kFormula, Dtype kTo>
void ScaleTile(TileInput in, OperandTile scales, OperandTile offsets, TileOutput out,
               int64_t count) {
  const auto scaled_at = [&](int64_t i) HWY_ATTR {
    return Scale<kFormula>(LoadAsF32<kFrom>(in, i), LoadLanes(F32Tag(), scales, i),
                           LoadLanes(F32Tag(), offsets, i));
  };
  if constexpr (kTo == Dtype::kF32 && kFormula != ScaleFormula::kUndo) {
    FillF32Tile(out.data, count, scaled_at);
  } else {
    FillTile<ItemBytes(kTo)>(out, count, [&](int64_t i) HWY_ATTR {
      return Encode<kTo, Rounding::kRint>(scaled_at(i), Saturation::kOn);
    });
  }
}

// It stops at a NaN or a huge result.
template <Dtype kFrom, bool kUniform>
HWY_INLINE int64_t DivideByReciprocals(TileInput in, OperandTile scales, OperandTile reciprocals,
                                       OperandTile offsets, TileOutput out, int64_t count) {
  const F32Tag df;
  constexpr int64_t kLanes = hn::MaxLanes(F32Tag());
  const F32Lanes first_scale = LoadLanes(df, scales, 0);
  const F32Lanes first_reciprocal = hn::Set(df, 1 / hn::GetLane(first_scale));
  const auto whole_at = [&](int64_t i) HWY_ATTR {
    const F32Lanes x = WidenLanes<kFrom>(in, i);
    const F32Lanes scale = kUniform ? first_scale : LoadLanes(df, scales.data, i);
    const F32Lanes reciprocal = kUniform ? first_reciprocal : LoadLanes(df, reciprocals.data, i);
    return NearestOrLowest(CorrectedQuotient(x, scale, reciprocal) + LoadLanes(df, offsets, i));
  };
  const auto lowest = hn::Set(I16Tag(), hwy::LimitsMin<int16_t>());
  for (int64_t first = 0; first < count; first += kInt8Step) {
    PrefetchLines<kFrom, kInt8Step>(in, first);
    const auto low = PackSaturated(whole_at(first), whole_at(first + kLanes));
    const auto high = PackSaturated(whole_at(first + 2 * kLanes), whole_at(first + 3 * kLanes));
    if (!hn::AllFalse(I16Tag(), hn::Eq(hn::Min(low, high), lowest))) {
      return first / kTileGrain * kTileGrain;
    }
    StoreLanes(SaturateToInt8(low, high), out, first);
  }
  return count;
}

template <Dtype kFrom>
HWY_FLATTEN int64_t DivideToInt8(TileInput in, OperandTile scales, OperandTile reciprocals,
                                 OperandTile offsets, TileOutput out, int64_t count) {
  [[maybe_unused]] const FlushingScope flushing;
  return scales.IsUniform()
             ? DivideByReciprocals<kFrom, true>(in, scales, reciprocals, offsets, out, count)
             : DivideByReciprocals<kFrom, false>(in, scales, reciprocals, offsets, out, count);
}

TileScaler::Shortcut ChooseShortcut(Dtype from) {
  return WithConstant<Dtype::kF32, Dtype::kF16, Dtype::kBf16>(
      from, []<Dtype kFrom>() { return DivideToInt8<kFrom>; });
}

}  // namespace
}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace asctwin {
namespace scalar {
namespace {

float Scale(ScaleFormula formula, float x, float scale, float offset) {
  switch (formula) {
    case ScaleFormula::kDivide:
    case ScaleFormula::kDivideUnflushed:
      return Div(x, scale) + offset;
    case ScaleFormula::kMultiply:
      return x * scale + offset;
    case ScaleFormula::kMultiplyBySquare:
      return x * (scale * scale) + offset;
    case ScaleFormula::kMultiplyTwice:
      return (x * scale) * scale + offset;
    default:
      return (x - offset) * scale;
  }
}

template <Dtype kFrom, ScaleFormula kFormula, Dtype kTo>
void ScaleTile(TileInput in, OperandTile scales, OperandTile offsets, TileOutput out,
               int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    const float scaled =
        Scale(kFormula, LoadAsF32<kFrom>(in, i), LoadAsF32(scales, i), LoadAsF32(offsets, i));
    StoreCode(out, kTo, i,
              Convert<Dtype::kF32, kTo>(BitsOf(scaled), Rounding::kRint, Saturation::kOn));
  }
}

TileScaler::Shortcut ChooseShortcut(Dtype) { return nullptr; }

}  // namespace
}  // namespace scalar

bool HasExtremeScale(TileInput scales, int64_t count) {
  return ASCTWIN_FORMS_OF(HasExtremeScale).Active()(scales, count);
}

TileScaler::TileScaler(Dtype from, ScaleFormula formula, Dtype to, Rounding rounding)
    : from_(from) {
  using enum Dtype;
  using enum ScaleFormula;
  if (formula == kUndo) {
    scale_ = WithConstant<kE4m3, kE5m2, kHif8, kE2m1, kE1m2, kI4, kI8, kU8, kI32>(
        from,
        []<Dtype kFrom>() { return ASCTWIN_FORMS_OF(ScaleTile<kFrom, kUndo, kF32>).Active(); });
    if (to != kF32) round_.emplace(kF32, to, rounding, Saturation::kOff);
    return;
  }
  // The common case keeps up with memory only in a single loop.
  if (to != kI8 || rounding != Rounding::kRint) round_.emplace(kF32, to, rounding, Saturation::kOn);
  if (!round_ && formula == kDivideUnflushed) {
    shortcut_ = ASCTWIN_FORMS_OF(ChooseShortcut).Active()(from);
  }
  scale_ = WithConstant<kF32, kF16, kBf16>(from, [&]<Dtype kFrom>() {
    return WithConstant<kDivide, kDivideUnflushed, kMultiply, kMultiplyBySquare, kMultiplyTwice>(
        formula, [&]<ScaleFormula kFormula>() {
          return round_ ? ASCTWIN_FORMS_OF(ScaleTile<kFrom, kFormula, kF32>).Active()
                        : ASCTWIN_FORMS_OF(ScaleTile<kFrom, kFormula, kI8>).Active();
        });
  });
}

}  // namespace asctwin
#endif
