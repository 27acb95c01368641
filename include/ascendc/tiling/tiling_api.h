#pragma once

#include "asctwin/tiling/scratch_sizes.h"
#include "asctwin/tiling/tiling_data.h"
