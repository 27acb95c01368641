// The middle stage of dynamic quantization on the host, over consecutive rows of f32.
#pragma once

#include <cstdint>

namespace asctwin {

// Finds each row's largest magnitude, or a NaN if it has one. It may read kTileGrain elements past
// the last row.
using PeakKernel = void (*)(const float* values, int64_t rows, int64_t length, float* peaks);

PeakKernel ActivePeakKernel();

}  // namespace asctwin
