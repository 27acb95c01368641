// Tiles: the runs of contiguous elements that host kernels work on.
//
// A kernel is given a multiple of kTileGrain elements, so it has no tail code. Its pointers need no
// alignment, and its output may be exactly one of its inputs. A 4-bit element takes a whole byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "asctwin/numerics/convert.h"

namespace asctwin {

inline constexpr int64_t kTileGrain = 64;
inline constexpr int64_t kTileElements = 1024;
inline constexpr int64_t kCacheLineBytes = 64;

struct TileInput {
  TileInput(const void* first, bool uncached = false)
      : data(static_cast<const std::byte*>(first)), prefetch(uncached) {}

  TileInput From(int64_t index, Dtype dtype) const {
    return {data + index * ItemBytes(dtype), prefetch};
  }

  const std::byte* data;
  bool prefetch;  // Part of a tensor too large for the cache. Anywhere else prefetching only costs.
};

// An input that is often the same throughout a tile, such as a scale. Element i is at
// i & index_mask, so a uniform tile takes one cache line.
struct OperandTile {
  const std::byte* data;
  int64_t index_mask;

  bool IsUniform() const { return index_mask == 0; }
  OperandTile From(int64_t index, Dtype dtype) const {
    return {data + (index & index_mask) * ItemBytes(dtype), index_mask};
  }
};

struct TileOutput {
  std::byte* data;
  bool bypass_cache = false;  // Only if `data` starts a cache line.

  // `index` is a multiple of kTileGrain.
  TileOutput From(int64_t index, Dtype dtype) const {
    return {data + index * ItemBytes(dtype), bypass_cache};
  }
};

// Room for kTiles tiles of any dtype.
template <int kTiles = 1>
struct TileBuffer {
  alignas(kCacheLineBytes) std::byte data[kTiles * kTileElements * sizeof(uint64_t)];
};

inline uint64_t LoadCode(TileInput tile, Dtype dtype, int64_t index) {
  uint64_t code = 0;
  std::memcpy(&code, tile.data + index * ItemBytes(dtype), ItemBytes(dtype));
  return code & CodeMask(dtype);
}

inline void StoreCode(TileOutput tile, Dtype dtype, int64_t index, uint64_t code) {
  std::memcpy(tile.data + index * ItemBytes(dtype), &code, ItemBytes(dtype));
}

inline uint64_t LoadCode(OperandTile tile, Dtype dtype, int64_t index) {
  return LoadCode(tile.data, dtype, index & tile.index_mask);
}

template <Dtype kDtype = Dtype::kF32, class Tile>
float LoadAsF32(Tile tile, int64_t index) {
  return F32FromBits(Convert<kDtype, Dtype::kF32>(LoadCode(tile, kDtype, index)));
}

inline void StoreF32(TileOutput tile, int64_t index, float value) {
  StoreCode(tile, Dtype::kF32, index, BitsOf(value));
}

}  // namespace asctwin
