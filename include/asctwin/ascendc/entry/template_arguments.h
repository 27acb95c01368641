// The macros that list a kernel template's arguments. They matter to the vendor's build and to host
// tiling; a kernel only needs them to vanish, since whoever launches it names the arguments.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/entry/template_constants.h"
#include "asctwin/ascendc/language/constants.h"
#include "asctwin/ascendc/language/number_types.h"
#include "asctwin/numerics/type_codes.h"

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

#define ASCTWIN_TYPE_CODE(name, code, bits, our_name, Type) \
  static_assert(DT_##name == (code));                       \
  ASCTWIN_C_TYPE_CODE(C_DT_##name, code)                    \
  template <>                                               \
  struct TypeFromId<code> {                                 \
    using type = Type;                                      \
  };
ASCTWIN_KERNEL_TYPE_CODES(ASCTWIN_TYPE_CODE)
static_assert(DT_COMPLEX128 == asctwin::CodeOfVendorName("COMPLEX128").value());
#undef ASCTWIN_TYPE_CODE
#undef ASCTWIN_C_TYPE_CODE
