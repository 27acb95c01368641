#include "op_host/runner/request.h"

#include <cstring>
#include <string>
#include <string_view>

#include "asctwin/base/error.h"

namespace asctwin::op_host {
namespace {

// Zeros follow the copy. They end a string, and let a bool be read as a wider integer.
template <class Elements>
std::shared_ptr<void> PaddedCopy(const Elements& elements) {
  const size_t bytes = elements.size() * sizeof(elements[0]);
  const auto words = std::make_shared<std::vector<uint64_t>>(bytes / sizeof(uint64_t) + 2);
  if (bytes != 0) std::memcpy(words->data(), elements.data(), bytes);
  return {words, words->data()};
}

gert::Shape ReadShape(const Json& extents) {
  gert::Shape shape;
  for (const Json& extent : extents) shape.AppendDim(extent.get<int64_t>());
  return shape;
}

ge::Format ReadFormat(const Json& text) {
  const auto name = text.get<std::string>();
  const ge::Format format = ge::TypeUtils::SerialStringToFormat(name);
  if (format == ge::FORMAT_RESERVED) throw InvalidArgument(Concat("no format is named ", name));
  return format;
}

Operands ReadOperands(const Json& parameters, Request& request) {
  Operands operands;
  for (const Json& members : parameters) {
    operands.parameters.emplace_back(operands.tensors.size(), members.size());
    for (const Json& member : members) {
      gert::Tensor& tensor = operands.tensors.emplace_back();
      tensor.SetDataType(member.at("type_code").get<ge::DataType>());
      tensor.SetStorageFormat(ReadFormat(member.at("format")));
      tensor.SetOriginFormat(ReadFormat(member.at("origin_format")));
      tensor.MutableStorageShape() = ReadShape(member.at("shape"));
      tensor.MutableOriginShape() = ReadShape(member.at("origin_shape"));
      for (const Json& stride : member.value("strides", Json::array())) {
        tensor.MutableViewStrides().AppendStride(stride.get<int64_t>());
      }
      if (const Json& words = member.at("data_words"); !words.is_null()) {
        request.tensor_data.push_back(PaddedCopy(words.get<std::vector<uint64_t>>()));
        tensor.SetHostData(request.tensor_data.back().get());
      }
    }
  }
  return operands;
}

std::shared_ptr<void> ReadElements(std::string_view type, const Json& values) {
  if (type == "int") return PaddedCopy(values.get<std::vector<int64_t>>());
  if (type == "bool") {
    const auto flags = values.get<std::vector<bool>>();
    return PaddedCopy(std::vector<uint8_t>(flags.begin(), flags.end()));
  }
  std::vector<float> reals;
  for (const Json& value : values) reals.push_back(static_cast<float>(RealFromJson(value)));
  return PaddedCopy(reals);
}

// `type` is as in OpAttrDef.
std::shared_ptr<void> ReadAttribute(std::string_view type, const Json& value) {
  constexpr std::string_view kList = "list_";
  if (type == "str") return PaddedCopy(value.get<std::string>());
  if (!type.starts_with(kList)) return ReadElements(type, Json::array({value}));
  type.remove_prefix(kList.size());
  if (!type.starts_with(kList)) {
    return std::make_shared<gert::ContinuousVector>(ReadElements(type, value), value.size());
  }
  type.remove_prefix(kList.size());
  std::vector<gert::ContinuousVector> rows;
  for (const Json& row : value) rows.emplace_back(ReadElements(type, row), row.size());
  return std::make_shared<gert::ContinuousVectorVector>(std::move(rows));
}

}  // namespace

arch::Card ReadCard(const Json& call) {
  return {&arch::GenerationOf(call.at("npu_arch").get<int>()), call.at("part_index").get<int>()};
}

Request ReadRequest(const Json& call) {
  Request request;
  call.at("cores").get_to(request.platform.cores);
  call.at("ub_bytes").get_to(request.platform.ub_bytes);
  request.node.is_deterministic = call.value("deterministic", false);
  request.node.inputs = ReadOperands(call.at("inputs"), request);
  request.node.outputs = ReadOperands(call.at("outputs"), request);
  for (const Json& attribute : call.at("attributes")) {
    request.node.attributes.Append(
        ReadAttribute(attribute.at("type").get<std::string>(), attribute.at("value")));
  }
  return request;
}

}  // namespace asctwin::op_host
