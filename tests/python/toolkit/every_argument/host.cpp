// An operator with each kind of argument:
//
//   total += gain * sum(parts) + bias + sum(picks) + sum(steps) + len(label) + 100 * flag
//   kept = the first part's positive elements, in a tensor that starts as 7s
#include <cstring>

#include "register/op_def_registry.h"
#include "tiling.h"
#include "tiling/platform/platform_ascendc.h"

static ge::graphStatus Tile(gert::TilingContext* context) {
  auto& tiling = *context->GetTilingData<TallyTiling>();
  const auto& attributes = *context->GetAttrs();
  if (std::strcmp(attributes.GetStr(0), "refuse") == 0) return ge::GRAPH_FAILED;
  tiling.count = context->GetDynamicInputShape(0, 0)->GetStorageShape().GetShapeSize();
  tiling.extra = std::strlen(attributes.GetStr(0)) + 100 * *attributes.GetBool(2);
  const auto& steps = *attributes.GetListFloat(1);
  for (size_t i = 0; i < steps.GetSize(); ++i) tiling.extra += steps.GetData()[i];
  if (const gert::Tensor* picks = context->GetOptionalInputTensor(3)) {
    for (int64_t i = 0; i < picks->GetShapeSize(); ++i)
      tiling.extra += picks->GetData<int64_t>()[i];
  }
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + sizeof(float);
  context->SetBlockDim(1);
  return ge::GRAPH_SUCCESS;
}

namespace ops {

struct Tally : OpDef {
  explicit Tally(const char* name) : OpDef(name) {
    Input("parts")
        .ParamType(DYNAMIC)
        .DataType({ge::DT_FLOAT})
        .Format({ge::FORMAT_ND})
        .AutoContiguous();
    Input("total").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("gain").DataType({ge::DT_FLOAT}).Scalar().To("total");
    Input("picks").ParamType(OPTIONAL).DataType({ge::DT_INT64}).ValueDepend(OPTIONAL);
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Version(1);
    Output("total").DataType({ge::DT_FLOAT});
    Output("kept")
        .DataType({ge::DT_FLOAT})
        .OutputShapeDependOnCompute()
        .InitValue({ScalarType::FLOAT32, 7});
    Attr("label").AttrType(OPTIONAL).String("none");
    Attr("steps").AttrType(REQUIRED).ListFloat();
    Attr("flag").AttrType(OPTIONAL).Bool(false);
    AICore().SetTiling(Tile).AddConfig("ascend950");
  }
};

OP_ADD(Tally);

}  // namespace ops
