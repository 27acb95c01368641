#include "asctwin/ops/plan.h"

#include <ostream>

namespace asctwin {
namespace {

void PrintFields(std::ostream& stream, const std::vector<TilingField>& fields) {
  const char* label = "tiling     ";
  for (const auto& [name, values] : fields) {
    stream << '\n' << label << name << " =";
    for (const int64_t value : values) stream << ' ' << value;
    label = "           ";
  }
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Plan& plan) {
  stream << "operator   " << plan.op << "\nstrategy   " << plan.strategy << "\nbecause    "
         << plan.reason;
  if (plan.blocks == 0) return stream;
  stream << "\nkey        " << plan.key << "\ncores      " << plan.cores << " of "
         << plan.platform.cores << "\ntile       " << plan.tile << "\nUB         " << plan.ub_bytes
         << " of " << plan.platform.ub_bytes << " bytes\nworkspace  " << plan.workspace_bytes
         << " bytes";
  PrintFields(stream, plan.fields);
  return stream;
}

Plan Explain(FunctionRef<void(const Execution&)> call, const Platform& platform) {
  Plan plan;
  call({Engine::kPlanOnly, platform, &plan});
  return plan;
}

}  // namespace asctwin
