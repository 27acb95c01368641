// The C spelling of register loads, stores, arithmetic and comparisons.
#pragma once

#include "asctwin/ascendc/simt/builtins.h"
#include "asctwin/ascendc/system/registers.h"
#include "asctwin/ascendc/vector_api.h"

using vector_int8_t = AscendC::Reg::RegTensor<int8_t>;
using vector_uint8_t = AscendC::Reg::RegTensor<uint8_t>;
using vector_int16_t = AscendC::Reg::RegTensor<int16_t>;
using vector_uint16_t = AscendC::Reg::RegTensor<uint16_t>;
using vector_int32_t = AscendC::Reg::RegTensor<int32_t>;
using vector_uint32_t = AscendC::Reg::RegTensor<uint32_t>;
using vector_half = AscendC::Reg::RegTensor<half>;
using vector_bfloat16_t = AscendC::Reg::RegTensor<bfloat16_t>;
using vector_float = AscendC::Reg::RegTensor<float>;

namespace asctwin::c_api {

// Without one, a call is meant for its namesake on pointers.
template <class... Operands>
inline constexpr bool kHasRegister =
    ((vec::AnyRegister<std::remove_cvref_t<Operands>> ||
      std::is_same_v<std::remove_cvref_t<Operands>, vector_bool>) ||
     ...);

}  // namespace asctwin::c_api

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

constexpr int64_t asc_get_vf_len() { return AscendC::GetVecLen(); }

#define ASCTWIN_UPDATE_MASK(bits)                                       \
  ASCTWIN_INLINE vector_bool asc_update_mask_b##bits(uint32_t& count) { \
    return AscendC::Reg::UpdateMask<uint##bits##_t>(count);             \
  }
ASCTWIN_UPDATE_MASK(8)
ASCTWIN_UPDATE_MASK(16)
ASCTWIN_UPDATE_MASK(32)
#undef ASCTWIN_UPDATE_MASK

// Each takes the operands of its Reg function, in the same order.
#define ASCTWIN_RENAME(name, ...)                                                              \
  template <class... Operands>                                                                 \
  requires c_api::kHasRegister<Operands...> ASCTWIN_INLINE void name(Operands&&... operands) { \
    AscendC::Reg::__VA_ARGS__(operands...);                                                    \
  }
#define ASCTWIN_RENAME_WITH_SCALAR(name, Function) \
  ASCTWIN_RENAME(name, Function) ASCTWIN_RENAME(name##_scalar, Function##s)
#define ASCTWIN_RENAME_COMPARISON(name, mode)                                      \
  ASCTWIN_RENAME(name, Compare<AscendC::Reg::DefaultType, AscendC::CMPMODE::mode>) \
  ASCTWIN_RENAME(name##_scalar, Compares<AscendC::Reg::DefaultType, AscendC::CMPMODE::mode>)
ASCTWIN_RENAME(asc_load, Load)
ASCTWIN_RENAME(asc_store, Store)
ASCTWIN_RENAME(asc_duplicate_scalar, Duplicate)
ASCTWIN_RENAME(asc_select, Select)
ASCTWIN_RENAME_WITH_SCALAR(asc_add, Add)
ASCTWIN_RENAME_WITH_SCALAR(asc_mul, Mul)
ASCTWIN_RENAME_WITH_SCALAR(asc_max, Max)
ASCTWIN_RENAME_WITH_SCALAR(asc_min, Min)
ASCTWIN_RENAME(asc_sub, Sub)
ASCTWIN_RENAME(asc_div, Div)
ASCTWIN_RENAME(asc_abs, Abs)
ASCTWIN_RENAME(asc_neg, Neg)
ASCTWIN_RENAME(asc_and, And)
ASCTWIN_RENAME(asc_or, Or)
ASCTWIN_RENAME(asc_xor, Xor)
ASCTWIN_RENAME(asc_not, Not)
ASCTWIN_RENAME_COMPARISON(asc_eq, EQ)
ASCTWIN_RENAME_COMPARISON(asc_ne, NE)
ASCTWIN_RENAME_COMPARISON(asc_lt, LT)
ASCTWIN_RENAME_COMPARISON(asc_le, LE)
ASCTWIN_RENAME_COMPARISON(asc_gt, GT)
ASCTWIN_RENAME_COMPARISON(asc_ge, GE)
#undef ASCTWIN_RENAME_COMPARISON
#undef ASCTWIN_RENAME_WITH_SCALAR
#undef ASCTWIN_RENAME

template <class T>
ASCTWIN_INLINE void asc_loadalign(AscendC::Reg::RegTensor<T>& dst, const T* src) {
  AscendC::Reg::LoadAlign(dst, const_cast<T*>(src));
}

template <class T>
ASCTWIN_INLINE void asc_storealign(T* dst, const AscendC::Reg::RegTensor<T>& src,
                                   const vector_bool& mask) {
  AscendC::Reg::StoreAlign(dst, src, mask);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
