#include "ops/quantize/tiling.h"

#include <algorithm>

#include "asctwin/base/error.h"
#include "ops/offload/work_split.h"
#include "ops/quantize/tiling_data.h"

namespace asctwin {
namespace {

constexpr int64_t kReservedUbBytes = 2048;
constexpr int64_t kNarrowRow = 32;

// Divides a call among cores and into tiles. Every buffer is charged twice, for double buffering.
class Tiler {
 public:
  Tiler(const QuantizeSignature& call, KernelKind kind, const Platform& platform)
      : call_(call),
        is_quantize_(kind == KernelKind::kQuantize),
        cores_(platform.cores),
        budget_((platform.ub_bytes - kReservedUbBytes) / 2),
        line_(kDeviceCacheLineBytes / ItemBytes(call.x)),
        value_bytes_(ItemBytes(call.x) + ItemBytes(call.y)),
        operand_bytes_(ItemBytes(call.scale) + (call.offset ? ItemBytes(*call.offset) : 0)) {
    data_.blockUnion = 1;
    data_.hasZeroPoint = call.offset ? 1 : 0;
    data_.axis = is_quantize_ ? call.axis : 0;
    // Quantize leaves x's own extent here, or 0 if it has none, unless it tiles per head.
    data_.dim2 = !is_quantize_ ? 1 : call.shape.rank() > 2 ? call.shape[2] : 0;
    call.one_scale ? TilePerTensor() : TileAlongAxis(static_cast<int>(call.axis));
  }

  QuantizeStrategy strategy() const { return strategy_; }
  QuantizeTilingData& data() { return data_; }

  // All but the key and the workspace.
  Plan Finish() const {
    constexpr const char* kNames[] = {"per-tensor", "per-channel", "per-head", "per-channel NDDMA"};
    Plan plan;
    plan.strategy = kNames[static_cast<int>(strategy_)];
    plan.reason = reason_;
    plan.blocks = cores_;
    plan.cores = data_.numCore;
    plan.tile = {
        data_.baseN,
        std::min(data_.baseLen, strategy_ == QuantizeStrategy::kPerHead ? data_.dim2 : data_.dim1)};
    plan.ub_bytes = UbBytes();
    ASCTWIN_RECORD_TILING(plan, data_, numCore, blockAxis, ubAxis, dim0, dim1, dim2, blockUnion,
                          blockFactor, blockTailFactor, baseN, baseLen, hasZeroPoint, axis,
                          roundMode, sqrtMode);
    return plan;
  }

 private:
  void TilePerTensor() {
    strategy_ = QuantizeStrategy::kPerTensor;
    reason_ = "the scale has one element";
    data_.dim0 = 1;
    data_.dim1 = call_.shape.Count();
    CutCores(1, Split::Over(data_.dim1, cores_, line_));
    CutTiles(1, 1, std::min(data_.blockFactor, RoundDown(budget_ / value_bytes_, line_)));
  }

  void TileAlongAxis(int axis) {
    const int64_t inner = call_.shape.Count(axis + 1);
    data_.dim0 = call_.shape.Leading(axis).Count();
    data_.dim1 = call_.shape[axis];
    if (is_quantize_ ? axis == call_.shape.rank() - 1 : inner == 1) return TilePerChannel();
    strategy_ = QuantizeStrategy::kPerHead;
    reason_ = Concat("each of the ", data_.dim1, " scales covers a run of ", inner, " elements");
    data_.dim2 = inner;
    CutHeadsAcrossCores();
    CutHeadsIntoTiles();
  }

  void TilePerChannel() {
    const Split by_rows = Split::Over(data_.dim0, cores_);
    const Split by_columns = Split::Over(data_.dim1, cores_, line_);
    const bool cuts_rows = by_rows.parts >= by_columns.parts;
    cuts_rows ? CutCores(0, by_rows) : CutCores(1, by_columns);
    const bool packs_rows = is_quantize_ && cuts_rows && data_.dim1 < kNarrowRow;
    strategy_ = packs_rows ? QuantizeStrategy::kPerChannelNddma : QuantizeStrategy::kPerChannel;
    reason_ = Concat("each of the ", data_.dim1, " columns has a scale",
                     packs_rows ? ", and rows this short are packed" : "",
                     cuts_rows ? "; cores share out the rows" : "; cores share out the columns");

    const int64_t unit = packs_rows ? 1 : line_;
    const int64_t rows = cuts_rows ? by_rows.size : data_.dim0;
    const int64_t width = RoundUp(cuts_rows ? data_.dim1 : by_columns.size, unit);
    const int64_t capacity = Capacity(unit);
    if (width > capacity / 2) return CutTiles(1, 1, std::min(width, capacity));
    const int64_t fitting = is_quantize_ ? budget_ / ((value_bytes_ + operand_bytes_) * width) - 1
                                         : (budget_ / width - operand_bytes_) / value_bytes_;
    CutTiles(0, std::min(rows, fitting), width);
  }

  // Takes the outermost axis that occupies the most cores.
  void CutHeadsAcrossCores() {
    CutCores(0, Split::Over(data_.dim0, cores_));
    const auto try_axis = [&](int axis, int64_t groups, int64_t extent, int64_t unit) {
      if (groups > cores_) return;
      const Split split = Split::Over(extent, cores_ / groups, unit);
      if (groups * split.parts <= data_.numCore) return;
      CutCores(axis, split);
      data_.blockUnion = split.parts;
      data_.numCore *= groups;
    };
    try_axis(1, data_.dim0, data_.dim1, 1);
    if (data_.dim2 > kNarrowRow) try_axis(2, data_.dim0 * data_.dim1, data_.dim2, line_);
  }

  void CutHeadsIntoTiles() {
    const int64_t capacity = Capacity(line_);
    const int64_t width = RoundUp(data_.dim2, line_);
    const int64_t fitting = capacity / width;
    if (data_.blockAxis == 2) return CutTiles(2, 1, std::min(data_.blockFactor, capacity));
    if (fitting == 0) return CutTiles(2, 1, capacity);
    if (data_.blockAxis == 1) return CutTiles(1, std::min(fitting, data_.blockFactor), width);
    data_.dim1 <= fitting ? CutTiles(0, data_.dim1, width) : CutTiles(1, fitting, width);
  }

  // In elements, if each had a scale and an offset of its own.
  int64_t Capacity(int64_t unit) const {
    return RoundDown(budget_ / (value_bytes_ + operand_bytes_), unit);
  }

  void CutCores(int axis, const Split& split) {
    data_.blockAxis = axis;
    data_.numCore = split.parts;
    data_.blockFactor = split.size;
    data_.blockTailFactor = split.last;
  }

  void CutTiles(int axis, int64_t rows, int64_t columns) {
    data_.ubAxis = axis;
    data_.baseN = rows;
    data_.baseLen = columns;
  }

  // What our kernel takes of the budget: it keeps a single copy of the scales and offsets.
  int64_t UbBytes() const {
    const bool packed = strategy_ == QuantizeStrategy::kPerChannelNddma;
    const int64_t rows = packed ? 1 : data_.baseN;
    const int64_t columns = packed ? data_.baseN * data_.baseLen : data_.baseLen;
    const int64_t operands =
        strategy_ == QuantizeStrategy::kPerTensor || strategy_ == QuantizeStrategy::kPerHead
            ? rows
            : columns;
    const auto bytes = [](int64_t count, Dtype dtype) {
      return UbFootprint(count * Bits(dtype) / 8);
    };
    return 2 * rows * (bytes(columns, call_.x) + bytes(columns, call_.y)) +
           bytes(operands, call_.scale) + (call_.offset ? bytes(operands, *call_.offset) : 0);
  }

  const QuantizeSignature& call_;
  const bool is_quantize_;
  const int64_t cores_;
  const int64_t budget_;
  const int64_t line_;  // Elements of x in a cache line.
  const int64_t value_bytes_;
  const int64_t operand_bytes_;
  QuantizeStrategy strategy_ = QuantizeStrategy::kPerTensor;
  std::string reason_;
  QuantizeTilingData data_{};
};

uint64_t ZeroPointNumber(std::optional<Dtype> dtype) {
  using enum Dtype;
  if (!dtype) return 0;
  return dtype == kI8 ? 1 : dtype == kU8 ? 2 : dtype == kI32 ? 3 : dtype == kBf16 ? 4 : 9;
}

QuantizeRoundMode RoundModeOf(Rounding rounding, Dtype y) {
  switch (rounding) {
    case Rounding::kFloor:
      return QuantizeRoundMode::kFloor;
    case Rounding::kCeil:
      return QuantizeRoundMode::kCeil;
    case Rounding::kTrunc:
      return QuantizeRoundMode::kTrunc;
    case Rounding::kHybrid:
      return QuantizeRoundMode::kHybrid;
    default:
      return HasFloatLayout(y) ? QuantizeRoundMode::kRint : QuantizeRoundMode::kNearest;
  }
}

}  // namespace

Plan TileQuantize(const QuantizeSignature& call, const Platform& platform) {
  const Tiler tiler(call, KernelKind::kQuantize, platform);
  Plan plan = tiler.Finish();
  plan.key =
      static_cast<uint64_t>(tiler.strategy()) + kQuantizeStrategies * ZeroPointNumber(call.offset);
  plan.workspace_bytes = 32 * kMebibyte;
  return plan;
}

Plan TileAscendQuant(const QuantizeSignature& call, Rounding rounding, bool sqrt_mode,
                     const Platform& platform) {
  Tiler tiler(call, KernelKind::kAscendQuant, platform);
  QuantizeTilingData& data = tiler.data();
  data.roundMode = RoundModeOf(rounding, call.y);
  data.sqrtMode = sqrt_mode ? 1 : 0;
  Plan plan = tiler.Finish();
  plan.key = static_cast<uint64_t>(tiler.strategy()) | data.hasZeroPoint << 2 |
             static_cast<uint64_t>(data.roundMode) << 3 | data.sqrtMode << 6;
  plan.workspace_bytes = 16 * kMebibyte;
  return plan;
}

}  // namespace asctwin
