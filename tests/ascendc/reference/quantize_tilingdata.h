// The tiling data that the reference Quantize kernel expects its operator to define.
#pragma once

#include <cstdint>

struct QuantizeTilingData {
  int64_t numCore, blockAxis, ubAxis;
  int64_t dim0, dim1, dim2;
  int64_t blockUnion, blockFactor, blockTailFactor;
  int64_t baseN, baseLen;
  int64_t hasZeroPoint, axis, roundMode, sqrtMode;
};
