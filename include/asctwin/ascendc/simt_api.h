// The SIMT half of Ascend C, but for the cooperative groups.
#pragma once

#include "asctwin/ascendc/language/builtins.h"
#include "asctwin/ascendc/simt/atomics.h"
#include "asctwin/ascendc/simt/constants.h"
#include "asctwin/ascendc/simt/conversions.h"
#include "asctwin/ascendc/simt/float_math.h"
#include "asctwin/ascendc/simt/half_math.h"
#include "asctwin/ascendc/simt/integer_math.h"
#include "asctwin/ascendc/simt/memory.h"
#include "asctwin/ascendc/simt/simt_namespace.h"
#include "asctwin/ascendc/simt/sync.h"
#include "asctwin/ascendc/simt/thread_call.h"
#include "asctwin/ascendc/simt/warp.h"
