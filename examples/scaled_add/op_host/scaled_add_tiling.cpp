#include <algorithm>

#include "log/log.h"
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(ScaledAddTiling)
TILING_DATA_FIELD_DEF(float, alpha);
TILING_DATA_FIELD_DEF(int64_t, size);
TILING_DATA_FIELD_DEF(uint32_t, tile);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(ScaledAdd, ScaledAddTiling)

constexpr uint64_t kWithoutOffset = 1;
constexpr uint64_t kWithOffset = 2;
constexpr int64_t kBlockBytes = 32;

static ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  const gert::StorageShape* offset = context->GetOptionalInputShape(1);
  OP_CHECK_IF(offset != nullptr && offset->GetStorageShape() != shape,
              OP_LOGE(context, "offset must have the shape of x"), return ge::GRAPH_FAILED);

  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ub_bytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);

  // Each of the kernel's queues has two buffers of one tile.
  const int64_t queues = offset == nullptr ? 2 : 3;
  const int64_t tile_bytes = ub_bytes / (2 * queues) / kBlockBytes * kBlockBytes;
  const int64_t tile = tile_bytes / ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
  const int64_t tiles = (shape.GetShapeSize() + tile - 1) / tile;

  ScaledAddTiling tiling;
  tiling.set_alpha(*context->GetAttrs()->GetFloat(0));
  tiling.set_size(shape.GetShapeSize());
  tiling.set_tile(tile);
  gert::TilingData* raw = context->GetRawTilingData();
  tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
  raw->SetDataSize(tiling.GetDataSize());

  context->SetTilingKey(offset == nullptr ? kWithoutOffset : kWithOffset);
  context->SetBlockDim(std::clamp<int64_t>(tiles, 1, platform.GetCoreNumAiv()));
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(ScaledAdd).Tiling(Tile);

}  // namespace optiling
