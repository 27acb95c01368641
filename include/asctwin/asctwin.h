// The operators, over non-owning views.
//
// Each checks its arguments before it writes anything, and throws InvalidArgument or InvalidDtype.
// An output may be exactly an input of the same item size, but may not otherwise overlap one. Empty
// tensors succeed. Any number of threads may call at once.
#pragma once

#include "asctwin/base/error.h"
#include "asctwin/base/thread_pool.h"
#include "asctwin/numerics/simd_target.h"
#include "asctwin/ops/cast.h"
#include "asctwin/ops/clip.h"
#include "asctwin/ops/floor.h"
#include "asctwin/ops/gelu_quant.h"
#include "asctwin/ops/mx_quant.h"
#include "asctwin/ops/plan.h"
#include "asctwin/ops/quantize.h"
#include "asctwin/tensor/buffer.h"
