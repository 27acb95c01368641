#include "asctwin/ops/floor.h"

#include "asctwin/ops/support.h"
#include "ops/common/validate.h"
#include "ops/floor/problem.h"

namespace asctwin {

void Floor(const ConstView& x, const View& out, const Execution& execution) {
  constexpr const OperatorSupport& kOp = support::kFloorOp;
  RequireSupport(kOp, x.dtype, out.dtype);
  RequireOutput(kOp.name, "out", out, x.shape, {{"x", &x}});
  RequirePlatform(kOp.name, execution.platform);
  FloorOnHost(x, out);
}

}  // namespace asctwin
