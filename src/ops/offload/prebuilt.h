// The kernels as they are installed: one module per SIMD target, beside the library.
#pragma once

#include "asctwin/device/launch.h"
#include "asctwin/ops/plan.h"

namespace asctwin {

device::LaunchOptions LaunchOptionsFor(const KernelLaunch& launch);

// On the active SIMD target. Throws std::runtime_error if the module is missing or the kernel
// fails.
void LaunchPrebuilt(const KernelLaunch& launch);

// All that a module exports. It runs the calling core's block.
extern "C" __attribute__((visibility("default"))) void asctwin_run_block(
    const KernelLaunch& launch);

}  // namespace asctwin
