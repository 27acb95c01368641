// The aclnnClamp family. Operands go to a common dtype, and the result to that of `out`.
#include <array>
#include <cmath>

#include "asctwin/ops/clip.h"
#include "asctwin/ops/support.h"
#include "ops/aclnn/arguments.h"
#include "ops/aclnn/conversion.h"
#include "ops/aclnn/phases.h"

namespace asctwin::aclnn {
namespace {

using enum Dtype;

constexpr DtypeSet kClamped{kF64, kF32, kF16, kBf16, kI8, kU8, kI16, kI32, kI64};

// self, lo and hi. A bound may be missing.
using Operands = std::array<std::optional<ConstView>, 3>;

Dtype Promote(Dtype a, Dtype b) {
  if (IsFloat(a) != IsFloat(b)) return IsFloat(a) ? a : b;
  if (a == b || Bits(a) != Bits(b)) return Bits(a) > Bits(b) ? a : b;
  return IsFloat(a) ? kF32 : kI16;
}

// No kernel takes float64. As in the kernel, -0 is below +0 and any NaN gives NaN.
void ClampDoubles(const Operands& operands, const View& out) {
  const auto is_below = [](double a, double b) { return a < b || (a == b && std::signbit(a)); };
  const auto spread = [&](int i) { return Converted(BroadcastTo(*operands[i], out.shape), kF64); };
  const Buffer result = spread(0);
  auto* values = reinterpret_cast<double*>(result.data());
  for (const int side : {1, 2}) {
    if (!operands[side]) continue;
    const Buffer bounds = spread(side);
    for (int64_t i = 0; i < out.Count(); ++i) {
      const double bound = reinterpret_cast<const double*>(bounds.data())[i];
      const bool passes = side == 1 ? is_below(values[i], bound) : is_below(bound, values[i]);
      if (passes || std::isnan(bound)) values[i] = bound;
    }
  }
  ConvertInto(result.view(), out);
}

void ClampAs(Dtype common, Operands operands, const View& out, const Execution& execution) {
  // The kernel's int32 holds any narrower integer.
  const Dtype working = IsInteger(common) && Bits(common) < 32 ? kI32 : common;
  const auto is_common = [&](const auto& operand) { return !operand || operand->dtype == common; };
  if (support::kClipped.Has(common) && out.dtype == common &&
      std::ranges::all_of(operands, is_common)) {
    return Clamp(*operands[0], operands[1], operands[2], out, execution);
  }
  if (execution.engine == Engine::kPlanOnly) return;

  std::vector<Buffer> copies;
  for (std::optional<ConstView>& operand : operands) {
    for (const Dtype dtype : {common, working}) {
      if (operand && operand->dtype != dtype)
        operand = copies.emplace_back(Converted(*operand, dtype)).view();
    }
  }
  if (working == kF64) return ClampDoubles(operands, out);
  const Buffer result(working, out.shape);
  Clamp(*operands[0], operands[1], operands[2], result.view(), execution);
  ConvertInto(result.view(), out);
}

// Returns the dtype of `self`.
Dtype CheckSelfAndOut(const Tensor& self, const Tensor& out, bool has_bound) {
  if (!has_bound) throw Refusal(ACLNN_ERR_PARAM_NULLPTR, "every bound is null");
  const Dtype dtype = self.RequireDtype(kClamped);
  out.RequireDtype(kClamped);
  self.RequireRank();
  out.RequireRank();
  return dtype;
}

View RequireOutFor(Dtype common, const Tensor& out) {
  const View view = out.AsView();
  Require(IsInteger(common) || IsFloat(view.dtype), out.name, " is ", Name(view.dtype),
          ", which cannot hold a result in ", Name(common));
  return view;
}

Work CheckScalarBounds(const Tensor& self, const std::array<std::optional<Scalar>, 2>& bounds,
                       const Tensor& out) {
  Dtype common = CheckSelfAndOut(self, out, bounds[0] || bounds[1]);
  out.RequireShapeOf(self);
  if (self.IsEmpty()) return {};
  for (const std::optional<Scalar>& bound : bounds) {
    if (bound && IsFloat(bound->dtype) && IsInteger(common)) common = kF32;
  }
  const View y = RequireOutFor(common, out);
  return {[=, x = self.AsView()](const Execution& execution) {
            Operands operands{x};
            uint64_t codes[2] = {};
            for (const int i : {0, 1}) {
              if (!bounds[i]) continue;
              ConvertInto({&bounds[i]->code, bounds[i]->dtype, {}, {}}, {&codes[i], common, {}});
              operands[i + 1] = ConstView(&codes[i], common, {});
            }
            ClampAs(common, operands, y, execution);
          },
          {y},
          {self.AsView()}};
}

Work CheckTensorBounds(const Tensor& self, const std::array<std::optional<Tensor>, 2>& bounds,
                       const Tensor& out) {
  Dtype common = CheckSelfAndOut(self, out, bounds[0] || bounds[1]);
  std::array<Dims, 2> shapes;
  for (const int i : {0, 1}) shapes[i] = bounds[i] ? bounds[i]->Shape() : Dims();
  if (self.IsEmpty() || shapes[0].Count() == 0 || shapes[1].Count() == 0) return {};
  for (const std::optional<Tensor>& bound : bounds) {
    if (bound && bound->type != ACL_BOOL) common = Promote(common, bound->RequireDtype(kClamped));
  }
  const View y = RequireOutFor(common, out);
  const Dims shape = ClipShape("clamp", self.Shape(), shapes[0], shapes[1]);
  Require(y.shape == shape, out.name, " has shape ", y.shape, "; expected ", shape);
  const Operands operands{self.AsView(), ViewOf(bounds[0]), ViewOf(bounds[1])};
  return {[=](const Execution& execution) { ClampAs(common, operands, y, execution); },
          {y},
          {operands.begin(), operands.end()}};
}

template <class Bound>
aclnnStatus PlanClamp(const char* name, const aclTensor* self, const Bound* lo, const Bound* hi,
                      const aclTensor* out, uint64_t* workspace_size, aclOpExecutor** executor) {
  Handles operands = Handles::Of({self}, {out});
  if constexpr (std::is_same_v<Bound, aclTensor>) operands = Handles::Of({self, lo, hi}, {out});
  return PhaseOne(name, operands, workspace_size, executor, [=] {
    const Tensor x = Required(self, "self");
    const Tensor y = Required(out, "out");
    if constexpr (std::is_same_v<Bound, aclScalar>) {
      return CheckScalarBounds(x, {Optional(lo), Optional(hi)}, y);
    } else {
      return CheckTensorBounds(x, {Optional(lo, "clipValueMin"), Optional(hi, "clipValueMax")}, y);
    }
  });
}

}  // namespace
}  // namespace asctwin::aclnn

using asctwin::aclnn::PlanClamp;

aclnnStatus aclnnClampGetWorkspaceSize(const aclTensor* self, const aclScalar* lo,
                                       const aclScalar* hi, aclTensor* out,
                                       uint64_t* workspace_size, aclOpExecutor** executor) {
  return PlanClamp<aclScalar>(__func__, self, lo, hi, out, workspace_size, executor);
}

aclnnStatus aclnnClampMinGetWorkspaceSize(const aclTensor* self, const aclScalar* lo,
                                          aclTensor* out, uint64_t* workspace_size,
                                          aclOpExecutor** executor) {
  return PlanClamp<aclScalar>(__func__, self, lo, nullptr, out, workspace_size, executor);
}

aclnnStatus aclnnClampMaxGetWorkspaceSize(const aclTensor* self, const aclScalar* hi,
                                          aclTensor* out, uint64_t* workspace_size,
                                          aclOpExecutor** executor) {
  return PlanClamp<aclScalar>(__func__, self, nullptr, hi, out, workspace_size, executor);
}

aclnnStatus aclnnClampTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* lo,
                                             const aclTensor* hi, aclTensor* out,
                                             uint64_t* workspace_size, aclOpExecutor** executor) {
  return PlanClamp<aclTensor>(__func__, self, lo, hi, out, workspace_size, executor);
}

aclnnStatus aclnnClampMinTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* lo,
                                                aclTensor* out, uint64_t* workspace_size,
                                                aclOpExecutor** executor) {
  return PlanClamp<aclTensor>(__func__, self, lo, nullptr, out, workspace_size, executor);
}

aclnnStatus aclnnClampMaxTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* hi,
                                                aclTensor* out, uint64_t* workspace_size,
                                                aclOpExecutor** executor) {
  return PlanClamp<aclTensor>(__func__, self, nullptr, hi, out, workspace_size, executor);
}

aclnnStatus aclnnInplaceClampMaxGetWorkspaceSize(const aclTensor* self, const aclScalar* hi,
                                                 uint64_t* workspace_size,
                                                 aclOpExecutor** executor) {
  return PlanClamp<aclScalar>(__func__, self, nullptr, hi, self, workspace_size, executor);
}

aclnnStatus aclnnInplaceClampMinTensorGetWorkspaceSize(aclTensor* self, const aclTensor* lo,
                                                       uint64_t* workspace_size,
                                                       aclOpExecutor** executor) {
  return PlanClamp<aclTensor>(__func__, self, lo, nullptr, self, workspace_size, executor);
}

aclnnStatus aclnnInplaceClampMaxTensorGetWorkspaceSize(aclTensor* self, const aclTensor* hi,
                                                       uint64_t* workspace_size,
                                                       aclOpExecutor** executor) {
  return PlanClamp<aclTensor>(__func__, self, nullptr, hi, self, workspace_size, executor);
}
