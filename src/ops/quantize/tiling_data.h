// What the tiling of Quantize and AscendQuant tells their kernel. Field names, their order and the
// numbers are the vendor's.
#pragma once

#include <cstdint>

namespace asctwin {

// The key's remainder by kQuantizeStrategies.
enum class QuantizeStrategy : uint8_t { kPerTensor, kPerChannel, kPerHead, kPerChannelNddma };
inline constexpr uint64_t kQuantizeStrategies = 4;

// kNearest sends ties to even, but away from zero for HiFloat8. AscendQuant says kRint instead for
// e4m3 and e5m2.
enum class QuantizeRoundMode : int64_t { kNearest, kFloor, kCeil, kTrunc, kRint, kHybrid };

// x's axes merge to (1, all) per tensor, (rows, channels) per channel, and per head to (outer,
// the scale's axis, inner).
struct QuantizeTilingData {
  int64_t numCore;    // Those with work.
  int64_t blockAxis;  // The merged axis that is cut across cores.
  int64_t ubAxis;     // The one that is cut into tiles.
  int64_t dim0;
  int64_t dim1;
  int64_t dim2;
  int64_t blockUnion;       // Per head: the cores that share the indices outside blockAxis.
  int64_t blockFactor;      // A core's extent along blockAxis.
  int64_t blockTailFactor;  // The last one's.
  int64_t baseN;            // Rows per tile.
  int64_t baseLen;          // Elements per row of a tile.
  int64_t hasZeroPoint;
  int64_t axis;  // AscendQuant leaves it 0.
  QuantizeRoundMode roundMode;
  int64_t sqrtMode;
};

}  // namespace asctwin
