// What an operator's definition and its registrations record.
#include <gtest/gtest.h>

#include "asctwin/op_host/host_api.h"

namespace {

using asctwin::op_host::HostFunctionsOf;
using Types = std::vector<ge::DataType>;

template <class Context>
ge::graphStatus Succeed(Context* /*context*/) {
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Accept(const ge::Operator& /*op*/, ge::AscendString& /*result*/) {
  return ge::GRAPH_SUCCESS;
}

TEST(Definition, RecordsItsParameters) {
  ops::OpDef op("Parameters");
  op.Input("x").ParamType(ops::DYNAMIC).DataType({ge::DT_FLOAT, ge::DT_BF16});
  op.Input("axes").DataTypeList({ge::DT_INT64}).ValueDepend(ops::OPTIONAL);
  op.Output("y").Follow("x").InitValue({ops::ScalarType::FLOAT32, 2.5});
  op.Output("count").Follow("axes", ops::FollowType::DTYPE).OutputShapeDependOnCompute();

  const ops::OpParamDef &x = op.Input("x"), &axes = op.Input("axes");
  const ops::OpParamDef &y = op.Output("y"), &count = op.Output("count");
  EXPECT_EQ(std::pair(x.option, axes.option), std::pair(ops::DYNAMIC, ops::REQUIRED));
  EXPECT_EQ(x.types, Types({ge::DT_FLOAT, ge::DT_BF16}));
  EXPECT_EQ(axes.types, Types{ge::DT_INT64});
  EXPECT_TRUE(axes.types_are_free && !x.types_are_free);
  EXPECT_TRUE(axes.host_reads_value && !x.host_reads_value);
  EXPECT_TRUE(count.kernel_sets_shape && !y.kernel_sets_shape);
  EXPECT_EQ(y.type_follows + "," + y.shape_follows, "x,x");
  EXPECT_EQ(count.type_follows + "," + count.shape_follows, "axes,");
  EXPECT_EQ(y.initial_value, 2.5);
}

TEST(Definition, RecordsItsAttributes) {
  using Ints = std::vector<int64_t>;
  ops::OpDef op("Attributes");
  const std::pair<const ops::OpAttrDef&, ops::OpAttrDef::Value> rows[] = {
      {op.Attr("a").Bool(true), true},
      {op.Attr("b").Int(-3), int64_t{-3}},
      {op.Attr("c").Float(0.5), 0.5F},
      {op.Attr("d").String("none"), std::string("none")},
      {op.Attr("e").ListBool({true, false}), std::vector{true, false}},
      {op.Attr("f").ListInt({1, 2}), Ints{1, 2}},
      {op.Attr("g").ListFloat({1.5}), std::vector{1.5F}},
      {op.Attr("h").ListListInt({{1}, {2, 3}}), std::vector{Ints{1}, Ints{2, 3}}},
      {op.Attr("i").AttrType(ops::OPTIONAL).Int(), {}}};
  std::string types;
  for (const auto& [attribute, value] : rows) {
    EXPECT_TRUE(attribute.default_value == value) << attribute.name;
    EXPECT_EQ(attribute.option, attribute.name == "i" ? ops::OPTIONAL : ops::REQUIRED);
    types += std::string(attribute.type) + " ";
  }
  EXPECT_EQ(types, "bool int float str list_bool list_int list_float list_list_int int ");
}

TEST(Definition, RecordsItsFunctionsAndItsChipsParameters) {
  ops::OpDef op("Functions");
  op.SetInferShape(Succeed).SetInferDataType(Succeed);
  ops::OpAICoreConfig config;
  config.Input("x").DataType({ge::DT_HIFLOAT8});
  op.AICore().SetTiling(Succeed).SetCheckSupport(Accept).AddConfig("ascend950", config);
  op.AICore().AddConfig("ascend310p");
  EXPECT_EQ(HostFunctionsOf("Functions").tiling, &Succeed<gert::TilingContext>);
  EXPECT_EQ(HostFunctionsOf("Functions").infer_shape, &Succeed<gert::InferShapeContext>);
  EXPECT_EQ(HostFunctionsOf("Functions").infer_type, &Succeed<gert::InferDataTypeContext>);
  EXPECT_EQ(op.AICore().GetCheckSupport(), &Accept);
  EXPECT_EQ(op.AICore().configs["ascend950"].Input("x").types, Types{ge::DT_HIFLOAT8});
}

// Definitions chain these, so each must hand on the object that it was called on.
TEST(Definition, BuildSettingsLeaveItAsItWas) {
  ops::OpDef op("Settings");
  ops::OpParamDef& x = op.Input("x").DataType({ge::DT_FLOAT});
  const std::vector formats = {ge::FORMAT_ND};
  EXPECT_EQ(&x.Format(formats).FormatList(formats).FormatForBinQuery(formats), &x);
  EXPECT_EQ(&x.UnknownShapeFormat(formats).DataTypeForBinQuery({ge::DT_INT32}), &x);
  EXPECT_EQ(&x.AutoContiguous().IgnoreContiguous().Scalar().ScalarList(), &x);
  EXPECT_EQ(&x.To(ge::DT_INT8).Version(1).Comment("input"), &x);
  EXPECT_EQ(x.types, Types{ge::DT_FLOAT});
  EXPECT_EQ(&op.Attr("a").Version(1).Comment("attribute"), &op.Attr("a"));
  EXPECT_EQ(&op.EnableFallBack().FormatMatchMode(ops::FormatCheckOption::STRICT), &op);
  EXPECT_EQ(&op.SetInferShapeRange(Succeed), &op);
  EXPECT_EQ(&op.AICore().LaunchWithZeroEleOutputTensors(true).SetOpSelectFormat(Accept),
            &op.AICore());
  ops::OpAICoreConfig config;
  EXPECT_EQ(&config.DynamicCompileStaticFlag(true).DynamicFormatFlag(true), &config);
  EXPECT_EQ(&config.DynamicRankSupportFlag(true).DynamicShapeSupportFlag(true), &config);
  EXPECT_EQ(&config.NeedCheckSupportFlag(true).PrecisionReduceFlag(true), &config);
  EXPECT_EQ(&config.ExtendCfgInfo("key", "value"), &config);
  gert::OpImplRegisterV2 impl("Settings");
  EXPECT_EQ(&impl.InferShapeRange(Succeed).OutputShapeDependOnCompute({0}), &impl);
  EXPECT_EQ(&impl.GenSimplifiedKey(nullptr), &impl);
}

TEST(Registration, GathersAnOperatorsFunctionsByItsName) {
  struct CompileInfo {
    int cores = 7;
  };
  gert::OpImplRegisterV2("Gathered").Tiling(Succeed).TilingParse<CompileInfo>(Succeed);
  gert::OpImplRegisterV2("Gathered").InferShape(Succeed).InferDataType(Succeed);
  gert::OpImplRegisterV2("Gathered").InputsDataDependency({1}).TilingInputsDataDependency({3, 1});
  const asctwin::op_host::HostFunctions& functions = HostFunctionsOf("Gathered");
  EXPECT_EQ(functions.tiling, &Succeed<gert::TilingContext>);
  EXPECT_EQ(functions.parse, &Succeed<gert::TilingParseContext>);
  EXPECT_EQ(functions.infer_shape, &Succeed<gert::InferShapeContext>);
  EXPECT_EQ(functions.infer_type, &Succeed<gert::InferDataTypeContext>);
  EXPECT_EQ(static_cast<CompileInfo*>(functions.make_compile_info().get())->cores, 7);
  EXPECT_EQ(functions.value_inputs, (std::set{1, 3}));
}

TEST(Registration, CanGiveEveryOutputTheFirstInputsType) {
  gert::OpImplRegisterV2("SameType").InferOutDataTypeSameWithFirstInput();
  gert::ComputeNodeInfo node;
  node.inputs.tensors.emplace_back().SetDataType(ge::DT_BF16);
  node.inputs.tensors.emplace_back().SetDataType(ge::DT_INT32);
  node.outputs.tensors.resize(2);
  gert::InferDataTypeContext context(node);
  EXPECT_EQ(HostFunctionsOf("SameType").infer_type(&context), ge::GRAPH_SUCCESS);
  EXPECT_EQ(context.GetOutputDataType(0), ge::DT_BF16);
  EXPECT_EQ(context.GetOutputDataType(1), ge::DT_BF16);
}

TEST(OpDef, AListOfInitialValuesMustAgree) {
  using ops::ScalarType;
  ops::OpParamDef output("y");
  output.InitValue({{ScalarType::FLOAT16, 2}, {ScalarType::INT8, 2}, {ScalarType::FLOAT32, 2}});
  EXPECT_EQ(output.initial_value, 2);
  EXPECT_ANY_THROW(
      output.InitValue(std::vector<ops::ScalarVar>{{ScalarType::INT8, 1}, {ScalarType::INT8, 2}}));
}

}  // namespace
