// What Floor's tiling tells its kernel. Field names, their order and the keys are the vendor's.
#pragma once

#include <cstdint>

namespace asctwin {

inline constexpr uint64_t kFloorBf16Key = 100'000'000'000'100;
inline constexpr uint64_t kFloorF16Key = 200'000'000'000'100;
inline constexpr uint64_t kFloorF32Key = 300'000'000'000'100;

// "Former" is every core or tile but the last, and "tail" is the last.
struct FloorTilingData {
  int64_t dim0;         // All elements.
  int64_t blockFormer;  // Elements per core.
  int64_t ubFormer;     // Elements per tile.
  int64_t ubLoopOfFormerBlock;
  int64_t ubLoopOfTailBlock;
  int64_t ubTailOfFormerBlock;
  int64_t ubTailOfTailBlock;
  int64_t elemNum;  // What a buffer holds.
};

}  // namespace asctwin
