#pragma once

#ifdef ASCTWIN_HOST_CODE
#include "asctwin/tiling/c_types.h"
#else
#include "asctwin/ascendc/template_arguments.h"
#endif
