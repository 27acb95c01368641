#pragma once

#include "asctwin/ascendc/tiling.h"
