// The C spelling of registers, masks, and the instructions that compute in them.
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
using vector_int64_t = AscendC::Reg::RegTensor<int64_t>;
using vector_uint64_t = AscendC::Reg::RegTensor<uint64_t>;
using vector_int4x2_t = AscendC::Reg::RegTensor<int4x2_t>;
using vector_hifloat8_t = AscendC::Reg::RegTensor<hifloat8_t>;
using vector_fp8_e4m3fn_t = AscendC::Reg::RegTensor<fp8_e4m3fn_t>;
using vector_fp8_e5m2_t = AscendC::Reg::RegTensor<fp8_e5m2_t>;
using vector_fp8_e8m0_t = AscendC::Reg::RegTensor<fp8_e8m0_t>;
using vector_fp4x2_e1m2_t = AscendC::Reg::RegTensor<fp4x2_e1m2_t>;
using vector_fp4x2_e2m1_t = AscendC::Reg::RegTensor<fp4x2_e2m1_t>;
using vector_float = AscendC::Reg::RegTensor<float>;

#define ASCTWIN_PATTERN(name) \
  inline constexpr asctwin::vec::ModeTag<AscendC::Reg::MaskPattern::name> PAT_##name;
ASCTWIN_PATTERN(VL2)
ASCTWIN_PATTERN(VL3)
ASCTWIN_PATTERN(VL4)
ASCTWIN_PATTERN(VL8)
ASCTWIN_PATTERN(VL16)
ASCTWIN_PATTERN(VL32)
ASCTWIN_PATTERN(VL64)
ASCTWIN_PATTERN(VL128)
ASCTWIN_PATTERN(M3)
ASCTWIN_PATTERN(M4)
ASCTWIN_PATTERN(H)
ASCTWIN_PATTERN(Q)
#undef ASCTWIN_PATTERN

namespace asctwin::c_api::inline ASCTWIN_ABI {

namespace Reg = AscendC::Reg;
using Any = Reg::DefaultType;

// Without one, a call is meant for its namesake on pointers.
template <class... Operands>
inline constexpr bool kHasRegister =
    ((vec::AnyRegister<std::remove_cvref_t<Operands>> ||
      OneOf<std::remove_cvref_t<Operands>, Reg::MaskReg, Reg::UnalignReg>) ||
     ...);

template <Reg::HighLowPart kPart, class To, class From>
ASCTWIN_INLINE void PackInto(To& dst, const From& src) {
  if constexpr (vec::AnyRegister<To>) {
    Reg::Pack<Any, Any, kPart>(dst, src);
  } else {
    Reg::Pack<kPart>(dst, src);
  }
}

template <Reg::HighLowPart kPart, class To, class From>
ASCTWIN_INLINE void UnpackFrom(To& dst, const From& src) {
  if constexpr (vec::AnyRegister<To>) {
    Reg::UnPack<Any, Any, kPart>(dst, src);
  } else {
    Reg::UnPack<kPart>(dst, src);
  }
}

template <class... Operands>
ASCTWIN_INLINE void CopyRegister(Operands&... operands) {
  Reg::Move(operands...);
}

// MaskGenWithRegTensor, with a part that is known only at run time.
template <class Register, class Part>
requires std::is_integral_v<Part> ASCTWIN_API_INLINE void CopyRegister(vector_bool& dst,
                                                                       Register& src, Part& part) {
  constexpr int kWidth = vec::kWidthOf<Register>;
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(asc_copy, kWidth == 2 || kWidth == 4);
  RequireInRange("asc_copy: the part", part, 0, 8 * kWidth - 1);
  ASCTWIN_ISSUE(vec::Untyped(), dst, src);
  dst = vec::MaskFromStoredBits<kWidth>(src.reg[0], part * vec::kLanesOf<Register> / 8);
}

template <Reg::RegLayout kLayout, class Scalar>
ASCTWIN_INLINE void MultiplyToHalf(vector_half& dst, const vector_float& src, Scalar value,
                                   const vector_bool& mask) {
  Reg::MulsCast<Any, Any, float, kLayout>(dst, src, value, mask);
}

}  // namespace asctwin::c_api::inline ASCTWIN_ABI

// Defines `name` as a call of the function that follows, with the same operands.
#define ASCTWIN_C_REGISTERS(name, ...)                                                         \
  template <class... Operands>                                                                 \
  requires c_api::kHasRegister<Operands...> ASCTWIN_INLINE void name(Operands&&... operands) { \
    using namespace ::AscendC::Reg;                                                            \
    __VA_ARGS__(operands...);                                                                  \
  }

namespace asctwin::intrinsics::inline ASCTWIN_ABI {

constexpr int64_t asc_get_vf_len() { return AscendC::GetVecLen(); }

#define ASCTWIN_MASKS(bits)                                                      \
  ASCTWIN_INLINE vector_bool asc_update_mask_b##bits(uint32_t& count) {          \
    return AscendC::Reg::UpdateMask<uint##bits##_t>(count);                      \
  }                                                                              \
  template <class Pattern>                                                       \
  ASCTWIN_INLINE vector_bool asc_create_mask_b##bits(Pattern pattern) {          \
    return pset_b##bits(pattern);                                                \
  }                                                                              \
  ASCTWIN_C_REGISTERS(asc_intlv_b##bits, c_api::Reg::Interleave<uint##bits##_t>) \
  ASCTWIN_C_REGISTERS(asc_deintlv_b##bits, c_api::Reg::DeInterleave<uint##bits##_t>)
ASCTWIN_MASKS(8)
ASCTWIN_MASKS(16)
ASCTWIN_MASKS(32)
#undef ASCTWIN_MASKS
ASCTWIN_INLINE vector_bool asc_get_mask_spr_b16() { return AscendC::Reg::MoveMask<uint16_t>(); }
ASCTWIN_INLINE vector_bool asc_get_mask_spr_b32() { return AscendC::Reg::MoveMask<uint32_t>(); }

// The bytes that the squeezes have kept.
ASCTWIN_INLINE int64_t asc_get_squeeze_status() {
  return AscendC::GetSpr<AscendC::SpecialPurposeReg::AR>();
}
ASCTWIN_INLINE int64_t asc_get_ar_spr() { return asc_get_squeeze_status(); }
ASCTWIN_INLINE void asc_clear_ar_spr() { AscendC::ClearSpr<AscendC::SpecialPurposeReg::AR>(); }

#define ASCTWIN_RENAME(name, ...) ASCTWIN_C_REGISTERS(name, c_api::Reg::__VA_ARGS__)
#define ASCTWIN_RENAME_WITH_SCALAR(name, Function) \
  ASCTWIN_RENAME(name, Function) ASCTWIN_RENAME(name##_scalar, Function##s)
#define ASCTWIN_RENAME_COMPARISON(name, mode)                        \
  ASCTWIN_RENAME(name, Compare<DefaultType, AscendC::CMPMODE::mode>) \
  ASCTWIN_RENAME(name##_scalar, Compares<DefaultType, AscendC::CMPMODE::mode>)
#define ASCTWIN_RENAME_REDUCTION(name, type)     \
  ASCTWIN_RENAME(name, Reduce<ReduceType::type>) \
  ASCTWIN_RENAME(name##_datablock, ReduceDataBlock<ReduceType::type>)
#define ASCTWIN_RENAME_HISTOGRAM(name, type)                                               \
  ASCTWIN_RENAME(                                                                          \
      name##_bin0,                                                                         \
      Histograms<DefaultType, DefaultType, HistogramsBinType::BIN0, HistogramsType::type>) \
  ASCTWIN_RENAME(                                                                          \
      name##_bin1,                                                                         \
      Histograms<DefaultType, DefaultType, HistogramsBinType::BIN1, HistogramsType::type>)

ASCTWIN_RENAME_WITH_SCALAR(asc_add, Add)
ASCTWIN_RENAME_WITH_SCALAR(asc_mul, Mul)
ASCTWIN_RENAME_WITH_SCALAR(asc_max, Max)
ASCTWIN_RENAME_WITH_SCALAR(asc_min, Min)
ASCTWIN_RENAME_WITH_SCALAR(asc_shiftleft, ShiftLeft)
ASCTWIN_RENAME_WITH_SCALAR(asc_shiftright, ShiftRight)
ASCTWIN_RENAME(asc_sub, Sub)
ASCTWIN_RENAME(asc_div, Div)
ASCTWIN_RENAME(asc_abs, Abs)
ASCTWIN_RENAME(asc_neg, Neg)
ASCTWIN_RENAME(asc_exp, Exp)
ASCTWIN_RENAME(asc_ln, Ln)
ASCTWIN_RENAME(asc_sqrt, Sqrt)
ASCTWIN_RENAME(asc_relu, Relu)
ASCTWIN_RENAME(asc_leakyrelu, LeakyRelu)
ASCTWIN_RENAME(asc_prelu, Prelu)
ASCTWIN_RENAME(asc_addc, AddC)
ASCTWIN_RENAME(asc_subc, SubC)
ASCTWIN_RENAME(asc_mull, Mull)
ASCTWIN_RENAME(asc_abs_sub, AbsSub)
ASCTWIN_RENAME(asc_axpy, Axpy)
ASCTWIN_RENAME(asc_madd, MulDstAdd)
ASCTWIN_RENAME(asc_exp_sub, ExpSub)
ASCTWIN_RENAME(asc_exp_sub_v2, ExpSub<DefaultType, DefaultType, RegLayout::ONE>)
ASCTWIN_RENAME(asc_and, And)
ASCTWIN_RENAME(asc_or, Or)
ASCTWIN_RENAME(asc_xor, Xor)
ASCTWIN_RENAME(asc_not, Not)
ASCTWIN_C_REGISTERS(asc_muls, c_api::MultiplyToHalf<RegLayout::ZERO>)
ASCTWIN_C_REGISTERS(asc_muls_v2, c_api::MultiplyToHalf<RegLayout::ONE>)

ASCTWIN_RENAME_COMPARISON(asc_eq, EQ)
ASCTWIN_RENAME_COMPARISON(asc_ne, NE)
ASCTWIN_RENAME_COMPARISON(asc_lt, LT)
ASCTWIN_RENAME_COMPARISON(asc_le, LE)
ASCTWIN_RENAME_COMPARISON(asc_gt, GT)
ASCTWIN_RENAME_COMPARISON(asc_ge, GE)
ASCTWIN_RENAME(asc_select, Select)

ASCTWIN_RENAME_REDUCTION(asc_reduce_sum, SUM)
ASCTWIN_RENAME_REDUCTION(asc_reduce_max, MAX)
ASCTWIN_RENAME_REDUCTION(asc_reduce_min, MIN)
ASCTWIN_RENAME(asc_pair_reduce_sum, PairReduceElem)
ASCTWIN_RENAME_HISTOGRAM(asc_frequency_histogram, FREQUENCY)
ASCTWIN_RENAME_HISTOGRAM(asc_cumulative_histogram, ACCUMULATE)

ASCTWIN_RENAME(asc_duplicate, Duplicate)
ASCTWIN_RENAME(asc_duplicate_scalar, Duplicate)
ASCTWIN_RENAME(asc_arange, Arange)
ASCTWIN_RENAME(asc_arange_descend, Arange<DefaultType, IndexOrder::DECREASE_ORDER>)
ASCTWIN_RENAME(asc_intlv, Interleave)
ASCTWIN_RENAME(asc_deintlv, DeInterleave)
ASCTWIN_RENAME(asc_squeeze, Squeeze)
ASCTWIN_RENAME(asc_squeeze_with_status, Squeeze<DefaultType, GatherMaskMode::STORE_REG>)
ASCTWIN_RENAME(asc_squeeze_v2, Squeeze<DefaultType, GatherMaskMode::STORE_REG>)
ASCTWIN_RENAME(asc_unsqueeze, Unsqueeze)
ASCTWIN_C_REGISTERS(asc_copy, c_api::CopyRegister)
ASCTWIN_C_REGISTERS(asc_pack, c_api::PackInto<HighLowPart::LOWEST>)
ASCTWIN_C_REGISTERS(asc_pack_v2, c_api::PackInto<HighLowPart::HIGHEST>)
ASCTWIN_C_REGISTERS(asc_unpack_lower, c_api::UnpackFrom<HighLowPart::LOWEST>)
ASCTWIN_C_REGISTERS(asc_unpack_upper, c_api::UnpackFrom<HighLowPart::HIGHEST>)

#undef ASCTWIN_RENAME_HISTOGRAM
#undef ASCTWIN_RENAME_REDUCTION
#undef ASCTWIN_RENAME_COMPARISON
#undef ASCTWIN_RENAME_WITH_SCALAR
#undef ASCTWIN_RENAME

}  // namespace asctwin::intrinsics::inline ASCTWIN_ABI
