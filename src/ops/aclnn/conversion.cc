// aclnnCast, and the conversions that other entries share with it.
#include "ops/aclnn/conversion.h"

#include <algorithm>

#include "asctwin/numerics/type_codes.h"
#include "asctwin/ops/cast.h"
#include "ops/aclnn/arguments.h"
#include "ops/aclnn/phases.h"

namespace asctwin::aclnn {
namespace {

using enum Dtype;

Buffer Truths(const ConstView& values) {
  const Buffer numbers = Converted(values, kF64);
  Buffer truths(kU8, values.shape);
  const auto* first = reinterpret_cast<const double*>(numbers.data());
  std::transform(first, first + values.Count(), truths.data(),
                 [](double number) { return number != 0 ? std::byte{1} : std::byte{0}; });
  return truths;
}

Dtype RequireCastType(const char* name, aclDataType type) {
  const std::optional<Dtype> dtype = type == ACL_BOOL ? kU8 : DtypeWithCode(type);
  Require(dtype.has_value(), name, " is ", TypeName(type), "; expected a real number type or bool");
  return *dtype;
}

void RequirePair(aclDataType from_type, aclDataType to_type) {
  const Dtype from = RequireCastType("self", from_type);
  const Dtype to = RequireCastType("dtype", to_type);
  // An 8-bit or 4-bit float pairs only with a float of another width, and not with float64.
  const auto is_tiny = [](Dtype dtype) { return IsFloat(dtype) && Bits(dtype) <= 8; };
  const auto is_partner = [](Dtype dtype) { return IsFloat(dtype) && dtype != kF64; };
  const bool floats_pair = from == to || (!is_tiny(from) && !is_tiny(to)) ||
                           (is_partner(from) && is_partner(to) && Bits(from) != Bits(to));
  Require(floats_pair && from != kI4 && (to != kI4 || from == kI32), "there is no cast from ",
          TypeName(from_type), " to ", TypeName(to_type));
}

void ConvertToType(const ConstView& from, aclDataType type, const View& to) {
  type == ACL_BOOL ? Cast(Truths(from).view(), to) : ConvertInto(from, to);
}

Work CheckCast(const Tensor& self, aclDataType type, const Tensor& out) {
  RequirePair(self.type, type);
  RequireCastType("out", out.type);
  self.RequireRank();
  out.RequireShapeOf(self);
  if (self.IsEmpty()) return {};
  const View from = self.AsView();
  const View to = out.AsView();
  Require(type != ACL_INT4 || IsDense(from), "a cast to int4 needs a contiguous input");
  return {[=, out_type = out.type](const Execution& execution) {
            if (execution.engine == Engine::kPlanOnly) return;
            if (type == out_type) return ConvertToType(from, type, to);
            const Buffer between(RequireCastType("dtype", type), from.shape);
            ConvertToType(from, type, between.view());
            ConvertToType(between.view(), out_type, to);
          },
          {to},
          {from}};
}

}  // namespace

void ConvertInto(const ConstView& from, const View& to) {
  if (IsInteger(from.dtype) || IsFloat(to.dtype)) return Cast(from, to, {.saturate = false});
  if (Bits(to.dtype) >= 32) return Cast(from, to, {Rounding::kTrunc});
  ConvertInto(Converted(from, kI32).view(), to);
}

Buffer Converted(const ConstView& from, Dtype dtype) {
  Buffer copy(dtype, from.shape);
  ConvertInto(from, copy.view());
  return copy;
}

}  // namespace asctwin::aclnn

aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, aclDataType dtype, aclTensor* out,
                                      uint64_t* workspace_size, aclOpExecutor** executor) {
  using namespace asctwin::aclnn;
  return PhaseOne(__func__, Handles::Of({self}, {out}), workspace_size, executor,
                  [=] { return CheckCast(Required(self, "self"), dtype, Required(out, "out")); });
}
