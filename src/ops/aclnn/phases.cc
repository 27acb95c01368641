#include "ops/aclnn/phases.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "acl/findings.h"
#include "acl/stream_races.h"
#include "asctwin/base/float_mode.h"
#include "asctwin/device/global_memory.h"
#include "asctwin/device/launch.h"

namespace asctwin::aclnn {
namespace {

Execution ExecutionFromEnvironment() {
  const char* setting = std::getenv("ASCTWIN_ENGINE");
  const std::string_view engine = setting != nullptr && *setting != '\0' ? setting : "host";
  if (engine != "host" && engine != "device") {
    throw Refusal(ACLNN_ERR_RUNTIME_ERROR,
                  Concat("ASCTWIN_ENGINE is '", engine, "'; expected host or device"));
  }
  return {engine == "host" ? Engine::kHost : Engine::kDevice, device::DefaultPlatform()};
}

// The bytes of the view, counted from `base`.
std::vector<device::ByteSpan> SpansOf(const ConstView& view, const uint8_t* base) {
  const ConstView items = view.Storage();
  int64_t first = reinterpret_cast<const uint8_t*>(items.data) - base;
  std::vector<std::pair<int64_t, int64_t>> axes;  // Stride and extent.
  for (int axis = 0; axis < items.rank(); ++axis) {
    first += std::min<int64_t>(items.strides[axis], 0) * (items.shape[axis] - 1);
    axes.emplace_back(std::abs(items.strides[axis]), items.shape[axis]);
  }
  std::ranges::sort(axes);
  int64_t run = ItemBytes(items.dtype);
  auto outer = axes.begin();
  for (; outer != axes.end() && outer->first <= run; ++outer) {
    run += outer->first * (outer->second - 1);
  }
  device::ByteSet bytes;
  int64_t end = first;
  const auto insert = [&](const auto& self, auto axis, int64_t at) -> void {
    if (axis == outer) {
      end = at + run;
      return bytes.Insert(at, end);
    }
    --axis;
    for (int64_t i = 0; i < axis->second; ++i) self(self, axis, at + i * axis->first);
  };
  insert(insert, axes.end(), first);
  return bytes.Spans(first, end);
}

void AddUse(const char* name, acl::AccessKind kind, const ConstView& view,
            std::vector<acl::GmUse>& uses) {
  if (view.Count() == 0) return;
  const std::optional<device::GmAllocation> allocation = device::FindGm(view.data);
  if (!allocation || allocation->source == device::GmSource::kHostMalloc) {
    return acl::Complain(
        acl::Severity::kError, acl::Fault::kOutOfBounds,
        Concat(name, " is given a tensor in host memory, which the card cannot reach"));
  }
  if (kind == acl::AccessKind::kRead && !acl::ChecksHost()) return;
  uses.push_back({*allocation, kind, SpansOf(view, allocation->base)});
  if (kind == acl::AccessKind::kWrite) device::MarkGmWritten(uses.back());
}

void Perform(const Work& work, const Submission& submission) {
  const ScopedFloatMode float_mode;
  const device::ScopedKnownWrites known_writes;
  if (work.run) work.run(ExecutionFromEnvironment());
  const char* name = submission.name;
  std::vector<acl::GmUse> uses;
  for (const auto& input : work.inputs) {
    if (input) AddUse(name, acl::AccessKind::kRead, *input, uses);
  }
  for (const View& output : work.outputs) AddUse(name, acl::AccessKind::kWrite, output, uses);
  acl::AddTask(submission.placement.lane, name, std::move(uses));
}

}  // namespace

aclnnStatus PhaseOne(const char* name, const Handles& operands, uint64_t* workspace_size,
                     aclOpExecutor** executor, const std::function<Work()>& check) {
  const auto plan = [check]() -> Job {
    const Platform platform = ExecutionFromEnvironment().platform;
    const Work work = check();
    if (work.run) work.run({Engine::kPlanOnly, platform});
    // The engines bring their own workspace.
    return {[work](const Submission& submission) { Perform(work, submission); }};
  };
  return Guarded(name, [&] { CreateExecutor(operands, plan, workspace_size, executor); });
}

}  // namespace asctwin::aclnn

#define ASCTWIN_PHASE_TWO(name)                                                                    \
  aclnnStatus name(void* workspace, uint64_t bytes, aclOpExecutor* executor, aclrtStream stream) { \
    return asctwin::aclnn::PhaseTwo(#name, workspace, bytes, executor, stream);                    \
  }
ASCTWIN_PHASE_TWO(aclnnGeluQuant)
ASCTWIN_PHASE_TWO(aclnnQuantize)
ASCTWIN_PHASE_TWO(aclnnAscendQuant)
ASCTWIN_PHASE_TWO(aclnnAscendQuantV3)
ASCTWIN_PHASE_TWO(aclnnDynamicMxQuant)
ASCTWIN_PHASE_TWO(aclnnFloor)
ASCTWIN_PHASE_TWO(aclnnInplaceFloor)
ASCTWIN_PHASE_TWO(aclnnCast)
ASCTWIN_PHASE_TWO(aclnnClamp)
ASCTWIN_PHASE_TWO(aclnnClampMin)
ASCTWIN_PHASE_TWO(aclnnClampMax)
ASCTWIN_PHASE_TWO(aclnnClampTensor)
ASCTWIN_PHASE_TWO(aclnnClampMinTensor)
ASCTWIN_PHASE_TWO(aclnnClampMaxTensor)
ASCTWIN_PHASE_TWO(aclnnInplaceClampMax)
ASCTWIN_PHASE_TWO(aclnnInplaceClampMinTensor)
ASCTWIN_PHASE_TWO(aclnnInplaceClampMaxTensor)
