// The middle stage of dynamic quantization on the host: finding peaks.
#pragma once

#include <algorithm>
#include <cstdint>

#include "numerics/tile.h"

namespace asctwin {

// Finds each row's largest magnitude, or a NaN if it has one. It may read up to the end of a
// row's last grain.
using PeakKernel = void (*)(const float* values, int64_t rows, int64_t length, float* peaks);

PeakKernel ActivePeakKernel();

// Raises each peak to the magnitude of its value. `count` is a multiple of kTileGrain.
using ColumnPeakKernel = void (*)(const float* values, int64_t count, float* peaks);

ColumnPeakKernel ActiveColumnPeakKernel();

// Magnitudes order as their bits do, and NaN's bits are the largest.
inline float LargerMagnitude(float a, float b) {
  return F32FromBits(std::max(BitsOf(a), BitsOf(b)));
}

struct Extremes {
  float highest = 0;    // Never below 0. It means nothing beside a NaN.
  float magnitude = 0;  // The largest, or a NaN.
};

// Takes in a tile of f32, f16 or bf16.
using ExtremesKernel = void (*)(TileInput in, int64_t count, Extremes& extremes);

// Null on the scalar target, which takes no shortcuts.
ExtremesKernel ExtremesKernelFor(Dtype from);

// Writes the int8 codes of x / scale, and returns the peak of `next`. One loop for both keeps
// memory busy. `scale` is that of x's own row, and is neither extreme nor NaN.
using RoundAndScanKernel = float (*)(TileInput x, float scale, TileOutput out, TileInput next,
                                     int64_t count);

// Null on the scalar target.
RoundAndScanKernel RoundAndScanKernelFor(Dtype from);

}  // namespace asctwin
