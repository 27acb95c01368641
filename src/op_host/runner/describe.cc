#include "op_host/runner/describe.h"

#include "asctwin/op_host/tiling_data.h"
#include "op_host/runner/json.h"

namespace asctwin::op_host {
namespace {

using json::Array;
using json::Object;
using json::Value;

std::string DescribeParameter(const ops::OpParamDef& parameter) {
  return Object({
      {"name", Value(parameter.name)},
      {"is_optional", Value(parameter.option == ops::OPTIONAL)},
      {"is_list", Value(parameter.option == ops::DYNAMIC)},
      {"type_codes", Array(parameter.types, [](int code) { return Value(code); })},
      {"types_are_free", Value(parameter.types_are_free)},
      {"type_follows", Value(parameter.type_follows)},
      {"shape_follows", Value(parameter.shape_follows)},
      {"host_reads_value", Value(parameter.host_reads_value)},
      {"kernel_sets_shape", Value(parameter.kernel_sets_shape)},
      {"initial_value", parameter.initial_value ? Value(*parameter.initial_value) : "null"},
  });
}

std::string DescribeAttribute(const ops::OpAttrDef& attribute) {
  const auto format = [](const auto& value) { return Value(value); };
  return Object({{"name", Value(attribute.name)},
                 {"type", Value(attribute.type)},
                 {"is_optional", Value(attribute.option != ops::REQUIRED)},
                 {"default", std::visit(format, attribute.default_value)}});
}

std::string DescribeStruct(const optiling::TilingDef& data) {
  const auto describe_field = [&](const optiling::TilingDef::Field& field) {
    return Object(
        {{"name", Value(field.name)},
         {"type", field.is_struct ? DescribeStruct(data.nested(field)) : Value(field.type)},
         {"count", Value(field.count)}});
  };
  return Object(
      {{"name", Value(data.struct_name())}, {"fields", Array(data.fields(), describe_field)}});
}

void Override(std::deque<ops::OpParamDef>& parameters, const std::deque<ops::OpParamDef>& others) {
  for (ops::OpParamDef& parameter : parameters) {
    for (const ops::OpParamDef& other : others) {
      if (other.name == parameter.name) parameter = other;
    }
  }
}

}  // namespace

std::string Describe(ops::OpDef& definition) {
  Override(definition.defined_inputs, definition.AICore().ascend950.defined_inputs);
  Override(definition.defined_outputs, definition.AICore().ascend950.defined_outputs);
  for (const size_t index : HostFunctionsOf(definition.defined_type).value_inputs) {
    if (index < definition.defined_inputs.size()) {
      definition.defined_inputs[index].host_reads_value = true;
    }
  }
  const auto describe_class = [](const auto& entry) {
    return Object({{"owner", Value(entry.first)}, {"struct", DescribeStruct(*entry.second())}});
  };
  return Object({{"type", Value(definition.defined_type)},
                 {"inputs", Array(definition.defined_inputs, DescribeParameter)},
                 {"outputs", Array(definition.defined_outputs, DescribeParameter)},
                 {"attributes", Array(definition.defined_attributes, DescribeAttribute)},
                 {"tiling_classes", Array(TilingDataClasses(), describe_class)}});
}

}  // namespace asctwin::op_host
