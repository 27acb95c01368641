#include "asctwin/op_host/op_def.h"

#include <map>

#include "asctwin/base/error.h"

namespace ops {
namespace {

template <class Definition>
Definition& FindOrAdd(std::deque<Definition>& definitions, const char* name) {
  for (Definition& definition : definitions) {
    if (definition.name == name) return definition;
  }
  return definitions.emplace_back(name);
}

OpAttrDef& WithDefault(OpAttrDef& attribute, OpAttrDef::Value value) {
  attribute.default_value = std::move(value);
  return attribute;
}

}  // namespace

OpParamDef& OpParamDef::DataType(std::vector<ge::DataType> given) {
  types = std::move(given);
  return *this;
}

OpParamDef& OpParamDef::DataTypeList(std::vector<ge::DataType> given) {
  types_are_free = true;
  return DataType(std::move(given));
}

OpParamDef& OpParamDef::Follow(const char* input, FollowType what) {
  if (what == FollowType::ALL || what == FollowType::DTYPE) type_follows = input;
  if (what == FollowType::ALL || what == FollowType::SHAPE) shape_follows = input;
  return *this;
}

OpParamDef& OpParamDef::ValueDepend(Option given, DependScope /*scope*/) {
  host_reads_value = given != IGNORE;
  if (host_reads_value && *form == '\0') form = "array";
  return *this;
}

OpParamDef& OpParamDef::InitValue(uint64_t value) { return InitValue({ScalarType::UINT64, value}); }

OpParamDef& OpParamDef::InitValue(const std::vector<ScalarVar>& values) {
  for (const ScalarVar& value : values) {
    if (value.value != values.front().value) {
      throw asctwin::InvalidArgument("asctwin lacks an InitValue that differs from type to type");
    }
    InitValue(value);
  }
  return *this;
}

OpParamDef& OpParamDef::InitValue(const ScalarVar& value) {
  initial_value = value.value;
  return *this;
}

OpParamDef& OpParamDef::OutputShapeDependOnCompute() {
  kernel_sets_shape = true;
  return *this;
}

OpParamDef& OpParamDef::Format(std::vector<ge::Format> given) {
  formats = std::move(given);
  return *this;
}

OpParamDef& OpParamDef::FormatList(std::vector<ge::Format> given) {
  formats = std::move(given);
  formats_are_free = true;
  return *this;
}

OpParamDef& OpParamDef::AutoContiguous() {
  strides = "copied";
  return *this;
}

OpParamDef& OpParamDef::IgnoreContiguous() {
  strides = "ignored";
  return *this;
}

OpParamDef& OpParamDef::Scalar() {
  form = "scalar";
  return *this;
}

OpParamDef& OpParamDef::ScalarList() {
  form = "scalar_list";
  return *this;
}

OpParamDef& OpParamDef::To(ge::DataType type) {
  converted_to = type;
  return *this;
}

OpParamDef& OpParamDef::To(const char* input) {
  converted_like = input;
  return *this;
}

OpParamDef& OpParamDef::Version(uint32_t given) {
  version = given;
  return *this;
}

OpAttrDef& OpAttrDef::Version(uint32_t given) {
  version = given;
  return *this;
}

OpAttrDef& OpAttrDef::Bool(bool value) { return WithDefault(Bool(), value); }
OpAttrDef& OpAttrDef::Int(int64_t value) { return WithDefault(Int(), value); }
OpAttrDef& OpAttrDef::Float(float value) { return WithDefault(Float(), value); }
OpAttrDef& OpAttrDef::String(const char* value) {
  return WithDefault(String(), std::string(value));
}
OpAttrDef& OpAttrDef::ListBool(std::vector<bool> value) {
  return WithDefault(ListBool(), std::move(value));
}
OpAttrDef& OpAttrDef::ListInt(std::vector<int64_t> value) {
  return WithDefault(ListInt(), std::move(value));
}
OpAttrDef& OpAttrDef::ListFloat(std::vector<float> value) {
  return WithDefault(ListFloat(), std::move(value));
}
OpAttrDef& OpAttrDef::ListListInt(std::vector<std::vector<int64_t>> value) {
  return WithDefault(ListListInt(), std::move(value));
}

// Out of line, so that each operator's build does not instantiate the containers again.
OpParameters::OpParameters() = default;
OpParameters::OpParameters(const OpParameters&) = default;
OpParameters& OpParameters::operator=(const OpParameters&) = default;
OpParameters::~OpParameters() = default;
OpDef::OpDef(const char* type) : defined_type(type), core_(type) {}
OpDef::~OpDef() = default;

OpParamDef& OpParameters::Input(const char* name) { return FindOrAdd(defined_inputs, name); }
OpParamDef& OpParameters::Output(const char* name) { return FindOrAdd(defined_outputs, name); }
OpAttrDef& OpDef::Attr(const char* name) { return FindOrAdd(defined_attributes, name); }

OpAICoreDef& OpAICoreDef::AddConfig(const char* soc, const OpAICoreConfig& config) {
  configs[soc] = config;
  return *this;
}

}  // namespace ops

namespace asctwin::op_host {

HostFunctions& HostFunctionsOf(const std::string& op_type) {
  static std::map<std::string, HostFunctions> functions;
  return functions[op_type];
}

std::vector<OperatorFactory>& OperatorFactories() {
  static std::vector<OperatorFactory> factories;
  return factories;
}

bool RegisterOperator(OperatorFactory factory) {
  OperatorFactories().push_back(factory);
  return true;
}

}  // namespace asctwin::op_host
