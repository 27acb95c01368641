#pragma once

#include "asctwin/acl/bounded_strings.h"
#include "asctwin/tiling/high_level_tilings.h"
#include "asctwin/tiling/scratch_sizes.h"
#include "asctwin/tiling/tiling_data.h"
