// A kernel in a shared library of its own, as asctwin.compile loads it. python/asctwin/kernel.py
// mirrors these structs.
#pragma once

#include <cstdint>

#include "asctwin/launch/run.h"

namespace asctwin::launch {

struct Parameter {
  const char* dtype;  // Of the value, or of what it points to. Empty for a struct or void.
  int64_t bytes;      // Likewise; 0 for void.
  bool is_pointer;
};

struct KernelModule {
  const char* name;
  const Parameter* parameters;
  int64_t parameter_count;
  void (*call)(void* const* addresses_of_arguments);
  Build build;
};

// A value's bytes, or those that a pointer points to. A workspace has only a size.
struct Argument {
  void* data;
  int64_t bytes;
  bool is_workspace;
  // Of a tensor list. Their addresses in GM become the last words of `data`.
  const Argument* members;
  int64_t member_count;
  const char* name = nullptr;  // For findings, in place of the kernel's own name for it.
};

// 0 stands for the default of `cores`, `ub_bytes` and `timeout_seconds`.
struct ModuleLaunch {
  int64_t blocks;
  uint64_t tiling_key;
  int64_t dynamic_ub_bytes;
  int64_t cores;
  int64_t ub_bytes;
  double timeout_seconds;
  bool interruptible = false;
  bool check_finite = false;
  bool profile = false;
};

enum class ModuleStatus : int { kPassed, kFailed, kBadLaunch };

// The kernel works on copies in GM, so that an overrun cannot reach the caller's heap. They are
// copied back if it passed. `*report` lasts until this thread's next call.
extern "C" ModuleStatus asctwin_launch_module(const KernelModule* module, const Argument* arguments,
                                              const ModuleLaunch* launch, const char** report);

// Those of this thread's latest launch, as a JSON list. It lasts as long as `*report`.
extern "C" const char* asctwin_last_findings();

// The JSON record of that launch if it was profiled, and otherwise empty.
extern "C" const char* asctwin_last_record();

// From another thread: makes the interruptible launches that are now running fail soon.
extern "C" void asctwin_interrupt_launches();

}  // namespace asctwin::launch
