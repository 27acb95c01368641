// An aclTensor or an aclScalar as an entry sees it.
#pragma once

#include <optional>
#include <vector>

#include "asctwin/acl/tensors.h"
#include "asctwin/numerics/names.h"
#include "asctwin/tensor/view.h"

namespace asctwin::aclnn {

// It may be anything that aclCreateTensor accepts, which is more than a View can be.
struct Tensor {
  const char* name = "";  // The parameter's, for messages.
  aclDataType type = ACL_DT_UNDEFINED;
  aclFormat format = ACL_FORMAT_ND;
  std::vector<int64_t> extents;
  std::vector<int64_t> strides;
  std::vector<int64_t> storage_extents;
  int64_t offset = 0;
  void* data = nullptr;

  int64_t rank() const { return std::ssize(extents); }
  bool IsEmpty() const;
  bool IsRowMajor() const;

  // Each of these throws InvalidArgument, naming the tensor.
  Dtype RequireDtype(DtypeSet accepted) const;
  void RequireDtypeOf(const Tensor& other) const;
  void RequireRank(int64_t lowest = 0, int64_t highest = kMaxRank) const;
  void RequireShapeOf(const Tensor& other) const;
  void RequirePlainFormat() const;
  Dims Shape() const;
  // A bool is viewed as uint8.
  View AsView() const;
};

// The first throws a Refusal for null.
Tensor Required(const aclTensor* handle, const char* name);
std::optional<Tensor> Optional(const aclTensor* handle, const char* name);
std::optional<View> ViewOf(const std::optional<Tensor>& tensor);

std::optional<Tensor> IfAlive(const aclTensor* handle);
void Replace(const aclTensor* handle, const Tensor& tensor);

// Row-major, unlike a private format such as FRACTAL_NZ.
bool IsPlain(int64_t format);

struct Scalar {
  Dtype dtype = Dtype::kU8;  // uint8 for a bool.
  uint64_t code = 0;
  aclDataType type = ACL_UINT8;
};

std::optional<Scalar> Optional(const aclScalar* handle);

// "float32", "bool" or "type 16".
std::string TypeName(int64_t type);

}  // namespace asctwin::aclnn
