#pragma once

#include "asctwin/ascendc/high_level/kernel_tilings.h"
#ifndef ASCTWIN_HOST_CODE
#include "asctwin/ascendc/tiling.h"
#endif
