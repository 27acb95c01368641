// Run-time choice between a tile kernel's scalar definition and its SIMD forms.
//
// A kernel's source file includes this before any Highway header. It defines a template once in
// `namespace scalar`, and once in HWY_NAMESPACE under `#if ASCTWIN_IS_SIMD_TARGET`.
#pragma once

#include "asctwin/numerics/simd_target.h"

#if defined(__x86_64__)
// Highway compiles its baseline last. Whatever -march says, that must be the pass without SIMD:
// it skips the -inl.h headers, which would put their guards out of step for any pass after it.
#define HWY_BASELINE_TARGETS HWY_BASELINE_SCALAR
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_EMU128 | HWY_SCALAR))
#define ASCTWIN_IS_SIMD_TARGET (HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3)
#define ASCTWIN_FORMS_OF(...) \
  MakeForms(&scalar::__VA_ARGS__, &N_AVX2::__VA_ARGS__, &N_AVX3::__VA_ARGS__)
#else
#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define ASCTWIN_IS_SIMD_TARGET 1
#define ASCTWIN_FORMS_OF(...) MakeForms(&scalar::__VA_ARGS__, &HWY_NAMESPACE::__VA_ARGS__)
#endif

namespace asctwin {

template <class Kernel>
struct KernelForms {
  Kernel scalar = nullptr;
  Kernel simd = nullptr;
  Kernel avx512 = nullptr;

  Kernel Active() const {
    const SimdTarget target = ActiveSimdTarget();
    return target == SimdTarget::kScalar ? scalar : target == SimdTarget::kAvx512 ? avx512 : simd;
  }
};

template <class Kernel, class... Simd>
constexpr KernelForms<Kernel> MakeForms(Kernel scalar, Simd... simd) {
  return {scalar, simd...};
}

// Returns fn.operator()<value>(), for a `value` that is one of kFirst, kRest...
template <auto kFirst, auto... kRest, class Fn>
auto WithConstant(decltype(kFirst) value, const Fn& fn) {
  if constexpr (sizeof...(kRest) > 0) {
    if (value != kFirst) return WithConstant<kRest...>(value, fn);
  }
  return fn.template operator()<kFirst>();
}

}  // namespace asctwin
