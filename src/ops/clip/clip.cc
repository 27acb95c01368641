#include "asctwin/ops/clip.h"

#include "asctwin/base/error.h"
#include "asctwin/numerics/convert.h"
#include "asctwin/ops/support.h"
#include "ops/clip/problem.h"
#include "ops/clip/tiling.h"
#include "ops/common/validate.h"
#include "ops/offload/engine.h"

namespace asctwin {
namespace {

DeviceCall ForDevice(const ClipProblem& problem, const Platform& platform) {
  const auto& [x, lo, hi, out, winner] = problem;
  return {winner == ClipWinner::kLo ? KernelKind::kClipByValue : KernelKind::kClamp,
          TileClip(x.dtype, {x.shape, lo.shape, hi.shape}, out.shape, platform),
          {{x, x.dtype}, {lo, x.dtype}, {hi, x.dtype}},
          {out}};
}

void Clip(const OperatorSupport& op, const ClipProblem& problem, const Execution& execution) {
  const auto& [x, lo, hi, out, winner] = problem;
  RequireSupport(op, x.dtype, out.dtype);
  RequireDtype(op.name, "lo", lo.dtype, {x.dtype});
  RequireDtype(op.name, "hi", hi.dtype, {x.dtype});
  RequireOutput(op.name, "out", out, ClipShape(op.name, x.shape, lo.shape, hi.shape),
                {{"x", &x}, {"lo", &lo}, {"hi", &hi}});
  RunOnEngine(
      op.name, execution, out.Count(), [&] { ClipOnHost(problem); },
      [&] { return ForDevice(problem, execution.platform); });
}

// The bound that clips nothing.
uint64_t ExtremeCode(Dtype dtype, bool negative) {
  const uint64_t infinity = negative ? 0xFF800000 : 0x7F800000;
  return Convert(infinity, Dtype::kF32, dtype, Rounding::kRint, Saturation::kOff);
}

}  // namespace

Dims ClipShape(std::string_view op, const Dims& x, const Dims& lo, const Dims& hi) {
  std::optional<Dims> shape = BroadcastShapes(x, lo);
  if (shape) shape = BroadcastShapes(*shape, hi);
  if (shape) return *shape;
  throw InvalidArgument(
      Concat(op, ": the shapes of x ", x, ", lo ", lo, " and hi ", hi, " do not broadcast"));
}

void ClipByValue(const ConstView& x, const ConstView& lo, const ConstView& hi, const View& out,
                 const Execution& execution) {
  Clip(support::kClipByValue, {x, lo, hi, out, ClipWinner::kLo}, execution);
}

void Clamp(const ConstView& x, const std::optional<ConstView>& lo,
           const std::optional<ConstView>& hi, const View& out, const Execution& execution) {
  if (!lo && !hi) throw InvalidArgument("clamp: got neither lo nor hi; expected at least one");
  const uint64_t missing = lo && hi ? 0 : ExtremeCode(x.dtype, /*negative=*/!lo);
  const ConstView open(&missing, x.dtype, {}, {});
  Clip(support::kClamp, {x, lo.value_or(open), hi.value_or(open), out, ClipWinner::kHi}, execution);
}

}  // namespace asctwin
