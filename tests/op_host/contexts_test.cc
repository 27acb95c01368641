// What a tiling or inference function can ask about one call, and the shapes and types it gets.
#include <gtest/gtest.h>

#include "asctwin/op_host/host_api.h"

namespace {

using gert::Shape;
using Ints = std::vector<int64_t>;

template <class T>
std::shared_ptr<void> Owned(T value) {
  return std::make_shared<T>(std::move(value));
}

template <class T>
gert::TypedContinuousVector<T> ListOf(T first, T second) {
  return {Owned(std::array{first, second}), 2};
}

gert::Tensor TensorOf(ge::DataType type, int64_t rows) {
  gert::Tensor tensor;
  tensor.SetDataType(type);
  tensor.MutableOriginShape() = {rows, 10};
  tensor.MutableStorageShape() = {rows, 16};
  return tensor;
}

// The inputs are an omitted one, a list of two, a required one and an optional one that is given.
// So tensor 2 is parameter 2, and tensor 0 is not parameter 0.
class Call : public testing::Test {
 protected:
  Call() {
    node_.type = "Blend";
    node_.inputs.parameters = {{0, 0}, {0, 2}, {2, 1}, {3, 1}};
    node_.inputs.tensors = {TensorOf(ge::DT_INT8, 1), TensorOf(ge::DT_INT16, 2),
                            TensorOf(ge::DT_FLOAT, 3), TensorOf(ge::DT_BF16, 4)};
    node_.outputs.parameters = {{0, 2}};
    node_.outputs.tensors = {TensorOf(ge::DT_BOOL, 5), TensorOf(ge::DT_INT64, 6)};
  }

  gert::ComputeNodeInfo node_;
  fe::PlatFormInfos platform_;
  int compile_info_ = 17;
  gert::TilingContext tiling_{node_, platform_, &compile_info_, 16};
};

TEST_F(Call, TheNodeCountsTensorsAndParameters) {
  const gert::ComputeNodeInfo& node = *tiling_.GetComputeNodeInfo();
  EXPECT_STREQ(node.GetNodeType(), "Blend");
  EXPECT_STREQ(node.GetNodeName(), "Blend");
  EXPECT_STREQ(tiling_.GetNodeType(), "Blend");
  EXPECT_STREQ(tiling_.GetNodeName(), "Blend");
  EXPECT_EQ(std::pair(node.GetInputsNum(), node.GetOutputsNum()), std::pair(4UL, 2UL));
  EXPECT_EQ(std::pair(node.GetIrInputsNum(), node.GetIrOutputsNum()), std::pair(4UL, 1UL));
  EXPECT_EQ(tiling_.GetComputeNodeInputNum(), 4U);
  EXPECT_EQ(tiling_.GetComputeNodeOutputNum(), 2U);
  EXPECT_EQ(node.GetInputInstanceInfo(1)->GetInstanceNum(), 2U);
  EXPECT_EQ(node.GetOutputInstanceInfo(1), nullptr);
  EXPECT_EQ(tiling_.GetIrInputInstanceInfo(3)->GetInstanceStart(), 3U);
  EXPECT_EQ(tiling_.GetIrOutputInstanceInfo(0)->GetInstanceNum(), 2U);
}

TEST_F(Call, EachGetterFindsItsTensor) {
  const std::pair<const gert::CompileTimeTensorDesc*, ge::DataType> rows[] = {
      {node_.GetInputTdInfo(0), ge::DT_INT8},
      {node_.GetOutputTdInfo(1), ge::DT_INT64},
      {tiling_.GetInputTensor(1), ge::DT_INT16},
      {tiling_.GetInputDesc(0), ge::DT_INT8},
      {tiling_.GetDynamicInputTensor(1, 0), ge::DT_INT8},
      {tiling_.GetDynamicInputDesc(1, 1), ge::DT_INT16},
      {tiling_.GetRequiredInputTensor(2), ge::DT_FLOAT},
      {tiling_.GetRequiredInputDesc(2), ge::DT_FLOAT},
      {tiling_.GetOptionalInputTensor(3), ge::DT_BF16},
      {tiling_.GetOptionalInputDesc(3), ge::DT_BF16},
      {tiling_.GetOutputDesc(0), ge::DT_BOOL}};
  for (const auto& [tensor, type] : rows) EXPECT_EQ(tensor->GetDataType(), type);
  EXPECT_EQ(tiling_.GetOptionalInputTensor(0), nullptr);
  EXPECT_EQ(tiling_.GetOptionalInputDesc(0), nullptr);
  EXPECT_EQ(tiling_.GetInputTensor(4), nullptr);
  EXPECT_EQ(tiling_.GetOutputShape(1)->GetOriginShape(), Shape({6, 10}));
}

TEST_F(Call, NoTensorIsAView) {
  EXPECT_FALSE(tiling_.InputIsView(0) || tiling_.OutputIsView(0) ||
               tiling_.OptionalInputIsView(3) || tiling_.RequiredInputIsView(2) ||
               tiling_.DynamicInputIsView(1, 1));
  for (const gert::Stride* stride :
       {tiling_.GetInputStride(0), tiling_.GetOutputStride(0), tiling_.GetOptionalInputStride(3),
        tiling_.GetRequiredInputStride(2), tiling_.GetDynamicInputStride(1, 1)}) {
    EXPECT_EQ(stride, nullptr);
  }
  EXPECT_EQ(tiling_.GetInputOffset(0), 0);
  EXPECT_EQ(tiling_.GetOutputOffset(0), 0);
}

TEST_F(Call, InferenceReadsOriginShapesAndSetsTheOutputs) {
  gert::InferShapeContext shapes(node_);
  EXPECT_EQ(*shapes.GetInputShape(0), Shape({1, 10}));
  EXPECT_EQ(*shapes.GetDynamicInputShape(1, 1), Shape({2, 10}));
  EXPECT_EQ(*shapes.GetRequiredInputShape(2), Shape({3, 10}));
  EXPECT_EQ(shapes.GetOptionalInputShape(0), nullptr);
  *shapes.GetOutputShape(1) = {7};
  EXPECT_EQ(node_.outputs.tensors[1].GetOriginShape(), Shape({7}));

  gert::InferDataTypeContext types(node_);
  EXPECT_EQ(types.GetInputDataType(0), ge::DT_INT8);
  EXPECT_EQ(types.GetDynamicInputDataType(1, 1), ge::DT_INT16);
  EXPECT_EQ(types.GetRequiredInputDataType(2), ge::DT_FLOAT);
  EXPECT_EQ(types.GetOptionalInputDataType(0), ge::DT_UNDEFINED);
  EXPECT_EQ(types.SetOutputDataType(1, ge::DT_UINT8), ge::GRAPH_SUCCESS);
  EXPECT_EQ(types.GetOutputDataType(1), ge::DT_UINT8);
  EXPECT_EQ(types.SetOutputDataType(2, ge::DT_UINT8), ge::GRAPH_FAILED);
}

TEST_F(Call, AttributesComeByPosition) {
  for (const auto& value :
       {Owned(true), Owned(int64_t{-3}), Owned(0.5F), Owned(std::to_array("tanh")),
        Owned(ListOf<int64_t>(4, 5)), Owned(ListOf(1.5F, 2.5F)),
        Owned(gert::ContinuousVectorVector({ListOf<int64_t>(6, 7)}))}) {
    node_.attributes.Append(value);
  }
  const gert::RuntimeAttrs& attributes = *tiling_.GetAttrs();
  EXPECT_EQ(node_.GetAttrs()->GetAttrNum(), 7U);
  EXPECT_TRUE(*attributes.GetBool(0));
  EXPECT_EQ(*attributes.GetInt(1), -3);
  EXPECT_EQ(*attributes.GetFloat(2), 0.5F);
  EXPECT_STREQ(attributes.GetStr(3), "tanh");
  EXPECT_EQ(attributes.GetListInt(4)->GetData()[1], 5);
  EXPECT_EQ(attributes.GetListFloat(5)->GetData()[0], 1.5F);
  EXPECT_EQ(attributes.GetAttrPointer<int64_t>(7), nullptr);
  const gert::ContinuousVectorVector& lists = *attributes.GetListListInt(6);
  EXPECT_EQ(lists.GetSize(), 1U);
  EXPECT_EQ(lists.Get(1), nullptr);
  EXPECT_EQ(std::pair(lists.Get(0)->GetSize(), lists.Get(0)->GetCapacity()), std::pair(2UL, 2UL));
  EXPECT_EQ(static_cast<const int64_t*>(lists.Get(0)->GetData())[1], 7);
}

TEST_F(Call, TheLaunchIsWhatTilingSet) {
  // Two setters have two names each.
  EXPECT_EQ(tiling_.SetBlockDim(3), ge::GRAPH_SUCCESS);
  EXPECT_EQ(tiling_.GetSimdNumBlocks(), 3U);
  tiling_.SetSimdNumBlocks(4);
  tiling_.SetLocalMemorySize(1024);
  EXPECT_EQ(tiling_.GetDynUBufSize(), 1024U);
  tiling_.SetDynUBufSize(2048);
  tiling_.SetTilingKey(uint64_t{1} << 40);
  tiling_.SetScheduleMode(1);
  tiling_.SetNeedAtomic(true);
  tiling_.SetTilingCond(5);
  tiling_.GetWorkspaceSizes(2)[1] = 512;
  EXPECT_EQ(tiling_.GetBlockDim(), 4U);
  EXPECT_EQ(tiling_.GetLocalMemorySize(), 2048U);
  EXPECT_EQ(tiling_.GetTilingKey(), uint64_t{1} << 40);
  EXPECT_EQ(tiling_.GetScheduleMode(), 1U);
  EXPECT_TRUE(tiling_.NeedAtomic());
  EXPECT_EQ(tiling_.GetTilingCond(), 5);
  EXPECT_EQ(tiling_.GetWorkspaceNum(), 2U);
  EXPECT_EQ(tiling_.GetWorkspaceSizes(2)[1], 512U);
  EXPECT_EQ(std::pair(tiling_.GetDeterministic(), tiling_.GetDeterministicLevel()),
            std::pair(0, 0));
}

TEST_F(Call, ParsingFillsInWhatTilingReads) {
  const gert::TilingParseContext parsing(node_, platform_, &compile_info_);
  *parsing.GetCompiledInfo<int>() = 18;
  EXPECT_EQ(*tiling_.GetCompileInfo<int>(), 18);
  EXPECT_STREQ(parsing.GetCompiledJson(), "{}");
  EXPECT_EQ(parsing.GetPlatformInfo(), &platform_);
  EXPECT_EQ(tiling_.GetPlatformInfo(), &platform_);
}

TEST_F(Call, TilingDataGrowsUpToItsCapacity) {
  gert::TilingData& data = *tiling_.GetRawTilingData();
  EXPECT_EQ(data.GetCapacity(), 16U);
  data.SetDataSize(4);
  EXPECT_EQ(data.Expand(12), static_cast<char*>(data.GetData()) + 4);
  EXPECT_EQ(data.Expand(1), nullptr);
  EXPECT_EQ(data.GetDataSize(), 16U);
}

TEST(HostTensor, HasTwoShapesTwoFormatsAndAtTimesData) {
  gert::Tensor tensor = TensorOf(ge::DT_INT16, 3);
  EXPECT_EQ(tensor.GetStorageShape(), Shape({3, 16}));
  EXPECT_EQ(tensor.GetShape(), gert::StorageShape({3, 10}, {3, 16}));
  EXPECT_EQ(tensor.GetShapeSize(), 48);
  EXPECT_EQ(tensor.GetSize(), 96U);
  tensor.SetOriginFormat(ge::FORMAT_NCHW);
  tensor.SetStorageFormat(ge::FORMAT_NC1HWC0);
  EXPECT_EQ(tensor.GetOriginFormat(), ge::FORMAT_NCHW);
  EXPECT_EQ(tensor.GetStorageFormat(), ge::FORMAT_NC1HWC0);
  EXPECT_EQ(tensor.GetFormat().GetOriginFormat(), ge::FORMAT_NCHW);
  EXPECT_EQ(tensor.GetFormat().GetStorageFormat(), ge::FORMAT_NC1HWC0);
  EXPECT_EQ(tensor.GetPlacement(), gert::kOnDeviceHbm);
  const int16_t values[48] = {5, 6};
  tensor.SetHostData(values);
  EXPECT_EQ(tensor.GetPlacement(), gert::kOnHost);
  EXPECT_EQ(tensor.GetAddr(), values);
  EXPECT_EQ(tensor.GetData<int16_t>()[1], 6);
}

TEST(HostShape, GrowsAndShrinks) {
  Shape shape;
  shape.AppendDim(2).AppendDim(3).SetDim(2, 4);
  EXPECT_EQ(shape, Shape({2, 3, 4}));
  shape.SetDimNum(2);
  EXPECT_EQ(std::pair(shape.GetDimNum(), shape.GetDim(1)), std::pair(2UL, 3L));
  EXPECT_FALSE(shape.IsScalar());
  shape.SetScalar();
  EXPECT_TRUE(shape.IsScalar());

  gert::Stride strides;
  strides.AppendStride(12).SetStride(1, 4);
  EXPECT_EQ(Ints({strides.GetStride(0), strides.GetStride(1)}), Ints({12, 4}));

  gert::StorageShape both;
  both.MutableOriginShape() = {2};
  both.MutableShape().AppendDim(3);
  both.MutableStorageShape() = {6};
  EXPECT_EQ(both.GetShape(), Shape({2, 3}));
  EXPECT_EQ(both.GetStorageShape(), Shape({6}));

  Shape least = {1}, most = {9};
  gert::Range<Shape> range;
  range.SetMin(&least);
  range.SetMax(&most);
  EXPECT_EQ(std::pair(range.GetMin(), range.GetMax()), std::pair(&least, &most));
}

TEST(GraphShape, CountsItsElements) {
  const ge::Shape shape({2, 3, 4});
  EXPECT_EQ(shape.GetDims(), Ints({2, 3, 4}));
  EXPECT_EQ(std::pair(shape.GetDimNum(), shape.GetDim(2)), std::pair(3UL, 4L));
  EXPECT_EQ(shape.GetShapeSize(), 24);
}

TEST(GraphTypes, HaveNamesAndSizes) {
  using ge::TypeUtils;
  EXPECT_STREQ(TypeUtils::DataTypeToAscendString(ge::DT_INT8).GetString(), "DT_INT8");
  EXPECT_EQ(TypeUtils::FormatToAscendString(ge::FORMAT_NHWC).GetLength(), 4U);
  EXPECT_EQ(TypeUtils::FormatToSerialString(ge::FORMAT_FRACTAL_NZ), "FRACTAL_NZ");
  EXPECT_EQ(TypeUtils::SerialStringToDataType("DT_INT64"), 9);
  EXPECT_EQ(TypeUtils::SerialStringToDataType("int64"), ge::DT_UNDEFINED);
  EXPECT_EQ(TypeUtils::DataFormatToFormat("NHWC"), 1);
  uint32_t length = 0;
  EXPECT_TRUE(TypeUtils::GetDataTypeLength(ge::DT_COMPLEX64, length));
  EXPECT_EQ(length, 8U);
  EXPECT_FALSE(TypeUtils::GetDataTypeLength(ge::DT_UNDEFINED, length));

  constexpr auto kGrouped = static_cast<ge::Format>(300 << 8 | ge::FORMAT_FRACTAL_Z);
  EXPECT_EQ(ge::GetPrimaryFormat(kGrouped), ge::FORMAT_FRACTAL_Z);
  EXPECT_EQ(ge::GetSubFormat(kGrouped), 300);
  EXPECT_TRUE(ge::HasSubFormat(kGrouped) && !ge::HasSubFormat(ge::FORMAT_ND));
  EXPECT_STREQ(ge::GetFormatName(kGrouped), "FRACTAL_Z");
}

TEST(GraphArithmetic, ReportsOverflowOfTheResultsType) {
  int8_t result = 0;
  EXPECT_TRUE(ge::AddOverflow(100, 28, result) && ge::MulOverflow(-43, 3, result));
  EXPECT_FALSE(ge::AddOverflow(100, 27, result));
  EXPECT_EQ(result, 127);
  EXPECT_FALSE(ge::MulOverflow(-64, 2, result));
  EXPECT_EQ(result, -128);
}

TEST(HostPlatform, DescribesA950) {
  fe::PlatFormInfos infos({.cores = 56, .ub_bytes = 65536});
  EXPECT_EQ(infos.GetCoreNum(), 56U);
  EXPECT_EQ(infos.GetCoreNumByType("AiCore"), 28U);
  uint64_t bytes = 0;
  infos.GetLocalMemSize(fe::LocalMemType::UB, bytes);
  EXPECT_EQ(bytes, 65536U);
  std::string value;
  EXPECT_TRUE(infos.GetPlatformRes("SoCInfo", "vector_core_cnt", value) && value == "56");
  EXPECT_TRUE(infos.GetPlatformResWithLock("version", "NpuArch", value) && value == "3510");
  EXPECT_FALSE(infos.GetPlatformRes("SoCInfo", "colour", value));

  const platform_ascendc::PlatformAscendC platform(&infos);
  EXPECT_EQ(platform.GetSocVersion(), platform_ascendc::SocVersion::ASCEND950);
  EXPECT_EQ(platform.GetCurNpuArch(), NpuArch::DAV_3510);
  EXPECT_EQ(std::pair(platform.GetCoreNum(), platform.GetCoreNumVector()), std::pair(56U, 0U));
  EXPECT_EQ(platform.GetVecRegLen(), 256U);
  EXPECT_EQ(platform.GetLibApiWorkSpaceSize(), 16U << 20);
  EXPECT_EQ(platform.CalcTschBlockDim(40, 20, 40), 20U);
  EXPECT_EQ(platform.CalcTschBlockDim(40, 0, 40), 40U);
  EXPECT_EQ(platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv(), 64U);
}

TEST(HostLog, ShowsErrorsAndWhatTheEnvironmentAsksFor) {
  unsetenv("ASCEND_GLOBAL_LOG_LEVEL");
  EXPECT_EQ(std::pair(CheckLogLevel(0, DLOG_WARN), CheckLogLevel(0, DLOG_ERROR)), std::pair(0, 1));
  setenv("ASCEND_GLOBAL_LOG_LEVEL", "1", 1);
  EXPECT_EQ(std::pair(CheckLogLevel(0, DLOG_DEBUG), CheckLogLevel(0, DLOG_INFO)), std::pair(0, 1));
  unsetenv("ASCEND_GLOBAL_LOG_LEVEL");
  testing::internal::CaptureStderr();
  DlogRecord(0, DLOG_ERROR, "%d %s", 3, "rows");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "3 rows\n");
}

}  // namespace
