#pragma once

#include "asctwin/tiling/check_macros.h"
