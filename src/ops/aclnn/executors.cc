#include "ops/aclnn/executors.h"

#include <algorithm>

#include "acl/device.h"
#include "acl/handles.h"
#include "acl/stream.h"
#include "ops/aclnn/arguments.h"
#include "ops/aclnn/arrays.h"
#include "ops/aclnn/status.h"

namespace asctwin::aclnn {
namespace {

struct Executor {
  Handles operands;
  std::function<Job()> plan;
  Job job;
  std::vector<std::optional<Tensor>> planned_for;
  bool is_repeatable = false;
};

acl::HandleTable<Executor> executors("executor");

enum class Sides { kInputs, kOutputs, kBoth };

Handles::Side ParametersOf(const Handles& operands, Sides sides) {
  Handles::Side found = sides == Sides::kOutputs ? operands.outputs : operands.inputs;
  if (sides == Sides::kBoth)
    found.insert(found.end(), operands.outputs.begin(), operands.outputs.end());
  return found;
}

// Nothing for one that has been destroyed, which a program may do between the phases.
std::vector<std::optional<Tensor>> TensorsOf(const Handles& operands) {
  std::vector<std::optional<Tensor>> found;
  for (const auto& members : ParametersOf(operands, Sides::kBoth)) {
    for (const aclTensor* member : members) found.push_back(IfAlive(member));
  }
  return found;
}

bool HasMoved(const std::vector<std::optional<Tensor>>& before,
              const std::vector<std::optional<Tensor>>& now) {
  return !std::ranges::equal(before, now, [](const auto& old, const auto& tensor) {
    return !old || !tensor || old->data == tensor->data;
  });
}

Executor RequiredExecutor(aclOpExecutor* handle) {
  RequireNotNull(handle, "executor");
  return executors.Get(handle);
}

// The reference does not say whether an omitted tensor has an index, so either count will do.
bool IsAt(const Handles::Side& parameters, size_t index, const aclTensor* tensor) {
  size_t given = 0, omitted = 0;
  for (const auto& members : parameters) {
    omitted += members.empty() ? 1 : 0;
    for (const aclTensor* member : members) {
      if (member == tensor && (index == given || index == given + omitted)) return true;
      ++given;
    }
  }
  return false;
}

void Repoint(const aclTensor* tensor, void* data) {
  Tensor moved = Required(tensor, "tensor");
  moved.data = data;
  Replace(tensor, moved);
}

aclnnStatus SetAddress(const char* name, aclOpExecutor* executor, Sides sides, size_t index,
                       const aclTensor* tensor, void* data) {
  return Guarded(name, [&] {
    RequireNotNull(tensor, "tensor");
    Require(IsAt(ParametersOf(RequiredExecutor(executor).operands, sides), index, tensor),
            "the executor was not made with this tensor at index ", index);
    Repoint(tensor, data);
  });
}

aclnnStatus SetMemberAddress(const char* name, aclOpExecutor* executor, Sides sides, size_t index,
                             size_t member, const aclTensorList* list, void* data) {
  return Guarded(name, [&] {
    RequireNotNull(list, "tensors");
    const Handles::Side parameters = ParametersOf(RequiredExecutor(executor).operands, sides);
    const std::vector<const aclTensor*> members = ItemsOf(list);
    Require(index < parameters.size() && parameters[index] == members,
            "the executor was not made with this list at index ", index);
    Require(member < members.size(), "the list of ", members.size(), " has no member ", member);
    Repoint(members[member], data);
  });
}

}  // namespace

Handles Handles::Of(const std::vector<const aclTensor*>& inputs,
                    const std::vector<const aclTensor*>& outputs) {
  Handles operands;
  for (const aclTensor* input : inputs) operands.inputs.emplace_back(input ? 1 : 0, input);
  for (const aclTensor* output : outputs) operands.outputs.emplace_back(output ? 1 : 0, output);
  return operands;
}

void CreateExecutor(const Handles& operands, const std::function<Job()>& plan,
                    uint64_t* workspace_size, aclOpExecutor** executor) {
  RequireNotNull(workspace_size, "workspaceSize");
  RequireNotNull(executor, "executor");
  const Job job = plan();
  *workspace_size = job.workspace_bytes;
  *executor =
      static_cast<aclOpExecutor*>(executors.Create({operands, plan, job, TensorsOf(operands)}));
}

aclnnStatus PhaseTwo(const char* name, void* workspace, uint64_t workspace_size,
                     aclOpExecutor* handle, aclrtStream stream) {
  return Guarded(name, [&] {
    RequireNotNull(handle, "executor");
    acl::CheckDeviceIsSet(name, acl::DeviceNeed::kLaunch);
    acl::CheckStream(stream);
    Executor executor = executors.Get(handle);
    if (auto now = TensorsOf(executor.operands); HasMoved(executor.planned_for, now)) {
      executor.job = executor.plan();
      executor.planned_for = std::move(now);
    }
    executor.is_repeatable ? executors.Set(handle, executor) : executors.Destroy(handle);
    if (const uint64_t needed = executor.job.workspace_bytes; needed != 0) {
      RequireNotNull(workspace, "workspace");
      Require(workspace_size >= needed, "workspaceSize is ", workspace_size, "; expected ", needed);
    }
    acl::Submit(stream, name, [=, run = executor.job.run](const acl::Placement& placement) {
      run({name, placement, workspace});
    });
  });
}

}  // namespace asctwin::aclnn

using namespace asctwin::aclnn;

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return Guarded(__func__, [&] {
    Executor kept = RequiredExecutor(executor);
    kept.is_repeatable = true;
    executors.Set(executor, kept);
  });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return Guarded(__func__, [&] {
    RequireNotNull(executor, "executor");
    executors.Destroy(executor);
  });
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                  void* data) {
  return SetAddress(__func__, executor, Sides::kInputs, index, tensor, data);
}

aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t index, size_t member,
                                         aclTensorList* list, void* data) {
  return SetMemberAddress(__func__, executor, Sides::kInputs, index, member, list, data);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                   void* data) {
  return SetAddress(__func__, executor, Sides::kOutputs, index, tensor, data);
}

aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t index, size_t member,
                                          aclTensorList* list, void* data) {
  return SetMemberAddress(__func__, executor, Sides::kOutputs, index, member, list, data);
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data) {
  return SetAddress(__func__, executor, Sides::kBoth, index, tensor, data);
}

aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t index, size_t member,
                                    aclTensorList* list, void* data) {
  return SetMemberAddress(__func__, executor, Sides::kBoth, index, member, list, data);
}
