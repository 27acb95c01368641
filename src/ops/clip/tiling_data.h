// What the clips' tiling tells their kernel. Field names, their order and the keys are the
// vendor's.
//
// "Former" is every core or tile but the last, and "tail" is the last. blockFormer and blockTail
// count tiles.
#pragma once

#include <cstdint>

namespace asctwin {

inline constexpr uint64_t kClipScalarBoundsKey = 2'001'100;
inline constexpr uint64_t kClipSingleDimKey = 2'000'100;
// Plus the tile's rank, or kClipDynamicRank above kClipMaxStaticRank.
inline constexpr uint64_t kClipUbBroadcastKey = 3'000'000;
inline constexpr int kClipMaxStaticRank = 4;
inline constexpr int kClipDynamicRank = 9;
// Plus kClipTypeKeyStep times a number for the dtype.
inline constexpr uint64_t kClipNddmaKey = 1'000'100;
inline constexpr uint64_t kClipNddmaWithLoopsKey = 1'001'100;
inline constexpr uint64_t kClipTypeKeyStep = 100'000'000'000'000;

inline constexpr int kClipAxes = 8;
inline constexpr int kNddmaAxes = 5;

// For a result whose axes merge into one.
struct ClipSingleDimTilingData {
  int64_t blockNum;
  int64_t ubFormer;
  int64_t ubTail;
  int64_t blockFormer;
  int64_t blockTail;
  int64_t xDim;  // Each input has yDim elements, or one.
  int64_t minDim;
  int64_t maxDim;
  int64_t yDim;
};

// A tile is ubFormer indices of axis ubSplitAxis, and all of the axes inside it.
struct ClipTilingData {
  int64_t blockFormer;
  int64_t ubFormer;
  int64_t ubOuter;  // Tiles along the split axis.
  int64_t ubTail;
  int64_t blockTail;
  int64_t shapeLen;
  int64_t ubSplitAxis;
  int64_t dimProductBeforeUbInner;  // All tiles.
  int64_t elemNum;                  // What a buffer holds.
  int64_t input0Dims[kClipAxes];
  int64_t input1Dims[kClipAxes];
  int64_t input2Dims[kClipAxes];
  int64_t outputDims[kClipAxes];
  int64_t outputStrides[kClipAxes];
  int64_t input0Strides[kClipAxes];  // 0 on an axis that is broadcast.
  int64_t input1Strides[kClipAxes];
  int64_t input2Strides[kClipAxes];
};

// The same in another order.
struct ClipUbBroadcastTilingData {
  int64_t blockFormer;
  int64_t ubFormer;
  int64_t ubOuter;
  int64_t ubTail;
  int64_t blockTail;
  int64_t ubSplitAxis;
  int64_t buffSize;  // As elemNum.
  int64_t dimProductBeforeUbInner;
  int64_t shapeLen;
  int64_t runningRank;  // The tile's.
  int64_t input0Dims[kClipAxes];
  int64_t input1Dims[kClipAxes];
  int64_t input2Dims[kClipAxes];
  int64_t outputDims[kClipAxes];
  int64_t outputStrides[kClipAxes];
  int64_t input0Strides[kClipAxes];
  int64_t input1Strides[kClipAxes];
  int64_t input2Strides[kClipAxes];
};

}  // namespace asctwin
