// Floor in Ascend C. This is the simplest of our kernels, and the one to read first.
#include "kernel_operator.h"
#include "ops/floor/tiling_data.h"
#include "ops/offload/kernel_tiles.h"
#include "ops/offload/kernels.h"

namespace asctwin::kernels {
namespace {

// A vector function works on UB, one register at a time. UpdateMask counts down what is left, and
// switches off the lanes past the end.
template <class T>
__simd_vf__ inline void FloorElements(__ubuf__ T* y, __ubuf__ T* x, uint32_t count) {
  using Word = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  using Words = Reg::RegTensor<Word>;
  Reg::RegTensor<T> value, floored;
  Words sign_bit, sign;
  Reg::Duplicate(sign_bit, static_cast<Word>(1U << (8 * sizeof(T) - 1)));
  const uint16_t registers = RegistersFor<T>(count);
  for (uint16_t i = 0; i < registers; ++i) {
    Reg::MaskReg mask = Reg::UpdateMask<T>(count);
    Reg::LoadAlign(value, x + i * kLanes<T>);
    Reg::Truncate<T, AscendC::RoundMode::CAST_FLOOR>(floored, value, mask);
    // Truncate drops the sign of -0 and of NaN.
    Reg::And(sign, (Words&)value, sign_bit, mask);
    Reg::Or((Words&)floored, (Words&)floored, sign, mask);
    Reg::StoreAlign(y + i * kLanes<T>, floored, mask);
  }
}

template <class T>
__aicore__ inline void FloorShare(GM_ADDR x, GM_ADDR y, const FloorTilingData& tiling) {
  TPipe pipe;
  InQueue x_queue;
  OutQueue y_queue;
  pipe.InitBuffer(x_queue, kDoubleBuffer, tiling.elemNum * sizeof(T));
  pipe.InitBuffer(y_queue, kDoubleBuffer, tiling.elemNum * sizeof(T));

  const int64_t last_share =
      (tiling.ubLoopOfTailBlock - 1) * tiling.ubFormer + tiling.ubTailOfTailBlock;
  const Range share = CoreShare(tiling.blockFormer, last_share);
  for (int64_t at = share.begin; at < share.end; at += tiling.ubFormer) {
    const Tile tile = Tile::Flat(at, share.PieceAt(at, tiling.ubFormer));
    Fetch(x_queue, TensorAt<T>(x), tile);

    LocalTensor<T> values = x_queue.DeQue<T>();
    const LocalTensor<T> results = y_queue.AllocTensor<T>();
    asc_vf_call<FloorElements<T>>(AddressOf(results), AddressOf(values), tile.columns);
    y_queue.EnQue(results);
    x_queue.FreeTensor(values);

    Deliver(y_queue, TensorAt<T>(y), tile);
  }
}

}  // namespace

__global__ __aicore__ void FloorKernel(GM_ADDR x, GM_ADDR y, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA_WITH_STRUCT(FloorTilingData, data, tiling);
  if (TILING_KEY_IS(kFloorBf16Key)) {
    FloorShare<bfloat16_t>(x, y, data);
  } else if (TILING_KEY_IS(kFloorF16Key)) {
    FloorShare<half>(x, y, data);
  } else if (TILING_KEY_IS(kFloorF32Key)) {
    FloorShare<float>(x, y, data);
  }
}

}  // namespace asctwin::kernels
