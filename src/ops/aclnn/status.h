// How an aclnn function refuses its arguments.
#pragma once

#include <stdexcept>
#include <string>

#include "asctwin/acl/tensors.h"
#include "asctwin/base/error.h"
#include "asctwin/base/function_ref.h"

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

}  // namespace asctwin::aclnn
