#pragma once

#include "asctwin/tiling/shape.h"
