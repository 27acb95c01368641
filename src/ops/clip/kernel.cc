// Both clips in Ascend C. The strategies differ only in how a broadcast input reaches the shape of
// the result: in a register, in the copy from GM, or inside UB.
#include "kernel_operator.h"
#include "ops/clip/tiling_data.h"
#include "ops/offload/kernel_tiles.h"
#include "ops/offload/kernels.h"

namespace asctwin::kernels {
namespace {

constexpr int kInputs = 3;  // x, lo and hi.

struct Arguments {
  GM_ADDR inputs[kInputs];
  GM_ADDR y;
  GM_ADDR tiling;
  bool lo_wins;
};

// Where lo > hi, the bound that comes last wins.
template <class T>
__simd_callee__ __forceinline__ void ClipRegister(Reg::RegTensor<T>& value, Reg::RegTensor<T>& lo,
                                                  Reg::RegTensor<T>& hi, bool lo_wins,
                                                  Reg::MaskReg& mask) {
  if (lo_wins) {
    Reg::Min(value, value, hi, mask);
    Reg::Max(value, value, lo, mask);
  } else {
    Reg::Max(value, value, lo, mask);
    Reg::Min(value, value, hi, mask);
  }
}

template <class T>
__simd_vf__ inline void ClipToScalars(__ubuf__ T* y, __ubuf__ T* x, T low, T high, uint32_t count,
                                      bool lo_wins) {
  Reg::RegTensor<T> value, lo, hi;
  Reg::Duplicate(lo, low);
  Reg::Duplicate(hi, high);
  const uint16_t registers = RegistersFor<T>(count);
  for (uint16_t i = 0; i < registers; ++i) {
    Reg::MaskReg mask = Reg::UpdateMask<T>(count);
    Reg::LoadAlign(value, x + i * kLanes<T>);
    ClipRegister(value, lo, hi, lo_wins, mask);
    Reg::StoreAlign(y + i * kLanes<T>, value, mask);
  }
}

template <class T>
__simd_vf__ inline void ClipToTensors(__ubuf__ T* y, __ubuf__ T* x, __ubuf__ T* lows,
                                      __ubuf__ T* highs, uint32_t count, bool lo_wins) {
  Reg::RegTensor<T> value, lo, hi;
  const uint16_t registers = RegistersFor<T>(count);
  for (uint16_t i = 0; i < registers; ++i) {
    Reg::MaskReg mask = Reg::UpdateMask<T>(count);
    Reg::LoadAlign(value, x + i * kLanes<T>);
    Reg::LoadAlign(lo, lows + i * kLanes<T>);
    Reg::LoadAlign(hi, highs + i * kLanes<T>);
    ClipRegister(value, lo, hi, lo_wins, mask);
    Reg::StoreAlign(y + i * kLanes<T>, value, mask);
  }
}

// The queues of the strategies that bring all three inputs into UB.
template <class T>
class ClipStage {
 public:
  __aicore__ ClipStage(const Arguments& arguments, TPipe& pipe, int64_t capacity)
      : arguments_(arguments) {
    for (InQueue& queue : queues_) pipe.InitBuffer(queue, kDoubleBuffer, capacity * sizeof(T));
    pipe.InitBuffer(y_queue_, kDoubleBuffer, capacity * sizeof(T));
  }

  __aicore__ ~ClipStage() {
    for (int i = 0; i < kInputs; ++i) Release(i);
  }

  // Whether the tile needs this input fetched. A bound is often the same as for the last tile.
  __aicore__ bool Wants(int input, int64_t start, uint32_t count) {
    Held& held = held_[input];
    if (held.full != nullptr && held.start == start && held.count == count) return false;
    Release(input);
    held.start = start;
    held.count = count;
    return true;
  }

  __aicore__ InQueue& queue(int input) { return queues_[input]; }
  __aicore__ GlobalTensor<T> source(int input) const {
    return TensorAt<T>(arguments_.inputs[input]);
  }

  // Clips what was fetched. expand(input, fetched) returns that input in the tile's full shape.
  template <class Expand>
  __aicore__ void ClipAndDeliver(const Tile& tile, Expand expand) {
    for (int i = 0; i < kInputs; ++i) {
      if (held_[i].full != nullptr) continue;
      held_[i].fetched = queues_[i].DeQue<T>();
      held_[i].full = AddressOf(expand(i, held_[i].fetched));
    }
    const LocalTensor<T> results = y_queue_.AllocTensor<T>();
    asc_vf_call<ClipToTensors<T>>(AddressOf(results), held_[0].full, held_[1].full, held_[2].full,
                                  tile.columns, arguments_.lo_wins);
    y_queue_.EnQue(results);
    Deliver(y_queue_, TensorAt<T>(arguments_.y), tile);
  }

  __aicore__ void ClipAndDeliver(const Tile& tile) {
    ClipAndDeliver(tile, [](int, const LocalTensor<T>& fetched) { return fetched; });
  }

 private:
  struct Held {
    LocalTensor<T> fetched;
    __ubuf__ T* full = nullptr;  // Null while nothing is held.
    int64_t start = 0;
    uint32_t count = 0;
  };

  __aicore__ void Release(int input) {
    if (held_[input].full == nullptr) return;
    queues_[input].FreeTensor(held_[input].fetched);
    held_[input].full = nullptr;
  }

  const Arguments& arguments_;
  Held held_[kInputs];
  InQueue queues_[kInputs];
  OutQueue y_queue_;
};

__aicore__ inline Range ElementsOfCore(const ClipSingleDimTilingData& tiling) {
  return CoreShare(tiling.blockFormer * tiling.ubFormer,
                   (tiling.blockTail - 1) * tiling.ubFormer + tiling.ubTail);
}

template <class T>
__aicore__ inline void ClipWithScalarBounds(const Arguments& arguments, TPipe& pipe) {
  GET_TILING_DATA_WITH_STRUCT(ClipSingleDimTilingData, tiling, arguments.tiling);
  InQueue x_queue;
  OutQueue y_queue;
  pipe.InitBuffer(x_queue, kDoubleBuffer, tiling.ubFormer * sizeof(T));
  pipe.InitBuffer(y_queue, kDoubleBuffer, tiling.ubFormer * sizeof(T));
  const T lo = TensorAt<T>(arguments.inputs[1]).GetValue(0);
  const T hi = TensorAt<T>(arguments.inputs[2]).GetValue(0);

  const Range share = ElementsOfCore(tiling);
  for (int64_t at = share.begin; at < share.end; at += tiling.ubFormer) {
    const Tile tile = Tile::Flat(at, share.PieceAt(at, tiling.ubFormer));
    Fetch(x_queue, TensorAt<T>(arguments.inputs[0]), tile);

    LocalTensor<T> values = x_queue.DeQue<T>();
    const LocalTensor<T> results = y_queue.AllocTensor<T>();
    asc_vf_call<ClipToScalars<T>>(AddressOf(results), AddressOf(values), lo, hi, tile.columns,
                                  arguments.lo_wins);
    y_queue.EnQue(results);
    x_queue.FreeTensor(values);

    Deliver(y_queue, TensorAt<T>(arguments.y), tile);
  }
}

template <class T>
__aicore__ inline void ClipSingleDim(const Arguments& arguments, TPipe& pipe) {
  GET_TILING_DATA_WITH_STRUCT(ClipSingleDimTilingData, tiling, arguments.tiling);
  ClipStage<T> stage(arguments, pipe, tiling.ubFormer);
  const int64_t lengths[kInputs] = {tiling.xDim, tiling.minDim, tiling.maxDim};
  const Range share = ElementsOfCore(tiling);
  for (int64_t at = share.begin; at < share.end; at += tiling.ubFormer) {
    const Tile tile = Tile::Flat(at, share.PieceAt(at, tiling.ubFormer));
    for (int i = 0; i < kInputs; ++i) {
      if (!stage.Wants(i, lengths[i] == 1 ? 0 : at, tile.columns)) continue;
      if (lengths[i] == 1) {
        FetchRepeated(stage.queue(i), stage.source(i), 1, tile.columns);
      } else {
        Fetch(stage.queue(i), stage.source(i), tile);
      }
    }
    stage.ClipAndDeliver(tile);
  }
}

// A tile of several axes. It is contiguous in the result, and in each input.
template <class Tiling>
class Box {
 public:
  __aicore__ Box(const Tiling& tiling, int64_t index)
      : tiling_(tiling), index_(index), rank_(tiling.shapeLen - tiling.ubSplitAxis) {
    for (int axis = 0; axis < rank_; ++axis) {
      extents_[axis] = tiling.outputDims[tiling.ubSplitAxis + axis];
    }
    extents_[0] = index % tiling.ubOuter == tiling.ubOuter - 1 ? tiling.ubTail : tiling.ubFormer;
  }

  __aicore__ int rank() const { return rank_; }
  __aicore__ const uint32_t* extents() const { return extents_; }

  // The elements from `axis` inward.
  __aicore__ uint32_t Count(int axis = 0) const {
    uint32_t count = 1;
    for (; axis < rank_; ++axis) count *= extents_[axis];
    return count;
  }

  __aicore__ int64_t StrideIn(int input, int axis) const {
    return StridesOf(input)[tiling_.ubSplitAxis + axis];
  }
  __aicore__ int64_t StartIn(int input) const { return Start(StridesOf(input)); }
  __aicore__ Tile InResult() const { return Tile::Flat(Start(tiling_.outputStrides), Count()); }

 private:
  __aicore__ const int64_t* StridesOf(int input) const {
    return input == 0   ? tiling_.input0Strides
           : input == 1 ? tiling_.input1Strides
                        : tiling_.input2Strides;
  }

  __aicore__ int64_t Start(const int64_t* strides) const {
    int64_t start = index_ % tiling_.ubOuter * tiling_.ubFormer * strides[tiling_.ubSplitAxis];
    int64_t outer = index_ / tiling_.ubOuter;
    for (int64_t axis = tiling_.ubSplitAxis - 1; axis >= 0; --axis) {
      start += outer % tiling_.outputDims[axis] * strides[axis];
      outer /= tiling_.outputDims[axis];
    }
    return start;
  }

  const Tiling& tiling_;
  const int64_t index_;
  const int rank_;
  uint32_t extents_[kClipAxes] = {};
};

// One NDDMA copy broadcasts the box's five innermost axes. A loop covers any others.
template <class T>
__aicore__ inline void FetchBroadcast(InQueue& queue, const GlobalTensor<T>& from,
                                      const Box<ClipTilingData>& box, int input) {
  AscendC::NdDmaParams<T, kNddmaAxes> copy{};
  for (int level = 0; level < kNddmaAxes; ++level) {
    const int axis = box.rank() - 1 - level;
    copy.loopInfo.loopSize[level] = axis >= 0 ? box.extents()[axis] : 1;
    copy.loopInfo.loopSrcStride[level] = axis >= 0 ? box.StrideIn(input, axis) : 0;
    copy.loopInfo.loopDstStride[level] = box.Count(max(axis + 1, 0));
  }
  const LocalTensor<T> to = queue.AllocTensor<T>();
  const int looped_axes = max(box.rank() - kNddmaAxes, 0);
  for (uint32_t done = 0; done < box.Count(); done += box.Count(looped_axes)) {
    int64_t start = box.StartIn(input);
    for (int axis = 0; axis < looped_axes; ++axis) {
      start += done / box.Count(axis + 1) % box.extents()[axis] * box.StrideIn(input, axis);
    }
    AscendC::DataCopy<T, kNddmaAxes>(to[done], from[start], copy);
  }
  queue.EnQue(to);
}

template <class T>
__aicore__ inline void ClipWithNddma(const Arguments& arguments, TPipe& pipe) {
  GET_TILING_DATA_WITH_STRUCT(ClipTilingData, tiling, arguments.tiling);
  ClipStage<T> stage(arguments, pipe, tiling.elemNum);
  const Range tiles = CoreShare(tiling.blockFormer, tiling.blockTail);
  for (int64_t index = tiles.begin; index < tiles.end; ++index) {
    const Box box(tiling, index);
    for (int i = 0; i < kInputs; ++i) {
      if (!stage.Wants(i, box.StartIn(i), box.Count())) continue;
      FetchBroadcast(stage.queue(i), stage.source(i), box, i);
    }
    stage.ClipAndDeliver(box.InResult());
  }
}

// kRank is the tile's, or -1 if only the tiling data knows it.
template <class T, int kRank>
__aicore__ inline void ClipWithUbBroadcast(const Arguments& arguments, TPipe& pipe) {
  GET_TILING_DATA_WITH_STRUCT(ClipUbBroadcastTilingData, tiling, arguments.tiling);
  ClipStage<T> stage(arguments, pipe, tiling.buffSize);
  Scratch expanded[kInputs];
  for (Scratch& buffer : expanded) pipe.InitBuffer(buffer, tiling.buffSize * sizeof(T));

  const Range tiles = CoreShare(tiling.blockFormer, tiling.blockTail);
  for (int64_t index = tiles.begin; index < tiles.end; ++index) {
    const Box box(tiling, index);
    uint32_t shapes[kInputs][kClipAxes];
    uint32_t counts[kInputs] = {1, 1, 1};
    for (int i = 0; i < kInputs; ++i) {
      for (int axis = 0; axis < box.rank(); ++axis) {
        shapes[i][axis] = box.StrideIn(i, axis) == 0 ? 1 : box.extents()[axis];
        counts[i] *= shapes[i][axis];
      }
      if (!stage.Wants(i, box.StartIn(i), box.Count())) continue;
      Fetch(stage.queue(i), stage.source(i), Tile::Flat(box.StartIn(i), counts[i]));
    }
    stage.ClipAndDeliver(box.InResult(), [&](int i, const LocalTensor<T>& fetched) {
      if (counts[i] == box.Count()) return fetched;
      const LocalTensor<T> full = expanded[i].Get<T>();
      AscendC::BroadcastTiling how;
      AscendC::GetBroadcastTilingInfo<T, kRank>(tiling.runningRank, box.extents(), shapes[i], false,
                                                how);
      AscendC::Broadcast<T, kRank>(full, fetched, box.extents(), shapes[i], &how);
      return full;
    });
  }
}

template <class T>
__aicore__ inline void Clip(const Arguments& arguments) {
  TPipe pipe;
  if (TILING_KEY_IS(kClipScalarBoundsKey)) return ClipWithScalarBounds<T>(arguments, pipe);
  if (TILING_KEY_IS(kClipSingleDimKey)) return ClipSingleDim<T>(arguments, pipe);
  if constexpr (sizeof(T) == 2) {
    if (TILING_KEY_IS(kClipUbBroadcastKey + 1)) return ClipWithUbBroadcast<T, 1>(arguments, pipe);
    if (TILING_KEY_IS(kClipUbBroadcastKey + 2)) return ClipWithUbBroadcast<T, 2>(arguments, pipe);
    if (TILING_KEY_IS(kClipUbBroadcastKey + 3)) return ClipWithUbBroadcast<T, 3>(arguments, pipe);
    if (TILING_KEY_IS(kClipUbBroadcastKey + 4)) return ClipWithUbBroadcast<T, 4>(arguments, pipe);
    if (TILING_KEY_IS(kClipUbBroadcastKey + kClipDynamicRank)) {
      return ClipWithUbBroadcast<T, -1>(arguments, pipe);
    }
  }
  ClipWithNddma<T>(arguments, pipe);
}

}  // namespace

__global__ __aicore__ void ClipKernel(GM_ADDR x, GM_ADDR lo, GM_ADDR hi, GM_ADDR y, GM_ADDR tiling,
                                      uint32_t type, bool lo_wins) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  const Arguments arguments{{x, lo, hi}, y, tiling, lo_wins};
  if (type == DT_FLOAT) return Clip<float>(arguments);
  if (type == DT_FLOAT16) return Clip<half>(arguments);
  if (type == DT_BF16) return Clip<bfloat16_t>(arguments);
  if (type == DT_INT32) return Clip<int32_t>(arguments);
  Clip<int64_t>(arguments);
}

}  // namespace asctwin::kernels
