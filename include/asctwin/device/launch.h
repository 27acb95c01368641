// Runs a kernel's blocks on the modelled cores.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "asctwin/arch/platform.h"
#include "asctwin/base/function_ref.h"
#include "asctwin/device/control_register.h"
#include "asctwin/device/fault.h"

namespace asctwin::device {

class Observer;
struct GmUse;

inline constexpr int64_t kMaxCores = 1024;

// The card that the host's queries describe: the one that the program was built for.
arch::Card InstalledCard();
void InstallCard(const arch::Card& card);

// The card's figures, changed by ASCTWIN_CORES and ASCTWIN_UB_BYTES.
Platform DefaultPlatform(const arch::Card& card = {});
// ASCTWIN_TIMEOUT, or 0.
double DefaultTimeoutSeconds();
// Whether ASCTWIN_CHECK_FINITE is 1.
bool DefaultCheckFinite();

// Whether a launch's time on the card is predicted, and how.
struct Profiling {
  bool is_on = false;
  bool keeps_timeline = false;
  bool skips_checks = false;
};
// Each is set if its variable is 1: ASCTWIN_PROFILE, ASCTWIN_PROFILE_TIMELINE and
// ASCTWIN_PROFILE_UNCHECKED.
Profiling DefaultProfiling();

using arch::CoreGroup;

// A pointer that the kernel is given. Findings call its allocation by this name.
struct NamedAddress {
  const char* name;
  const void* address;
};

struct LaunchOptions {
  int64_t blocks = 1;  // As many are under way at a time as platform.cores can hold.
  uint64_t tiling_key = 0;
  int64_t dynamic_ub_bytes = 0;
  void* workspace = nullptr;  // What GetSysWorkSpacePtr returns at first.
  const char* kernel_name = "kernel";
  Platform platform = DefaultPlatform();
  double timeout_seconds = DefaultTimeoutSeconds();  // 0 is no limit.
  uint64_t control = arch::kDefaultGeneration.control.at_launch;
  const arch::Generation* chip = &arch::kDefaultGeneration;
  CoreGroup group = {};
  // As the vendor's compiler does, order the scalar pipe with the others where data passes between.
  bool auto_sync = true;
  std::vector<GmUse>* gm_uses = nullptr;  // A launch with observers adds the GM that it touches.
  std::span<const NamedAddress> arguments = {};
  // False under --cce-no-dcache-flush: a core that ends drops what its scalar cache still holds.
  bool cleans_cache_at_end = true;
  bool interruptible = false;  // Whether Ctrl-C in Python may end it.
  // Every vector function tells its core when it starts and ends, as the driver arranges.
  bool marks_vector_functions = false;
  bool check_finite = DefaultCheckFinite();
  // For a kernel that does not state its type, in place of what its code suggests.
  std::optional<CoreGroup> group_if_unstated = {};
  bool is_simt = false;  // The kernel has threads, and no scalar code around them.
  Profiling profiling = DefaultProfiling();
};

// The defaults for a launch on that chip, which must outlive it.
LaunchOptions OptionsFor(const arch::Generation& chip, int part_index = 0);

// How many blocks with these cores the platform can hold at a time.
int64_t BlocksAtOnce(const LaunchOptions& options, CoreGroup group);

// What ended a launch early.
struct Failure {
  Fault fault;
  std::string message;
  int64_t block;                   // The core's number, which is its block's if that has one core.
  std::vector<const void*> stack;  // Return addresses, innermost first.
  const void* bad_address;         // Of a crash on a memory access.
  std::vector<SiteNote> notes = {};
  // Nothing has run: the kernel asks to be launched with these cores instead.
  std::optional<CoreGroup> wanted_group = {};
};

// Calls `kernel` once for each core of each block, and returns when all have ended. A block's cores
// share a thread. With observers, which checked kernels need, all run on the calling thread in a
// fixed order. Prints nothing.
// Throws InvalidArgument for bad options. Threads may launch at the same time.
[[nodiscard]] std::optional<Failure> Launch(const LaunchOptions& options,
                                            FunctionRef<void()> kernel,
                                            std::span<Observer* const> observers = {});

[[nodiscard]] inline std::optional<Failure> Launch(const LaunchOptions& options,
                                                   FunctionRef<void()> kernel, Observer* observer) {
  return Launch(options, kernel, {&observer, observer != nullptr ? 1U : 0U});
}

}  // namespace asctwin::device
