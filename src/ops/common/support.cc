#include "asctwin/ops/support.h"

#include "asctwin/base/error.h"
#include "ops/common/validate.h"

namespace asctwin {

Rounding RequireSupport(const OperatorSupport& op, Dtype input, Dtype result,
                        std::optional<Rounding> rounding) {
  RequireDtype(op.name, "the input", input, op.inputs);
  if (op.results.empty()) {
    RequireDtype(op.name, "out", result, {input});
    return Rounding::kRint;
  }
  for (const auto& [dtype, roundings] : op.results) {
    if (dtype != result) continue;
    if (!rounding || roundings.Has(*rounding)) return rounding.value_or(roundings.First());
    throw InvalidArgument(Concat(op.name, ": ", Name(dtype), " does not take rounding '",
                                 Name(*rounding), "'; expected ", roundings.Describe()));
  }
  DtypeSet results{};
  for (const ResultSupport& entry : op.results) results.Add(entry.dtype);
  ThrowDtypeError(op.name, "the result", result, results);
}

}  // namespace asctwin
