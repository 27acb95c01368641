#pragma once

#include "asctwin/ascendc/high_level/kernel_tilings.h"
#include "asctwin/ascendc/tiling.h"
