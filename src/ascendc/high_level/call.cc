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
  arch::Demands demands = rules.demands(work, size ? size->least : 0);
  demands.most_scratch_bytes = size && demands.fills_scratch ? size->most : 0;
  return demands;
}

}  // namespace

bool BeginCall(const Call& call) {
  device::Core& core = device::CurrentCore();
  const bool traces_instructions = core.traces_instructions;
  // The steps stand for whatever the engine does to compute the results.
  if (HasSteps(call.routine)) core.traces_instructions = false;
  device::RequireApi(core.site.function);
  if (!IsPlausible(call.workload) || call.workload.count() == 0) return traces_instructions;

  const arch::RoutineRules rules = core.chip->high_level->Of(call.routine);
  if (!rules.exists) {
    device::Complain(device::Severity::kError, device::Fault::kUnsupported,
                     "%s lacks this algorithm on the %s", core.site.function,
                     core.chip->names.product);
  }
  const bool is_one_instruction =
      call.routine == Routine::kMrgSort || call.routine == Routine::kSort32;
  core.vector.barrier_is_due =
      !is_one_instruction && !core.chip->pipes.self_ordering.Has(device::Pipe::kVector);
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
  core.vector.barrier_is_due = false;
  if (!IsPlausible(call.workload)) return;
  const arch::Demands demands = DemandsOf(core.chip->high_level->Of(call.routine), call.workload);
  if (call.workload.count() > 0) UseWorkingMemory(core, call, demands, pipe);
  if (demands.scalar_waits) device::TraceWait(core, device::Pipe::kVector, device::Pipe::kScalar);
}

}  // namespace asctwin::vec
