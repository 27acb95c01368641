// The arguments of a generated entry, matched with its operator's definition.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "asctwin/ops/custom_entry.h"
#include "ops/aclnn/arguments.h"
#include "ops/aclnn/custom/package.h"

namespace asctwin::aclnn {

// One input or output.
struct CustomOperand {
  const Json* parameter;  // In the definition, which outlives every call.
  const char* name;
  std::vector<const aclTensor*> handles;
  // None if it is omitted. An array or a scalar is one tensor, whose elements are `host_values`.
  std::vector<Tensor> tensors;
  std::vector<uint8_t> host_values;
  bool is_on_host = false;
  bool is_in_place = false;        // An output with an input's name, or that input.
  int64_t format = ACL_FORMAT_ND;  // As the tiling and the kernel see it.

  bool Is(const char* flag) const { return parameter->at(flag); }
};

struct CustomCall {
  std::vector<CustomOperand> inputs;
  std::vector<CustomOperand> outputs;
  Json attributes;  // As the tiling's request has them.
};

// Copies all that the caller may free after phase one. Throws if a required argument is null.
CustomCall BindCall(const Json& definition, std::span<const asctwin_custom_argument> arguments);

// Reads the tensors behind the handles again.
void RefreshTensors(CustomCall& call);

// The part of the tiling's request that describes the call.
Json TilingRequest(const CustomCall& call);

// Of a private format, the storage's. Otherwise the view's.
const std::vector<int64_t>& StoredExtents(const Tensor& tensor);

// The elements of `from` as that type.
std::vector<uint8_t> Encoded(const ConstView& from, aclDataType type);

}  // namespace asctwin::aclnn
