// Leaves a kernel's declarations of keys, template arguments and tiling structs in its preprocessed
// text, where operator_testing/kernel/outline.py reads them.
#pragma once

#include "asctwin/ascendc/entry/template_arguments.h"
#include "kernel_operator.h"

#pragma asctwin outline

#undef REGISTER_NONE_TILING
#undef REGISTER_TILING_DEFAULT
#undef TILING_KEY_IS
#undef TILING_KEY_VAR
#undef ASCENDC_TPL_ARGS_DECL
#undef ASCENDC_TPL_BOOL_DECL
#undef ASCENDC_TPL_DATATYPE_DECL
#undef ASCENDC_TPL_DTYPE_DECL
#undef ASCENDC_TPL_FORMAT_DECL
#undef ASCENDC_TPL_KERNEL_TYPE_DECL
#undef ASCENDC_TPL_UINT_DECL
#undef ASCENDC_TPL_SEL
#undef ASCENDC_TPL_ARGS_SEL
#undef ASCENDC_TPL_BOOL_SEL
#undef ASCENDC_TPL_DATATYPE_SEL
#undef ASCENDC_TPL_DETERMINISTIC_SEL
#undef ASCENDC_TPL_DTYPE_SEL
#undef ASCENDC_TPL_FORMAT_SEL
#undef ASCENDC_TPL_KERNEL_TYPE_SEL
#undef ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL
#undef ASCENDC_TPL_TILING_STRUCT_SEL
#undef ASCENDC_TPL_UINT_SEL
#undef ASCENDC_TPL_INPUT
#undef ASCENDC_TPL_OUTPUT
