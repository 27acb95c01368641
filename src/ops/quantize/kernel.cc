// Quantize and AscendQuant in Ascend C: y = round(x / scale + offset), or with x * scale.
//
// Every strategy cuts x into tiles of rows. In a tile, a scale belongs either to a row (per tensor
// and per head) or to a column (per channel).
#include "kernel_operator.h"
#include "ops/offload/kernel_casts.h"
#include "ops/offload/kernel_tiles.h"
#include "ops/offload/kernels.h"
#include "ops/quantize/tiling_data.h"

namespace asctwin::kernels {
namespace {

enum class Formula { kDivide, kMultiply, kMultiplyBySquare, kMultiplyTwice };

using Int8Format = Format<int8_t, RoundMode::CAST_RINT>;
using Int4Format = Format<int4x2_t, RoundMode::CAST_RINT>;

struct Scaling {
  Formula formula;
  QuantizeRoundMode round_mode;
  bool is_per_row;
  Operands scales;
  Operands offsets;
};

template <Lanes kLanesAre>
__simd_callee__ __forceinline__ void LoadScaling(Floats& scale, Floats& offset,
                                                 const Scaling& scaling, uint32_t index,
                                                 Reg::MaskReg& mask) {
  LoadOperands<kLanesAre>(scale, scaling.scales, index, mask);
  if (scaling.formula == Formula::kMultiplyBySquare) Reg::Mul(scale, scale, scale, mask);
  if (scaling.offsets.data != nullptr)
    LoadOperands<kLanesAre>(offset, scaling.offsets, index, mask);
}

__simd_callee__ __forceinline__ void ApplyScaling(Floats& value, Floats& scale, Floats& offset,
                                                  const Scaling& scaling, Reg::MaskReg& mask) {
  if (scaling.formula == Formula::kDivide) {
    Reg::Div(value, value, scale, mask);
  } else {
    Reg::Mul(value, value, scale, mask);
    if (scaling.formula == Formula::kMultiplyTwice) Reg::Mul(value, value, scale, mask);
  }
  if (scaling.offsets.data != nullptr) Reg::Add(value, value, offset, mask);
}

// The cast that follows rounds to nearest, which leaves a whole number as it is.
__simd_callee__ __forceinline__ void RoundInDirection(Floats& value, QuantizeRoundMode mode,
                                                      Reg::MaskReg& mask) {
  if (mode == QuantizeRoundMode::kFloor) {
    Reg::Truncate<float, RoundMode::CAST_FLOOR>(value, value, mask);
  } else if (mode == QuantizeRoundMode::kCeil) {
    Reg::Truncate<float, RoundMode::CAST_CEIL>(value, value, mask);
  } else if (mode == QuantizeRoundMode::kTrunc) {
    Reg::Truncate<float, RoundMode::CAST_TRUNC>(value, value, mask);
  }
}

template <class X, class Y>
__simd_vf__ inline void QuantizeRows(__ubuf__ uint8_t* y, __ubuf__ X* x, Scaling scaling,
                                     uint16_t rows, uint32_t columns) {
  Floats value, scale, offset;
  Reg::MaskReg all = Reg::CreateMask<float>();
  const uint16_t registers = RegistersFor<float>(columns);
  for (uint16_t row = 0; row < rows; ++row) {
    if (scaling.is_per_row) LoadScaling<Lanes::kAllTheSame>(scale, offset, scaling, row, all);
    __ubuf__ X* x_row = x + row * UbPitch<X>(columns);
    uint32_t left = columns;
    for (uint16_t i = 0; i < registers; ++i) {
      Reg::MaskReg mask = Reg::UpdateMask<float>(left);
      const uint32_t column = i * kFloatLanes;
      if (!scaling.is_per_row)
        LoadScaling<Lanes::kConsecutive>(scale, offset, scaling, column, mask);
      LoadFloats(value, x_row + column, mask);
      ApplyScaling(value, scale, offset, scaling, mask);
      if constexpr (std::is_same_v<Y, Int8Format> || std::is_same_v<Y, Int4Format>) {
        RoundInDirection(value, scaling.round_mode, mask);
      }
      Y::Store(y + ByteOffset<Y::kBits>(row, column, columns), value, mask);
    }
  }
}

template <class Use>
__aicore__ inline void WithFormat(uint32_t type, QuantizeRoundMode mode, Use use) {
  if (type == DT_INT4) return use(Int4Format());
  if (type == DT_UINT8) return use(Format<uint8_t, RoundMode::CAST_RINT>());
  if (type == DT_INT32) return use(Format<int32_t, RoundMode::CAST_RINT>());
  WithByteFormat(type, mode == QuantizeRoundMode::kHybrid, use);
}

// A scale or an offset on its way from GM. It stays in UB for as many tiles as share it.
class OperandQueue {
 public:
  __aicore__ OperandQueue(TPipe& pipe, GM_ADDR address, uint32_t type, int64_t capacity)
      : source_(TensorAt<uint8_t>(address)), type_(type), present_(address != nullptr) {
    if (present_) pipe.InitBuffer(queue_, kSingleBuffer, capacity * BitsOfType(type) / 8);
  }

  // `count` of them from `start` on, `times` over.
  __aicore__ Operands Hold(int64_t start, uint32_t count, uint32_t times) {
    if (!present_) return {};
    const Tile bytes = Tile::Flat(start, count).InBytes(BitsOfType(type_));
    if (times == 1) {
      Fetch(queue_, source_, bytes);
    } else {
      FetchRepeated(queue_, source_[bytes.start], bytes.columns, times);
    }
    held_ = queue_.DeQue<uint8_t>();
    return {AddressOf(held_), type_};
  }

  __aicore__ void Release() {
    if (!present_) return;
    queue_.FreeTensor(held_);
  }

 private:
  const GlobalTensor<uint8_t> source_;
  const uint32_t type_;
  const bool present_;
  InQueue queue_;
  LocalTensor<uint8_t> held_;
};

struct Arguments {
  GM_ADDR x;
  GM_ADDR scale;
  GM_ADDR offset;
  GM_ADDR y;
  QuantizeTypes types;
  bool divides;
};

template <class X>
class Quantizer {
 public:
  __aicore__ Quantizer(const Arguments& arguments, const QuantizeTilingData& tiling, TPipe& pipe)
      : arguments_(arguments),
        tiling_(tiling),
        tile_rows_(IsPacked() ? 1 : tiling.baseN),
        tile_columns_(IsPacked() ? tiling.baseN * tiling.baseLen : tiling.baseLen),
        scales_(pipe, arguments.scale, arguments.types.scale, OperandsPerTile()),
        offsets_(pipe, arguments.offset, arguments.types.offset, OperandsPerTile()) {
    const uint32_t y_pitch = UbPitch<uint8_t>(tile_columns_ * BitsOfType(arguments.types.y) / 8);
    pipe.InitBuffer(x_queue_, kDoubleBuffer, tile_rows_ * UbPitch<X>(tile_columns_) * sizeof(X));
    pipe.InitBuffer(y_queue_, kDoubleBuffer, tile_rows_ * y_pitch);
  }

  __aicore__ void Run() {
    switch (strategy_) {
      case QuantizeStrategy::kPerTensor:
        return RunPerTensor();
      case QuantizeStrategy::kPerChannel:
        return RunPerChannel();
      case QuantizeStrategy::kPerChannelNddma:
        return RunPackedRows();
      case QuantizeStrategy::kPerHead:
        return RunPerHead();
    }
  }

 private:
  __aicore__ void RunPerTensor() {
    const Range share = ShareOf(1);
    HoldScaling(0, 1);
    for (int64_t at = share.begin; at < share.end; at += tile_columns_) {
      QuantizeTile(Tile::Flat(at, share.PieceAt(at, tile_columns_)));
    }
    ReleaseScaling();
  }

  __aicore__ void RunPerChannel() {
    const Range rows = ShareOf(0);
    const Range columns = ShareOf(1);
    for (int64_t column = columns.begin; column < columns.end; column += tile_columns_) {
      const uint32_t width = columns.PieceAt(column, tile_columns_);
      HoldScaling(column, width);
      for (int64_t row = rows.begin; row < rows.end; row += tile_rows_) {
        QuantizeTile(
            {row * tiling_.dim1 + column, rows.PieceAt(row, tile_rows_), width, tiling_.dim1});
      }
      ReleaseScaling();
    }
  }

  // Short rows would waste most lanes, so a tile's rows count as one, under repeated scales.
  __aicore__ void RunPackedRows() {
    const Range rows = ShareOf(0);
    HoldScaling(0, tiling_.dim1, tiling_.baseN);
    for (int64_t row = rows.begin; row < rows.end; row += tiling_.baseN) {
      QuantizeTile(Tile::Flat(row * tiling_.dim1, rows.PieceAt(row, tiling_.baseN) * tiling_.dim1));
    }
    ReleaseScaling();
  }

  __aicore__ void RunPerHead() {
    const Range batches = ShareOf(0);
    const Range heads = ShareOf(1);
    const Range columns = ShareOf(2);
    for (int64_t head = heads.begin; head < heads.end; head += tile_rows_) {
      const uint32_t height = heads.PieceAt(head, tile_rows_);
      HoldScaling(head, height);
      for (int64_t batch = batches.begin; batch < batches.end; ++batch) {
        const int64_t start = (batch * tiling_.dim1 + head) * tiling_.dim2;
        for (int64_t column = columns.begin; column < columns.end; column += tile_columns_) {
          QuantizeTile(
              {start + column, height, columns.PieceAt(column, tile_columns_), tiling_.dim2});
        }
      }
      ReleaseScaling();
    }
  }

  // This core's indices on a merged axis: one outside blockAxis, some on it, and all inside it.
  __aicore__ Range ShareOf(int axis) const {
    const int64_t extents[] = {tiling_.dim0, tiling_.dim1, tiling_.dim2};
    const bool grouped = strategy_ == QuantizeStrategy::kPerHead && tiling_.blockAxis > 0;
    const int64_t group_size = grouped ? tiling_.blockUnion : tiling_.numCore;
    const int64_t group = AscendC::GetBlockIdx() / group_size;
    const int64_t member = AscendC::GetBlockIdx() % group_size;
    if (axis == tiling_.blockAxis) {
      const int64_t begin = member * tiling_.blockFactor;
      return {begin,
              begin + (member == group_size - 1 ? tiling_.blockTailFactor : tiling_.blockFactor)};
    }
    if (axis > tiling_.blockAxis || !grouped) return {0, extents[axis]};
    const int64_t index =
        axis + 1 == tiling_.blockAxis ? group % extents[axis] : group / tiling_.dim1;
    return {index, index + 1};
  }

  __aicore__ void HoldScaling(int64_t start, uint32_t count, uint32_t times = 1) {
    scaling_ = {ChooseFormula(), tiling_.roundMode, ScalesRows(), scales_.Hold(start, count, times),
                offsets_.Hold(start, count, times)};
  }

  __aicore__ void ReleaseScaling() {
    scales_.Release();
    offsets_.Release();
  }

  __aicore__ void QuantizeTile(const Tile& tile) {
    Fetch(x_queue_, TensorAt<X>(arguments_.x), tile);

    LocalTensor<X> values = x_queue_.DeQue<X>();
    const LocalTensor<uint8_t> results = y_queue_.AllocTensor<uint8_t>();
    __ubuf__ X* x = AddressOf(values);
    __ubuf__ uint8_t* y = AddressOf(results);
    WithFormat(arguments_.types.y, tiling_.roundMode, [&]<class Y>(Y) {
      asc_vf_call<QuantizeRows<X, Y>>(y, x, scaling_, tile.rows, tile.columns);
    });
    y_queue_.EnQue(results);
    x_queue_.FreeTensor(values);

    Deliver(y_queue_, TensorAt<uint8_t>(arguments_.y),
            tile.InBytes(BitsOfType(arguments_.types.y)));
  }

  __aicore__ Formula ChooseFormula() const {
    if (arguments_.divides) return Formula::kDivide;
    if (tiling_.sqrtMode == 0) return Formula::kMultiply;
    return strategy_ == QuantizeStrategy::kPerHead ? Formula::kMultiplyTwice
                                                   : Formula::kMultiplyBySquare;
  }

  __aicore__ bool IsPacked() const { return strategy_ == QuantizeStrategy::kPerChannelNddma; }
  __aicore__ bool ScalesRows() const {
    return strategy_ == QuantizeStrategy::kPerTensor || strategy_ == QuantizeStrategy::kPerHead;
  }
  __aicore__ int64_t OperandsPerTile() const { return ScalesRows() ? tile_rows_ : tile_columns_; }

  const Arguments& arguments_;
  const QuantizeTilingData& tiling_;
  const QuantizeStrategy strategy_ =
      static_cast<QuantizeStrategy>(TILING_KEY_VAR % kQuantizeStrategies);
  const int64_t tile_rows_;
  const int64_t tile_columns_;
  OperandQueue scales_;
  OperandQueue offsets_;
  InQueue x_queue_;
  OutQueue y_queue_;
  Scaling scaling_{};
};

}  // namespace

__global__ __aicore__ void QuantizeKernel(GM_ADDR x, GM_ADDR scale, GM_ADDR offset, GM_ADDR y,
                                          GM_ADDR tiling, QuantizeTypes types, bool divides) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA_WITH_STRUCT(QuantizeTilingData, data, tiling);
  if (AscendC::GetBlockIdx() >= data.numCore) return;
  const Arguments arguments{x, scale, data.hasZeroPoint != 0 ? offset : nullptr, y, types, divides};
  TPipe pipe;
  const SaturateByTrait saturation;
  if (types.x == DT_FLOAT) return Quantizer<float>(arguments, data, pipe).Run();
  if (types.x == DT_FLOAT16) return Quantizer<half>(arguments, data, pipe).Run();
  Quantizer<bfloat16_t>(arguments, data, pipe).Run();
}

}  // namespace asctwin::kernels
