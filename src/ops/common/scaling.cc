#include "ops/common/scaling.h"

#include "asctwin/base/error.h"
#include "asctwin/ops/cast.h"
#include "asctwin/ops/support.h"
#include "numerics/tile.h"
#include "ops/common/validate.h"

namespace asctwin {
namespace {

ConstView AsScalar(const ConstView& values) { return {values.data, values.dtype, {}, {}}; }

ConstView PerChannel(std::string_view op, std::string_view name, const ConstView& values,
                     const Dims& shape, int axis) {
  ConstView spread(values.data, values.dtype, Dims::Filled(shape.rank(), 1),
                   Dims::Filled(shape.rank(), 0));
  spread.shape[axis] = shape[axis];
  if (values.shape == spread.shape) return values;
  if (values.shape != Dims{shape[axis]}) {
    throw InvalidArgument(Concat(op, ": ", name, " has shape ", values.shape,
                                 "; expected one element, or ", shape[axis], " for axis ", axis,
                                 " of shape ", shape));
  }
  spread.strides[axis] = values.strides[0];
  return spread;
}

ConstView PerRow(std::string_view op, std::string_view name, ConstView values, const Dims& shape) {
  const Dims rows = shape.Leading(RequireAxis(op, -1, shape));
  Dims column = rows;
  column.Append(1);
  if (values.shape == column) return values;
  if (values.shape != rows) {
    throw InvalidArgument(Concat(op, ": ", name, " has shape ", values.shape,
                                 "; expected one element, or ", rows, " for the rows of shape ",
                                 shape));
  }
  values.shape.Append(1);
  values.strides.Append(0);
  return values;
}

}  // namespace

Scaling RequireScaling(std::string_view op, const Dims& shape, std::optional<int64_t> axis,
                       const ConstView& scale, std::string_view offset_name,
                       const std::optional<ConstView>& offset) {
  const auto spread = [&](std::string_view name, const ConstView& values, DtypeSet accepted) {
    RequireDtype(op, name, values.dtype, accepted);
    if (values.Count() == 1) return AsScalar(values);
    return axis ? PerChannel(op, name, values, shape, RequireAxis(op, *axis, shape))
                : PerRow(op, name, values, shape);
  };
  Scaling scaling{spread("scale", scale, support::kScales), std::nullopt};
  if (!offset) return scaling;
  if (offset->Count() != 1 && offset->Count() != scale.Count()) {
    throw InvalidArgument(Concat(op, ": ", offset_name, " has shape ", offset->shape,
                                 "; expected one element, or as many as scale's ", scale.Count()));
  }
  scaling.offset = spread(offset_name, *offset, support::kOffsets);
  return scaling;
}

F32Operand::F32Operand(const std::optional<ConstView>& values, float if_absent, const Dims& shape)
    : single_(if_absent), view_(BroadcastTo(Densify(values), shape)) {}

ConstView F32Operand::Densify(const std::optional<ConstView>& values) {
  if (!values || values->rank() == 0) {
    if (values) {
      single_ = F32FromBits(Convert(LoadCode(values->data, values->dtype, 0), values->dtype,
                                    Dtype::kF32, Rounding::kRint, Saturation::kOff));
    }
    return {&single_, Dtype::kF32, {}, {}};
  }
  if (values->dtype == Dtype::kF32 && IsDense(*values)) return *values;
  copy_.resize(values->Count());
  const View dense(copy_.data(), Dtype::kF32, values->shape);
  Cast(*values, dense);
  return dense;
}

}  // namespace asctwin
