// Matrices, the reference's layouts as formulas, and direct ways into a cube core's memories.
#pragma once

#include <cstring>
#include <functional>
#include <random>

#include "c_api/asc_simd.h"
#include "checks/verdict.h"

namespace asctwin::testing {

using AscendC::TPosition;

inline constexpr int k950 = 3510;
inline constexpr int k910b = 2201;

inline launch::Outcome RunOn(int chip, FunctionRef<void()> kernel,
                             device::CoreGroup group = {1, 0}) {
  const launch::Build build{.checked = true, .npu_arch = chip};
  device::LaunchOptions options = build.Options();
  options.group = group;
  return launch::Run(build, options, kernel);
}

inline void ExpectClean(int chip, FunctionRef<void()> kernel, device::CoreGroup group = {1, 0}) {
  EXPECT_EQ(RunOn(chip, kernel, group).report, "");
}

inline void Settle() { AscendC::PipeBarrier<PIPE_ALL>(); }

// Calls a function of the C API and waits, by its `_sync` form if `synced` is true.
#define CALL_AND_WAIT(name, ...) (synced ? name##_sync(__VA_ARGS__) : (name(__VA_ARGS__), Settle()))

constexpr int Up(int value, int multiple) { return (value + multiple - 1) / multiple * multiple; }

inline int Between(std::mt19937& random, int lowest, int highest) {
  return lowest + static_cast<int>(random() % (highest - lowest + 1));
}

// A tensor from `offset` to the end of its memory, or of the smaller chip's.
template <class T>
AscendC::LocalTensor<T> In(TPosition position, uint32_t offset = 0) {
  const int64_t bytes = std::min<int64_t>(arch::kAscend910b.BytesOf(SpaceAt(position)), 64 << 10);
  return {position, offset, static_cast<uint32_t>((bytes - offset) * 8 / kElementBits<T>)};
}

// Where an element lies, in elements.
using Layout = std::function<int(int row, int column)>;

inline Layout Nd(int pitch) {
  return [=](int row, int column) { return row * pitch + column; };
}
inline Layout Dn(int pitch) {
  return [=](int row, int column) { return column * pitch + row; };
}
inline Layout Nz(int rows, int width) {
  return
      [=](int row, int column) { return (column / width * rows + row) * width + column % width; };
}
inline Layout Zn(int columns, int width) {
  return [=](int row, int column) { return Nz(columns, width)(column, row); };
}
inline Layout Zz(int columns, int width) {
  return [=](int row, int column) {
    return row / 16 * 16 * columns + Nz(16, width)(row % 16, column);
  };
}
inline Layout LayoutOfA(int chip, int rows, int columns, int width) {
  return chip == k950 ? Nz(Up(rows, 16), width) : Zz(Up(columns, width), width);
}

// The kernel's hooks do not see what these do.
class Matrix {
 public:
  template <class Value>
  Matrix(int rows, int columns, Value value) : rows_(rows), columns_(columns) {
    const Unseen unseen;
    for (int index = 0; index < rows * columns; ++index)
      values_.push_back(value(index / columns, index % columns));
  }

  static Matrix Random(std::mt19937& random, int rows, int columns, int lowest = -7,
                       int highest = 7) {
    return {rows, columns, [&](int, int) { return Between(random, lowest, highest); }};
  }

  static Matrix Read(const void* start, Dtype dtype, int rows, int columns, const Layout& layout) {
    return {rows, columns, [&](int row, int column) {
              const int64_t bit = int64_t{layout(row, column)} * Bits(dtype);
              uint64_t code = 0;
              std::memcpy(&code, static_cast<const uint8_t*>(start) + bit / 8, ItemBytes(dtype));
              return std::bit_cast<double>(Convert(code >> bit % 8 & CodeMask(dtype), dtype,
                                                   Dtype::kF64, Rounding::kRint, Saturation::kOff));
            }};
  }

  // In a local memory, the bytes then count as written.
  void Write(void* start, Dtype dtype, const Layout& layout) const {
    const Unseen unseen;
    for (int index = 0; index < rows_ * columns_; ++index) {
      const int64_t bit = int64_t{layout(index / columns_, index % columns_)} * Bits(dtype);
      uint8_t* const item = static_cast<uint8_t*>(start) + bit / 8;
      uint64_t code =
          Convert(std::bit_cast<uint64_t>(values_[index]), Dtype::kF64, dtype,
                  dtype == Dtype::kHif8 ? Rounding::kRound : Rounding::kRint, Saturation::kOff);
      if (Bits(dtype) == 4) code = (*item & 0xF0 >> bit % 8) | code << bit % 8;
      std::memcpy(item, &code, ItemBytes(dtype));
      if (device::current_core != nullptr && device::HomeOf({item}) != arch::Space::kGm) {
        std::memset(device::LocalShadow(item), 0, ItemBytes(dtype));
      }
    }
  }

  template <class Tensor>
  void Put(const Tensor& tensor, const Layout& layout) const {
    Write(tensor.data(), kDtypeOf<std::remove_pointer_t<decltype(tensor.data())>>, layout);
  }

  template <class Tensor>
  ::testing::AssertionResult IsIn(const Tensor& tensor, const Layout& layout) const {
    const Unseen unseen;
    const Dtype dtype = kDtypeOf<std::remove_pointer_t<decltype(tensor.data())>>;
    const Matrix actual = Read(tensor.data(), dtype, rows_, columns_, layout);
    const auto [wanted, found] = std::ranges::mismatch(values_, actual.values_);
    if (wanted == values_.end()) return ::testing::AssertionSuccess();
    const int64_t index = wanted - values_.begin();
    return ::testing::AssertionFailure()
           << "row " << index / columns_ << ", column " << index % columns_ << " of " << rows_
           << " by " << columns_ << " " << Name(dtype) << " is " << *found << ", not " << *wanted;
  }

  // Zero outside the matrix.
  double operator()(int row, int column) const {
    const bool inside = row >= 0 && row < rows_ && column >= 0 && column < columns_;
    return inside ? values_[row * columns_ + column] : 0;
  }

  Matrix Part(int first_row, int rows, int first_column, int columns) const {
    return {rows, columns,
            [&](int row, int column) { return (*this)(first_row + row, first_column + column); }};
  }

  Matrix operator*(const Matrix& right) const {
    return {rows_, right.columns_, [&](int row, int column) {
              double sum = 0;
              for (int k = 0; k < columns_; ++k) sum += (*this)(row, k) * right(k, column);
              return sum;
            }};
  }

 private:
  class Unseen {
   public:
    Unseen() {
      if (device::current_core != nullptr)
        depth_.emplace(device::CurrentCore(), device::kLibraryDepth);
    }

   private:
    std::optional<device::ScopedApiDepth> depth_;
  };

  int rows_;
  int columns_;
  std::vector<double> values_;
};

}  // namespace asctwin::testing
