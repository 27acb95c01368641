#include "ops/aclnn/phases.h"

#include <cstdlib>
#include <string_view>

#include "acl/capture.h"
#include "acl/handles.h"
#include "acl/status.h"
#include "acl/stream.h"
#include "asctwin/base/float_mode.h"
#include "asctwin/device/global_memory.h"
#include "asctwin/device/launch.h"

namespace asctwin::aclnn {
namespace {

acl::HandleTable<Work> executors("executor");

Execution ExecutionFromEnvironment() {
  const char* setting = std::getenv("ASCTWIN_ENGINE");
  const std::string_view engine = setting != nullptr && *setting != '\0' ? setting : "host";
  if (engine != "host" && engine != "device") {
    throw Refusal(ACLNN_ERR_RUNTIME_ERROR,
                  Concat("ASCTWIN_ENGINE is '", engine, "'; expected host or device"));
  }
  return {engine == "host" ? Engine::kHost : Engine::kDevice, device::DefaultPlatform()};
}

aclnnStatus PhaseTwo(const char* name, aclOpExecutor* executor, aclrtStream stream) {
  return Guarded(name, [&] {
    RequireNotNull(executor, "executor");
    acl::CheckStream(stream);
    const Work work = executors.Get(executor);
    executors.Destroy(executor);
    acl::Submit(stream, name, [work](aclrtStream) {
      const ScopedFloatMode float_mode;
      if (work.run) work.run(ExecutionFromEnvironment());
      for (const View& output : work.outputs) device::MarkGmInitialized(output.data);
    });
  });
}

}  // namespace

void RequireNotNull(const void* pointer, const char* name) {
  if (pointer == nullptr) throw Refusal(ACLNN_ERR_PARAM_NULLPTR, Concat(name, " is null"));
}

aclnnStatus Guarded(const char* name, FunctionRef<void()> body) {
  try {
    body();
    return ACLNN_SUCCESS;
  } catch (const Refusal& error) {
    return acl::PrintFailure(error.status, name, error.what());
  } catch (const InvalidArgument& error) {
    return acl::PrintFailure(ACLNN_ERR_PARAM_INVALID, name, error.what());
  } catch (const std::exception& error) {
    return acl::PrintFailure(ACLNN_ERR_INNER, name, error.what());
  }
}

aclnnStatus PhaseOne(const char* name, uint64_t* workspace_size, aclOpExecutor** executor,
                     FunctionRef<Work()> check) {
  return Guarded(name, [&] {
    RequireNotNull(workspace_size, "workspaceSize");
    RequireNotNull(executor, "executor");
    const Platform platform = ExecutionFromEnvironment().platform;
    const Work work = check();
    if (work.run) work.run({Engine::kPlanOnly, platform});
    *workspace_size = 0;  // The engines bring their own.
    *executor = static_cast<aclOpExecutor*>(executors.Create());
    executors.Set(*executor, work);
  });
}

}  // namespace asctwin::aclnn

#define ASCTWIN_PHASE_TWO(name)                                                    \
  aclnnStatus name(void*, uint64_t, aclOpExecutor* executor, aclrtStream stream) { \
    return asctwin::aclnn::PhaseTwo(#name, executor, stream);                      \
  }
ASCTWIN_PHASE_TWO(aclnnGeluQuant)
ASCTWIN_PHASE_TWO(aclnnQuantize)
ASCTWIN_PHASE_TWO(aclnnAscendQuant)
ASCTWIN_PHASE_TWO(aclnnAscendQuantV3)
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
