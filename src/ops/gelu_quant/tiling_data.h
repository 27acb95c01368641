// What GeluQuant's tiling tells its kernel. Field names, their order and the numbers are the
// vendor's.
#pragma once

#include <cstdint>

namespace asctwin {

enum class GeluQuantStrategy : uint8_t {
  kPerTensor,
  kFunction,
  kPerformance,
  kDynamic,
  kDynamicWorkspace,
};

// The types of x and of the scale.
enum class GeluQuantTypes : uint8_t { kF16F16 = 1, kF16F32, kF32F32, kBf16Bf16, kBf16F32 };

constexpr uint32_t GeluQuantKey(GeluQuantStrategy strategy, GeluQuantTypes types) {
  return 1000 + 10 * static_cast<uint32_t>(strategy) + static_cast<uint32_t>(types);
}
constexpr GeluQuantStrategy StrategyInKey(uint32_t key) {
  return static_cast<GeluQuantStrategy>(key / 10 % 10);
}
constexpr GeluQuantTypes TypesInKey(uint32_t key) { return static_cast<GeluQuantTypes>(key % 10); }

// kIdentity is our own, for dynamic_quant.
enum class Activation : uint32_t { kErfGelu, kTanhGelu, kIdentity };
enum class OperandKind : uint32_t { kAbsent, kScalar, kVector };

struct GeluQuantTilingData {
  // A core's share and the last one's: elements per tensor, tiles for kPerformance, else rows.
  int64_t normalCoreProcessNum;
  int64_t tailCoreProcessNum;
  int64_t endAxisLen;  // Elements per row.
  int64_t endAxisLenAligned;
  // For kPerformance: the tiles down and across, the extents of one, and those of the last. Else 1.
  int64_t rowOuter;
  int64_t colOuter;
  uint32_t rowInner;
  uint32_t rowTail;
  uint32_t colInner;
  uint32_t colTail;
  uint32_t usedCoreNum;
  uint32_t coexistentNodeNum;         // The buffers that UB is divided into.
  uint32_t coexistentNodeElementNum;  // The floats that one holds.
  uint32_t quantMode;
  Activation approximate;
  OperandKind inputScaleType;
  OperandKind inputOffsetType;
  uint32_t tilingKey;
  uint32_t dstType;    // A DT_ code.
  uint32_t roundMode;  // An AscendC::RoundMode.
};

}  // namespace asctwin
