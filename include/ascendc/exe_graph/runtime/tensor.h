#pragma once

#include "asctwin/tiling/tensor.h"
