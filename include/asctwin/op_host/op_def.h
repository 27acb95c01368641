// OpDef and OP_ADD: an operator's inputs, outputs and attributes.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "asctwin/op_host/graph_operator.h"
#include "asctwin/op_host/registry.h"

// A setting for the vendor's graph compiler. It cannot change a launch.
#define ASCTWIN_BUILD_SETTING(Class, Setter, ...) \
  Class& Setter(__VA_ARGS__) { return *this; }

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope { ALL, TILING };
enum class FormatCheckOption { DEFAULT, STRICT };
enum class ScalarType {
  UINT64,
  INT64,
  UINT32,
  INT32,
  UINT16,
  INT16,
  UINT8,
  INT8,
  FLOAT32,
  FLOAT16
};

struct ScalarVar {
  template <class Number>
  ScalarVar(ScalarType /*type*/, Number number) : value(static_cast<double>(number)) {}
  double value;
};

struct OpParamDef {
  explicit OpParamDef(const char* given_name) : name(given_name) {}

  OpParamDef& ParamType(Option given) {
    option = given;
    return *this;
  }
  // Entry i of every parameter's list makes one supported combination.
  OpParamDef& DataType(std::vector<ge::DataType> given);
  // Any of these goes with any combination.
  OpParamDef& DataTypeList(std::vector<ge::DataType> given);
  OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL);
  OpParamDef& ValueDepend(Option given, DependScope scope = DependScope::ALL);
  OpParamDef& InitValue(uint64_t value);
  OpParamDef& InitValue(const ScalarVar& value);
  // One for each combination of types. asctwin takes them only if they are all the same.
  OpParamDef& InitValue(const std::vector<ScalarVar>& values);
  OpParamDef& OutputShapeDependOnCompute();

  // These shape the generated aclnn entry.
  OpParamDef& Format(std::vector<ge::Format> given);
  OpParamDef& FormatList(std::vector<ge::Format> given);
  OpParamDef& AutoContiguous();
  OpParamDef& IgnoreContiguous();
  OpParamDef& Scalar();
  OpParamDef& ScalarList();
  OpParamDef& To(ge::DataType type);
  OpParamDef& To(const char* input);
  OpParamDef& Version(uint32_t given);

  ASCTWIN_BUILD_SETTING(OpParamDef, FormatForBinQuery, const std::vector<ge::Format>&)
  ASCTWIN_BUILD_SETTING(OpParamDef, UnknownShapeFormat, const std::vector<ge::Format>&)
  ASCTWIN_BUILD_SETTING(OpParamDef, DataTypeForBinQuery, const std::vector<ge::DataType>&)
  ASCTWIN_BUILD_SETTING(OpParamDef, Comment, const char*)

  std::string name;
  Option option = REQUIRED;
  std::vector<ge::DataType> types;
  bool types_are_free = false;
  std::string type_follows;
  std::string shape_follows;
  bool host_reads_value = false;
  bool kernel_sets_shape = false;
  std::optional<double> initial_value;

  std::vector<ge::Format> formats;
  bool formats_are_free = false;
  const char* strides = "";  // "copied" or "ignored", if they need not be row-major.
  const char* form = "";     // "scalar", "scalar_list" or "array", if it is given as no tensor.
  std::optional<ge::DataType> converted_to;
  std::string converted_like;
  uint32_t version = 0;
};

struct OpAttrDef {
  using Value =
      std::variant<std::monostate, bool, int64_t, float, std::string, std::vector<bool>,
                   std::vector<int64_t>, std::vector<float>, std::vector<std::vector<int64_t>>>;

  explicit OpAttrDef(const char* given_name) : name(given_name) {}

  OpAttrDef& AttrType(Option given) {
    option = given;
    return *this;
  }
  OpAttrDef& Bool() { return Typed("bool"); }
  OpAttrDef& Int() { return Typed("int"); }
  OpAttrDef& Float() { return Typed("float"); }
  OpAttrDef& String() { return Typed("str"); }
  OpAttrDef& ListBool() { return Typed("list_bool"); }
  OpAttrDef& ListInt() { return Typed("list_int"); }
  OpAttrDef& ListFloat() { return Typed("list_float"); }
  OpAttrDef& ListListInt() { return Typed("list_list_int"); }
  OpAttrDef& Bool(bool value);
  OpAttrDef& Int(int64_t value);
  OpAttrDef& Float(float value);
  OpAttrDef& String(const char* value);
  OpAttrDef& ListBool(std::vector<bool> value);
  OpAttrDef& ListInt(std::vector<int64_t> value);
  OpAttrDef& ListFloat(std::vector<float> value);
  OpAttrDef& ListListInt(std::vector<std::vector<int64_t>> value);

  OpAttrDef& Version(uint32_t given);
  ASCTWIN_BUILD_SETTING(OpAttrDef, Comment, const char*)

  std::string name;
  Option option = REQUIRED;
  const char* type = "";
  Value default_value;
  uint32_t version = 0;

 private:
  OpAttrDef& Typed(const char* given) {
    type = given;
    return *this;
  }
};

// Naming a parameter again gives the same one.
struct OpParameters {
  OpParameters();
  OpParameters(const OpParameters&);
  OpParameters& operator=(const OpParameters&);
  ~OpParameters();

  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);

  std::deque<OpParamDef> defined_inputs;
  std::deque<OpParamDef> defined_outputs;
};

// One device's settings. Its parameters replace the operator's of the same name.
struct OpAICoreConfig : OpParameters {
  OpAICoreConfig() = default;
  explicit OpAICoreConfig(const char* /*soc*/) {}

  ASCTWIN_BUILD_SETTING(OpAICoreConfig, DynamicCompileStaticFlag, bool)
  ASCTWIN_BUILD_SETTING(OpAICoreConfig, DynamicFormatFlag, bool)
  ASCTWIN_BUILD_SETTING(OpAICoreConfig, DynamicRankSupportFlag, bool)
  ASCTWIN_BUILD_SETTING(OpAICoreConfig, DynamicShapeSupportFlag, bool)
  ASCTWIN_BUILD_SETTING(OpAICoreConfig, NeedCheckSupportFlag, bool)
  ASCTWIN_BUILD_SETTING(OpAICoreConfig, PrecisionReduceFlag, bool)
  ASCTWIN_BUILD_SETTING(OpAICoreConfig, ExtendCfgInfo, const char*, const char*)
};

struct OpAICoreDef {
  explicit OpAICoreDef(const char* op_type) : registration(op_type) {}

  OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) {
    registration.Tiling(function);
    return *this;
  }
  OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config = {});
  ASCTWIN_BUILD_SETTING(OpAICoreDef, LaunchWithZeroEleOutputTensors, bool)
  // No effect: only the graph compiler would call it.
  OpAICoreDef& SetCheckSupport(optiling::OP_CHECK_FUNC function) {
    check_support = function;
    return *this;
  }
  optiling::OP_CHECK_FUNC GetCheckSupport() const { return check_support; }
  ASCTWIN_BUILD_SETTING(OpAICoreDef, SetOpSelectFormat, optiling::OP_CHECK_FUNC)

  gert::OpImplRegisterV2 registration;
  std::map<std::string, OpAICoreConfig> configs;
  optiling::OP_CHECK_FUNC check_support = nullptr;
};

class OpDef : public OpParameters {
 public:
  explicit OpDef(const char* type);
  ~OpDef();

  OpAttrDef& Attr(const char* name);
  OpAICoreDef& AICore() { return core_; }
  OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function) {
    core_.registration.InferShape(function);
    return *this;
  }
  OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function) {
    core_.registration.InferDataType(function);
    return *this;
  }
  ASCTWIN_BUILD_SETTING(OpDef, SetInferShapeRange,
                        gert::OpImplRegisterV2::InferShapeRangeKernelFunc)
  ASCTWIN_BUILD_SETTING(OpDef, FormatMatchMode, FormatCheckOption)
  ASCTWIN_BUILD_SETTING(OpDef, EnableFallBack, void)

  std::string defined_type;
  std::deque<OpAttrDef> defined_attributes;

 private:
  OpAICoreDef core_;
};

}  // namespace ops

#undef ASCTWIN_BUILD_SETTING

namespace asctwin::op_host {

using OperatorFactory = std::shared_ptr<ops::OpDef> (*)();

// Definitions are made on demand: their constructors read globals of their own files.
std::vector<OperatorFactory>& OperatorFactories();
bool RegisterOperator(OperatorFactory factory);

}  // namespace asctwin::op_host

#define OP_ADD(Class, ...)                                                                         \
  [[maybe_unused]] static const bool asctwin_added_##Class = ::asctwin::op_host::RegisterOperator( \
      []() -> std::shared_ptr<::ops::OpDef> { return std::make_shared<Class>(#Class); })
