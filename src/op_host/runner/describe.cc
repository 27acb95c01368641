#include "op_host/runner/describe.h"

#include "asctwin/op_host/tiling_data.h"

namespace asctwin::op_host {
namespace {

template <class Items, class Describer>
Json DescribeEach(const Items& items, Describer describe) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(describe(item));
  return array;
}

Json DescribeParameter(const ops::OpParamDef& parameter) {
  return {
      {"name", parameter.name},
      {"is_optional", parameter.option == ops::OPTIONAL},
      {"is_list", parameter.option == ops::DYNAMIC},
      {"type_codes", parameter.types},
      {"types_are_free", parameter.types_are_free},
      {"type_follows", parameter.type_follows},
      {"shape_follows", parameter.shape_follows},
      {"host_reads_value", parameter.host_reads_value},
      {"kernel_sets_shape", parameter.kernel_sets_shape},
      {"initial_value", parameter.initial_value ? RealToJson(*parameter.initial_value) : Json()},
      {"format_codes", parameter.formats},
      {"formats_are_free", parameter.formats_are_free},
      {"strides", parameter.strides},
      {"form", parameter.form},
      {"converted_to", parameter.converted_to ? Json(*parameter.converted_to) : Json()},
      {"converted_like", parameter.converted_like},
      {"version", parameter.version},
  };
}

struct DescribeDefault {
  Json operator()(std::monostate /*none*/) const { return nullptr; }
  Json operator()(float value) const { return RealToJson(value); }
  Json operator()(const std::vector<float>& values) const {
    return DescribeEach(values, RealToJson);
  }
  Json operator()(const auto& value) const { return value; }
};

Json DescribeAttribute(const ops::OpAttrDef& attribute) {
  return {{"name", attribute.name},
          {"type", attribute.type},
          {"is_optional", attribute.option != ops::REQUIRED},
          {"version", attribute.version},
          {"default", std::visit(DescribeDefault(), attribute.default_value)}};
}

Json DescribeStruct(const optiling::TilingDef& data) {
  const auto describe_field = [&](const optiling::TilingDef::Field& field) -> Json {
    return {{"name", field.name},
            {"type", field.is_struct ? DescribeStruct(data.nested(field)) : Json(field.type)},
            {"count", field.count}};
  };
  return {{"name", data.struct_name()}, {"fields", DescribeEach(data.fields(), describe_field)}};
}

void Override(std::deque<ops::OpParamDef>& parameters, const std::deque<ops::OpParamDef>& others) {
  for (ops::OpParamDef& parameter : parameters) {
    for (const ops::OpParamDef& other : others) {
      if (other.name == parameter.name) parameter = other;
    }
  }
}

}  // namespace

Json Describe(ops::OpDef& definition, const arch::Generation& chip) {
  const Json configs =
      DescribeEach(definition.AICore().configs, [](const auto& pair) { return pair.first; });
  for (const char* name : chip.names.configs) {
    const ops::OpAICoreConfig& config = definition.AICore().configs[name];
    Override(definition.defined_inputs, config.defined_inputs);
    Override(definition.defined_outputs, config.defined_outputs);
  }
  for (const size_t index : HostFunctionsOf(definition.defined_type).value_inputs) {
    if (index < definition.defined_inputs.size()) {
      definition.defined_inputs[index].host_reads_value = true;
    }
  }
  Json structs = Json::object();
  for (const auto& [owner, make] : TilingDataClasses()) structs[owner] = DescribeStruct(*make());
  return {{"type", definition.defined_type},
          {"inputs", DescribeEach(definition.defined_inputs, DescribeParameter)},
          {"outputs", DescribeEach(definition.defined_outputs, DescribeParameter)},
          {"attributes", DescribeEach(definition.defined_attributes, DescribeAttribute)},
          {"configs", configs},
          {"tiling_structs", structs}};
}

}  // namespace asctwin::op_host
