// What the kernel of an operator folder starts with.
#pragma once

#include "asctwin/launch/export_kernel.h"
#include "kernel_operator.h"

// What the template's selection says, which overrides the kernel's own words.
#ifdef ASCTWIN_KERNEL_TYPE
ASCTWIN_STATE_TYPE_IF(ASCTWIN_KERNEL_TYPE, selected)
#endif

// As the vendor does, build for one key, which #if can then test.
#ifdef ASCTWIN_TILING_KEY
#undef TILING_KEY_VAR
#undef TILING_KEY_IS
#define TILING_KEY_VAR ASCTWIN_TILING_KEY
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#endif

#ifdef ASCTWIN_WITHOUT_ASSERTIONS
#undef ASSERT
#undef ASSERT_MSG
#undef ASCENDC_ASSERT
#define ASSERT(...)
#define ASSERT_MSG(...)
#define ASCENDC_ASSERT(...)
#endif
