// The launch behind <<<...>>> and ICPU_RUN_KF.
#pragma once

#include <cstdint>

#include "asctwin/acl/types.h"
#include "asctwin/base/function_ref.h"
#include "asctwin/checks/launch.h"

namespace asctwin::acl {

struct KernelLaunch {
  const char* name;
  int64_t blocks;
  int64_t dynamic_ub_bytes = 0;
  aclrtStream stream = nullptr;
};

// Runs the kernel to its end. A failure is printed, fails the stream's next synchronization, and
// makes the program's exit status nonzero.
checks::Outcome Launch(checks::Build build, const KernelLaunch& launch, FunctionRef<void()> kernel);

// The key of this thread's later launches.
void SetTilingKey(uint64_t key);

}  // namespace asctwin::acl
