// How an operator runs. Both engines give identical bits.
#pragma once

#include <cstdint>

#include "asctwin/base/platform.h"

namespace asctwin {

enum class Engine : uint8_t {
  kHost,    // A direct SIMD loop.
  kDevice,  // Host tiling, then an Ascend C kernel on the modelled cores.
};

struct Execution {
  Engine engine = Engine::kHost;
  // Also read by the host engine, for the one formula that depends on the size of UB.
  Platform platform = {};
};

}  // namespace asctwin
