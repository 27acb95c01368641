#include "ops/clip/tiling.h"

#include <algorithm>

#include "asctwin/base/error.h"
#include "ops/clip/tiling_data.h"
#include "ops/offload/work_split.h"

namespace asctwin {
namespace {

constexpr int64_t kLargeWorkspaceBytes = 16 * kMebibyte;

struct Shapes {
  std::array<Dims, 3> inputs;
  Dims result;
};

// Drops the result's axes of extent 1, and joins neighbours on which the same inputs broadcast.
Shapes MergeAxes(const Shapes& shapes) {
  Shapes merged;
  std::array<bool, 3> previous{};
  for (int axis = 0; axis < shapes.result.rank(); ++axis) {
    const int64_t extent = shapes.result[axis];
    if (extent == 1) continue;
    std::array<bool, 3> broadcast{};
    for (int i = 0; i < 3; ++i) {
      const int own_axis = axis - (shapes.result.rank() - shapes.inputs[i].rank());
      broadcast[i] = own_axis < 0 || shapes.inputs[i][own_axis] == 1;
    }
    if (merged.result.rank() == 0 || broadcast != previous) {
      merged.result.Append(1);
      for (Dims& input : merged.inputs) input.Append(1);
    }
    merged.result.back() *= extent;
    for (int i = 0; i < 3; ++i) merged.inputs[i].back() *= broadcast[i] ? 1 : extent;
    previous = broadcast;
  }
  return merged.result.rank() > 0 ? merged : Shapes{{Dims{1}, Dims{1}, Dims{1}}, {1}};
}

Plan TileOneAxis(int64_t item, const Shapes& shapes, const Platform& platform) {
  const int64_t count = shapes.result[0];
  const bool scalar_bounds = shapes.inputs[1][0] == 1 && shapes.inputs[2][0] == 1;
  const int64_t tensors = scalar_bounds ? 2 : 4;  // Each has two buffers.
  int64_t tile = RoundDown(platform.ub_bytes / (2 * tensors), kDeviceCacheLineBytes) / item;
  if (Split::Over(CeilDiv(count, tile), platform.cores).parts < platform.cores / 2) {
    constexpr int64_t kLeastBytesInFlight = 8192;
    const int64_t for_half_the_cores =
        RoundUp(2 * count / platform.cores, kDeviceCacheLineBytes / item);
    tile = std::min(tile, std::max(for_half_the_cores, kLeastBytesInFlight / tensors / item));
  }
  const Split tiles = Split::BySize(count, tile);
  const Split cores = Split::Over(tiles.parts, platform.cores);
  const ClipSingleDimTilingData data{cores.parts,
                                     tile,
                                     tiles.last,
                                     cores.size,
                                     cores.last,
                                     shapes.inputs[0][0],
                                     shapes.inputs[1][0],
                                     shapes.inputs[2][0],
                                     count};

  Plan plan;
  plan.strategy = scalar_bounds ? "array with scalars" : "single-dim";
  plan.reason = scalar_bounds ? "both bounds have one element"
                              : "each input has one element, or as many as the result";
  plan.key = scalar_bounds ? kClipScalarBoundsKey : kClipSingleDimKey;
  plan.blocks = plan.cores = cores.parts;
  plan.tile = {std::min(tile, count)};
  plan.ub_bytes = 2 * tensors * tile * item;
  plan.workspace_bytes = kLargeWorkspaceBytes;
  ASCTWIN_RECORD_TILING(plan, data, blockNum, ubFormer, ubTail, blockFormer, blockTail, xDim,
                        minDim, maxDim, yDim);
  return plan;
}

void Describe(const Dims& shape, int64_t* dims, int64_t* strides) {
  for (int axis = 0; axis < shape.rank(); ++axis) {
    dims[axis] = shape[axis];
    strides[axis] = shape[axis] == 1 ? 0 : shape.Count(axis + 1);
  }
}

// Fills in what both broadcasting strategies share.
template <class Data>
Data CutIntoTiles(const Shapes& shapes, int64_t capacity, const Platform& platform, Plan& plan) {
  const Dims& result = shapes.result;
  int axis = result.rank() - 1;
  while (axis > 0 && result.Count(axis) <= capacity) --axis;
  const Split along_axis = Split::BySize(result[axis], capacity / result.Count(axis + 1));
  const int64_t tiles = result.Leading(axis).Count() * along_axis.parts;
  const Split cores = Split::Over(tiles, platform.cores);

  Data data{};
  data.blockFormer = cores.size;
  data.ubFormer = along_axis.size;
  data.ubOuter = along_axis.parts;
  data.ubTail = along_axis.last;
  data.blockTail = cores.last;
  data.shapeLen = result.rank();
  data.ubSplitAxis = axis;
  data.dimProductBeforeUbInner = tiles;
  Describe(shapes.inputs[0], data.input0Dims, data.input0Strides);
  Describe(shapes.inputs[1], data.input1Dims, data.input1Strides);
  Describe(shapes.inputs[2], data.input2Dims, data.input2Strides);
  Describe(result, data.outputDims, data.outputStrides);

  plan.blocks = plan.cores = cores.parts;
  plan.tile = Dims(std::span(result.begin() + axis, result.end()));
  plan.tile[0] = std::min(result[axis], along_axis.size);
  return data;
}

bool SuitsUbBroadcast(int64_t item, const Dims& result) {
  constexpr int64_t kLargestSmallPlane = 11136;
  return item == 2 && result.back() * item % kUbBlockBytes == 0 &&
         result.Count(result.rank() - 2) > kLargestSmallPlane;
}

Plan TileUbBroadcast(int64_t item, const Shapes& shapes, const Platform& platform) {
  constexpr int64_t kBuffers = 11;  // Two for each of four tensors, and three expanded inputs.
  const int64_t capacity = RoundDown(platform.ub_bytes / kBuffers / item, 32);
  Plan plan;
  auto data = CutIntoTiles<ClipUbBroadcastTilingData>(shapes, capacity, platform, plan);
  const int64_t rank = plan.tile.rank();
  data.buffSize = capacity;
  data.runningRank = rank;
  plan.strategy = "UB broadcast";
  plan.reason = Concat("the axes merge to ", shapes.result,
                       ", whose 16-bit rows are aligned and whose last two axes are large");
  plan.key = kClipUbBroadcastKey + (rank > kClipMaxStaticRank ? kClipDynamicRank : rank);
  plan.ub_bytes = kBuffers * capacity * item;
  plan.workspace_bytes = kLargeWorkspaceBytes;
  ASCTWIN_RECORD_TILING(plan, data, blockFormer, ubFormer, ubOuter, ubTail, blockTail, ubSplitAxis,
                        buffSize, dimProductBeforeUbInner, shapeLen, runningRank, input0Dims,
                        input1Dims, input2Dims, outputDims, outputStrides, input0Strides,
                        input1Strides, input2Strides);
  return plan;
}

Plan TileNddma(Dtype dtype, const Shapes& shapes, const Platform& platform) {
  using enum Dtype;
  constexpr Dtype kKeyOrder[] = {kF16, kF32, kBf16, kI32, kI64};
  constexpr int64_t kBuffers = 8;  // Two for each of four tensors.
  const int64_t buffer_bytes = RoundDown(platform.ub_bytes / kBuffers, kVectorRegisterBytes);
  const int64_t capacity = buffer_bytes / ItemBytes(dtype);
  Plan plan;
  auto data = CutIntoTiles<ClipTilingData>(shapes, capacity, platform, plan);
  data.elemNum = capacity;
  const bool loops = plan.tile.rank() > kNddmaAxes;
  plan.strategy = loops ? "NDDMA with loops" : "NDDMA without loops";
  plan.reason = Concat("the axes merge to ", shapes.result, ", and one copy broadcasts up to ",
                       kNddmaAxes, " axes, of a tile's ", plan.tile.rank());
  plan.key = (std::ranges::find(kKeyOrder, dtype) - kKeyOrder + 1) * kClipTypeKeyStep +
             (loops ? kClipNddmaWithLoopsKey : kClipNddmaKey);
  plan.ub_bytes = kBuffers * buffer_bytes;
  plan.workspace_bytes = kUbBlockBytes;
  ASCTWIN_RECORD_TILING(plan, data, blockFormer, ubFormer, ubOuter, ubTail, blockTail, shapeLen,
                        ubSplitAxis, dimProductBeforeUbInner, elemNum, input0Dims, input1Dims,
                        input2Dims, outputDims, outputStrides, input0Strides, input1Strides,
                        input2Strides);
  return plan;
}

}  // namespace

Plan TileClip(Dtype dtype, const std::array<Dims, 3>& inputs, const Dims& result,
              const Platform& platform) {
  const Shapes merged = MergeAxes({inputs, result});
  const int64_t item = ItemBytes(dtype);
  if (merged.result.rank() == 1) return TileOneAxis(item, merged, platform);
  if (SuitsUbBroadcast(item, merged.result)) return TileUbBroadcast(item, merged, platform);
  return TileNddma(dtype, merged, platform);
}

}  // namespace asctwin
