#include "ops/common/tile_scaler.h"

#include "asctwin/numerics/math.h"
#include "numerics/dispatch.h"

#ifndef HWY_TARGET_INCLUDE
namespace asctwin {
namespace {
constexpr float kTinyScale = 0x1p-60F;
}

namespace scalar {
namespace {

bool HasTinyScale(TileInput scales, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    if (__builtin_fabsf(LoadAsF32(scales, i)) < kTinyScale) return true;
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

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {
namespace {

bool HasTinyScale(TileInput scales, int64_t count) {
  const F32Tag df;
  const int64_t lanes = hn::Lanes(df);
  if (count < lanes) return scalar::HasTinyScale(scales, count);
  const auto is_tiny = [&](int64_t i) HWY_ATTR {
    return hn::Lt(hn::Abs(LoadLanes(df, scales, i)), hn::Set(df, kTinyScale));
  };
  auto found = is_tiny(count - lanes);
#pragma GCC unroll 4
  for (int64_t i = 0; i < count - lanes; i += lanes) found = hn::Or(found, is_tiny(i));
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

}  // namespace
}  // namespace scalar

bool HasTinyScale(TileInput scales, int64_t count) {
  return ASCTWIN_FORMS_OF(HasTinyScale).Active()(scales, count);
}

TileScaler::TileScaler(Dtype from, ScaleFormula formula, Dtype to, Rounding rounding) {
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
