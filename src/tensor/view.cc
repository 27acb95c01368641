#include "asctwin/tensor/view.h"

#include "asctwin/base/error.h"

namespace asctwin {

Dims DenseByteStrides(Dtype dtype, const Dims& shape) {
  if (Bits(dtype) != 4) return DenseStrides(shape, ItemBytes(dtype));
  if (shape.rank() == 0 || shape.back() % 2 != 0) {
    throw InvalidArgument(Concat(Name(dtype), " packs two elements into a byte, so it needs an ",
                                 "even last axis; the shape is ", shape));
  }
  Dims bytes = shape;
  bytes.back() /= 2;
  return DenseStrides(bytes, 1);
}

bool IsDense(const ConstView& view) {
  if (view.packed) return IsDense(view.Storage());
  int64_t expected = ItemBytes(view.dtype);
  for (int axis = view.rank() - 1; axis >= 0; --axis) {
    if (view.shape[axis] != 1 && view.strides[axis] != expected) return false;
    expected *= view.shape[axis];
  }
  return true;
}

ConstView BroadcastTo(const ConstView& view, const Dims& shape) {
  ConstView repeated(view.data, view.dtype, shape, shape);
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const int own = axis - (shape.rank() - view.rank());
    repeated.strides[axis] = own < 0 || view.shape[own] == 1 ? 0 : view.strides[own];
  }
  return repeated;
}

}  // namespace asctwin
