#include "asctwin/acl/submit_kernel.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <vector>

#include "acl/capture.h"
#include "acl/device.h"
#include "acl/lane_launch.h"
#include "acl/stream.h"
#include "acl/stream_races.h"
#include "asctwin/acl/cpu_debug.h"
#include "asctwin/acl/runtime.h"
#include "asctwin/base/error.h"
#include "asctwin/device/fault.h"
#include "launch/argument_names.h"

namespace asctwin::acl {
namespace {

// Lets a program go on to its later launches once the deadline has passed.
constexpr double kShortestTimeoutSeconds = 0.5;

thread_local uint64_t tiling_key = 0;
thread_local std::optional<KernelMode> kernel_mode;

// `asctwin run --timeout` limits the whole program, and gives its end on the monotonic clock.
double TimeoutSeconds() {
  const char* deadline = std::getenv("ASCTWIN_DEADLINE");
  if (deadline == nullptr) return device::DefaultTimeoutSeconds();
  const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
  return std::max(std::strtod(deadline, nullptr) - now.count(), kShortestTimeoutSeconds);
}

void ApplyKernelMode(device::LaunchOptions& options) {
  if (!kernel_mode) return;
  constexpr device::CoreGroup kGroups[] = {{1, 2}, {1, 0}, {0, 1}};
  options.group_if_unstated = kGroups[static_cast<int>(*kernel_mode)];
  // Tests of vector kernels often leave the mixed mode on, so only cube code takes that up.
  if (kernel_mode == KernelMode::AIC_MODE) options.group = *options.group_if_unstated;
}

launch::Outcome RunOrRefuse(launch::Build build, const KernelLaunch& launch,
                            FunctionRef<void()> kernel, std::vector<GmUse>* uses,
                            const OperatorLaunch* op = nullptr) {
  try {
    CheckStream(launch.stream);
    device::LaunchOptions options = build.Options();
    options.blocks = launch.blocks;
    options.tiling_key = op != nullptr ? op->tiling_key : tiling_key;
    options.workspace = launch.workspace;
    options.dynamic_ub_bytes = launch.dynamic_ub_bytes;
    options.kernel_name = launch.name;
    options.gm_uses = uses;
    options.is_simt = launch.is_simt;
    if (op == nullptr) ApplyKernelMode(options);
    options.timeout_seconds = TimeoutSeconds();
    launch::ArgumentNames names;
    if (build.checked) {
      for (const void* address : launch.arguments) names.Add(address);
    }
    options.arguments = (op != nullptr ? op->names : names).all();
    return launch::RunAndReport(build, options, kernel);
  } catch (const InvalidArgument& error) {
    return launch::ReportHostError(device::Fault::kInvalidArgument,
                                   Concat(launch.name, ": ", error.what()));
  }
}

}  // namespace

bool LaunchOnLane(Lane lane, launch::Build build, const KernelLaunch& launch,
                  FunctionRef<void()> kernel, const OperatorLaunch* op) {
  std::vector<GmUse> uses;
  const launch::Outcome outcome =
      RunOrRefuse(build, launch, kernel, UsesRuntime() ? &uses : nullptr, op);
  if (!outcome.ok()) FailStream(launch.stream, outcome.report);
  AddTask(lane, launch.name, std::move(uses));
  return outcome.ok();
}

launch::Outcome Launch(launch::Build build, const KernelLaunch& launch,
                       FunctionRef<void()> kernel) {
  launch::Outcome outcome = RunOrRefuse(build, launch, kernel, nullptr);
  if (!outcome.ok()) FailStream(launch.stream, outcome.report);
  return outcome;
}

void LaunchOrCapture(launch::Build build, const KernelLaunch& launch, BoundKernel& kernel) {
  if (build.checked) asctwin_check_host_calls();
  CheckDeviceIsSet(launch.name, DeviceNeed::kLaunch);
  if (launch.stream == nullptr) CheckNoCaptureOnThread("a launch on the default stream");
  if (!IsCapturing(launch.stream)) {
    LaunchOnLane(LaneOf(launch.stream), build, launch, [&] { kernel.Run(); });
  } else if (const std::shared_ptr<BoundKernel> copy{kernel.Copy()}) {
    const std::vector<const void*> arguments(launch.arguments.begin(), launch.arguments.end());
    Submit(launch.stream, launch.name, [=, replay = launch](const Placement& placement) mutable {
      replay.stream = placement.stream;
      replay.arguments = arguments;
      LaunchOnLane(placement.lane, build, replay, [&] { copy->Run(); });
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

void AscendC::SetKernelMode(KernelMode mode) { asctwin::acl::kernel_mode = mode; }
