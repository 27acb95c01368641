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
    return DivAnyNan(x, Exp(cubic * all(c::kExponentScale)) + all(1));
  }
}

template <Dtype kFrom, GeluForm kForm>
void GeluTile(TileInput in, OperandTile scales, OperandTile offsets, std::byte* out,
              int64_t count) {
  FillF32Tile(out, count, [&](int64_t i) HWY_ATTR {
    return Gelu<kForm>(LoadAsF32<kFrom>(in, i)) * LoadLanes(F32Tag(), scales, i) +
           LoadLanes(F32Tag(), offsets, i);
  });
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
