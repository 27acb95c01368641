#include "ops/aclnn/arguments.h"

#include <algorithm>
#include <cstring>

#include "acl/device.h"
#include "acl/handles.h"
#include "asctwin/device/global_memory.h"
#include "asctwin/numerics/type_codes.h"
#include "ops/aclnn/status.h"

namespace asctwin::aclnn {
namespace {

acl::HandleTable<Tensor> tensors("tensor");
acl::HandleTable<Scalar> scalars("scalar");

// Below this, no product or sum of sizes in bytes overflows.
constexpr double kMostElements = 0x1p56;

std::optional<Dtype> StoredDtype(aclDataType type) {
  return type == ACL_BOOL ? Dtype::kU8 : DtypeWithCode(type);
}

// A view that starts in a device allocation must also end in it.
void RequireInItsAllocation(const Tensor& tensor, const View& view) {
  const auto allocation = device::FindGm(tensor.data);
  if (!allocation) return;
  const View items = view.Storage();
  int64_t begin = reinterpret_cast<uint8_t*>(view.data) - allocation->base;
  int64_t end = begin + ItemBytes(view.dtype);
  for (int axis = 0; axis < items.rank(); ++axis) {
    (items.strides[axis] < 0 ? begin : end) += items.strides[axis] * (items.shape[axis] - 1);
  }
  Require(begin >= 0 && end <= allocation->bytes, tensor.name, " covers bytes [", begin, ", ", end,
          ") of an allocation of ", allocation->bytes);
}

Tensor Describe(std::span<const int64_t> extents, aclDataType type, const int64_t* strides,
                int64_t offset, aclFormat format, const int64_t* storage, uint64_t storage_rank,
                void* data) {
  if (!extents.empty()) RequireNotNull(extents.data(), "viewDims");
  Tensor tensor;
  tensor.type = type;
  tensor.format = format;
  tensor.data = data;
  if (storage != nullptr) tensor.storage_extents.assign(storage, storage + storage_rank);
  tensor.extents.assign(extents.begin(), extents.end());
  tensor.strides.resize(extents.size());
  tensor.offset = offset;
  double count = 1;
  double reach = std::abs(static_cast<double>(offset));
  for (int64_t axis = tensor.rank() - 1, dense = 1; axis >= 0; --axis) {
    Require(extents[axis] >= 0, "extent ", axis, " is ", extents[axis], "; expected 0 or more");
    tensor.strides[axis] = strides != nullptr ? strides[axis] : dense;
    const auto extent = static_cast<double>(std::max<int64_t>(extents[axis], 1));
    count *= extent;
    reach += extent * std::abs(static_cast<double>(tensor.strides[axis]));
    Require(count < kMostElements && reach < kMostElements, "the tensor is too large to address");
    dense *= extents[axis];
  }
  return tensor;
}

template <class T>
aclnnStatus Read(const char* name, const aclTensor* tensor, T Tensor::*field, T* result) {
  return Guarded(name, [&] {
    RequireNotNull(result, "the result");
    *result = Required(tensor, "tensor").*field;
  });
}

aclnnStatus ReadList(const char* name, const aclTensor* tensor, std::vector<int64_t> Tensor::*field,
                     int64_t** values, uint64_t* count) {
  return Guarded(name, [&] {
    RequireNotNull(values, "the result");
    RequireNotNull(count, "the count");
    const std::vector<int64_t> list = Required(tensor, "tensor").*field;
    *values = new int64_t[list.size()];
    std::ranges::copy(list, *values);
    *count = list.size();
  });
}

}  // namespace

std::string TypeName(int64_t type) {
  const std::optional<Dtype> dtype = DtypeWithCode(type);
  return dtype ? Name(*dtype) : type == ACL_BOOL ? "bool" : Concat("type ", type);
}

bool Tensor::IsEmpty() const { return std::ranges::count(extents, 0) > 0; }

bool Tensor::IsRowMajor() const {
  for (int64_t axis = rank() - 1, dense = 1; axis >= 0; dense *= extents[axis--]) {
    if (extents[axis] != 1 && strides[axis] != dense) return IsEmpty();
  }
  return true;
}

bool IsPlain(int64_t format) {
  constexpr int64_t kPlain[] = {ACL_FORMAT_ND, ACL_FORMAT_NCHW,  ACL_FORMAT_NHWC,  ACL_FORMAT_HWCN,
                                ACL_FORMAT_NC, ACL_FORMAT_NDHWC, ACL_FORMAT_NCDHW, ACL_FORMAT_NCL};
  return std::ranges::count(kPlain, format) > 0;
}

Dtype Tensor::RequireDtype(DtypeSet accepted) const {
  const std::optional<Dtype> dtype = DtypeWithCode(type);
  if (dtype && accepted.Has(*dtype)) return *dtype;
  throw InvalidArgument(Concat(name, " is ", TypeName(type), "; expected ", accepted.Describe()));
}

void Tensor::RequireDtypeOf(const Tensor& other) const {
  Require(type == other.type, name, " is ", TypeName(type), "; expected ", TypeName(other.type),
          ", as ", other.name, " is");
}

void Tensor::RequireRank(int64_t lowest, int64_t highest) const {
  Require(rank() >= lowest && rank() <= highest, name, " has rank ", rank(), "; expected ", lowest,
          lowest == highest ? "" : Concat(" to ", highest));
}

void Tensor::RequireShapeOf(const Tensor& other) const {
  Require(extents == other.extents, name, " has shape ", Shape(), "; expected ", other.Shape(),
          ", as ", other.name, " has");
}

void Tensor::RequirePlainFormat() const {
  Require(IsPlain(format), name, " has the private format ", format,
          "; expected ACL_FORMAT_ND or another plain one");
}

Dims Tensor::Shape() const {
  RequireRank();
  return Dims(extents);
}

View Tensor::AsView() const {
  const std::optional<Dtype> dtype = StoredDtype(type);
  Require(dtype.has_value(), name, " is ", TypeName(type), ", which asctwin lacks");
  Require(data != nullptr || IsEmpty(), name, " has no data");
  View view(data, *dtype, Shape());
  if (IsEmpty()) return view;
  const auto in_bytes = [&](int64_t elements) {
    Require(!view.packed || elements % 2 == 0, "the rows of ", name, " must start on whole bytes");
    return view.packed ? elements / 2 : elements * ItemBytes(*dtype);
  };
  Require(!view.packed || strides.back() == 1, "the 4-bit elements of ", name, " must be adjacent");
  view.data += in_bytes(offset);
  for (int axis = 0; axis < rank() - (view.packed ? 1 : 0); ++axis) {
    view.strides[axis] = in_bytes(strides[axis]);
  }
  RequireInItsAllocation(*this, view);
  return view;
}

Tensor Required(const aclTensor* handle, const char* name) {
  RequireNotNull(handle, name);
  Tensor tensor = tensors.Get(const_cast<aclTensor*>(handle));
  tensor.name = name;
  return tensor;
}

std::optional<Tensor> Optional(const aclTensor* handle, const char* name) {
  return handle != nullptr ? std::optional(Required(handle, name)) : std::nullopt;
}

std::optional<View> ViewOf(const std::optional<Tensor>& tensor) {
  return tensor ? std::optional(tensor->AsView()) : std::nullopt;
}

void Replace(const aclTensor* handle, const Tensor& tensor) {
  tensors.Set(const_cast<aclTensor*>(handle), tensor);
}

std::optional<Tensor> IfAlive(const aclTensor* handle) {
  return tensors.Lookup(const_cast<aclTensor*>(handle));
}

std::optional<Scalar> Optional(const aclScalar* handle) {
  if (handle == nullptr) return std::nullopt;
  return scalars.Get(const_cast<aclScalar*>(handle));
}

}  // namespace asctwin::aclnn

using namespace asctwin::aclnn;

aclnnStatus aclnnInit(const char* /*config_path*/) {
  asctwin::acl::ExcuseMissingInit();
  return ACLNN_SUCCESS;
}

aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclTensor* aclCreateTensor(const int64_t* view_dims, uint64_t rank, aclDataType type,
                           const int64_t* strides, int64_t offset, aclFormat format,
                           const int64_t* storage_dims, uint64_t storage_rank, void* data) {
  void* handle = nullptr;
  Guarded(__func__, [&] {
    const Tensor tensor = Describe({view_dims, rank}, type, strides, offset, format, storage_dims,
                                   storage_rank, data);
    handle = tensors.Create(tensor);
  });
  return static_cast<aclTensor*>(handle);
}

aclScalar* aclCreateScalar(void* value, aclDataType type) {
  void* handle = nullptr;
  Guarded(__func__, [&] {
    RequireNotNull(value, "value");
    const auto dtype = StoredDtype(type);
    Require(dtype.has_value(), "the value is ", TypeName(type), ", which asctwin lacks");
    Scalar scalar{.dtype = *dtype, .type = type};
    std::memcpy(&scalar.code, value, ItemBytes(*dtype));
    handle = scalars.Create(scalar);
  });
  return static_cast<aclScalar*>(handle);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) {
  if (tensor == nullptr) return ACLNN_SUCCESS;
  return Guarded(__func__, [&] { tensors.Destroy(const_cast<aclTensor*>(tensor)); });
}

aclnnStatus aclDestroyScalar(const aclScalar* scalar) {
  if (scalar == nullptr) return ACLNN_SUCCESS;
  return Guarded(__func__, [&] { scalars.Destroy(const_cast<aclScalar*>(scalar)); });
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* view_dims, uint64_t rank,
                          aclDataType type, const int64_t* strides, int64_t offset,
                          aclFormat format, const int64_t* storage_dims, uint64_t storage_rank,
                          void* data) {
  return Guarded(__func__, [&] {
    RequireNotNull(tensor, "tensor");
    Replace(tensor, Describe({view_dims, rank}, type, strides, offset, format, storage_dims,
                             storage_rank, data));
  });
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* data) {
  return Guarded(__func__, [&] {
    Tensor moved = Required(tensor, "tensor");
    moved.data = data;
    Replace(tensor, moved);
  });
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** extents, uint64_t* rank) {
  return ReadList(__func__, tensor, &Tensor::extents, extents, rank);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** extents, uint64_t* rank) {
  return ReadList(__func__, tensor, &Tensor::storage_extents, extents, rank);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank) {
  return ReadList(__func__, tensor, &Tensor::strides, strides, rank);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return Read(__func__, tensor, &Tensor::offset, offset);
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return Read(__func__, tensor, &Tensor::format, format);
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type) {
  return Read(__func__, tensor, &Tensor::type, type);
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** data) {
  return Read(__func__, tensor, &Tensor::data, data);
}
