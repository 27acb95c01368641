#pragma once

#include "asctwin/tiling/types.h"
