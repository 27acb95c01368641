// The middle stages of dynamic quantization on the host, over consecutive rows of f32.
#pragma once

#include <cstdint>

namespace asctwin {

// They may read and write kTileGrain elements past the end of any array.
struct RowKernels {
  // The largest magnitude of each row, or a NaN if it has one.
  void (*find_peaks)(const float* values, int64_t rows, int64_t length, float* peaks);

  // Divides each row by its scale. Quotients below 2^-24 need only stay that small and keep their
  // sign, since every quantized type rounds them to zero.
  void (*divide)(float* values, int64_t rows, int64_t length, const float* scales);
};

RowKernels ActiveRowKernels();

}  // namespace asctwin
