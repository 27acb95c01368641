#include "ops/offload/prebuilt.h"

#include <dlfcn.h>

#include <atomic>
#include <stdexcept>

#include "asctwin/base/error.h"
#include "asctwin/numerics/simd_target.h"
#include "ops/common/library_folder.h"

namespace asctwin {
namespace {

using BlockFunction = decltype(&asctwin_run_block);

BlockFunction Load(SimdTarget target) {
  const char* name = target < SimdTarget::kAvx2 ? "baseline" : Name(target);
  const auto path = LibraryFolder() / Concat("libasctwin_kernels_", name, ".so");
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* function = module != nullptr ? dlsym(module, "asctwin_run_block") : nullptr;
  if (function == nullptr) {
    throw std::runtime_error(Concat("cannot load the device engine's kernels: ", dlerror()));
  }
  return reinterpret_cast<BlockFunction>(function);
}

BlockFunction ActiveBlockFunction() {
  static std::atomic<BlockFunction> loaded[static_cast<int>(SimdTarget::kAvx512) + 1];
  const SimdTarget target = ActiveSimdTarget();
  std::atomic<BlockFunction>& function = loaded[static_cast<int>(target)];
  if (function == nullptr) function = Load(target);
  return function;
}

}  // namespace

device::LaunchOptions LaunchOptionsFor(const KernelLaunch& launch) {
  return {.blocks = launch.plan.blocks,
          .tiling_key = launch.plan.key,
          .workspace = launch.workspace,
          .kernel_name = launch.plan.op.c_str(),
          .platform = launch.plan.platform,
          .timeout_seconds = 0};
}

void LaunchPrebuilt(const KernelLaunch& launch) {
  const BlockFunction run_block = ActiveBlockFunction();
  if (const auto failure = device::Launch(LaunchOptionsFor(launch), [&] { run_block(launch); })) {
    throw std::runtime_error(Concat(launch.plan.op, ": the kernel failed on core ", failure->block,
                                    ": ", FaultName(failure->fault), ": ", failure->message));
  }
}

}  // namespace asctwin
