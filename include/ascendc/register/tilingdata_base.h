#pragma once

#include "asctwin/tiling/tiling_data.h"
