// What every host source of an operator folder starts with.
#pragma once

#include "asctwin/op_host/high_level_tilings.h"
#include "asctwin/op_host/host_api.h"
#include "asctwin/op_host/matmul_tiling.h"
#include "asctwin/op_host/scratch_sizes.h"

// The toolkit's headers leak these names, and operators use them.
using std::map;
using std::string;
using std::vector;
