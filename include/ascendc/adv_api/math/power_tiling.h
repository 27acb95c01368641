#pragma once

#include "asctwin/tiling/scratch_sizes.h"
