// The two phases of a custom operator's entry.
#include <algorithm>

#include "asctwin/ops/custom_entry.h"
#include "ops/aclnn/custom/combination.h"
#include "ops/aclnn/custom/launch.h"
#include "ops/aclnn/status.h"

namespace asctwin::aclnn {
namespace {

bool HasNothingToWrite(const CustomCall& call) {
  bool has_tensor = false;
  for (const CustomOperand& output : call.outputs) {
    if (!std::ranges::all_of(output.tensors, &Tensor::IsEmpty)) return false;
    has_tensor |= !output.tensors.empty();
  }
  return has_tensor;
}

Job PlanCustom(PackagedOperator& op, CustomCall call) {
  RefreshTensors(call);
  const Json types = ChooseCombination(call);
  if (HasNothingToWrite(call)) return {[](const Submission&) {}};
  const CustomTiling tiling = op.Tile(TilingRequest(call));
  if (tiling.blocks == 0) {
    throw Refusal(ACLNN_ERR_INNER_TILING_ERROR, "the tiling function set no blocks");
  }
  const launch::KernelModule* kernel = &op.Kernel(types, tiling.key);
  RequireLaunchable(call, *kernel);
  return {[=](const Submission& submission) { LaunchCustom(call, tiling, *kernel, submission); },
          tiling.workspace_bytes};
}

}  // namespace
}  // namespace asctwin::aclnn

using namespace asctwin::aclnn;

aclnnStatus asctwin_custom_phase_one(const asctwin_custom_entry* entry,
                                     const asctwin_custom_argument* arguments, size_t count,
                                     uint64_t* workspace_size, aclOpExecutor** executor) {
  return Guarded(entry->name, [&] {
    PackagedOperator* op = &PackagedOperator::Find(*entry);
    const CustomCall call = BindCall(op->definition(), {arguments, count});
    Handles operands;
    for (const CustomOperand& input : call.inputs) operands.inputs.push_back(input.handles);
    for (const CustomOperand& output : call.outputs) operands.outputs.push_back(output.handles);
    CreateExecutor(
        operands, [=] { return PlanCustom(*op, call); }, workspace_size, executor);
  });
}

aclnnStatus asctwin_custom_phase_two(const char* name, void* workspace, uint64_t workspace_size,
                                     aclOpExecutor* executor, aclrtStream stream) {
  return PhaseTwo(name, workspace, workspace_size, executor, stream);
}
