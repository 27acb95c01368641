// How an operator runs. Both engines give identical bits.
#pragma once

#include <cstdint>

#include "asctwin/arch/platform.h"

namespace asctwin {

struct KernelLaunch;
struct Plan;

enum class Engine : uint8_t {
  kHost,      // A direct SIMD loop.
  kDevice,    // Host tiling, then an Ascend C kernel on the modelled cores.
  kPlanOnly,  // The device engine's checks and tiling, with no launch.
};

struct Execution {
  Engine engine = Engine::kHost;
  // Also read by the host engine, for the one formula that depends on the size of UB.
  Platform platform = {};
  // If set, it receives the device engine's plan.
  Plan* plan = nullptr;
  // If set, the device engine calls it in place of its prebuilt kernels.
  void (*launcher)(const KernelLaunch& launch) = nullptr;
};

}  // namespace asctwin
