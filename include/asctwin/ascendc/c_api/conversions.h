// The C spelling of the conversions from UB to UB.
#pragma once

#include "asctwin/ascendc/c_api/spelling.h"
#include "asctwin/ascendc/tensor_ops/conversion_names.h"
#include "asctwin/ascendc/tensor_ops/on_pointers.h"

namespace asctwin::intrinsics::inline ASCTWIN_ABI {

#define ASCTWIN_CONVERSION(name, To, From, mode) \
  ASCTWIN_C_VECTOR(name, (on_pointers::Convert<To, From, AscendC::RoundMode::mode>))
#define ASCTWIN_PLAIN_CAST(name, builtin, To, From) \
  ASCTWIN_CONVERSION(asc_##name, To, From, CAST_NONE)
#define ASCTWIN_ROUNDED_CAST(name, builtin, To, From)        \
  ASCTWIN_CONVERSION(asc_##name##_rn, To, From, CAST_RINT)   \
  ASCTWIN_CONVERSION(asc_##name##_rna, To, From, CAST_ROUND) \
  ASCTWIN_CONVERSION(asc_##name##_rd, To, From, CAST_FLOOR)  \
  ASCTWIN_CONVERSION(asc_##name##_ru, To, From, CAST_CEIL)   \
  ASCTWIN_CONVERSION(asc_##name##_rz, To, From, CAST_TRUNC)
ASCTWIN_FOR_EACH_CONVERSION(ASCTWIN_PLAIN_CAST, ASCTWIN_ROUNDED_CAST)
ASCTWIN_CONVERSION(asc_float2half_ro, half, float, CAST_ODD)
ASCTWIN_CONVERSION(asc_deq_int322half, half, int32_t, CAST_NONE)
#undef ASCTWIN_ROUNDED_CAST
#undef ASCTWIN_PLAIN_CAST
#undef ASCTWIN_CONVERSION

// With a v each lane has its own scale. The results go to the high or the low half of each block.
ASCTWIN_C_VECTOR(asc_deq_int162b8_h, (on_pointers::Dequantize<false, true>))
ASCTWIN_C_VECTOR(asc_deq_int162b8_l, (on_pointers::Dequantize<false, false>))
ASCTWIN_C_VECTOR(asc_vdeq_int162b8_h, (on_pointers::Dequantize<true, true>))
ASCTWIN_C_VECTOR(asc_vdeq_int162b8_l, (on_pointers::Dequantize<true, false>))

}  // namespace asctwin::intrinsics::inline ASCTWIN_ABI
