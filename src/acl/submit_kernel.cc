#include "asctwin/acl/submit_kernel.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <vector>

#include "acl/capture.h"
#include "acl/stream.h"
#include "asctwin/acl/cpu_debug.h"
#include "asctwin/base/error.h"
#include "asctwin/device/fault.h"
#include "launch/argument_names.h"

namespace asctwin::acl {
namespace {

// Lets a program go on to its later launches once the deadline has passed.
constexpr double kShortestTimeoutSeconds = 0.5;

thread_local uint64_t tiling_key = 0;

// `asctwin run --timeout` limits the whole program, and gives its end on the monotonic clock.
double TimeoutSeconds() {
  const char* deadline = std::getenv("ASCTWIN_DEADLINE");
  if (deadline == nullptr) return device::DefaultTimeoutSeconds();
  const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
  return std::max(std::strtod(deadline, nullptr) - now.count(), kShortestTimeoutSeconds);
}

launch::Outcome RunOrRefuse(launch::Build build, const KernelLaunch& launch,
                            FunctionRef<void()> kernel) {
  try {
    CheckStream(launch.stream);
    device::LaunchOptions options = build.Options();
    options.blocks = launch.blocks;
    options.tiling_key = tiling_key;
    options.dynamic_ub_bytes = launch.dynamic_ub_bytes;
    options.kernel_name = launch.name;
    options.timeout_seconds = TimeoutSeconds();
    launch::ArgumentNames names;
    if (build.checked) {
      for (const void* address : launch.arguments) names.Add(address);
    }
    options.arguments = names.all();
    return launch::RunAndReport(build, options, kernel);
  } catch (const InvalidArgument& error) {
    return launch::ReportHostError(device::Fault::kInvalidArgument,
                                   Concat(launch.name, ": ", error.what()));
  }
}

}  // namespace

launch::Outcome Launch(launch::Build build, const KernelLaunch& launch,
                       FunctionRef<void()> kernel) {
  launch::Outcome outcome = RunOrRefuse(build, launch, kernel);
  if (!outcome.ok()) FailStream(launch.stream, outcome.report);
  return outcome;
}

void LaunchOrCapture(launch::Build build, const KernelLaunch& launch, BoundKernel& kernel) {
  if (!IsCapturing(launch.stream)) {
    Launch(build, launch, [&] { kernel.Run(); });
  } else if (const std::shared_ptr<BoundKernel> copy{kernel.Copy()}) {
    const std::vector<const void*> arguments(launch.arguments.begin(), launch.arguments.end());
    Submit(launch.stream, launch.name, [=, replay = launch](aclrtStream stream) mutable {
      replay.stream = stream;
      replay.arguments = arguments;
      Launch(build, replay, [&] { copy->Run(); });
    });
  } else {
    const launch::Outcome refusal = launch::ReportHostError(
        device::Fault::kInvalidArgument,
        Concat(launch.name, ": a captured launch must name its kernel, not a local variable"));
    FailStream(launch.stream, refusal.report);
  }
}

void SetTilingKey(uint64_t key) { tiling_key = key; }

}  // namespace asctwin::acl

void AscendC::SetKernelMode(KernelMode mode) {
  if (mode == KernelMode::AIC_MODE) {
    throw asctwin::InvalidArgument("SetKernelMode: asctwin has no cube unit, so no AIC_MODE");
  }
}
