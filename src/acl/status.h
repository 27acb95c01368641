// How the C interface reports failures: a code, and a message for aclGetRecentErrMsg.
#pragma once

#include <string>

#include "asctwin/acl/types.h"
#include "asctwin/base/error.h"
#include "asctwin/base/function_ref.h"

namespace asctwin::acl {

// Keeps both for the calling thread, and returns `code`.
aclError RecordFailure(aclError code, std::string message);

// Also prints "NAME failed: CAUSE", since most programs ignore the code.
aclError PrintFailure(aclError code, const char* name, const char* cause);

// Runs the body of the C function `name`. An exception is printed, recorded and becomes a code.
aclError Guarded(const char* name, FunctionRef<void()> body);

// `*pointer`, or InvalidArgument for a null one.
template <class T>
T& Required(T* pointer, const char* what) {
  if (pointer == nullptr) throw InvalidArgument(Concat(what, " is null"));
  return *pointer;
}

}  // namespace asctwin::acl
