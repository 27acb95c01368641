#pragma once

#ifdef ASCTWIN_HOST_CODE
#include "asctwin/tiling/template_key.h"
#else
#include "asctwin/ascendc/template_arguments.h"
#endif
