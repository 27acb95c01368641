#include "ops/aclnn/custom/call.h"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "asctwin/numerics/type_codes.h"
#include "asctwin/op_host/types.h"
#include "op_host/runner/json.h"
#include "ops/aclnn/arrays.h"
#include "ops/aclnn/conversion.h"
#include "ops/aclnn/status.h"

namespace asctwin::aclnn {
namespace {

using Arguments = std::span<const asctwin_custom_argument>;

const char* TextOf(const Json& text) { return text.get_ref<const std::string&>().c_str(); }

// One that an older version of the entry lacks has a null value.
asctwin_custom_argument FindArgument(Arguments arguments, std::string_view role,
                                     const Json& parameter) {
  const std::string_view name = TextOf(parameter.at("name"));
  for (const asctwin_custom_argument& argument : arguments) {
    if (argument.role == role && argument.name == name) return argument;
  }
  return {"", name.data(), "", nullptr};
}

template <class Handle>
auto ItemsAt(const void* handle) {
  return ItemsOf(static_cast<const Handle*>(handle));
}

void SetHostValues(CustomOperand& operand, aclDataType type, std::vector<int64_t> extents,
                   std::vector<uint8_t> bytes) {
  Tensor& tensor = operand.tensors.emplace_back();
  tensor.name = operand.name;
  tensor.type = type;
  tensor.strides.assign(extents.size(), 1);
  tensor.extents = std::move(extents);
  operand.host_values = std::move(bytes);
  operand.is_on_host = true;
}

template <class Stored, class Items>
void SetArray(CustomOperand& operand, aclDataType type, const Items& items) {
  const std::vector<Stored> values(items.begin(), items.end());
  const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
  SetHostValues(operand, type, {std::ssize(values)},
                {bytes, bytes + values.size() * sizeof(Stored)});
}

aclDataType ScalarsType(const Json& parameter, const CustomCall& call, aclDataType own) {
  if (const Json& type = parameter.at("converted_to"); !type.is_null()) return type;
  for (const CustomOperand& input : call.inputs) {
    if (parameter.at("converted_like") == input.name && !input.tensors.empty()) {
      return input.tensors[0].type;
    }
  }
  return own;
}

void SetScalars(CustomOperand& operand, const CustomCall& call,
                const std::vector<const aclScalar*>& handles, std::vector<int64_t> extents) {
  Require(!handles.empty(), operand.name, " is an empty list");
  for (const aclScalar* handle : handles) RequireNotNull(handle, operand.name);
  const aclDataType type = ScalarsType(*operand.parameter, call, Optional(handles[0])->type);
  std::vector<uint8_t> bytes;
  for (const aclScalar* handle : handles) {
    const Scalar scalar = *Optional(handle);
    const std::vector<uint8_t> element = Encoded({&scalar.code, scalar.dtype, Dims{1}}, type);
    bytes.insert(bytes.end(), element.begin(), element.end());
  }
  SetHostValues(operand, type, std::move(extents), std::move(bytes));
}

CustomOperand BindOperand(const Json& parameter, const asctwin_custom_argument& argument) {
  CustomOperand operand{&parameter, TextOf(parameter.at("name")), {}, {}, {}};
  if (!operand.Is("is_optional")) RequireNotNull(argument.value, operand.name);
  const std::string_view type = argument.value != nullptr ? argument.type : "";
  if (type == "aclTensor") operand.handles = {static_cast<const aclTensor*>(argument.value)};
  if (type == "aclTensorList") operand.handles = ItemsAt<aclTensorList>(argument.value);
  if (type == "aclIntArray")
    SetArray<int64_t>(operand, ACL_INT64, ItemsAt<aclIntArray>(argument.value));
  if (type == "aclFloatArray")
    SetArray<float>(operand, ACL_FLOAT, ItemsAt<aclFloatArray>(argument.value));
  if (type == "aclBoolArray")
    SetArray<uint8_t>(operand, ACL_BOOL, ItemsAt<aclBoolArray>(argument.value));
  return operand;
}

// After the tensors, since a scalar may take the type of any of them.
void BindScalars(CustomOperand& operand, const CustomCall& call,
                 const asctwin_custom_argument& argument) {
  const std::string_view type = argument.value != nullptr ? argument.type : "";
  if (type == "aclScalar") {
    SetScalars(operand, call, {static_cast<const aclScalar*>(argument.value)}, {});
  } else if (type == "aclScalarList") {
    const auto scalars = ItemsAt<aclScalarList>(argument.value);
    SetScalars(operand, call, scalars, {std::ssize(scalars)});
  }
}

Json AttributeValue(const Json& attribute, const asctwin_custom_argument& argument) {
  const void* value = argument.value;
  if (value == nullptr) {
    if (!attribute.at("is_optional")) RequireNotNull(value, argument.name);
    if (const Json& preset = attribute.at("default"); !preset.is_null()) return preset;
    const Json zeros = {{"str", ""}, {"int", 0}, {"bool", false}, {"float", "0"}};
    return zeros.value(TextOf(attribute.at("type")), Json::array());
  }
  const std::string_view type = argument.type;
  if (type == "char") return static_cast<const char*>(value);
  if (type == "bool") return *static_cast<const bool*>(value);
  if (type == "int64_t") return *static_cast<const int64_t*>(value);
  if (type == "double") return op_host::RealToJson(*static_cast<const double*>(value));
  if (type == "aclIntArray") return ItemsAt<aclIntArray>(value);
  if (type == "aclBoolArray") return ItemsAt<aclBoolArray>(value);
  Json reals = Json::array();
  for (const float real : ItemsAt<aclFloatArray>(value)) reals.push_back(op_host::RealToJson(real));
  return reals;
}

Json DescribeOperands(const std::vector<CustomOperand>& operands) {
  Json described = Json::array();
  for (const CustomOperand& operand : operands) {
    Json words;
    if (operand.is_on_host) {
      std::vector<uint64_t> padded(operand.host_values.size() / sizeof(uint64_t) + 1);
      std::ranges::copy(operand.host_values, reinterpret_cast<uint8_t*>(padded.data()));
      words = padded;
    }
    const char* format = ge::GetFormatName(static_cast<ge::Format>(operand.format));
    Json members = Json::array();
    for (const Tensor& tensor : operand.tensors) {
      members.push_back({{"type_code", tensor.type},
                         {"format", format},
                         {"origin_format", IsPlain(operand.format) ? format : "ND"},
                         {"shape", StoredExtents(tensor)},
                         {"origin_shape", tensor.extents},
                         {"data_words", words}});
    }
    described.push_back(members);
  }
  return described;
}

}  // namespace

CustomCall BindCall(const Json& definition, Arguments arguments) {
  CustomCall call{{}, {}, Json::array()};
  for (const Json& input : definition.at("inputs")) {
    call.inputs.push_back(BindOperand(input, FindArgument(arguments, "input", input)));
  }
  for (const Json& output : definition.at("outputs")) {
    const auto input = std::ranges::find_if(call.inputs, [&](const CustomOperand& operand) {
      return output.at("name") == operand.name;
    });
    const bool is_in_place = input != call.inputs.end();
    if (is_in_place) input->is_in_place = true;
    call.outputs.push_back(
        BindOperand(is_in_place ? *input->parameter : output,
                    FindArgument(arguments, is_in_place ? "input" : "output", output)));
    call.outputs.back().parameter = &output;
    call.outputs.back().is_in_place = is_in_place;
  }
  RefreshTensors(call);
  for (CustomOperand& input : call.inputs) {
    BindScalars(input, call, FindArgument(arguments, "input", *input.parameter));
  }
  for (const Json& attribute : definition.at("attributes")) {
    const Json value = AttributeValue(attribute, FindArgument(arguments, "attribute", attribute));
    call.attributes.push_back({{"type", attribute.at("type")}, {"value", value}});
  }
  return call;
}

void RefreshTensors(CustomCall& call) {
  for (auto* side : {&call.inputs, &call.outputs}) {
    for (CustomOperand& operand : *side) {
      if (operand.is_on_host) continue;
      operand.tensors.clear();
      for (const aclTensor* handle : operand.handles) {
        operand.tensors.push_back(Required(handle, operand.name));
      }
    }
  }
}

Json TilingRequest(const CustomCall& call) {
  return {{"inputs", DescribeOperands(call.inputs)},
          {"outputs", DescribeOperands(call.outputs)},
          {"attributes", call.attributes}};
}

const std::vector<int64_t>& StoredExtents(const Tensor& tensor) {
  return IsPlain(tensor.format) || tensor.storage_extents.empty() ? tensor.extents
                                                                  : tensor.storage_extents;
}

std::vector<uint8_t> Encoded(const ConstView& from, aclDataType type) {
  const std::optional<Dtype> dtype = type == ACL_BOOL ? Dtype::kF64 : DtypeWithCode(type);
  Require(dtype && Bits(*dtype) >= 8, "asctwin cannot convert a value to ", TypeName(type));
  const Buffer converted = Converted(from, *dtype);
  const auto* bytes = reinterpret_cast<const uint8_t*>(converted.data());
  if (type != ACL_BOOL) return {bytes, bytes + converted.bytes()};
  std::vector<uint8_t> flags(from.Count());
  std::transform(reinterpret_cast<const double*>(bytes),
                 reinterpret_cast<const double*>(bytes) + flags.size(), flags.begin(),
                 [](double value) { return value != 0; });
  return flags;
}

}  // namespace asctwin::aclnn
