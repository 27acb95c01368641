// The two phases that every aclnn entry has, and how an entry refuses its arguments.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <vector>

#include "asctwin/base/error.h"
#include "asctwin/base/function_ref.h"
#include "asctwin/ops/aclnn.h"
#include "asctwin/ops/execution.h"
#include "asctwin/tensor/view.h"

namespace asctwin::aclnn {

// A failure with a status of its own. Any InvalidArgument is ACLNN_ERR_PARAM_INVALID.
struct Refusal : std::runtime_error {
  Refusal(aclnnStatus status, const std::string& cause) : runtime_error(cause), status(status) {}
  aclnnStatus status;
};

template <class... Parts>
void Require(bool holds, const Parts&... cause) {
  if (!holds) throw InvalidArgument(Concat(cause...));
}

void RequireNotNull(const void* pointer, const char* name);

// Runs the body of a C function. An exception is printed, recorded and becomes a status.
aclnnStatus Guarded(const char* name, FunctionRef<void()> body);

// What phase two does. Phase one runs it with Engine::kPlanOnly, when it must only check.
struct Work {
  std::function<void(const Execution&)> run;  // Empty if there is nothing to do.
  std::vector<View> outputs;
  std::vector<std::optional<ConstView>> inputs;
};

aclnnStatus PhaseOne(const char* name, uint64_t* workspace_size, aclOpExecutor** executor,
                     FunctionRef<Work()> check);

}  // namespace asctwin::aclnn
