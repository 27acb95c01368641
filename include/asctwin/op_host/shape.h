// Shapes and strides, as tiling code and shape inference see them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>

namespace asctwin::op_host {

// One number per dimension.
class PerDimension {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  PerDimension() = default;
  PerDimension(std::initializer_list<int64_t> values) {
    if (values.size() > kMaxDimNum) return;
    for (const int64_t value : values) Append(value);
  }

  size_t GetDimNum() const { return count_; }
  void SetDimNum(size_t count) { count_ = count; }
  const int64_t& operator[](size_t index) const { return values_[index]; }
  int64_t& operator[](size_t index) { return values_[index]; }
  bool operator==(const PerDimension& other) const {
    return count_ == other.count_ && std::equal(values_, values_ + count_, other.values_);
  }

 protected:
  int64_t Get(size_t index) const { return index < kMaxDimNum ? values_[index] : kInvalidDimValue; }
  void Set(size_t index, int64_t value) {
    if (index >= kMaxDimNum) return;
    values_[index] = value;
    count_ = std::max(count_, index + 1);
  }
  void Append(int64_t value) { Set(count_, value); }

 private:
  size_t count_ = 0;
  int64_t values_[kMaxDimNum] = {};
};

}  // namespace asctwin::op_host

namespace gert {

class Shape : public asctwin::op_host::PerDimension {
 public:
  Shape() = default;
  Shape(const std::initializer_list<int64_t>& dims) : PerDimension(dims) {}

  int64_t GetDim(size_t index) const { return Get(index); }
  void SetDim(size_t index, int64_t dim) { Set(index, dim); }
  Shape& AppendDim(int64_t dim) {
    Append(dim);
    return *this;
  }
  bool IsScalar() const { return GetDimNum() == 0; }
  void SetScalar() { SetDimNum(0); }

  // The number of elements, or kInvalidDimValue if that overflows.
  int64_t GetShapeSize() const {
    int64_t size = 1;
    for (size_t i = 0; i < GetDimNum(); ++i) {
      if (__builtin_mul_overflow(size, Get(i), &size)) return kInvalidDimValue;
    }
    return size;
  }
};

class Stride : public asctwin::op_host::PerDimension {
 public:
  Stride() = default;
  Stride(const std::initializer_list<int64_t>& strides) : PerDimension(strides) {}

  int64_t GetStride(size_t index) const { return Get(index); }
  void SetStride(size_t index, int64_t stride) { Set(index, stride); }
  Stride& AppendStride(int64_t stride) {
    Append(stride);
    return *this;
  }
};

class StorageShape {
 public:
  StorageShape() = default;
  StorageShape(const std::initializer_list<int64_t>& origin,
               const std::initializer_list<int64_t>& storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetShape() const { return origin_; }
  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableShape() { return origin_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }
  bool operator==(const StorageShape& other) const = default;

 private:
  Shape origin_;
  Shape storage_;
};

template <class T>
class Range {
 public:
  Range() = default;
  Range(T* min, T* max) : min_(min), max_(max) {}

  const T* GetMin() const { return min_; }
  const T* GetMax() const { return max_; }
  T* GetMin() { return min_; }
  T* GetMax() { return max_; }
  void SetMin(T* min) { min_ = min; }
  void SetMax(T* max) { max_ = max; }

 private:
  T* min_ = nullptr;
  T* max_ = nullptr;
};

}  // namespace gert
