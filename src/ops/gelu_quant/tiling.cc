#include "ops/gelu_quant/tiling.h"

#include <algorithm>

#include "asctwin/base/error.h"
#include "asctwin/numerics/type_codes.h"
#include "ops/gelu_quant/problem.h"
#include "ops/offload/work_split.h"

namespace asctwin {
namespace {

using enum GeluQuantStrategy;

constexpr int64_t kFloatBytes = 4;
constexpr int64_t kFloatsPerBlock = kUbBlockBytes / kFloatBytes;
constexpr int64_t kLeastShare = 128;  // Elements.

int64_t BufferCount(QuantMode mode) { return mode == QuantMode::kStatic ? 11 : 13; }

GeluQuantTypes TypesOf(Dtype x, Dtype operands) {
  using enum GeluQuantTypes;
  if (x == Dtype::kF32) return kF32F32;
  if (x == Dtype::kF16) return operands == x ? kF16F16 : kF16F32;
  return operands == x ? kBf16Bf16 : kBf16F32;
}

uint32_t RoundModeNumber(Rounding rounding) {
  return rounding == Rounding::kRint ? 1 : rounding == Rounding::kRound ? 4 : 7;
}

struct Division {
  GeluQuantStrategy strategy;
  Split cores;
  Dims tile;
  std::string reason;
};

Division IntoTiles(const GeluQuantSignature& call, const Dims& tile, int64_t cores,
                   std::string reason) {
  const int64_t tiles = CeilDiv(call.rows, tile[0]) * CeilDiv(call.columns, tile[1]);
  return {kPerformance, Split::Over(tiles, cores), tile, std::move(reason)};
}

Division DivideStatic(const GeluQuantSignature& call, int64_t capacity, int64_t cores) {
  const int64_t rows = call.rows;
  const int64_t columns = call.columns;
  if (call.scale == OperandKind::kScalar) {
    const int64_t count = rows * columns;
    const int64_t share = std::min(count, std::max(kLeastShare, CeilDiv(count, cores)));
    return {kPerTensor, Split::BySize(count, share), Dims{1, std::min(share, capacity)},
            "the scale has one element"};
  }
  if (rows < cores) {
    const int64_t wanted = CeilDiv(columns, CeilDiv(cores, rows));
    const int64_t width = std::min(std::max(RoundDown(wanted, kLeastShare), kLeastShare), capacity);
    return IntoTiles(call, {1, width}, cores,
                     Concat(rows, " rows cannot occupy ", cores, " cores, so each row is cut up"));
  }
  const int64_t fitting = capacity / RoundUp(columns, kFloatsPerBlock);
  int64_t height = fitting;
  while (height > 1 && CeilDiv(rows, height) < cores) --height;
  if (height > 1) {
    return IntoTiles(call, {height, columns}, cores,
                     Concat("tiles of ", height, " whole rows fit UB and occupy every core"));
  }
  return {kFunction, Split::Over(rows, cores), Dims{1, std::min(columns, capacity)},
          fitting < 2
              ? Concat("two rows of ", columns, " exceed a buffer's ", capacity, " elements")
              : "tiles of two rows would leave cores idle"};
}

Division DivideDynamic(const GeluQuantSignature& call, int64_t capacity, const Platform& platform) {
  const Split cores = Split::Over(call.rows, platform.cores);
  if (ChooseRowScaleFormula(call.columns, platform) == RowScaleFormula::kDivide) {
    return {kDynamicWorkspace, cores, Dims{1, capacity},
            Concat("a row of ", call.columns, " exceeds a buffer's ", capacity,
                   " elements, so it waits in GM until its peak is known")};
  }
  const int64_t fitting = capacity / RoundUp(call.columns, kFloatsPerBlock);
  return {kDynamic, cores, Dims{std::min(fitting, cores.size), call.columns},
          Concat("a row of ", call.columns, " fits a buffer's ", capacity, " elements")};
}

// What our kernel takes: two buffers each for x and y, two for the activation, and per operand one
// as it arrives and one in f32. In dynamic mode, two small ones for the rows' scales.
int64_t UbBytes(const GeluQuantSignature& call, int64_t capacity) {
  const int64_t operands =
      (call.scale != OperandKind::kAbsent ? 1 : 0) + (call.offset != OperandKind::kAbsent ? 1 : 0);
  const int64_t row_scales = UbFootprint(capacity / kFloatsPerBlock * kFloatBytes);
  return (6 + 2 * operands) * capacity * kFloatBytes +
         (call.mode == QuantMode::kDynamic ? 2 * row_scales : 0);
}

}  // namespace

int64_t GeluQuantTileCapacity(QuantMode mode, const Platform& platform) {
  constexpr int64_t kReservedBytes = 8192;
  return RoundDown((platform.ub_bytes - kReservedBytes) / (kFloatBytes * BufferCount(mode)),
                   kFloatsPerBlock);
}

RowScaleFormula ChooseRowScaleFormula(int64_t row_length, const Platform& platform) {
  return row_length <= GeluQuantTileCapacity(QuantMode::kDynamic, platform)
             ? RowScaleFormula::kTimesReciprocal
             : RowScaleFormula::kDivide;
}

Plan TileGeluQuant(const GeluQuantSignature& call, const Platform& platform) {
  const int64_t capacity = GeluQuantTileCapacity(call.mode, platform);
  const auto [strategy, cores, tile, reason] = call.mode == QuantMode::kStatic
                                                   ? DivideStatic(call, capacity, platform.cores)
                                                   : DivideDynamic(call, capacity, platform);
  GeluQuantTilingData data{};
  data.normalCoreProcessNum = cores.size;
  data.tailCoreProcessNum = cores.last;
  data.endAxisLen = call.columns;
  data.endAxisLenAligned = RoundUp(call.columns, kFloatsPerBlock);
  if (strategy == kPerformance) {
    const Split down = Split::BySize(call.rows, tile[0]);
    const Split across = Split::BySize(call.columns, tile[1]);
    data.rowOuter = down.parts;
    data.colOuter = across.parts;
    data.rowInner = down.size;
    data.rowTail = down.last;
    data.colInner = across.size;
    data.colTail = across.last;
  } else {
    data.rowOuter = data.colOuter = data.rowInner = data.rowTail = data.colInner = data.colTail = 1;
  }
  data.usedCoreNum = cores.parts;
  data.coexistentNodeNum = BufferCount(call.mode);
  data.coexistentNodeElementNum = capacity;
  data.quantMode = static_cast<uint32_t>(call.mode);
  data.approximate = call.activation;
  data.inputScaleType = call.scale;
  data.inputOffsetType = call.offset;
  data.tilingKey = GeluQuantKey(strategy, TypesOf(call.x, call.operands));
  data.dstType = TypeCode(call.y);
  data.roundMode = RoundModeNumber(call.rounding);

  constexpr const char* kNames[] = {"per-tensor", "function", "performance", "dynamic",
                                    "dynamic through workspace"};
  Plan plan;
  plan.strategy = kNames[static_cast<int>(strategy)];
  plan.reason = reason;
  plan.key = data.tilingKey;
  plan.blocks = plan.cores = cores.parts;
  plan.tile = tile;
  plan.ub_bytes = UbBytes(call, capacity);
  plan.workspace_bytes = 20 * kMebibyte;
  if (strategy == kDynamicWorkspace)
    plan.workspace_bytes += kFloatBytes * call.columns * plan.cores;
  ASCTWIN_RECORD_TILING(plan, data, normalCoreProcessNum, tailCoreProcessNum, endAxisLen,
                        endAxisLenAligned, rowOuter, colOuter, rowInner, rowTail, colInner, colTail,
                        usedCoreNum, coexistentNodeNum, coexistentNodeElementNum, quantMode,
                        approximate, inputScaleType, inputOffsetType, tilingKey, dstType,
                        roundMode);
  return plan;
}

}  // namespace asctwin
