// Reads an operator's list input. In GM it is 64-bit words: the byte offset of the pointers; for
// each tensor, its rank and index as two 32-bit halves, then its shape; then the pointers.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/memory/tensors.h"
#include "asctwin/device/argument_limits.h"

namespace AscendC {
inline namespace ASCTWIN_ABI {

template <class T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
  T* GetDataPtr() const { return data_; }

  GlobalTensor<T> GetDataObj() const {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint32_t rank_ = 0;
  uint32_t index_ = 0;
  uint64_t* shape_ = nullptr;
  T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  static constexpr uint32_t kUnchecked = 0xFFFFFFFF;

  ListTensorDesc() = default;
  ASCTWIN_API ListTensorDesc(void* list, uint32_t bytes = kUnchecked, uint32_t count = kUnchecked) {
    ASCTWIN_ENTER();
    Init(list, bytes, count);
  }

  // `bytes` and `count`, where given, are checked against the list.
  ASCTWIN_API void Init(void* list, uint32_t bytes = kUnchecked, uint32_t count = kUnchecked) {
    ASCTWIN_ENTER();
    words_.SetGlobalBuffer(static_cast<uint64_t*>(list));
    first_pointer_ = words_.GetValue(0) / sizeof(uint64_t);
    count_ = 0;
    for (uint64_t word = 1; word < first_pointer_; word = NextDescriptor(word)) ++count_;
    if (count != kUnchecked)
      asctwin::RequireInRange("ListTensorDesc: shapeSize", count, count_, count_);
    asctwin::RequireInRange("ListTensorDesc: length", bytes,
                            (first_pointer_ + count_) * sizeof(uint64_t), kUnchecked);
  }

  uint32_t GetSize() const { return count_; }

  template <class T>
  ASCTWIN_API T* GetDataPtr(uint32_t index) const {
    ASCTWIN_ENTER();
    return reinterpret_cast<T*>(words_.GetValue(first_pointer_ + index));
  }

  template <class T>
  ASCTWIN_API void GetDesc(TensorDesc<T>& tensor, uint32_t index) const {
    ASCTWIN_ENTER();
    asctwin::RequireInRange("GetDesc: the index", index, 0, int64_t{count_} - 1);
    if (tensor.shape_ == nullptr) {
      asctwin::device::Fail(asctwin::device::Fault::kInvalidArgument,
                            "GetDesc needs room for the shape; call SetShapeAddr first");
    }
    uint64_t word = 1;
    for (uint32_t skipped = 0; skipped < index; ++skipped) word = NextDescriptor(word);
    tensor.rank_ = static_cast<uint32_t>(words_.GetValue(word));
    tensor.index_ = words_.GetValue(word) >> 32;
    tensor.data_ = GetDataPtr<T>(index);
    for (uint32_t axis = 0; axis < tensor.rank_; ++axis) {
      tensor.shape_[axis] = words_.GetValue(word + 1 + axis);
    }
  }

 private:
  ASCTWIN_INLINE uint64_t NextDescriptor(uint64_t word) const {
    return word + 1 + static_cast<uint32_t>(words_.GetValue(word));
  }

  GlobalTensor<uint64_t> words_;
  uint64_t first_pointer_ = 0;
  uint32_t count_ = 0;
};

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
