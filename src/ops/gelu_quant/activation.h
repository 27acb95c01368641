// The first stage of the host engine: gelu(x) * scale + offset, in f32.
#pragma once

#include <optional>

#include "asctwin/ops/gelu_quant.h"
#include "numerics/tile.h"

namespace asctwin {

// A NaN result is any NaN.
using ActivationKernel = void (*)(TileInput in, OperandTile scales, OperandTile offsets,
                                  std::byte* out, int64_t count);

// Without a form, the kernel only widens x.
ActivationKernel ActivationKernelFor(Dtype from, std::optional<GeluForm> form);

}  // namespace asctwin
