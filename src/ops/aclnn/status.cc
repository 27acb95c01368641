#include "ops/aclnn/status.h"

#include "acl/status.h"

namespace asctwin::aclnn {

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

}  // namespace asctwin::aclnn
