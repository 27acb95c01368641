// What the kernel of an operator folder starts with.
#pragma once

#include "asctwin/launch/export_kernel.h"
#include "kernel_operator.h"

// As the vendor does, build for one key, which #if can then test.
#ifdef ASCTWIN_TILING_KEY
#undef TILING_KEY_VAR
#undef TILING_KEY_IS
#define TILING_KEY_VAR ASCTWIN_TILING_KEY
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#endif
