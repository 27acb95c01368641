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
  const ConstView items = view.Storage();
  int64_t expected = ItemBytes(items.dtype);
  for (int axis = items.rank() - 1; axis >= 0; --axis) {
    if (items.shape[axis] != 1 && items.strides[axis] != expected) return false;
    expected *= items.shape[axis];
  }
  return true;
}

ConstView BroadcastTo(const ConstView& view, const Dims& shape) {
  Dims strides = Dims::Filled(shape.rank() - view.rank(), 0);
  for (int axis = 0; axis < view.rank(); ++axis) {
    strides.Append(view.shape[axis] == 1 ? 0 : view.strides[axis]);
  }
  return {view.data, view.dtype, shape, strides};
}

}  // namespace asctwin
