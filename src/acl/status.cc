#include "acl/status.h"

#include <cstdio>
#include <new>
#include <utility>

#include "asctwin/acl/runtime.h"

namespace asctwin::acl {
namespace {

thread_local aclError recent_code = ACL_SUCCESS;
thread_local std::string recent_message;

}  // namespace

aclError PrintFailure(aclError code, const char* name, const char* cause) {
  std::fprintf(stderr, "asctwin: %s failed: %s\n", name, cause);
  return RecordFailure(code, Concat(name, ": ", cause));
}

aclError RecordFailure(aclError code, std::string message) {
  recent_message = std::move(message);
  return recent_code = code;
}

aclError Guarded(const char* name, FunctionRef<void()> body) {
  try {
    body();
    return ACL_SUCCESS;
  } catch (const InvalidArgument& error) {
    return PrintFailure(ACL_ERROR_INVALID_PARAM, name, error.what());
  } catch (const std::bad_alloc&) {
    return PrintFailure(ACL_ERROR_BAD_ALLOC, name, "out of memory");
  } catch (const std::exception& error) {
    return PrintFailure(ACL_ERROR_FAILURE, name, error.what());
  }
}

}  // namespace asctwin::acl

const char* aclGetRecentErrMsg() {
  thread_local std::string handed_out;
  handed_out = std::exchange(asctwin::acl::recent_message, {});
  return handed_out.empty() ? nullptr : handed_out.c_str();
}

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) {
  return std::exchange(asctwin::acl::recent_code, ACL_SUCCESS);
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) { return asctwin::acl::recent_code; }
