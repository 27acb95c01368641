#include "op_host/runner/request.h"

#include <string>

#include "asctwin/base/error.h"

namespace asctwin::op_host {
namespace {

// A request is a sequence of 64-bit integers and of byte strings, each led by its length.
int64_t ReadInteger(std::istream& in) {
  int64_t value = 0;
  in.read(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

// Zeros follow the bytes. They end a string, and let a bool be read as a wider integer.
std::shared_ptr<void> ReadBytes(std::istream& in) {
  const int64_t size = ReadInteger(in);
  const auto bytes = std::make_shared<std::vector<char>>(size + sizeof(int64_t));
  in.read(bytes->data(), size);
  return {bytes, bytes->data()};
}

gert::Shape ReadShape(std::istream& in) {
  gert::Shape shape;
  for (int64_t rank = ReadInteger(in); rank > 0; --rank) shape.AppendDim(ReadInteger(in));
  return shape;
}

ge::Format ReadFormat(std::istream& in) {
  const std::string name = static_cast<const char*>(ReadBytes(in).get());
  const ge::Format format = ge::TypeUtils::SerialStringToFormat(name);
  if (format == ge::FORMAT_RESERVED) throw InvalidArgument(Concat("no format is named ", name));
  return format;
}

Operands ReadOperands(std::istream& in, Request& request) {
  Operands operands;
  for (int64_t parameters = ReadInteger(in); parameters > 0; --parameters) {
    const int64_t count = ReadInteger(in);
    operands.parameters.emplace_back(operands.tensors.size(), count);
    for (int64_t i = 0; i < count; ++i) {
      gert::Tensor& tensor = operands.tensors.emplace_back();
      tensor.SetDataType(static_cast<ge::DataType>(ReadInteger(in)));
      tensor.SetStorageFormat(ReadFormat(in));
      tensor.SetOriginFormat(ReadFormat(in));
      tensor.MutableStorageShape() = ReadShape(in);
      tensor.MutableOriginShape() = ReadShape(in);
      if (ReadInteger(in) != 0) {
        tensor.SetHostData(request.tensor_data.emplace_back(ReadBytes(in)).get());
      }
    }
  }
  return operands;
}

gert::ContinuousVector ReadList(std::istream& in) {
  const int64_t size = ReadInteger(in);
  return {ReadBytes(in), static_cast<size_t>(size)};
}

// Led by how deeply its lists nest.
std::shared_ptr<void> ReadAttribute(std::istream& in) {
  const int64_t depth = ReadInteger(in);
  if (depth == 0) return ReadBytes(in);
  if (depth == 1) return std::make_shared<gert::ContinuousVector>(ReadList(in));
  std::vector<gert::ContinuousVector> rows;
  for (int64_t count = ReadInteger(in); count > 0; --count) rows.push_back(ReadList(in));
  return std::make_shared<gert::ContinuousVectorVector>(std::move(rows));
}

}  // namespace

Request ReadRequest(std::istream& in) {
  in.exceptions(std::ios::failbit);
  Request request;
  request.platform.cores = ReadInteger(in);
  request.platform.ub_bytes = ReadInteger(in);
  request.node.inputs = ReadOperands(in, request);
  request.node.outputs = ReadOperands(in, request);
  for (int64_t count = ReadInteger(in); count > 0; --count) {
    request.node.attributes.Append(ReadAttribute(in));
  }
  return request;
}

}  // namespace asctwin::op_host
