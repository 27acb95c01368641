#include "ops/gelu_quant/activation.h"

#include "asctwin/numerics/math.h"
#include "numerics/dispatch.h"
#include "ops/gelu_quant/constants.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/gelu_quant/activation.cc"
#include <hwy/foreach_target.h>

#if ASCTWIN_IS_SIMD_TARGET
#include "asctwin/numerics/math-inl.h"
#include "numerics/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {
namespace {

template <GeluForm kForm>
HWY_INLINE F32Lanes Gelu(F32Lanes x) {
  namespace c = gelu_constants;
  const auto all = [](float value) HWY_ATTR { return hn::Set(F32Tag(), value); };
  if constexpr (kForm == GeluForm::kErf) {
    return (ErfAnyNan(x * all(c::kSqrtHalf)) + all(1)) * (x * all(0.5F));
  } else {
    const F32Lanes cubic = Fma(x, all(c::kLinearWeight), x * x * x);
    // Below the range, adding 1 hides e^power. Just above it, its bits exceed infinity's.
    const F32Lanes power = hn::Clamp(cubic * all(c::kExponentScale), all(-20), all(89));
    const UnsignedTag<F32Lanes> du;
    const auto growth =
        hn::Min(hn::BitCast(du, ExpInRange(power)), Splat(du, BitsOf(kF32Infinity)));
    // The divisor is at least 1, so flushing the result also flushes a subnormal x.
    return FlushSubnormal(x / (hn::BitCast(F32Tag(), growth) + all(1)));
  }
}

template <Dtype kFrom, class GeluAt>
HWY_INLINE void ScaleGelu(TileInput in, const GeluAt& gelu_at, OperandTile scales,
                          OperandTile offsets, std::byte* out, int64_t count) {
  // One vector's chain of dependent steps is longer than the CPU looks ahead.
  constexpr int kTogether = 4;
  const int64_t lanes = hn::Lanes(F32Tag());
  for (int64_t i = 0; i < count; i += kTogether * lanes) {
    // Apart from the loads, since its branch would keep the chains from being interleaved.
#pragma GCC unroll 4
    for (int k = 0; k < kTogether; ++k) PrefetchAhead(in, (i + k * lanes) * ItemBytes(kFrom));
    F32Lanes results[kTogether];
#pragma GCC unroll 4
    for (int k = 0; k < kTogether; ++k) {
      const int64_t at = i + k * lanes;
      results[k] = gelu_at(at) * LoadLanes(F32Tag(), scales, at) + LoadLanes(F32Tag(), offsets, at);
    }
#pragma GCC unroll 4
    for (int k = 0; k < kTogether; ++k)
      StoreBytes(results[k], out + (i + k * lanes) * sizeof(float));
  }
}

// The GELU of each 16-bit code, which is quicker to look up than to compute.
template <Dtype kFrom, GeluForm kForm>
struct GeluTable {
  float values[1 << 16];

  GeluTable() {
    const UnsignedTag<F32Lanes> du;
    for (uint32_t code = 0; code < std::size(values); code += hn::Lanes(du)) {
      hn::StoreU(Gelu<kForm>(Decode<kFrom>(hn::Iota(du, code))), F32Tag(), values + code);
    }
  }
};

template <Dtype kFrom, GeluForm kForm>
void GeluTile(TileInput in, OperandTile scales, OperandTile offsets, std::byte* out,
              int64_t count) {
  if constexpr (kFrom == Dtype::kF32) {
    const auto computed = [&](int64_t i)
                              HWY_ATTR { return Gelu<kForm>(LoadLanes(F32Tag(), in, i)); };
    ScaleGelu<kFrom>(in, computed, scales, offsets, out, count);
  } else {
    static const GeluTable<kFrom, kForm> table;
    const auto looked_up = [&](int64_t i) HWY_ATTR {
      // Plain loads, because the gather instruction is microcoded on many CPUs.
      constexpr size_t kLanes = hn::MaxLanes(F32Tag());
      HWY_ALIGN float found[kLanes];
#pragma GCC unroll 16
      for (size_t k = 0; k < kLanes; ++k) found[k] = table.values[LoadCode(in, kFrom, i + k)];
      return hn::Load(F32Tag(), found);
    };
    ScaleGelu<kFrom>(in, looked_up, scales, offsets, out, count);
  }
}

template <Dtype kFrom>
void WidenTile(TileInput in, OperandTile, OperandTile, std::byte* out, int64_t count) {
  FillF32Tile(out, count, [&](int64_t i) HWY_ATTR { return LoadAsF32<kFrom>(in, i); });
}

}  // namespace
}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace asctwin {
namespace scalar {
namespace {

float Gelu(GeluForm form, float x) {
  namespace c = gelu_constants;
  if (form == GeluForm::kErf) return (Erf(x * c::kSqrtHalf) + 1) * (x * 0.5F);
  const float cubic = __builtin_fmaf(x, c::kLinearWeight, x * x * x);
  return Div(x, Exp(cubic * c::kExponentScale) + 1);
}

template <Dtype kFrom, GeluForm kForm>
void GeluTile(TileInput in, OperandTile scales, OperandTile offsets, std::byte* out,
              int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    StoreF32({out}, i,
             Gelu(kForm, LoadAsF32<kFrom>(in, i)) * LoadAsF32(scales, i) + LoadAsF32(offsets, i));
  }
}

template <Dtype kFrom>
void WidenTile(TileInput in, OperandTile, OperandTile, std::byte* out, int64_t count) {
  for (int64_t i = 0; i < count; ++i) StoreF32({out}, i, LoadAsF32<kFrom>(in, i));
}

}  // namespace
}  // namespace scalar

ActivationKernel ActivationKernelFor(Dtype from, std::optional<GeluForm> form) {
  return WithConstant<Dtype::kF32, Dtype::kF16, Dtype::kBf16>(from, [&]<Dtype kFrom>() {
    if (!form) return ASCTWIN_FORMS_OF(WidenTile<kFrom>).Active();
    return *form == GeluForm::kErf ? ASCTWIN_FORMS_OF(GeluTile<kFrom, GeluForm::kErf>).Active()
                                   : ASCTWIN_FORMS_OF(GeluTile<kFrom, GeluForm::kTanh>).Active();
  });
}

}  // namespace asctwin
#endif
