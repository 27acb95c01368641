// For clangd alone, which `asctwin flags` tells to read a kernel as CUDA: that is the one language
// of clang's with a <<<...>>>. No build includes this.
#pragma once

// A kernel may call only device functions, so nearly every function has to become one. Those that
// clang also declares by itself, in <new> and <immintrin.h>, must stay as they are.
// clang-format off
#pragma clang force_cuda_host_device begin
#include <cstdlib>
#if __has_include(<bits/exception.h>)
#include <bits/exception.h>
#endif
#pragma clang force_cuda_host_device end
#include <new>
#if defined(__x86_64__)
#define __MM_MALLOC_H  // It would declare posix_memalign again.
#include <immintrin.h>
#endif
#pragma clang force_cuda_host_device begin
// clang-format on

#define __CLANG_CUDA_WRAPPERS_NEW  // It would add CUDA's operators.
#define __host__
#define __device__
#define __global__ __attribute__((global))

#include "asctwin/acl/kernel_call.h"
#include "asctwin/launch/prelude.h"

namespace asctwin {

struct LaunchArgument {
  template <class T>
  LaunchArgument(const T& value);  // NOLINT(google-explicit-constructor)
};

}  // namespace asctwin

// clang passes a launch's configuration to the first, or to the second if it finds a newer CUDA.
int cudaConfigureCall(asctwin::LaunchArgument blocks, asctwin::LaunchArgument = 0,
                      asctwin::LaunchArgument = 0, asctwin::LaunchArgument = 0);
int __cudaPushCallConfiguration(asctwin::LaunchArgument blocks, asctwin::LaunchArgument = 0,
                                asctwin::LaunchArgument = 0, asctwin::LaunchArgument = 0);
