// Floats that remember whether they came from uninitialized bytes, and matrices of them in UB.
#pragma once

#include <bit>
#include <cstring>

#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/base/arithmetic.h"
#include "asctwin/device/fault.h"
#include "asctwin/numerics/convert.h"
#include "device/vector/walk.h"

namespace asctwin::vec {

struct Tracked {
  Tracked(float number = 0, bool tainted = false) : value(number), poisoned(tainted) {}

  friend Tracked operator+(Tracked a, Tracked b) {
    return {a.value + b.value, a.poisoned || b.poisoned};
  }
  friend Tracked operator-(Tracked a, Tracked b) {
    return {a.value - b.value, a.poisoned || b.poisoned};
  }
  friend Tracked operator*(Tracked a, Tracked b) {
    return {a.value * b.value, a.poisoned || b.poisoned};
  }
  friend Tracked operator/(Tracked a, Tracked b) {
    return {a.value / b.value, a.poisoned || b.poisoned};
  }

  float value;
  bool poisoned;
};

inline Tracked Square(Tracked x) { return x * x; }

// The sum of term(first) to term(first + count - 1), neighbours first.
template <class Term>
Tracked TreeSum(int64_t count, const Term& term, int64_t first = 0) {
  if (count <= 1) return count == 0 ? Tracked() : term(first);
  const int64_t half = std::bit_floor(static_cast<uint64_t>(count - 1));
  return TreeSum(half, term, first) + TreeSum(count - half, term, first + half);
}

// Making one declares the access, unless the array is absent. Its elements may be of any type, and
// pass through float. Those of four bits lie two to a byte.
class TrackedMatrix {
 public:
  TrackedMatrix(device::AccessKind kind, const Array& array, int64_t rows, int64_t columns,
                int64_t pitch)
      : dtype_(array.dtype),
        bits_(Bits(array.dtype)),
        width_(ItemBytes(array.dtype)),
        pitch_(pitch),
        data_(!array.present ? nullptr
                             : Touch(kind, array.start, 0, CeilDiv(columns * bits_, 8), width_,
                                     rows, pitch * bits_ / 8)) {
    if (pitch * bits_ % 8 != 0 && rows > 1)
      device::Fail(device::Fault::kInvalidArgument,
                   "rows of %ld 4-bit values do not start on bytes", pitch);
  }
  TrackedMatrix(device::AccessKind kind, const Array& array, int64_t rows, int64_t columns)
      : TrackedMatrix(kind, array, rows, columns, columns) {}
  TrackedMatrix(device::AccessKind kind, const Array& array, const Rows& shape)
      : TrackedMatrix(kind, array, shape.count, shape.written, shape.pitch) {}

  bool present() const { return data_ != nullptr; }

  Tracked Get(int64_t row, int64_t column = 0) const {
    uint64_t code = 0;
    std::memcpy(&code, At(row, column), width_);
    if (bits_ == 4) code = code >> NibbleShift(column) & 0xF;
    if (dtype_ != Dtype::kF32)
      code = Convert(code, dtype_, Dtype::kF32, Rounding::kRint, Saturation::kOff);
    return {F32FromBits(code), IsPoisoned(At(row, column), width_)};
  }

  // Integers and 8-bit floats saturate.
  void Set(int64_t row, int64_t column, Tracked tracked,
           Rounding rounding = Rounding::kRint) const {
    uint64_t code = Convert(BitsOf(tracked.value), Dtype::kF32, dtype_, rounding,
                            IsInteger(dtype_) || width_ == 1 ? Saturation::kOn : Saturation::kOff);
    if (bits_ == 4) {
      code = code << NibbleShift(column) | (*At(row, column) & 0xF0 >> NibbleShift(column));
      tracked.poisoned = tracked.poisoned || (column % 2 == 1 && IsPoisoned(At(row, column), 1));
    }
    std::memcpy(At(row, column), &code, width_);
    SetPoisoned(At(row, column), width_, tracked.poisoned);
  }

 private:
  uint8_t* At(int64_t row, int64_t column) const {
    return data_ + (row * pitch_ + column) * bits_ / 8;
  }
  static int NibbleShift(int64_t column) { return column % 2 == 0 ? 0 : 4; }

  Dtype dtype_;
  int bits_;
  int width_;
  int64_t pitch_;
  uint8_t* data_;
};

}  // namespace asctwin::vec
