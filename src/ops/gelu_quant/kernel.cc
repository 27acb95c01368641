// GeluQuant and dynamic_quant in Ascend C.
//
// Each tile is activated into floats and then rounded. The five strategies differ in how they cut
// x into tiles, and in what happens between those two steps.
#include "asctwin/numerics/type_codes.h"
#include "kernel_operator.h"
#include "ops/blocks/scale_rule.h"
#include "ops/gelu_quant/kernel_steps.h"
#include "ops/offload/kernel_tiles.h"
#include "ops/offload/kernels.h"

namespace asctwin::kernels {
namespace {

constexpr AscendC::ErfConfig kAccurateErf{AscendC::ErfAlgo::SUBSECTION_POLYNOMIAL_APPROXIMATION};

struct Arguments {
  GM_ADDR x;
  GM_ADDR scale;
  GM_ADDR offset;
  GM_ADDR y;
  GM_ADDR out_scale;
  GM_ADDR workspace;
};

// The scale or the offset, as one float for each column of the current tiles.
template <class T>
class ColumnOperand {
 public:
  __aicore__ ColumnOperand(TPipe& pipe, GM_ADDR address, OperandKind kind, uint32_t buffer_bytes)
      : source_(TensorAt<T>(address)), kind_(kind) {
    if (kind == OperandKind::kAbsent) return;
    pipe.InitBuffer(queue_, kSingleBuffer, buffer_bytes);
    pipe.InitBuffer(widened_, buffer_bytes);
  }

  __aicore__ __ubuf__ float* Load(int64_t column, uint32_t count) {
    if (kind_ == OperandKind::kAbsent) return nullptr;
    const bool is_scalar = kind_ == OperandKind::kScalar;
    Fetch(queue_, source_, is_scalar ? Tile::Flat(0, 1) : Tile::Flat(column, count));
    LocalTensor<T> fetched = queue_.DeQue<T>();
    __ubuf__ float* floats = AddressOf(widened_.Get<float>());
    if (is_scalar) {
      asc_vf_call<WidenOperands<T, Lanes::kAllTheSame>>(floats, AddressOf(fetched), count);
    } else {
      asc_vf_call<WidenOperands<T, Lanes::kConsecutive>>(floats, AddressOf(fetched), count);
    }
    queue_.FreeTensor(fetched);
    return floats;
  }

 private:
  const GlobalTensor<T> source_;
  const OperandKind kind_;
  InQueue queue_;
  Scratch widened_;
};

template <class X, class Scale>
class GeluQuantizer {
 public:
  __aicore__ GeluQuantizer(const Arguments& arguments, const GeluQuantTilingData& tiling,
                           TPipe& pipe)
      : arguments_(arguments),
        tiling_(tiling),
        pipe_(pipe),
        scale_(pipe, arguments.scale, tiling.inputScaleType, capacity_ * sizeof(float)),
        offset_(pipe, arguments.offset, tiling.inputOffsetType, capacity_ * sizeof(float)) {
    // Rows are padded to 32 bytes, so a tile of short rows needs a whole buffer in any type.
    pipe.InitBuffer(in_queue_, kDoubleBuffer, capacity_ * sizeof(float));
    pipe.InitBuffer(out_queue_, kDoubleBuffer, capacity_ * sizeof(float));
    pipe.InitBuffer(activated_, capacity_ * sizeof(float));
    pipe.InitBuffer(erfs_, capacity_ * sizeof(float));
    if (tiling.quantMode != 0) {
      pipe.InitBuffer(row_scale_queue_, kDoubleBuffer,
                      capacity_ / UbPitch<float>(1) * sizeof(float));
    }
  }

  __aicore__ void Run() {
    const Range share = CoreShare(tiling_.normalCoreProcessNum, tiling_.tailCoreProcessNum);
    switch (StrategyInKey(tiling_.tilingKey)) {
      case GeluQuantStrategy::kPerTensor:
        return RunPerTensor(share);
      case GeluQuantStrategy::kFunction:
        return RunRowByRow(share);
      case GeluQuantStrategy::kPerformance:
        return RunBlocks(share);
      case GeluQuantStrategy::kDynamic:
        return RunDynamic(share);
      case GeluQuantStrategy::kDynamicWorkspace:
        return RunDynamicThroughWorkspace(share);
    }
  }

 private:
  __aicore__ void RunPerTensor(const Range& elements) {
    LoadOperands(0, elements.PieceAt(elements.begin, capacity_));
    for (int64_t at = elements.begin; at < elements.end; at += capacity_) {
      QuantizeStatically(Tile::Flat(at, elements.PieceAt(at, capacity_)));
    }
  }

  // Columns are the outer loop, so that each piece of the scale is loaded once.
  __aicore__ void RunRowByRow(const Range& rows) {
    for (int64_t column = 0; column < columns_.end; column += capacity_) {
      const uint32_t width = columns_.PieceAt(column, capacity_);
      LoadOperands(column, width);
      for (int64_t row = rows.begin; row < rows.end; ++row) {
        QuantizeStatically(TileAt(row, column, 1, width));
      }
    }
  }

  __aicore__ void RunBlocks(const Range& tiles) {
    for (int64_t index = tiles.begin; index < tiles.end; ++index) {
      const int64_t down = index / tiling_.colOuter;
      const int64_t across = index % tiling_.colOuter;
      const uint32_t height = down == tiling_.rowOuter - 1 ? tiling_.rowTail : tiling_.rowInner;
      const uint32_t width = across == tiling_.colOuter - 1 ? tiling_.colTail : tiling_.colInner;
      const int64_t column = across * tiling_.colInner;
      if (index == tiles.begin || tiling_.colOuter > 1) LoadOperands(column, width);
      QuantizeStatically(TileAt(down * tiling_.rowInner, column, height, width));
    }
  }

  __aicore__ void RunDynamic(const Range& rows) {
    const int64_t rows_per_tile = capacity_ / tiling_.endAxisLenAligned;
    __ubuf__ float* values = AddressOf(activated_.Get<float>());
    LoadOperands(0, columns_.end);
    for (int64_t row = rows.begin; row < rows.end; row += rows_per_tile) {
      const Tile tile = TileAt(row, 0, rows.PieceAt(row, rows_per_tile), columns_.end);
      const LocalTensor<float> scales = StartPeaks(tile.rows);
      FetchAndActivate(values, tile);
      asc_vf_call<RaisePeaks>(AddressOf(scales), values, tile.rows, tile.columns);
      asc_vf_call<TurnPeaksIntoScales>(AddressOf(scales), tile.rows, limit_,
                                       PeakToScale::kTimesReciprocal);
      RoundAndDeliver(values, AddressOf(scales), tile);
      DeliverScales(scales, row, tile.rows);
    }
  }

  // The scale depends on the whole row, which does not fit UB. So the first pass keeps the
  // activated row in this core's part of the workspace, and the second reads it back.
  __aicore__ void RunDynamicThroughWorkspace(const Range& rows) {
    const GlobalTensor<float> kept = TensorAt<float>(
        AscendC::GetUserWorkspace(arguments_.workspace))[AscendC::GetBlockIdx() * columns_.end];
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      const LocalTensor<float> scale = StartPeaks(1);
      for (int64_t column = 0; column < columns_.end; column += capacity_) {
        const uint32_t width = columns_.PieceAt(column, capacity_);
        LoadOperands(column, width);
        const LocalTensor<float> values = out_queue_.AllocTensor<float>();
        FetchAndActivate(AddressOf(values), TileAt(row, column, 1, width));
        asc_vf_call<RaisePeaks>(AddressOf(scale), AddressOf(values), 1, width);
        out_queue_.EnQue(values);
        Deliver(out_queue_, kept, Tile::Flat(column, width));
      }
      asc_vf_call<TurnPeaksIntoScales>(AddressOf(scale), 1, limit_, PeakToScale::kDivide);

      // Queues order the use of UB. They do not make a copy from GM wait for a copy to GM.
      const auto written = pipe_.FetchEventID(AscendC::HardEvent::MTE3_MTE2);
      AscendC::SetFlag<AscendC::HardEvent::MTE3_MTE2>(written);
      AscendC::WaitFlag<AscendC::HardEvent::MTE3_MTE2>(written);

      for (int64_t column = 0; column < columns_.end; column += capacity_) {
        const uint32_t width = columns_.PieceAt(column, capacity_);
        Fetch(in_queue_, kept, Tile::Flat(column, width));
        LocalTensor<float> values = in_queue_.DeQue<float>();
        RoundAndDeliver(AddressOf(values), AddressOf(scale), TileAt(row, column, 1, width));
        in_queue_.FreeTensor(values);
      }
      DeliverScales(scale, row, 1);
    }
  }

  __aicore__ Tile TileAt(int64_t row, int64_t column, uint32_t height, uint32_t width) const {
    return {row * columns_.end + column, height, width, columns_.end};
  }

  __aicore__ void LoadOperands(int64_t column, uint32_t width) {
    inputs_.scales = scale_.Load(column, width);
    inputs_.offsets = offset_.Load(column, width);
  }

  __aicore__ void QuantizeStatically(const Tile& tile) {
    __ubuf__ float* values = AddressOf(activated_.Get<float>());
    FetchAndActivate(values, tile);
    RoundAndDeliver(values, nullptr, tile);
  }

  __aicore__ void FetchAndActivate(__ubuf__ float* to, const Tile& tile) {
    Fetch(in_queue_, TensorAt<X>(arguments_.x), tile);
    LocalTensor<X> fetched = in_queue_.DeQue<X>();
    __ubuf__ X* x = AddressOf(fetched);
    if (tiling_.approximate == Activation::kErfGelu) {
      const LocalTensor<float> arguments = activated_.Get<float>();
      const LocalTensor<float> erfs = erfs_.Get<float>();
      asc_vf_call<FindErfArguments<X>>(AddressOf(arguments), x, tile.rows, tile.columns);
      AscendC::Erf<float, false, kAccurateErf>(erfs, arguments,
                                               tile.rows * UbPitch<float>(tile.columns));
      inputs_.erfs = AddressOf(erfs);
      asc_vf_call<Activate<X, Activation::kErfGelu>>(to, x, inputs_, tile.rows, tile.columns);
    } else if (tiling_.approximate == Activation::kTanhGelu) {
      asc_vf_call<Activate<X, Activation::kTanhGelu>>(to, x, inputs_, tile.rows, tile.columns);
    } else {
      asc_vf_call<Activate<X, Activation::kIdentity>>(to, x, inputs_, tile.rows, tile.columns);
    }
    in_queue_.FreeTensor(fetched);
  }

  __aicore__ void RoundAndDeliver(__ubuf__ float* values, __ubuf__ float* row_scales,
                                  const Tile& tile) {
    const LocalTensor<uint8_t> results = out_queue_.AllocTensor<uint8_t>();
    const bool hybrid = static_cast<RoundMode>(tiling_.roundMode) == RoundMode::CAST_HYBRID;
    WithByteFormat(tiling_.dstType, hybrid, [&]<class Y>(Y) {
      asc_vf_call<RoundRows<Y>>(AddressOf(results), values, row_scales, tile.rows, tile.columns);
    });
    out_queue_.EnQue(results);
    Deliver(out_queue_, TensorAt<uint8_t>(arguments_.y), tile);
  }

  __aicore__ LocalTensor<float> StartPeaks(uint32_t rows) {
    const LocalTensor<float> peaks = row_scale_queue_.AllocTensor<float>();
    AscendC::Duplicate(peaks, 0.0F, rows);
    return peaks;
  }

  __aicore__ void DeliverScales(const LocalTensor<float>& scales, int64_t row, uint32_t rows) {
    row_scale_queue_.EnQue(scales);
    Deliver(row_scale_queue_, TensorAt<float>(arguments_.out_scale), Tile::Flat(row, rows));
  }

  const Arguments& arguments_;
  const GeluQuantTilingData& tiling_;
  TPipe& pipe_;
  const int64_t capacity_ = tiling_.coexistentNodeElementNum;
  const float limit_ = LargestValue(*DtypeWithCode(tiling_.dstType));
  const Range columns_{0, tiling_.endAxisLen};
  ColumnOperand<Scale> scale_;
  ColumnOperand<Scale> offset_;
  InQueue in_queue_;
  OutQueue out_queue_;
  OutQueue row_scale_queue_;
  Scratch activated_;
  Scratch erfs_;
  ActivationInputs inputs_{};
};

}  // namespace

__global__ __aicore__ void GeluQuantKernel(GM_ADDR x, GM_ADDR scale, GM_ADDR offset, GM_ADDR y,
                                           GM_ADDR out_scale, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA_WITH_STRUCT(GeluQuantTilingData, data, tiling);
  const Arguments arguments{x, scale, offset, y, out_scale, workspace};
  TPipe pipe;
  const SaturateByTrait saturation;
  switch (TypesInKey(data.tilingKey)) {
    case GeluQuantTypes::kF16F16:
      return GeluQuantizer<half, half>(arguments, data, pipe).Run();
    case GeluQuantTypes::kF16F32:
      return GeluQuantizer<half, float>(arguments, data, pipe).Run();
    case GeluQuantTypes::kF32F32:
      return GeluQuantizer<float, float>(arguments, data, pipe).Run();
    case GeluQuantTypes::kBf16Bf16:
      return GeluQuantizer<bfloat16_t, bfloat16_t>(arguments, data, pipe).Run();
    case GeluQuantTypes::kBf16F32:
      return GeluQuantizer<bfloat16_t, float>(arguments, data, pipe).Run();
  }
}

}  // namespace asctwin::kernels
