#include "asctwin/op_host/host_api.h"

#include <gtest/gtest.h>

#include "asctwin/base/error.h"
#include "asctwin/op_host/high_level_tilings.h"
#include "asctwin/op_host/scratch_sizes.h"
#include "asctwin/op_host/template_key.h"
#include "graph/operator_reg.h"

// clang-format off
REG_OP(Halve).INPUT(x, TensorType({DT_FLOAT})).ATTR(exact, Bool, true).OP_END_FACTORY_REG(Halve);
// clang-format on

namespace {

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF_ARR(uint16_t, 3, steps);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(uint8_t, flag);
TILING_DATA_FIELD_DEF(int32_t, rows);
TILING_DATA_FIELD_DEF(int8_t, sign);
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF(float, scale);
END_TILING_DATA_DEF;

// What the kernel is given for Outer.
struct alignas(8) KernelOuter {
  uint8_t flag;
  int32_t rows;
  int8_t sign;
  alignas(8) uint16_t steps[3];
  alignas(8) float scale;
};

TEST(TilingData, IsSavedWithTheLayoutOfAPlainStruct) {
  Outer original;
  const uint16_t steps[] = {7, 8, 9};
  original.set_rows(-5);
  original.inner.set_steps(steps);
  Outer copy = original;
  original.set_rows(1);
  copy.set_scale(0.25F);

  KernelOuter saved;
  ASSERT_EQ(copy.GetDataSize(), sizeof saved);
  copy.SaveToBuffer(&saved, sizeof saved);
  EXPECT_EQ(saved.flag, 0);
  EXPECT_EQ(saved.rows, -5);
  EXPECT_EQ(saved.steps[2], 9);
  EXPECT_EQ(saved.scale, 0.25F);
  EXPECT_THROW(copy.SaveToBuffer(&saved, sizeof saved - 1), asctwin::InvalidArgument);
}

TEST(TilingData, WritesThroughAfterSetDataPtr) {
  KernelOuter saved = {};
  Outer data;
  data.SetDataPtr(&saved);
  data.set_sign(-1);
  const uint16_t steps[] = {1, 2, 3};
  data.inner.set_steps(steps);
  EXPECT_EQ(saved.sign, -1);
  EXPECT_EQ(saved.steps[1], 2);
}

ASCENDC_TPL_ARGS_DECL(Op, ASCENDC_TPL_UINT_DECL(mode, 3, ASCENDC_TPL_UI_MIX, 1, 10, 12, 40),
                      ASCENDC_TPL_BOOL_DECL(split, 0, 1),
                      ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_BF16));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY),
                                     ASCENDC_TPL_UINT_SEL(mode, ASCENDC_TPL_UI_LIST, 11, 40),
                                     ASCENDC_TPL_BOOL_SEL(split, 0, 1),
                                     ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT, C_DT_BF16)));

TEST(TemplateKey, PacksPositionsOfUintsAndValuesOfTheRest) {
  EXPECT_EQ(GET_TPL_TILING_KEY(11, false, ge::DT_FLOAT), 1U);
  EXPECT_EQ(GET_TPL_TILING_KEY(40, true, ge::DT_BF16), 3U | 1U << 3 | 27U << 4);
}

TEST(TemplateKey, RefusesOnlyWhatHasNoPlaceInTheKey) {
  EXPECT_EQ(GET_TPL_TILING_KEY(10, false, ge::DT_FLOAT16), 1U << 4);  // In no selection.
  EXPECT_THROW(GET_TPL_TILING_KEY(13, false, ge::DT_FLOAT), asctwin::InvalidArgument);
  EXPECT_THROW(GET_TPL_TILING_KEY(11, false), asctwin::InvalidArgument);
}

TEST(TilingContext, CountsTensorsAndParametersApart) {
  gert::ComputeNodeInfo node;
  node.inputs.parameters = {{0, 0}, {0, 2}, {2, 1}};  // Omitted, a list of two, and a single one.
  for (const int64_t extent : {4, 5, 6}) {
    node.inputs.tensors.emplace_back().MutableStorageShape() = {extent, 10};
  }
  fe::PlatFormInfos platform;
  gert::TilingContext context(node, platform, nullptr, 8);
  EXPECT_EQ(context.GetOptionalInputShape(0), nullptr);
  EXPECT_EQ(context.GetInputShape(0)->GetStorageShape().GetShapeSize(), 40);
  EXPECT_EQ(context.GetDynamicInputShape(1, 1)->GetStorageShape().GetShapeSize(), 50);
  EXPECT_EQ(context.GetDynamicInputShape(1, 2), nullptr);
  EXPECT_EQ(context.GetRequiredInputShape(2)->GetStorageShape().GetShapeSize(), 60);
  EXPECT_EQ(context.GetTilingData<KernelOuter>(), nullptr);
  EXPECT_NE(context.GetTilingData<int64_t>(), nullptr);
  EXPECT_EQ(context.GetRawTilingData()->Append(1), ge::GRAPH_FAILED);
}

TEST(Shape, ReportsAnOverflowingSize) {
  EXPECT_EQ(gert::Shape().GetShapeSize(), 1);
  EXPECT_EQ(gert::Shape({int64_t{1} << 40, int64_t{1} << 40}).GetShapeSize(),
            gert::Shape::kInvalidDimValue);
}

TEST(Types, HaveTheDocumentedCodesAndSizes) {
  EXPECT_EQ(ge::GetSizeByDataType(ge::DT_BF16), 2);
  EXPECT_EQ(ge::GetSizeByDataType(ge::DT_INT4), 1004);
  EXPECT_EQ(ge::GetSizeByDataType(ge::DT_UNDEFINED), -1);
  EXPECT_EQ(ge::GetSizeInBytes(3, ge::DT_FLOAT4_E2M1), 2);
  EXPECT_EQ(ge::TypeUtils::DataTypeToSerialString(ge::DT_FLOAT16), "DT_FLOAT16");
  EXPECT_EQ(ge::TypeUtils::SerialStringToFormat("NCDHW"), 30);
}

TEST(Platform, AnswersForTheModelledDevice) {
  fe::PlatFormInfos infos({.cores = 8, .ub_bytes = 65536});
  platform_ascendc::PlatformAscendC platform(&infos);
  EXPECT_EQ(platform.GetCoreNumAiv(), 8U);
  EXPECT_EQ(platform.CalcTschNumBlocks(7, platform.GetCoreNumAic(), 8), 4U);
  platform.ReserveLocalMemory(platform_ascendc::ReservedSize::RESERVED_SIZE_16K);
  uint64_t ub_bytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  EXPECT_EQ(ub_bytes, 49152U);

  uint32_t most = 0;
  uint32_t least = 0;
  AscendC::GetErfMaxMinTmpSize(ge::Shape({64}), 4, false, most, least);
  EXPECT_EQ(std::pair(most, least), std::pair(768U, 768U));
}

TEST(HighLevelTilings, AreSavedAsTheKernelsStructs) {
  optiling::SoftMaxTiling on_host;
  AscendC::SoftMaxTilingFunc(ge::Shape({2, 5, 64}), 2, 1024, on_host);
  AscendC::tiling::SoftMaxTiling softmax;
  on_host.SaveToBuffer(&softmax, sizeof softmax);
  EXPECT_EQ(std::tuple(softmax.srcM, softmax.srcK, softmax.outMaxK), std::tuple(10U, 64U, 16U));

  AscendC::tiling::RmsNormTiling norm;
  const ge::Shape padded({2, 3, 16});
  EXPECT_TRUE(AscendC::GetRmsNormTilingInfo(padded, ge::Shape({2, 3, 9}), 1024, 2, norm));
  EXPECT_EQ(std::tuple(norm.sLength, norm.hLength, norm.originalHLength), std::tuple(3U, 16U, 9U));
  EXPECT_FALSE(AscendC::GetRmsNormTilingInfo(padded, ge::Shape({2, 4, 9}), 1024, 2, norm));

  optiling::LayerNormSeparateTiling rows;
  AscendC::GetLayerNormNDTilingInfo(ge::Shape({7, 40}), 1024, 4, false, true, rows);
  EXPECT_EQ(std::pair(rows.get_aLength(), rows.get_rLength()), std::pair(7U, 40U));

  optiling::GroupNormTiling groups;
  AscendC::GetGroupNormNDTilingInfo(ge::Shape({2, 6, 3, 3}), 1024, 2, false, 3, groups);
  EXPECT_EQ(std::pair(groups.get_d(), groups.get_hwAlignSize()), std::pair(2U, 16U));

  AscendC::tiling::BatchNormTiling batch;
  EXPECT_TRUE(AscendC::GetBatchNormNDTilingInfo(padded, ge::Shape({1, 3, 16}), 0, 2, false, batch));
  EXPECT_EQ(std::pair(batch.originalBLength, batch.meanVarSize), std::pair(1U, 48U));

  AscendC::tiling::ConfusionTransposeTiling axes;
  AscendC::GetTransposeTilingInfo(padded, 1024, 2, 14, axes);
  EXPECT_EQ(std::tuple(axes.param0, axes.param1, axes.param3), std::tuple(1U, 2U, 16U));
}

}  // namespace
