// The C spelling of the type and format codes.
#pragma once

#include "asctwin/op_host/types.h"

#define ASCTWIN_CODE(name, code, ...) C_DT_##name = (code),
enum C_DataType { ASCTWIN_TYPE_CODES(ASCTWIN_CODE) C_DT_MAX };
#undef ASCTWIN_CODE
#define ASCTWIN_CODE(name) C_FORMAT_##name,
enum C_Format { ASCTWIN_GE_FORMATS(ASCTWIN_CODE) C_FORMAT_END };
#undef ASCTWIN_CODE
