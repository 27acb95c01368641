// Kernels name the high-level functions' tilings without a namespace.
#pragma once

#include "asctwin/ascendc/high_level/shared_structs.h"
#include "asctwin/ascendc/matmul/tiling.h"

#define ASCTWIN_USING(Name, FIELDS) using AscendC::tiling::Name;
ASCTWIN_HIGH_LEVEL_TILINGS(ASCTWIN_USING)
#undef ASCTWIN_USING
using AscendC::tiling::TCubeTiling;
