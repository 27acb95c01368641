#include "kernel_operator.h"

using namespace AscendC;

// The build declares ScaledAddTiling from op_host, and DTYPE_X from the input named x.
template <class T, bool kHasOffset>
__aicore__ void ScaleAndAdd(GM_ADDR x, GM_ADDR offset, GM_ADDR y, const ScaledAddTiling& tiling) {
  GlobalTensor<T> x_gm, offset_gm, y_gm;
  x_gm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x));
  offset_gm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(offset));
  y_gm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));

  TPipe pipe;
  TQue<TPosition::VECIN, 1> x_queue, offset_queue;
  TQue<TPosition::VECOUT, 1> y_queue;
  const int64_t tile = tiling.tile;
  pipe.InitBuffer(x_queue, 2, tile * sizeof(T));
  if constexpr (kHasOffset) pipe.InitBuffer(offset_queue, 2, tile * sizeof(T));
  pipe.InitBuffer(y_queue, 2, tile * sizeof(T));

  for (int64_t start = GetBlockIdx() * tile; start < tiling.size; start += GetBlockNum() * tile) {
    const uint32_t count = min(tile, tiling.size - start);
    const DataCopyExtParams extent{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};

    LocalTensor<T> x_ub = x_queue.AllocTensor<T>();
    DataCopyPad(x_ub, x_gm[start], extent, DataCopyPadExtParams<T>());
    x_queue.EnQue(x_ub);
    x_ub = x_queue.DeQue<T>();
    LocalTensor<T> y_ub = y_queue.AllocTensor<T>();
    Muls(y_ub, x_ub, static_cast<T>(tiling.alpha), count);
    x_queue.FreeTensor(x_ub);

    if constexpr (kHasOffset) {
      LocalTensor<T> offset_ub = offset_queue.AllocTensor<T>();
      DataCopyPad(offset_ub, offset_gm[start], extent, DataCopyPadExtParams<T>());
      offset_queue.EnQue(offset_ub);
      offset_ub = offset_queue.DeQue<T>();
      Add(y_ub, y_ub, offset_ub, count);
      offset_queue.FreeTensor(offset_ub);
    }

    y_queue.EnQue(y_ub);
    y_ub = y_queue.DeQue<T>();
    DataCopyPad(y_gm[start], y_ub, extent);
    y_queue.FreeTensor(y_ub);
  }
}

extern "C" __global__ __aicore__ void scaled_add(GM_ADDR x, GM_ADDR offset, GM_ADDR y,
                                                 GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  if (TILING_KEY_IS(1)) {
    ScaleAndAdd<DTYPE_X, false>(x, offset, y, data);
  } else if (TILING_KEY_IS(2)) {
    ScaleAndAdd<DTYPE_X, true>(x, offset, y, data);
  }
}
