// Runs a kernel's blocks on the modelled cores.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "asctwin/arch/platform.h"
#include "asctwin/base/function_ref.h"
#include "asctwin/device/control_register.h"
#include "asctwin/device/fault.h"

namespace asctwin::device {

class Observer;

inline constexpr int64_t kMaxBlocks = 65535;
inline constexpr int64_t kMaxCores = 1024;

// The Ascend 950, changed by ASCTWIN_CORES and ASCTWIN_UB_BYTES.
Platform DefaultPlatform();
// ASCTWIN_TIMEOUT, or 0.
double DefaultTimeoutSeconds();

struct LaunchOptions {
  int64_t blocks = 1;  // At most platform.cores of them are under way at a time.
  uint64_t tiling_key = 0;
  int64_t dynamic_ub_bytes = 0;
  void* workspace = nullptr;  // What GetSysWorkSpacePtr returns at first.
  const char* kernel_name = "kernel";
  Platform platform = DefaultPlatform();
  double timeout_seconds = DefaultTimeoutSeconds();  // 0 is no limit.
  uint64_t control = kControlAtLaunch;
};

// What ended a launch early.
struct Failure {
  Fault fault;
  std::string message;
  int64_t block;
  std::vector<const void*> stack;  // Return addresses, innermost first.
  const void* bad_address;         // Of a crash on a memory access.
};

// Calls `kernel` once per block and returns when all have ended. With an observer, which checked
// kernels need, they run on the calling thread in a fixed order. Prints nothing. Throws
// InvalidArgument for bad options. Threads may launch at the same time.
[[nodiscard]] std::optional<Failure> Launch(const LaunchOptions& options,
                                            FunctionRef<void()> kernel,
                                            Observer* observer = nullptr);

}  // namespace asctwin::device
