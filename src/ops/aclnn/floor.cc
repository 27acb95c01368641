// aclnnFloor and aclnnInplaceFloor.
#include "asctwin/ops/floor.h"

#include <cmath>

#include "ops/aclnn/arguments.h"
#include "ops/aclnn/conversion.h"
#include "ops/aclnn/phases.h"

namespace asctwin::aclnn {
namespace {

using enum Dtype;

// No kernel takes float64 or integers.
void FloorWithoutKernel(const ConstView& x, const View& out) {
  if (IsInteger(x.dtype)) return ConvertInto(x, out);
  const Buffer copy = Converted(x, kF64);
  for (double& value : std::span(reinterpret_cast<double*>(copy.data()), x.Count())) {
    value = std::floor(value);
  }
  ConvertInto(copy.view(), out);
}

Work CheckFloor(const Tensor& self, const Tensor& out) {
  const Dtype dtype =
      self.RequireDtype({kF64, kF32, kF16, kBf16, kI8, kU8, kI16, kU16, kI32, kU32, kI64, kU64});
  out.RequireDtypeOf(self);
  out.RequireShapeOf(self);
  self.RequirePlainFormat();
  out.RequirePlainFormat();
  if (self.IsEmpty()) return {};
  const View y = out.AsView();
  return {[=, x = self.AsView()](const Execution& execution) {
            if (IsFloat(dtype) && dtype != kF64) return Floor(x, y, execution);
            if (execution.engine != Engine::kPlanOnly) FloorWithoutKernel(x, y);
          },
          {y},
          {self.AsView()}};
}

}  // namespace
}  // namespace asctwin::aclnn

using namespace asctwin::aclnn;

aclnnStatus aclnnFloorGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                       uint64_t* workspace_size, aclOpExecutor** executor) {
  return PhaseOne(__func__, Handles::Of({self}, {out}), workspace_size, executor,
                  [=] { return CheckFloor(Required(self, "self"), Required(out, "out")); });
}

aclnnStatus aclnnInplaceFloorGetWorkspaceSize(aclTensor* self, uint64_t* workspace_size,
                                              aclOpExecutor** executor) {
  return PhaseOne(__func__, Handles::Of({self}, {self}), workspace_size, executor,
                  [=] { return CheckFloor(Required(self, "selfRef"), Required(self, "selfRef")); });
}
