// The vendor's interface for kernel tests on a CPU.
#pragma once

#include <cstddef>
#include <cstdint>

#include "asctwin/acl/submit_kernel.h"
#include "asctwin/device/global_memory.h"
#include "asctwin/device/mode.h"

enum class KernelMode { MIX_MODE = 0, AIC_MODE, AIV_MODE };

namespace AscendC {

inline void* GmAlloc(size_t bytes) {
  return asctwin::device::AllocateGm(static_cast<int64_t>(bytes));
}
inline void GmFree(void* address) { asctwin::device::FreeGm(address); }

// The cores of this thread's later launches, unless the kernel states its type. With MIX_MODE, a
// kernel that has no cube code still gets one vector core for each block.
void SetKernelMode(KernelMode mode);

}  // namespace AscendC

namespace asctwin {
inline namespace ASCTWIN_ABI {

template <class Call, class... Arguments>
launch::Outcome RunKernelFunction(const char* name, Call call, int64_t blocks,
                                  Arguments... arguments) {
  const void* const addresses[] = {acl::AddressIn(arguments)..., nullptr};
  return acl::Launch(
      launch::kThisBuild,
      {.name = name, .blocks = blocks, .arguments = {addresses, sizeof...(Arguments)}},
      [&] { call(arguments...); });
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin

// A failed launch always fails the program. After gtest.h it also fails the test that made it.
#ifdef ADD_FAILURE
#define ASCTWIN_EXPECT_LAUNCH(outcome) ((outcome).ok() ? void() : ADD_FAILURE() << "Kernel failed")
#else
#define ASCTWIN_EXPECT_LAUNCH(outcome) static_cast<void>(outcome)
#endif

#define ICPU_SET_TILING_KEY(key) ::asctwin::acl::SetTilingKey(key)

// `kernel` may be a function, an overloaded name, a template or a lambda.
#define ICPU_RUN_KF(kernel, ...)                      \
  ASCTWIN_EXPECT_LAUNCH(::asctwin::RunKernelFunction( \
      #kernel, [&](auto&... asctwin_args) { (kernel)(asctwin_args...); }, __VA_ARGS__))
