#include "asctwin/numerics/math.h"
#include "numerics/dispatch.h"
#include "numerics/tile_converter.h"
#include "ops/quantize/problem.h"
#include "tensor/traversal.h"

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
#define HWY_TARGET_INCLUDE "ops/quantize/host.cc"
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

namespace {

using enum Dtype;
using enum ScaleFormula;
using ScaleKernel = decltype(&scalar::ScaleTile<kF32, kDivide, kF32>);

// With no tiny scale, flushing changes a quotient only where both forms are far below 2^-24. Such a
// quotient can move a sum only if that rounds to zero, whose sign only the OCP floats keep.
bool FlushingMatters(const QuantizeProblem& problem, const F32Operand& scale) {
  const Dtype to = problem.out.dtype;
  if (problem.scaling.offset && (to == kE4m3 || to == kE5m2)) return true;
  return ASCTWIN_FORMS_OF(HasTinyScale).Active()(scale.view().data, problem.scaling.scale.Count());
}

auto ThenRound(ScaleKernel scale_tile, const TileConverter& round) {
  return [=](TileInput in, OperandTile scales, OperandTile offsets, TileOutput out, int64_t count) {
    TileBuffer<> scaled;
    scale_tile(in, scales, offsets, {scaled.data}, count);
    round(scaled.data, out, count);
  };
}

}  // namespace

void QuantizeOnHost(const QuantizeProblem& problem) {
  const ConstView& x = problem.x;
  const F32Operand scale(problem.scaling.scale, 1, x.shape);
  const F32Operand offset(problem.scaling.offset, kNoOffset, x.shape);
  const auto run = [&](const auto& kernel) {
    ForEachTile(Work::kLight, kernel, problem.out, x, scale.view(), offset.view());
  };
  const bool unflushed = problem.formula == kDivide && !FlushingMatters(problem, scale);
  // The common case keeps up with memory only in a single loop.
  const bool one_stage = problem.out.dtype == kI8 && problem.rounding == Rounding::kRint;
  const ScaleKernel scale_tile = WithConstant<kF32, kF16, kBf16>(x.dtype, [&]<Dtype kFrom>() {
    return WithConstant<kDivide, kDivideUnflushed, kMultiply, kMultiplyBySquare, kMultiplyTwice>(
        unflushed ? kDivideUnflushed : problem.formula, [&]<ScaleFormula kFormula>() {
          return one_stage ? ASCTWIN_FORMS_OF(ScaleTile<kFrom, kFormula, kI8>).Active()
                           : ASCTWIN_FORMS_OF(ScaleTile<kFrom, kFormula, kF32>).Active();
        });
  });
  if (one_stage) return run(scale_tile);
  run(ThenRound(scale_tile, {kF32, problem.out.dtype, problem.rounding, Saturation::kOn}));
}

void DequantizeOnHost(const ConstView& y, const Scaling& scaling, const View& out) {
  const F32Operand scale(scaling.scale, 1, y.shape);
  const F32Operand zero_point(scaling.offset, 0, y.shape);
  const auto scale_tile = WithConstant<kE4m3, kE5m2, kHif8, kE2m1, kE1m2, kI4, kI8, kU8, kI32>(
      y.dtype, []<Dtype kFrom>() { return ASCTWIN_FORMS_OF(ScaleTile<kFrom, kUndo, kF32>); });
  if (out.dtype == kF32) {
    return ForEachTile(Work::kLight, scale_tile.Active(), out, y, scale.view(), zero_point.view());
  }
  const TileConverter round(kF32, out.dtype, Rounding::kRint, Saturation::kOff);
  ForEachTile(Work::kLight, ThenRound(scale_tile.Active(), round), out, y, scale.view(),
              zero_point.view());
}

}  // namespace asctwin
#endif
