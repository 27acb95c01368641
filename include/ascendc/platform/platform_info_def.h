#pragma once

#include "asctwin/tiling/platform.h"
