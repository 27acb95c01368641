// Runs the device engine's launch under the checker, in a program that holds a checked build of the
// kernels: asctwin_add_operator_kernels(TARGET CHECKED).
#pragma once

#include <list>

#include "asctwin/device/global_memory.h"
#include "asctwin/device/observer.h"
#include "asctwin/launch/run.h"
#include "ops/offload/prebuilt.h"

namespace asctwin::test {

inline launch::Outcome LaunchChecked(const KernelLaunch& launch) {
  std::list<device::RegisteredGm> memory;
  memory.emplace_back(launch.plan.tiling.data(), std::ssize(launch.plan.tiling));
  for (const auto tensors : {launch.inputs, launch.outputs}) {
    for (const KernelTensor& tensor : tensors) {
      if (tensor.data != nullptr) memory.emplace_back(tensor.data, tensor.bytes);
    }
  }
  return launch::Run({.checked = true, .auto_sync = false}, LaunchOptionsFor(launch),
                     [&] { asctwin_run_block(launch); });
}

}  // namespace asctwin::test
