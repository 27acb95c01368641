#include "ops/floor/tiling.h"

#include <algorithm>

#include "asctwin/base/error.h"
#include "ops/floor/tiling_data.h"
#include "ops/offload/work_split.h"

namespace asctwin {

Plan TileFloor(Dtype dtype, int64_t count, const Platform& platform) {
  constexpr int64_t kBytesWorthACore = 4096;
  constexpr int64_t kShareUnit = 512;
  constexpr int64_t kBuffers = 4;  // Two for x and two for y.
  const int64_t item = ItemBytes(dtype);
  const int64_t wanted = std::min(platform.cores, CeilDiv(count * item, kBytesWorthACore));
  const Split cores = Split::Over(count, wanted, kShareUnit);
  const int64_t tile = RoundDown(platform.ub_bytes / kBuffers, kVectorRegisterBytes) / item;
  const Split ordinary = Split::BySize(cores.size, tile);
  const Split last = Split::BySize(cores.last, tile);
  const FloorTilingData data{count,      cores.size,    tile,      ordinary.parts,
                             last.parts, ordinary.last, last.last, tile};

  Plan plan;
  plan.strategy = "flat";
  plan.reason =
      Concat("the ", count, " elements are independent, and each core takes a run of up to ",
             std::min(count, cores.size));
  plan.key = dtype == Dtype::kBf16  ? kFloorBf16Key
             : dtype == Dtype::kF16 ? kFloorF16Key
                                    : kFloorF32Key;
  plan.blocks = plan.cores = cores.parts;
  plan.tile = {std::min({tile, cores.size, count})};
  plan.ub_bytes = kBuffers * tile * item;
  plan.workspace_bytes = kUbBlockBytes;
  ASCTWIN_RECORD_TILING(plan, data, dim0, blockFormer, ubFormer, ubLoopOfFormerBlock,
                        ubLoopOfTailBlock, ubTailOfFormerBlock, ubTailOfTailBlock, elemNum);
  return plan;
}

}  // namespace asctwin
