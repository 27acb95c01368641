// Ascend C that all our kernels share: moving tiles between GM and UB.
//
// A kernel is three stages that overlap in time. Fetch() copies a tile in, the kernel computes, and
// Deliver() copies the result out. The queues between them do all the waiting, so nothing here
// depends on auto-sync. On the 950 one vector instruction needs no barrier after another.
#pragma once

#include "kernel_operator.h"

namespace asctwin::kernels {

namespace Reg = AscendC::Reg;
using AscendC::GlobalTensor;
using AscendC::LocalTensor;
using AscendC::TPipe;

using InQueue = AscendC::TQue<AscendC::TPosition::VECIN, 1>;
using OutQueue = AscendC::TQue<AscendC::TPosition::VECOUT, 1>;
using Scratch = AscendC::TBuf<AscendC::TPosition::VECCALC>;

// With two buffers in a queue, one tile is copied while another is computed.
inline constexpr uint8_t kDoubleBuffer = 2;
inline constexpr uint8_t kSingleBuffer = 1;

template <class T>
inline constexpr uint32_t kLanes = AscendC::VECTOR_REG_WIDTH / sizeof(T);

template <class T>
__aicore__ constexpr uint16_t RegistersFor(uint32_t count) {
  return (count + kLanes<T> - 1) / kLanes<T>;
}

// In UB each row of a tile starts on a 32-byte block.
template <class T>
__aicore__ constexpr uint32_t UbPitch(uint32_t columns) {
  constexpr uint32_t kPerBlock = AscendC::ONE_BLK_SIZE / sizeof(T);
  return (columns + kPerBlock - 1) / kPerBlock * kPerBlock;
}

// A rectangle of a matrix in GM, in elements.
struct Tile {
  int64_t start;
  uint32_t rows;
  uint32_t columns;
  int64_t pitch;  // From one row to the next.

  __aicore__ static Tile Flat(int64_t start, int64_t count) {
    return {start, 1, static_cast<uint32_t>(count), count};
  }

  // The same rectangle in bytes, for elements of `bits` bits.
  __aicore__ Tile InBytes(uint32_t bits) const {
    return {start * bits / 8, rows, columns * bits / 8, pitch * bits / 8};
  }
};

struct Range {
  int64_t begin;
  int64_t end;

  // The length of the piece that starts at `at`, if pieces are `most` long.
  __aicore__ uint32_t PieceAt(int64_t at, int64_t most) const { return min(most, end - at); }
};

// This core's part, if each core takes `share` and the last takes `last_share`.
__aicore__ inline Range CoreShare(int64_t share, int64_t last_share) {
  const int64_t begin = AscendC::GetBlockIdx() * share;
  const bool is_last = AscendC::GetBlockIdx() == AscendC::GetBlockNum() - 1;
  return {begin, begin + (is_last ? last_share : share)};
}

template <class T>
__aicore__ inline GlobalTensor<T> TensorAt(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

template <class T>
__aicore__ inline __ubuf__ T* AddressOf(const LocalTensor<T>& tensor) {
  return reinterpret_cast<__ubuf__ T*>(tensor.GetPhyAddr());
}

inline constexpr uint32_t kMostRowsPerCopy = 4095;

template <class T>
__aicore__ inline void Fetch(InQueue& queue, const GlobalTensor<T>& from, const Tile& tile) {
  const LocalTensor<T> to = queue.AllocTensor<T>();
  for (uint32_t row = 0; row < tile.rows; row += kMostRowsPerCopy) {
    AscendC::DataCopyExtParams copy;
    copy.blockCount = min(kMostRowsPerCopy, tile.rows - row);
    copy.blockLen = tile.columns * sizeof(T);
    copy.srcStride = (tile.pitch - tile.columns) * sizeof(T);
    AscendC::DataCopyPad(to[row * UbPitch<T>(tile.columns)], from[tile.start + row * tile.pitch],
                         copy, AscendC::DataCopyPadExtParams<T>());
  }
  queue.EnQue(to);
}

template <class T>
__aicore__ inline void Deliver(OutQueue& queue, const GlobalTensor<T>& to, const Tile& tile) {
  LocalTensor<T> from = queue.DeQue<T>();
  for (uint32_t row = 0; row < tile.rows; row += kMostRowsPerCopy) {
    AscendC::DataCopyExtParams copy;
    copy.blockCount = min(kMostRowsPerCopy, tile.rows - row);
    copy.blockLen = tile.columns * sizeof(T);
    copy.dstStride = (tile.pitch - tile.columns) * sizeof(T);
    AscendC::DataCopyPad(to[tile.start + row * tile.pitch], from[row * UbPitch<T>(tile.columns)],
                         copy);
  }
  queue.FreeTensor(from);
}

// Fetches the same `count` elements `times` over, back to back: NDDMA with a source stride of 0.
template <class T>
__aicore__ inline void FetchRepeated(InQueue& queue, const GlobalTensor<T>& from, uint32_t count,
                                     uint32_t times) {
  const LocalTensor<T> to = queue.AllocTensor<T>();
  const AscendC::NdDmaParams<T, 2> copy{
      {.loopSrcStride = {1, 0}, .loopDstStride = {1, count}, .loopSize = {count, times}}};
  AscendC::DataCopy<T, 2>(to, from, copy);
  queue.EnQue(to);
}

}  // namespace asctwin::kernels
