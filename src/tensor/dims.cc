#include "asctwin/tensor/dims.h"

#include <ostream>

#include "asctwin/base/error.h"

namespace asctwin {

void Dims::ThrowRankError() {
  throw InvalidArgument(Concat("a tensor has at most ", kMaxRank, " axes"));
}

std::ostream& operator<<(std::ostream& stream, const Dims& dims) {
  stream << '(';
  for (int axis = 0; axis < dims.rank(); ++axis) stream << (axis > 0 ? ", " : "") << dims[axis];
  return stream << (dims.rank() == 1 ? ",)" : ")");
}

Dims DenseStrides(const Dims& shape, int64_t item) {
  Dims strides = shape;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    strides[axis] = item;
    item *= shape[axis];
  }
  return strides;
}

std::optional<Dims> BroadcastShapes(const Dims& a, const Dims& b) {
  if (a.rank() < b.rank()) return BroadcastShapes(b, a);
  Dims shape = a;
  for (int axis = 0; axis < b.rank(); ++axis) {
    int64_t& extent = shape[a.rank() - b.rank() + axis];
    if (extent == 1) extent = b[axis];
    if (b[axis] != 1 && b[axis] != extent) return std::nullopt;
  }
  return shape;
}

}  // namespace asctwin
