#include "ops/blocks/tiling.h"

#include "asctwin/base/error.h"
#include "asctwin/numerics/type_codes.h"
#include "ops/offload/work_split.h"

namespace asctwin {

Plan TileBlocks(const BlockSignature& call, const Platform& platform) {
  // Two buffers each for the wide and the narrow type, one of f32, and three for scales.
  constexpr int64_t kMostBytesPerElement = 16;
  constexpr int64_t kRegisterFloats = kVectorRegisterBytes / sizeof(float);
  const int64_t capacity =
      RoundDown(platform.ub_bytes / kMostBytesPerElement, kElementsPerScaleSlot * kRegisterFloats);
  const int64_t scale_slots = capacity / kElementsPerScaleSlot;
  // A row in UB is padded to 32 bytes, which is at most as many elements.
  const auto rows_of = [&](int64_t columns) { return capacity / RoundUp(columns, kUbBlockBytes); };

  BlockGrid grid = call.grid;
  int64_t depth = 0;
  Plan plan;
  if (grid.BlocksAreColumns()) {
    const int64_t with_whole_blocks = RoundDown(capacity / grid.block, kRegisterFloats);
    grid.panel_blocks =
        std::min(std::clamp(with_whole_blocks, kRegisterFloats, scale_slots), grid.inner);
    depth = std::min(grid.block, rows_of(grid.panel_blocks));
    plan.strategy = "blocks as columns";
    plan.key = kBlocksAsColumnsKey;
    plan.tile = {depth, grid.panel_blocks};
  } else {
    const int64_t whole_blocks = grid.length / grid.block;
    const int64_t per_core = CeilDiv(grid.outer * whole_blocks, platform.cores);
    grid.panel_blocks =
        std::clamp<int64_t>(rows_of(grid.block), 1, std::min(per_core, whole_blocks));
    depth = std::min(grid.block, capacity);
    plan.strategy = "blocks as rows";
    plan.key = kBlocksAsRowsKey;
    plan.tile = {grid.panel_blocks, depth};
  }
  plan.reason = Concat("the elements of a block are ",
                       grid.BlocksAreColumns() ? Concat(grid.inner, " apart") : "consecutive",
                       ", and a tile holds ", depth, " of its ", grid.block);

  const Split cores = Split::Over(grid.Panels(), platform.cores);
  const BlockTilingData data{.outer = grid.outer,
                             .length = grid.length,
                             .inner = grid.inner,
                             .block = grid.block,
                             .panelBlocks = grid.panel_blocks,
                             .pieceDepth = depth,
                             .capacity = capacity,
                             .corePanels = cores.size,
                             .lastCorePanels = cores.last,
                             .srcType = TypeCode(call.from),
                             .dstType = TypeCode(call.to),
                             .scaleRule = call.rule,
                             .rounding = static_cast<uint32_t>(call.rounding)};
  constexpr int64_t kWordBytes = 4;
  plan.blocks = plan.cores = cores.parts;
  plan.ub_bytes = capacity * (2 * ItemBytes(call.from) + 2 * ItemBytes(call.to) + kWordBytes) +
                  3 * scale_slots * kWordBytes;
  plan.workspace_bytes = kUbBlockBytes;
  ASCTWIN_RECORD_TILING(plan, data, outer, length, inner, block, panelBlocks, pieceDepth, capacity,
                        corePanels, lastCorePanels, srcType, dstType, scaleRule, rounding);
  return plan;
}

}  // namespace asctwin
