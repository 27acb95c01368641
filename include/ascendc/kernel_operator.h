// The Ascend C API, under the vendor's file name.
#pragma once

#include "asctwin/ascendc/runtime.h"
#include "asctwin/ascendc/simt.h"
#include "asctwin/ascendc/vector.h"
