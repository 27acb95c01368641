#include "asctwin/launch/module.h"

#include <algorithm>
#include <exception>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "asctwin/base/error.h"
#include "asctwin/device/global_memory.h"
#include "device/interrupts.h"
#include "launch/argument_names.h"
#include "report/json.h"

namespace asctwin::launch {
namespace {

thread_local std::string last_findings;
thread_local std::string last_record;

using GmPointer = std::unique_ptr<uint8_t, decltype(&device::FreeGm)>;

// The GM that stands in for a launch's arrays. An array that is passed twice has one copy.
class Staging {
 public:
  uint8_t* CopyIn(const Argument& array) {
    auto* host = static_cast<uint8_t*>(array.data);
    const auto [copy, is_new] = copies_.try_emplace({host, array.bytes});
    if (is_new) {
      copy->second = Allocate(array.bytes, device::GmContents::kInitialized);
      std::copy_n(host, array.bytes, copy->second);
      for (int64_t i = 0; i < array.member_count; ++i) {
        reinterpret_cast<uint8_t**>(copy->second + array.bytes)[i - array.member_count] =
            CopyIn(array.members[i]);
      }
    }
    return copy->second;
  }

  uint8_t* Allocate(int64_t bytes, device::GmContents contents) {
    return allocations_.emplace_back(device::AllocateGm(bytes, contents), &device::FreeGm).get();
  }

  void CopyBack() const {
    for (const auto& [host, gm] : copies_) std::copy_n(gm, host.second, host.first);
  }

 private:
  std::map<std::pair<uint8_t*, int64_t>, uint8_t*> copies_;
  std::vector<GmPointer> allocations_;
};

device::LaunchOptions OptionsOf(const KernelModule& module, const ModuleLaunch& launch) {
  device::LaunchOptions options = module.build.Options();
  options.blocks = launch.blocks;
  options.tiling_key = launch.tiling_key;
  options.dynamic_ub_bytes = launch.dynamic_ub_bytes;
  options.kernel_name = module.name;
  if (launch.cores != 0) options.platform.cores = launch.cores;
  if (launch.ub_bytes != 0) options.platform.ub_bytes = launch.ub_bytes;
  if (launch.timeout_seconds != 0) options.timeout_seconds = launch.timeout_seconds;
  options.interruptible = launch.interruptible;
  options.check_finite = options.check_finite || launch.check_finite;
  if (launch.profile && !module.build.checked) {
    throw InvalidArgument(
        "a prediction needs the kernel's instructions; compile it with checked=True");
  }
  options.profiling.is_on = options.profiling.is_on || launch.profile;
  return options;
}

Outcome RunModule(const KernelModule& module, const Argument* arguments,
                  device::LaunchOptions options) {
  Staging staging;
  ArgumentNames names;
  std::vector<uint8_t*> pointers(module.parameter_count);
  std::vector<void*> addresses(module.parameter_count);
  for (int64_t i = 0; i < module.parameter_count; ++i) {
    const Argument& argument = arguments[i];
    addresses[i] = module.parameters[i].is_pointer ? &pointers[i] : argument.data;
    if (argument.is_workspace) {
      pointers[i] = staging.Allocate(options.chip->system_workspace_bytes + argument.bytes,
                                     device::GmContents::kUninitialized);
      options.workspace = pointers[i];
    } else if (module.parameters[i].is_pointer && argument.data != nullptr) {
      pointers[i] = staging.CopyIn(argument);
    }
    names.Add(pointers[i], argument.name);
    for (int64_t member = 0; member < argument.member_count; ++member) {
      names.AddMember(member, staging.CopyIn(argument.members[member]));
    }
  }
  options.arguments = names.all();
  Outcome outcome = Run(module.build, options, [&] { module.call(addresses.data()); });
  if (outcome.ok()) staging.CopyBack();
  return outcome;
}

}  // namespace

ModuleStatus asctwin_launch_module(const KernelModule* module, const Argument* arguments,
                                   const ModuleLaunch* launch, const char** report) {
  thread_local std::string text;
  ModuleStatus status = ModuleStatus::kBadLaunch;
  last_findings = "[]";
  last_record.clear();
  try {
    const Outcome outcome = RunModule(*module, arguments, OptionsOf(*module, *launch));
    status = outcome.ok() ? ModuleStatus::kPassed : ModuleStatus::kFailed;
    text = outcome.report;
    last_record = outcome.record;
    if (!outcome.findings.empty()) last_findings = report::ToJson(outcome.findings);
  } catch (const std::bad_alloc&) {
    text = "out of memory";
  } catch (const std::exception& error) {
    text = error.what();
  }
  *report = text.c_str();
  return status;
}

const char* asctwin_last_findings() { return last_findings.c_str(); }

const char* asctwin_last_record() { return last_record.c_str(); }

void asctwin_interrupt_launches() { device::InterruptLaunches(); }

}  // namespace asctwin::launch
