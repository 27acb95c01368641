// Shapes and strides.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <optional>
#include <span>

namespace asctwin {

inline constexpr int kMaxRank = 8;

// One number per axis. Growing past kMaxRank throws InvalidArgument.
class Dims {
 public:
  Dims() = default;
  Dims(std::initializer_list<int64_t> values) : Dims(std::span(values.begin(), values.size())) {}
  explicit Dims(std::span<const int64_t> values) {
    for (const int64_t value : values) Append(value);
  }
  static Dims Filled(int rank, int64_t value) {
    Dims dims;
    for (int axis = 0; axis < rank; ++axis) dims.Append(value);
    return dims;
  }

  void Append(int64_t value) {
    if (rank_ == kMaxRank) ThrowRankError();
    values_[rank_++] = value;
  }
  // The first `rank` axes.
  Dims Leading(int rank) const { return Dims(std::span(begin(), rank)); }

  int rank() const { return rank_; }
  int64_t& operator[](int axis) { return values_[axis]; }
  int64_t operator[](int axis) const { return values_[axis]; }
  int64_t& back() { return values_[rank_ - 1]; }
  int64_t back() const { return values_[rank_ - 1]; }
  const int64_t* begin() const { return values_.data(); }
  const int64_t* end() const { return values_.data() + rank_; }

  // The product of the axes from `first` on.
  int64_t Count(int first = 0) const {
    int64_t count = 1;
    for (int axis = first; axis < rank_; ++axis) count *= values_[axis];
    return count;
  }

  friend bool operator==(const Dims& a, const Dims& b) { return std::ranges::equal(a, b); }

 private:
  [[noreturn]] static void ThrowRankError();

  std::array<int64_t, kMaxRank> values_{};
  int rank_ = 0;
};

// As NumPy prints a shape: (2, 3).
std::ostream& operator<<(std::ostream& stream, const Dims& dims);

// Row-major strides, in units where one element is `item`.
Dims DenseStrides(const Dims& shape, int64_t item);

// NumPy's broadcasting rule. Empty if the shapes do not agree.
std::optional<Dims> BroadcastShapes(const Dims& a, const Dims& b);

}  // namespace asctwin
