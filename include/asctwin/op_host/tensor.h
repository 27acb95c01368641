// What host code knows of one input or output.
#pragma once

#include <cstddef>
#include <cstdint>

#include "asctwin/op_host/shape.h"
#include "asctwin/op_host/types.h"

namespace gert {

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

struct TensorPlacementUtils {
  static bool IsOnDevice(TensorPlacement place) {
    return place == kOnDeviceHbm || place == kOnDeviceP2p;
  }
  static bool IsOnHost(TensorPlacement place) { return place == kOnHost || place == kFollowing; }
};

class StorageFormat {
 public:
  StorageFormat() = default;
  StorageFormat(ge::Format origin, ge::Format storage) : origin_(origin), storage_(storage) {}

  ge::Format GetOriginFormat() const { return origin_; }
  ge::Format GetStorageFormat() const { return storage_; }
  bool operator==(const StorageFormat& other) const = default;

 private:
  ge::Format origin_ = ge::FORMAT_ND;
  ge::Format storage_ = ge::FORMAT_ND;
};

class CompileTimeTensorDesc {
 public:
  ge::DataType GetDataType() const { return type_; }
  const StorageFormat& GetFormat() const { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
  void SetDataType(ge::DataType type) { type_ = type; }
  void SetOriginFormat(ge::Format format) { format_ = {format, GetStorageFormat()}; }
  void SetStorageFormat(ge::Format format) { format_ = {GetOriginFormat(), format}; }

 private:
  ge::DataType type_ = ge::DT_UNDEFINED;
  StorageFormat format_;
};

// Only an input that the operator declares as a value dependency has data on the host.
class Tensor : public CompileTimeTensorDesc {
 public:
  const StorageShape& GetShape() const { return shape_; }
  StorageShape& GetShape() { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), GetDataType()); }
  TensorPlacement GetPlacement() const { return data_ == nullptr ? kOnDeviceHbm : kOnHost; }

  const void* GetAddr() const { return data_; }
  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(data_);
  }
  // asctwin's own.
  void SetHostData(const void* data) { data_ = data; }
  // asctwin's own. A dense tensor has no strides.
  Stride& MutableViewStrides() { return view_strides_; }
  // asctwin's own. Null for a dense tensor, or for none.
  static const Stride* ViewStridesOf(const Tensor* tensor) {
    const bool is_view = tensor != nullptr && tensor->view_strides_.GetDimNum() != 0;
    return is_view ? &tensor->view_strides_ : nullptr;
  }

 private:
  StorageShape shape_;
  Stride view_strides_;
  const void* data_ = nullptr;
};

using TensorRange = Range<Tensor>;

}  // namespace gert
