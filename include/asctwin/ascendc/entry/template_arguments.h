// The macros that list a kernel template's arguments. They matter to the vendor's build and to host
// tiling; a kernel only needs them to vanish, since whoever launches it names the arguments.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/entry/template_constants.h"
#include "asctwin/ascendc/language/constants.h"
#include "asctwin/ascendc/language/number_types.h"

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_BOOL_DECL(...)
#define ASCENDC_TPL_DATATYPE_DECL(...)
#define ASCENDC_TPL_DTYPE_DECL(...)
#define ASCENDC_TPL_FORMAT_DECL(...)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(...)
#define ASCENDC_TPL_UINT_DECL(...)

#define ASCENDC_TPL_SEL(...)
#define ASCENDC_TPL_ARGS_SEL(...)
#define ASCENDC_TPL_BOOL_SEL(...)
#define ASCENDC_TPL_DATATYPE_SEL(...)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...)
#define ASCENDC_TPL_DTYPE_SEL(...)
#define ASCENDC_TPL_FORMAT_SEL(...)
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...)
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(...)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...)
#define ASCENDC_TPL_UINT_SEL(...)

#define ASCENDC_TPL_INPUT(index) index
#define ASCENDC_TPL_OUTPUT(index) index

// The C++ type of a DT_ code.
template <uint32_t kCode>
struct TypeFromId;

// A test may pass the C_DT_ codes with -D, since the vendor's CPU debugger lacks them.
#if defined(C_DT_FLOAT) || defined(C_DT_FLOAT16) || defined(C_DT_INT32)
#define ASCTWIN_C_TYPE_CODE(name, code)
#else
#define ASCTWIN_C_TYPE_CODE(name, code) inline constexpr uint32_t name = code;
#endif

#define ASCTWIN_TYPE_CODE(name, Type)         \
  ASCTWIN_C_TYPE_CODE(C_DT_##name, DT_##name) \
  template <>                                 \
  struct TypeFromId<DT_##name> {              \
    using type = Type;                        \
  };
ASCTWIN_TYPE_CODE(FLOAT, float)
ASCTWIN_TYPE_CODE(FLOAT16, half)
ASCTWIN_TYPE_CODE(BF16, bfloat16_t)
ASCTWIN_TYPE_CODE(DOUBLE, double)
ASCTWIN_TYPE_CODE(BOOL, bool)
ASCTWIN_TYPE_CODE(INT4, int4b_t)
ASCTWIN_TYPE_CODE(INT8, int8_t)
ASCTWIN_TYPE_CODE(UINT8, uint8_t)
ASCTWIN_TYPE_CODE(INT16, int16_t)
ASCTWIN_TYPE_CODE(UINT16, uint16_t)
ASCTWIN_TYPE_CODE(INT32, int32_t)
ASCTWIN_TYPE_CODE(UINT32, uint32_t)
ASCTWIN_TYPE_CODE(INT64, int64_t)
ASCTWIN_TYPE_CODE(UINT64, uint64_t)
ASCTWIN_TYPE_CODE(COMPLEX32, complex32)
ASCTWIN_TYPE_CODE(COMPLEX64, complex64)
ASCTWIN_TYPE_CODE(HIFLOAT8, hifloat8_t)
ASCTWIN_TYPE_CODE(FLOAT8_E5M2, fp8_e5m2_t)
ASCTWIN_TYPE_CODE(FLOAT8_E4M3FN, fp8_e4m3fn_t)
ASCTWIN_TYPE_CODE(FLOAT8_E8M0, fp8_e8m0_t)
ASCTWIN_TYPE_CODE(FLOAT4_E2M1, fp4x2_e2m1_t)
ASCTWIN_TYPE_CODE(FLOAT4_E1M2, fp4x2_e1m2_t)
#undef ASCTWIN_TYPE_CODE
#undef ASCTWIN_C_TYPE_CODE
