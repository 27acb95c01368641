// The driver includes this before every source, since a kernel file may include nothing of ours.
#pragma once

#define ASCTWIN_BUILT_BY_DRIVER
#ifndef __CCE__
#define __CCE__ 1  // As the vendor's compiler defines it.
#endif

#include <cstring>  // The toolkit's headers bring it in, and sources rely on that.

#include "asctwin/ascendc/language/builtins.h"
#include "asctwin/ascendc/language/refusals.h"
#include "asctwin/ascendc/simt/builtins.h"
#include "asctwin/launch/block_local.h"
#include "asctwin/launch/kernel_start.h"
#include "asctwin/launch/ub_variable.h"
