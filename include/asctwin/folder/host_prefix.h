// What every host source of an operator folder starts with.
#pragma once

#include "asctwin/tiling/high_level_tilings.h"
#include "asctwin/tiling/host_api.h"
#include "asctwin/tiling/scratch_sizes.h"

// The toolkit's headers leak these names, and operators use them.
using std::map;
using std::string;
using std::vector;

#pragma asctwin precompile
