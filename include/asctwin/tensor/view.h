// Non-owning, strided views of tensors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "asctwin/numerics/dtype.h"
#include "asctwin/tensor/dims.h"

namespace asctwin {

// Row-major byte strides. 4-bit elements are packed; an odd last axis then throws InvalidArgument.
Dims DenseByteStrides(Dtype dtype, const Dims& shape);

template <class Byte>
struct BasicView {
  using Pointer = std::conditional_t<std::is_const_v<Byte>, const void*, void*>;

  Byte* data;  // The first element. It needs no alignment.
  Dtype dtype;
  Dims shape;
  Dims strides;  // In bytes. They may be negative, and zero in an input.
  // Two 4-bit elements share a byte, the first in its low half, and the last stride steps a byte.
  // Otherwise each element has the low half of its own byte.
  bool packed;

  BasicView(Pointer data, Dtype dtype, const Dims& shape, const Dims& strides, bool packed = false)
      : data(static_cast<Byte*>(data)),
        dtype(dtype),
        shape(shape),
        strides(strides),
        packed(packed) {}

  // Row-major and dense.
  BasicView(Pointer data, Dtype dtype, const Dims& shape)
      : BasicView(data, dtype, shape, DenseByteStrides(dtype, shape), Bits(dtype) == 4) {}

  template <class Other>
  BasicView(const BasicView<Other>& other)
      : BasicView(other.data, other.dtype, other.shape, other.strides, other.packed) {}

  int rank() const { return shape.rank(); }
  int64_t Count() const { return shape.Count(); }

  // The same memory in whole items: a packed view becomes one of bytes.
  BasicView Storage() const {
    if (!packed) return *this;
    BasicView bytes(data, Dtype::kU8, shape, strides);
    bytes.shape.back() /= 2;
    return bytes;
  }
};

using View = BasicView<std::byte>;
using ConstView = BasicView<const std::byte>;

// Row-major without gaps.
bool IsDense(const ConstView& view);

// Repeats an unpacked view to `shape`, which its own shape must broadcast to.
ConstView BroadcastTo(const ConstView& view, const Dims& shape);

}  // namespace asctwin
