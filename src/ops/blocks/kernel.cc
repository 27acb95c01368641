// mx_quant, mx_dequantize, and dynamic_quant by groups or along any axis, in Ascend C.
//
// A core takes whole panels. Each tile is widened to floats, scaled there, and narrowed again, so
// that the types at the two ends need no code for each pair.
#include "asctwin/numerics/type_codes.h"
#include "kernel_operator.h"
#include "ops/blocks/kernel_steps.h"
#include "ops/blocks/tiling_data.h"
#include "ops/gelu_quant/kernel_steps.h"
#include "ops/offload/kernels.h"

namespace asctwin::kernels {
namespace {

template <class Use>
__aicore__ inline void WithSourceType(uint32_t type, Use use) {
  if (type == DT_FLOAT) return use(float());
  if (type == DT_FLOAT16) return use(half());
  if (type == DT_BF16) return use(bfloat16_t());
  if (type == DT_FLOAT8_E4M3FN) return use(fp8_e4m3fn_t());
  if (type == DT_FLOAT8_E5M2) return use(fp8_e5m2_t());
  if (type == DT_FLOAT4_E2M1) return use(fp4x2_e2m1_t());
  use(fp4x2_e1m2_t());
}

template <class Y, class Use>
__aicore__ inline void WithFp4Format(Rounding rounding, Use use) {
  if (rounding == Rounding::kRint) return use(Format<Y, RoundMode::CAST_RINT>());
  if (rounding == Rounding::kRound) return use(Format<Y, RoundMode::CAST_ROUND>());
  use(Format<Y, RoundMode::CAST_FLOOR>());
}

template <class Use>
__aicore__ inline void WithResultFormat(uint32_t type, Rounding rounding, Use use) {
  if (type == DT_FLOAT) return use(WideFormat<float>());
  if (type == DT_FLOAT16) return use(WideFormat<half>());
  if (type == DT_BF16) return use(WideFormat<bfloat16_t>());
  if (type == DT_INT4) return use(Format<int4x2_t, RoundMode::CAST_RINT>());
  if (type == DT_FLOAT4_E2M1) return WithFp4Format<fp4x2_e2m1_t>(rounding, use);
  if (type == DT_FLOAT4_E1M2) return WithFp4Format<fp4x2_e1m2_t>(rounding, use);
  WithByteFormat(type, rounding == Rounding::kHybrid, use);
}

// What both directions do with a panel, a piece at a time.
class PanelPipeline {
 public:
  __aicore__ PanelPipeline(GM_ADDR from, GM_ADDR to, const BlockTilingData& tiling, TPipe& pipe)
      : from_(from), to_(to), tiling_(tiling) {
    const auto buffer_bytes = [&](uint32_t type) {
      return tiling.capacity * ItemBytes(*DtypeWithCode(type));
    };
    pipe.InitBuffer(in_queue_, kDoubleBuffer, buffer_bytes(tiling.srcType));
    pipe.InitBuffer(out_queue_, kDoubleBuffer, buffer_bytes(tiling.dstType));
    pipe.InitBuffer(values_, buffer_bytes(DT_FLOAT));
    pipe.InitBuffer(factors_, ScaleBufferBytes());
  }

  __aicore__ uint32_t ScaleBufferBytes() const {
    return tiling_.capacity / kElementsPerScaleSlot * sizeof(float);
  }
  __aicore__ bool BlocksAreColumns() const { return grid_.BlocksAreColumns(); }
  __aicore__ __ubuf__ float* values() { return AddressOf(values_.Get<float>()); }
  __aicore__ LocalTensor<float> factors() { return factors_.Get<float>(); }

  template <class Fn>
  __aicore__ void ForEachPanel(Fn fn) const {
    const Range share = CoreShare(tiling_.corePanels, tiling_.lastCorePanels);
    for (int64_t index = share.begin; index < share.end; ++index) fn(grid_.PanelAt(index));
  }

  template <class Fn>
  __aicore__ void ForEachPiece(const Panel& panel, Fn fn) const {
    const uint32_t blocks = panel.blocks;
    for (int64_t done = 0; done < panel.depth; done += tiling_.pieceDepth) {
      const uint32_t depth = Range{0, panel.depth}.PieceAt(done, tiling_.pieceDepth);
      fn(BlocksAreColumns() ? Tile{panel.start + done * grid_.inner, depth, blocks, grid_.inner}
                            : Tile{panel.start + done, blocks, depth, grid_.block});
    }
  }

  __aicore__ void FetchAndWiden(const Tile& tile) {
    Fetch(in_queue_, TensorAt<uint8_t>(from_), tile.InBytes(BitsOfType(tiling_.srcType)));
    LocalTensor<uint8_t> fetched = in_queue_.DeQue<uint8_t>();
    WithSourceType(tiling_.srcType, [&]<class T>(T) {
      asc_vf_call<WidenRows<T>>(values(), AddressOf(fetched), tile.rows, tile.columns);
    });
    in_queue_.FreeTensor(fetched);
  }

  __aicore__ void ScaleAndDeliver(const Tile& tile) {
    asc_vf_call<ApplyFactors>(values(), AddressOf(factors()), tile.rows, tile.columns,
                              BlocksAreColumns(), !IsMx(tiling_.scaleRule));
    const LocalTensor<uint8_t> results = out_queue_.AllocTensor<uint8_t>();
    WithResultFormat(tiling_.dstType, static_cast<Rounding>(tiling_.rounding), [&]<class Y>(Y) {
      asc_vf_call<RoundRows<Y>>(AddressOf(results), values(), nullptr, tile.rows, tile.columns);
    });
    out_queue_.EnQue(results);
    Deliver(out_queue_, TensorAt<uint8_t>(to_), tile.InBytes(BitsOfType(tiling_.dstType)));
  }

 private:
  GM_ADDR from_;
  GM_ADDR to_;
  const BlockTilingData& tiling_;
  const BlockGrid grid_{tiling_.outer, tiling_.length, tiling_.inner, tiling_.block,
                        tiling_.panelBlocks};
  InQueue in_queue_;
  OutQueue out_queue_;
  Scratch values_;
  Scratch factors_;
};

// Writes the scales to `scales`, and leaves in `peaks` what each block is multiplied or divided by.
__aicore__ inline void TurnPeaksIntoFactors(__ubuf__ uint8_t* scales, __ubuf__ float* peaks,
                                            uint32_t count, ScaleRule rule, float largest) {
  if (IsMx(rule)) {
    const mx::Format format(largest);
    asc_vf_call<FindMxScales>(scales, (__ubuf__ int32_t*)peaks, count, format.top_exponent,
                              format.reciprocal, rule == ScaleRule::kMxCeil);
  } else {
    asc_vf_call<TurnPeaksIntoScales>(
        peaks, count, largest,
        rule == ScaleRule::kDivide ? PeakToScale::kDivide : PeakToScale::kTimesReciprocal);
    asc_vf_call<WidenRows<float>>((__ubuf__ float*)scales, (__ubuf__ uint8_t*)peaks, 1, count);
  }
}

}  // namespace

__global__ __aicore__ void BlockQuantKernel(GM_ADDR x, GM_ADDR y, GM_ADDR scales, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA_WITH_STRUCT(BlockTilingData, data, tiling);
  TPipe pipe;
  const SaturateByTrait saturation;
  PanelPipeline pipeline(x, y, data, pipe);
  OutQueue scale_queue;
  pipe.InitBuffer(scale_queue, kDoubleBuffer, pipeline.ScaleBufferBytes());
  const float largest = LargestValue(*DtypeWithCode(data.dstType));
  __ubuf__ float* peaks = AddressOf(pipeline.factors());

  pipeline.ForEachPanel([&](const Panel& panel) {
    AscendC::Duplicate(pipeline.factors(), 0.0F, panel.blocks);
    pipeline.ForEachPiece(panel, [&](const Tile& tile) {
      pipeline.FetchAndWiden(tile);
      if (pipeline.BlocksAreColumns()) {
        asc_vf_call<RaiseColumnPeaks>(peaks, pipeline.values(), tile.rows, tile.columns);
      } else {
        asc_vf_call<RaisePeaks>(peaks, pipeline.values(), tile.rows, tile.columns);
      }
    });

    const LocalTensor<uint8_t> found = scale_queue.AllocTensor<uint8_t>();
    TurnPeaksIntoFactors(AddressOf(found), peaks, panel.blocks, data.scaleRule, largest);
    scale_queue.EnQue(found);
    Deliver(scale_queue, TensorAt<uint8_t>(scales),
            Tile::Flat(panel.first_scale, panel.blocks).InBytes(IsMx(data.scaleRule) ? 8 : 32));

    pipeline.ForEachPiece(panel, [&](const Tile& tile) {
      // A panel of one piece is still in UB.
      if (panel.depth > data.pieceDepth) pipeline.FetchAndWiden(tile);
      pipeline.ScaleAndDeliver(tile);
    });
  });
}

__global__ __aicore__ void MxDequantizeKernel(GM_ADDR y, GM_ADDR scales, GM_ADDR out,
                                              GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA_WITH_STRUCT(BlockTilingData, data, tiling);
  TPipe pipe;
  const SaturateByTrait saturation;
  PanelPipeline pipeline(y, out, data, pipe);
  InQueue scale_queue;
  pipe.InitBuffer(scale_queue, kDoubleBuffer, pipeline.ScaleBufferBytes());

  pipeline.ForEachPanel([&](const Panel& panel) {
    Fetch(scale_queue, TensorAt<uint8_t>(scales), Tile::Flat(panel.first_scale, panel.blocks));
    LocalTensor<uint8_t> codes = scale_queue.DeQue<uint8_t>();
    asc_vf_call<WidenMxScales>((__ubuf__ int32_t*)AddressOf(pipeline.factors()), AddressOf(codes),
                               panel.blocks);
    scale_queue.FreeTensor(codes);
    pipeline.ForEachPiece(panel, [&](const Tile& tile) {
      pipeline.FetchAndWiden(tile);
      pipeline.ScaleAndDeliver(tile);
    });
  });
}

}  // namespace asctwin::kernels
