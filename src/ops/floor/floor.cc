#include "asctwin/ops/floor.h"

#include "asctwin/ops/support.h"
#include "ops/common/validate.h"
#include "ops/floor/problem.h"
#include "ops/floor/tiling.h"
#include "ops/offload/engine.h"

namespace asctwin {

void Floor(const ConstView& x, const View& out, const Execution& execution) {
  constexpr const OperatorSupport& kOp = support::kFloorOp;
  RequireSupport(kOp, x.dtype, out.dtype);
  RequireOutput(kOp.name, "out", out, x.shape, {{"x", &x}});
  const auto for_device = [&] {
    return DeviceCall{KernelKind::kFloor,
                      TileFloor(x.dtype, x.Count(), execution.platform),
                      {{x, x.dtype}},
                      {out}};
  };
  RunOnEngine(
      kOp.name, execution, out.Count(), [&] { FloorOnHost(x, out); }, for_device);
}

}  // namespace asctwin
