#include "asctwin/ascendc/high_level/call.h"

#include "ascendc/high_level/operand_rules.h"
#include "ascendc/high_level/steps.h"
#include "ascendc/high_level/working_memory.h"
#include "asctwin/device/trace.h"

namespace asctwin::vec {
namespace {

// A wild shape makes the computation end the launch, and would overflow the rules' arithmetic.
bool IsPlausible(const Workload& work) {
  return work.rows >= 0 && work.rows <= device::kMaxLocalBytes && work.columns >= 0 &&
         work.columns <= INT32_MAX;
}

arch::Demands DemandsOf(const arch::RoutineRules& rules, const Workload& work) {
  if (rules.demands == nullptr) return {};
  const auto size = rules.size != nullptr ? rules.size(work) : std::nullopt;
  return rules.demands(work, size ? size->least : 0);
}

}  // namespace

bool BeginCall(const Call& call) {
  device::Core& core = device::CurrentCore();
  const bool traces_instructions = core.traces_instructions;
  // The steps stand for whatever the engine does to compute the results.
  if (HasSteps(call.routine)) core.traces_instructions = false;
  if (!IsPlausible(call.workload) || call.workload.count() == 0) return traces_instructions;

  const arch::RoutineRules rules = core.chip->high_level->Of(call.routine);
  const arch::Demands demands = DemandsOf(rules, call.workload);
  CheckRows(core, call.workload, demands.rows);
  if (demands.needs_tiling && !call.has_tiling) {
    device::Complain(device::Severity::kError, device::Fault::kInvalidArgument,
                     "%s has an empty tiling; fill it in with the host's tiling function",
                     core.site.function);
  }
  CheckOverlap(core, call, demands.overlap.value_or(rules.overlap));
  if (demands.domain) CheckDomain(core, call.sources[0], *demands.domain);
  if (traces_instructions && HasSteps(call.routine)) TraceSteps(core, call);
  return traces_instructions;
}

void EndCall(const Call& call, const device::UbArena* pipe, bool traced_instructions) {
  device::Core& core = device::CurrentCore();
  core.traces_instructions = traced_instructions;
  if (!IsPlausible(call.workload)) return;
  const arch::Demands demands = DemandsOf(core.chip->high_level->Of(call.routine), call.workload);
  if (call.workload.count() > 0) UseWorkingMemory(core, call, demands, pipe);
  if (demands.scalar_waits) device::TraceWait(core, device::Pipe::kVector, device::Pipe::kScalar);
}

}  // namespace asctwin::vec
