#include "ops/offload/engine.h"

#include <memory>

#include "asctwin/device/global_memory.h"
#include "asctwin/ops/cast.h"
#include "asctwin/tensor/buffer.h"
#include "ops/common/validate.h"
#include "ops/offload/prebuilt.h"

namespace asctwin {
namespace {

bool SuitsKernel(const ConstView& view, Dtype dtype) {
  return view.dtype == dtype && view.packed == (Bits(dtype) == 4) && IsDense(view) &&
         reinterpret_cast<uintptr_t>(view.data) % ItemBytes(dtype) == 0;
}

KernelTensor TensorOf(const ConstView& dense) {
  return {reinterpret_cast<uint8_t*>(const_cast<std::byte*>(dense.data)),
          dense.Count() * Bits(dense.dtype) / 8, dense.dtype};
}

// Dense copies of the tensors that a kernel cannot take as they are.
class Staging {
 public:
  KernelTensor Input(const KernelInput& input) {
    if (!input.view) return {};
    if (SuitsKernel(*input.view, input.dtype)) return TensorOf(*input.view);
    const View& copy = inputs_.emplace_back(input.dtype, input.view->shape).view();
    Cast(*input.view, copy);
    return TensorOf(copy);
  }

  KernelTensor Output(const std::optional<View>& view) {
    if (!view) return {};
    if (SuitsKernel(*view, view->dtype)) return TensorOf(*view);
    return TensorOf(outputs_.emplace_back(Buffer(view->dtype, view->shape), *view).first.view());
  }

  void CopyOutputsBack() const {
    for (const auto& [copy, view] : outputs_) Cast(copy.view(), view);
  }

 private:
  std::vector<Buffer> inputs_;
  std::vector<std::pair<Buffer, View>> outputs_;
};

void Launch(const DeviceCall& call, const Execution& execution) {
  Staging staging;
  std::vector<KernelTensor> inputs(call.inputs.size());
  std::vector<KernelTensor> outputs(call.outputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) inputs[i] = staging.Input(call.inputs[i]);
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i] = staging.Output(call.outputs[i]);
  const std::unique_ptr<uint8_t, void (*)(void*)> workspace(
      device::AllocateGm(call.plan.workspace_bytes, device::GmContents::kUninitialized),
      device::FreeGm);
  const auto launcher = execution.launcher != nullptr ? execution.launcher : LaunchPrebuilt;
  launcher({call.kind, call.plan, inputs, outputs, workspace.get()});
  staging.CopyOutputsBack();
}

}  // namespace

void RunOnEngine(const char* op, const Execution& execution, int64_t count,
                 FunctionRef<void()> run_on_host, FunctionRef<DeviceCall()> prepare_for_device) {
  RequirePlatform(op, execution.platform);
  if (execution.engine == Engine::kHost) return run_on_host();

  DeviceCall call{};
  if (count > 0) {
    call = prepare_for_device();
  } else {
    call.plan.strategy = "no launch";
    call.plan.reason = "the result has no elements";
  }
  call.plan.op = op;
  call.plan.platform = execution.platform;
  if (execution.plan != nullptr) *execution.plan = call.plan;
  if (execution.engine == Engine::kPlanOnly) return;
  // Rows without elements still have scales to write.
  count > 0 ? Launch(call, execution) : run_on_host();
}

}  // namespace asctwin
