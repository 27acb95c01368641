// The middle stage of dynamic quantization on the host, over consecutive rows of f32.
#pragma once

#include <cstdint>

namespace asctwin {

// Finds each row's largest magnitude, or a NaN if it has one. It may read kTileGrain elements past
// the last row.
using PeakKernel = void (*)(const float* values, int64_t rows, int64_t length, float* peaks);

PeakKernel ActivePeakKernel();

// Raises each peak to the magnitude of its value. `count` is a multiple of kTileGrain.
using ColumnPeakKernel = void (*)(const float* values, int64_t count, float* peaks);

ColumnPeakKernel ActiveColumnPeakKernel();

}  // namespace asctwin
