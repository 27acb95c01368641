#include "asctwin/launch/kernel_start.h"

#include <cstring>

#include "asctwin/device/fault.h"
#include "asctwin/device/group.h"

namespace asctwin::launch {
namespace {

// None for the types of chips that asctwin does not model.
std::optional<device::CoreGroup> GroupOf(KernelMetaType type) {
  constexpr device::CoreGroup kGroups[] = {{0, 1}, {1, 0}, {0, 1}, {1, 0}, {1, 1}, {1, 2}};
  if (type > KERNEL_TYPE_MIX_AIC_1_2) return std::nullopt;
  return kGroups[type];
}

}  // namespace

bool StartKernel(KernelMetaType stated, KernelMetaType suggested) {
  if (device::current_core == nullptr) return false;
  const ApiCall call(__builtin_return_address(0), "the kernel's start");
  device::RequireGroup(GroupOf(stated), GroupOf(suggested).value_or(device::CoreGroup{}));
  if (stated != KERNEL_TYPE_MAX && !GroupOf(stated)) {
    constexpr const char* kNames[] = {"AICORE", "VECTORCORE", "MIX_AICORE", "MIX_VECTOR_CORE"};
    // The vendor ships operators for both chips that state this one.
    const bool is_tolerated = stated == KERNEL_TYPE_MIX_VECTOR_CORE;
    device::Complain(is_tolerated ? device::Severity::kWarning : device::Severity::kError,
                     device::Fault::kUnsupported, "the %s has no KERNEL_TYPE_%s",
                     device::CurrentChip().names.product, kNames[stated - KERNEL_TYPE_AICORE]);
  }
  return device::CurrentCore().id.kind == arch::CoreKind::kCube;
}

void UseWorkspace(const volatile void* workspace) {
  if (device::current_core == nullptr) return;
  device::CurrentCore().system_workspace = static_cast<uint8_t*>(const_cast<void*>(workspace));
}

void AddCubeKernel(const CubeKernel*& list, CubeKernel& kernel) {
  kernel.next = list;
  list = &kernel;
}

const CubeKernel& FindCubeKernel(const CubeKernel* list, const char* unit, const char* signature) {
  for (const CubeKernel* kernel = list; kernel != nullptr; kernel = kernel->next) {
    if (std::strcmp(kernel->unit, unit) == 0 && std::strcmp(kernel->signature, signature) == 0)
      return *kernel;
  }
  device::Fail(device::Fault::kUnsupported,
               "the source does not define %s when it is compiled for the cube core", signature);
}

}  // namespace asctwin::launch
