// An operator's attributes, in the order of its definition.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "asctwin/op_host/types.h"

namespace gert {

class ContinuousVector {
 public:
  ContinuousVector(std::shared_ptr<void> data, size_t size) : data_(std::move(data)), size_(size) {}

  size_t GetSize() const { return size_; }
  size_t GetCapacity() const { return size_; }
  const void* GetData() const { return data_.get(); }

 private:
  std::shared_ptr<void> data_;
  size_t size_;
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
 public:
  using ContinuousVector::ContinuousVector;
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

class ContinuousVectorVector {
 public:
  explicit ContinuousVectorVector(std::vector<ContinuousVector> rows) : rows_(std::move(rows)) {}

  size_t GetSize() const { return rows_.size(); }
  const ContinuousVector* Get(size_t index) const {
    return index < rows_.size() ? &rows_[index] : nullptr;
  }

 private:
  std::vector<ContinuousVector> rows_;
};

// Each getter gives null for an index past the end.
class RuntimeAttrs {
 public:
  size_t GetAttrNum() const { return values_.size(); }

  template <class T>
  const T* GetAttrPointer(size_t index) const {
    return index < values_.size() ? static_cast<const T*>(values_[index].get()) : nullptr;
  }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const ContinuousVectorVector* GetListListInt(size_t index) const {
    return GetAttrPointer<ContinuousVectorVector>(index);
  }

  // asctwin's own.
  void Append(std::shared_ptr<void> value) { values_.push_back(std::move(value)); }

 private:
  std::vector<std::shared_ptr<void>> values_;
};

}  // namespace gert
