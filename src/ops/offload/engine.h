// The part of the device engine that all operators share: it puts tensors into the form that a
// kernel takes, and launches it.
#pragma once

#include <optional>
#include <vector>

#include "asctwin/ops/plan.h"
#include "asctwin/tensor/view.h"

namespace asctwin {

struct KernelInput {
  std::optional<ConstView> view;
  Dtype dtype;  // What the kernel is to receive.
};

// A kernel takes as many offsets as scales.
inline std::optional<ConstView> OnePerScale(const std::optional<ConstView>& offset,
                                            const std::optional<ConstView>& scale) {
  return offset ? std::optional(BroadcastTo(*offset, scale->shape)) : std::nullopt;
}

// A validated call of a kernel. Tensors may have any layout.
struct DeviceCall {
  KernelKind kind;
  Plan plan;
  std::vector<KernelInput> inputs;
  std::vector<std::optional<View>> outputs;
};

// Runs a validated call on the engine that `execution` names. `count` is the result's size.
void RunOnEngine(const char* op, const Execution& execution, int64_t count,
                 FunctionRef<void()> run_on_host, FunctionRef<DeviceCall()> prepare_for_device);

}  // namespace asctwin
