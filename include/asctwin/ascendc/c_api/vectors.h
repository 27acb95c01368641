// The C spelling of the instructions that compute from UB to UB.
#pragma once

#include "asctwin/ascendc/c_api/spelling.h"
#include "asctwin/ascendc/tensor_ops/on_pointers.h"

namespace asctwin::c_api::inline ASCTWIN_ABI {

// The result is packed, so its strides say nothing.
template <class T, class U>
ASCTWIN_INLINE void Squeeze(T* dst, const T* src, U* bits, uint8_t repeats, uint8_t /*dst_block*/,
                            uint8_t src_block, uint8_t /*bits_block*/, uint8_t /*dst_repeat*/,
                            uint8_t src_repeat, uint8_t bits_repeat) {
  on_pointers::KeepChosen(dst, src, bits, repeats, src_block, 0, src_repeat, bits_repeat);
}

}  // namespace asctwin::c_api::inline ASCTWIN_ABI

namespace asctwin::intrinsics::inline ASCTWIN_ABI {

ASCTWIN_C_VECTOR(asc_abs, on_pointers::Unary, ASCTWIN_BY(Abs))
ASCTWIN_C_VECTOR(asc_exp, on_pointers::Unary, ASCTWIN_BY(Exp))
ASCTWIN_C_VECTOR(asc_log, on_pointers::Unary, ASCTWIN_BY(Ln))
ASCTWIN_C_VECTOR(asc_not, on_pointers::Unary, ASCTWIN_BY(Not))
ASCTWIN_C_VECTOR(asc_rcp, on_pointers::Unary, ASCTWIN_BY(Reciprocal))
ASCTWIN_C_VECTOR(asc_relu, on_pointers::Unary, ASCTWIN_BY(Relu))
ASCTWIN_C_VECTOR(asc_rsqrt, on_pointers::Unary, ASCTWIN_BY(Rsqrt))
ASCTWIN_C_VECTOR(asc_sqrt, on_pointers::Unary, ASCTWIN_BY(Sqrt))

ASCTWIN_C_VECTOR(asc_add, on_pointers::Binary, ASCTWIN_BY(Add))
ASCTWIN_C_VECTOR(asc_add_relu, on_pointers::Binary, ASCTWIN_BY(AddRelu))
ASCTWIN_C_VECTOR(asc_and, on_pointers::Binary, ASCTWIN_BY(And))
ASCTWIN_C_VECTOR(asc_div, on_pointers::Binary, ASCTWIN_BY(Div))
ASCTWIN_C_VECTOR(asc_fma, on_pointers::Binary, ASCTWIN_BY(MulAddDst))
ASCTWIN_C_VECTOR(asc_max, on_pointers::Binary, ASCTWIN_BY(Max))
ASCTWIN_C_VECTOR(asc_min, on_pointers::Binary, ASCTWIN_BY(Min))
ASCTWIN_C_VECTOR(asc_mul, on_pointers::Binary, ASCTWIN_BY(Mul))
ASCTWIN_C_VECTOR(asc_mul_add, on_pointers::Binary, ASCTWIN_BY(FusedMulAdd))
ASCTWIN_C_VECTOR(asc_mul_add_relu, on_pointers::Binary, ASCTWIN_BY(MulAddRelu))
ASCTWIN_C_VECTOR(asc_mul_cast_half2int8, on_pointers::Binary, ASCTWIN_BY(MulCast))
ASCTWIN_C_VECTOR(asc_mul_cast_half2uint8, on_pointers::Binary, ASCTWIN_BY(MulCast))
ASCTWIN_C_VECTOR(asc_or, on_pointers::Binary, ASCTWIN_BY(Or))
ASCTWIN_C_VECTOR(asc_sub, on_pointers::Binary, ASCTWIN_BY(Sub))
ASCTWIN_C_VECTOR(asc_sub_relu, on_pointers::Binary, ASCTWIN_BY(SubRelu))

ASCTWIN_C_VECTOR(asc_add_scalar, on_pointers::WithValue, ASCTWIN_BY(Adds))
ASCTWIN_C_VECTOR(asc_axpy, on_pointers::WithValue, ASCTWIN_BY(Axpy))
ASCTWIN_C_VECTOR(asc_leakyrelu, on_pointers::WithValue, ASCTWIN_BY(LeakyRelu))
ASCTWIN_C_VECTOR(asc_max_scalar, on_pointers::WithValue, ASCTWIN_BY(Maxs))
ASCTWIN_C_VECTOR(asc_min_scalar, on_pointers::WithValue, ASCTWIN_BY(Mins))
ASCTWIN_C_VECTOR(asc_mul_scalar, on_pointers::WithValue, ASCTWIN_BY(Muls))
ASCTWIN_C_VECTOR(asc_shiftleft, on_pointers::WithValue, ASCTWIN_BY(ShiftLeft))
ASCTWIN_C_VECTOR(asc_shiftright, on_pointers::WithValue, ASCTWIN_BY(ShiftRight))
ASCTWIN_C_VECTOR(asc_sub_scalar, on_pointers::SubtractScalar)
ASCTWIN_C_VECTOR(asc_shiftright_round, on_pointers::ShiftRightRounding)
ASCTWIN_C_VECTOR(asc_copy, on_pointers::Copy)
ASCTWIN_C_VECTOR(asc_duplicate, on_pointers::Duplicate)
ASCTWIN_C_VECTOR(asc_brcb, on_pointers::FillBlocks)
ASCTWIN_C_VECTOR(asc_select, on_pointers::Select)
ASCTWIN_C_VECTOR(asc_gather, on_pointers::Gather)
ASCTWIN_C_VECTOR(asc_gather_datablock, on_pointers::GatherBlocks)
ASCTWIN_C_VECTOR(asc_reduce, on_pointers::KeepChosen)

#define ASCTWIN_COMPARISON(name, mode)                                 \
  ASCTWIN_C_VECTOR(name, on_pointers::Compare<AscendC::CMPMODE::mode>) \
  ASCTWIN_C_VECTOR(name##_scalar, on_pointers::CompareWithScalar<AscendC::CMPMODE::mode>)
ASCTWIN_COMPARISON(asc_eq, EQ)
ASCTWIN_COMPARISON(asc_ne, NE)
ASCTWIN_COMPARISON(asc_lt, LT)
ASCTWIN_COMPARISON(asc_le, LE)
ASCTWIN_COMPARISON(asc_gt, GT)
ASCTWIN_COMPARISON(asc_ge, GE)
#undef ASCTWIN_COMPARISON

ASCTWIN_C_VECTOR(asc_datablock_reduce_max, on_pointers::Reduce,
                 ASCTWIN_BY(ReduceDataBlock<AscendC::ReduceType::MAX>))
ASCTWIN_C_VECTOR(asc_datablock_reduce_min, on_pointers::Reduce,
                 ASCTWIN_BY(ReduceDataBlock<AscendC::ReduceType::MIN>))
ASCTWIN_C_VECTOR(asc_datablock_reduce_sum, on_pointers::Reduce,
                 ASCTWIN_BY(ReduceDataBlock<AscendC::ReduceType::SUM>))
ASCTWIN_C_VECTOR(asc_pair_reduce_sum, on_pointers::Reduce,
                 ASCTWIN_BY(ReducePairElem<AscendC::ReduceType::SUM>))
ASCTWIN_C_VECTOR(asc_repeat_reduce_sum, on_pointers::Reduce,
                 ASCTWIN_BY(ReduceRepeat<AscendC::ReduceType::SUM>))
#define ASCTWIN_EXTREMES(suffix, order)                                                   \
  ASCTWIN_C_VECTOR(                                                                       \
      asc_repeat_reduce_max_##suffix,                                                     \
      (on_pointers::FindExtremes<AscendC::ReduceType::MAX, AscendC::ReduceOrder::order>)) \
  ASCTWIN_C_VECTOR(                                                                       \
      asc_repeat_reduce_min_##suffix,                                                     \
      (on_pointers::FindExtremes<AscendC::ReduceType::MIN, AscendC::ReduceOrder::order>))
ASCTWIN_EXTREMES(value_index, ORDER_VALUE_INDEX)
ASCTWIN_EXTREMES(index_value, ORDER_INDEX_VALUE)
ASCTWIN_EXTREMES(only_value, ORDER_ONLY_VALUE)
ASCTWIN_EXTREMES(only_index, ORDER_ONLY_INDEX)
#undef ASCTWIN_EXTREMES
ASCTWIN_C_VECTOR(asc_squeeze, c_api::Squeeze)

}  // namespace asctwin::intrinsics::inline ASCTWIN_ABI
