// What the driver puts at the start of each kernel in a source that has cube code. It says which
// cores the kernel wants, and takes a cube core into the build that was made for it.
#pragma once

#include <optional>

#include "asctwin/ascendc/entry/kernel_types.h"
#include "asctwin/device/events.h"

namespace asctwin::launch {

// `stated` is KERNEL_TYPE_MAX if the kernel does not say. Returns whether this is a cube core.
bool StartKernel(KernelMetaType stated, KernelMetaType suggested);

// For the parameter that is marked __kfc_workspace__.
void UseWorkspace(const volatile void* workspace);

// A kernel in the cube build of one source, which `unit` identifies.
struct CubeKernel {
  const char* unit;
  const char* signature;
  void (*function)();
  const CubeKernel* next = nullptr;
};

// Each program or shared library has its own list.
[[gnu::visibility("hidden")]] inline const CubeKernel* cube_kernels = nullptr;

void AddCubeKernel(const CubeKernel*& list, CubeKernel& kernel);
const CubeKernel& FindCubeKernel(const CubeKernel* list, const char* unit, const char* signature);

// `Description` is a local class of the kernel. The driver finds each Add among the cube build's
// symbols, and makes it that build's only kind of initializer.
template <class Description>
struct CubeRegistration {
  [[gnu::used]] static void Add() {
    static CubeKernel kernel = Description::Get();
    AddCubeKernel(cube_kernels, kernel);
  }
};

template <class Function>
[[gnu::always_inline]] inline Function* CubeBuildOf(const char* unit, const char* signature) {
  return reinterpret_cast<Function*>(FindCubeKernel(cube_kernels, unit, signature).function);
}

}  // namespace asctwin::launch
