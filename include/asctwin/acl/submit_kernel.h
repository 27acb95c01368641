// The launch behind <<<...>>> and ICPU_RUN_KF.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include "asctwin/acl/types.h"
#include "asctwin/base/function_ref.h"
#include "asctwin/launch/run.h"

namespace asctwin::acl {

struct KernelLaunch {
  const char* name;
  int64_t blocks;
  int64_t dynamic_ub_bytes = 0;
  aclrtStream stream = nullptr;
  std::span<const void* const> arguments = {};  // Each one's AddressIn, for findings to name.
  void* workspace = nullptr;                    // Where the system's part starts.
  bool is_simt = false;
};

// Where an argument points, or null if it is no pointer to data.
template <class T>
const void* AddressIn(const T& argument) {
  if constexpr (std::is_pointer_v<T> && std::is_convertible_v<T, const void*>) {
    return argument;
  } else {
    return nullptr;
  }
}

// Runs the kernel to its end. A failure is printed, fails the stream's next synchronization, and
// makes the program's exit status nonzero.
launch::Outcome Launch(launch::Build build, const KernelLaunch& launch, FunctionRef<void()> kernel);

// A kernel with its arguments.
class BoundKernel {
 public:
  virtual ~BoundKernel() = default;
  virtual void Run() = 0;
  // The caller owns the copy. Null if it would refer to the launching function's variables.
  virtual BoundKernel* Copy() const = 0;
};

// The same, unless the stream is capturing. Then a copy of the kernel runs at each replay.
void LaunchOrCapture(launch::Build build, const KernelLaunch& launch, BoundKernel& kernel);

// Under HAVE_WORKSPACE a kernel's argument skips the system's part of the workspace.
template <class T>
void SplitWorkspace(T& argument, int64_t system_bytes, KernelLaunch& launch) {
  if constexpr (std::is_pointer_v<T>) {
    launch.workspace = const_cast<void*>(static_cast<const void*>(argument));
    if (argument)
      argument = reinterpret_cast<T>(static_cast<char*>(launch.workspace) + system_bytes);
  }
}

// The key of this thread's later launches.
void SetTilingKey(uint64_t key);

}  // namespace asctwin::acl
