// All of Ascend C but the vector unit: memory, copies, synchronization and scalar helpers.
#pragma once

#include "asctwin/ascendc/allocators.h"
#include "asctwin/ascendc/atomics.h"
#include "asctwin/ascendc/builtins.h"
#include "asctwin/ascendc/copies.h"
#include "asctwin/ascendc/core_sync.h"
#include "asctwin/ascendc/cube.h"
#include "asctwin/ascendc/debug.h"
#include "asctwin/ascendc/layout_copies.h"
#include "asctwin/ascendc/pipe_sync.h"
#include "asctwin/ascendc/queues.h"
#include "asctwin/ascendc/scalars.h"
#include "asctwin/ascendc/system.h"
#include "asctwin/ascendc/tensor_lists.h"
#include "asctwin/ascendc/tensors.h"
#include "asctwin/ascendc/tiling.h"
#include "asctwin/ascendc/vector_call.h"
