// What the driver turns `kernel<<<configuration>>>(arguments)` into:
//
//   KernelCall("kernel", <its parameters>, <a lambda that calls it>).On(configuration)(arguments)
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "asctwin/acl/submit_kernel.h"
#include "asctwin/ascendc/simt/builtins.h"
#include "asctwin/device/mode.h"
#include "asctwin/launch/signature.h"

#ifndef ASCTWIN_ENABLE_SIMT
#define ASCTWIN_ENABLE_SIMT 0
#endif

namespace asctwin {
inline namespace ASCTWIN_ABI {

struct UnknownParameter {};

template <bool kSelfContained, class Function>
class KernelClosure final : public acl::BoundKernel {
 public:
  explicit KernelClosure(const Function& function) : function_(function) {}
  void Run() override { function_(); }
  BoundKernel* Copy() const override { return kSelfContained ? new KernelClosure(*this) : nullptr; }

 private:
  Function function_;
};

// Arguments are evaluated once, and each block gets its own copy of them.
template <bool kSelfContained, class Call, class... Parameters>
class ConfiguredKernel {
 public:
  ConfiguredKernel(const acl::KernelLaunch& launch, Call call) : launch_(launch), call_(call) {}

  template <class... Arguments>
  requires std::is_invocable_v<const Call&, Arguments&...>
  void operator()(Arguments... arguments) const { Run(arguments...); }

  // For what deduction loses: NULL or 0 as a pointer, and a braced list.
  void operator()(Parameters... arguments) const { Run(arguments...); }

 private:
  template <class... Arguments>
  void Run(Arguments&... arguments) const {
    acl::KernelLaunch with_arguments = launch_;
#ifdef ASCTWIN_WORKSPACE_FROM_END  // Its place among the arguments, which ascendc_library states.
    [[maybe_unused]] size_t left = sizeof...(Arguments);
    ((left-- == ASCTWIN_WORKSPACE_FROM_END
          ? acl::SplitWorkspace(arguments, arch::kTarget.system_workspace_bytes, with_arguments)
          : void()),
     ...);
#endif
    auto function = [call = call_, arguments...]() mutable { call(arguments...); };
    KernelClosure<kSelfContained, decltype(function)> kernel(function);
    const void* const addresses[] = {acl::AddressIn(arguments)..., nullptr};
    with_arguments.arguments = {addresses, sizeof...(Arguments)};
    acl::LaunchOrCapture(launch::kThisBuild, with_arguments, kernel);
  }

  acl::KernelLaunch launch_;
  Call call_;
};

template <class Signature, class Call>
class KernelCall {
 public:
  KernelCall(const char* name, Signature /*signature*/, Call call) : name_(name), call_(call) {}

  // Older programs pass a null pointer where newer ones pass the size.
  template <class UbBytes = int>
  requires(!ASCTWIN_ENABLE_SIMT &&
           !std::is_same_v<UbBytes, dim3>) auto On(int64_t blocks, UbBytes dynamic_ub_bytes = 0,
                                                   aclrtStream stream = nullptr) const {
    acl::KernelLaunch launch{.name = name_, .blocks = blocks, .stream = stream};
    if constexpr (!std::is_null_pointer_v<UbBytes> && !std::is_pointer_v<UbBytes>) {
      launch.dynamic_ub_bytes = dynamic_ub_bytes;
    }
    return Configure(launch, call_);
  }

  // A SIMT kernel: each thread of each block calls it. With fewer than four arguments, two plain
  // numbers mean this only under --enable-simt.
  auto On(dim3 grid, dim3 threads, int64_t dynamic_ub_bytes = 0,
          aclrtStream stream = nullptr) const {
    const auto on_each_thread =
        [grid, threads,
         call = call_](auto&... arguments) -> decltype(std::declval<const Call&>()(arguments...)) {
      simt::RunThreads(grid, threads, call, arguments...);
    };
    acl::KernelLaunch launch{name_, device::Volume(grid), dynamic_ub_bytes, stream};
    launch.is_simt = true;
    return Configure(launch, on_each_thread);
  }

 private:
  template <class AnyCall>
  static auto Configure(const acl::KernelLaunch& launch, AnyCall call) {
    if constexpr (std::is_invocable_v<Signature, int>) {
      return Configure(launch, call, std::invoke_result_t<Signature, int>());
    } else {
      return Configure(launch, call, ParameterList<UnknownParameter>());
    }
  }

  template <class AnyCall, class... Parameters>
  static auto Configure(const acl::KernelLaunch& launch, AnyCall call,
                        ParameterList<Parameters...> /*parameters*/) {
    return ConfiguredKernel<std::is_empty_v<Call>, AnyCall, Parameters...>(launch, call);
  }

  const char* name_;
  Call call_;
};

}  // namespace ASCTWIN_ABI
}  // namespace asctwin
