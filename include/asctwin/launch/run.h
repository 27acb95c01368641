// The launch that kernel programs use: it checks checked kernels, and reports what went wrong.
#pragma once

#include <string>
#include <vector>

#include "asctwin/arch/target.h"
#include "asctwin/base/function_ref.h"
#include "asctwin/device/launch.h"
#include "asctwin/device/mode.h"
#include "asctwin/report/finding.h"

#ifndef ASCTWIN_AUTO_SYNC
#define ASCTWIN_AUTO_SYNC 1
#endif
#ifndef ASCTWIN_CLEANS_CACHE_AT_END
#define ASCTWIN_CLEANS_CACHE_AT_END 1
#endif

namespace asctwin::launch {

// What ASCTWIN_ACCEPTED left in one program or shared library.
struct CallRecords {
  const char* begin;
  const char* end;
  const arch::Generation* accepted_by = nullptr;  // A chip that is known to take them all.
};

// How the kernel was compiled.
struct Build {
  bool checked = false;
  bool auto_sync = true;
  int npu_arch = arch::kDefaultGeneration.names.npu_arch;
  bool cleans_cache_at_end = true;
  CallRecords* calls = nullptr;  // Null unless the driver built it.
  int part_index = 0;

  // The defaults for launching it.
  device::LaunchOptions Options() const {
    return device::OptionsFor(arch::GenerationOf(npu_arch), part_index);
  }
};

struct Outcome {
  int errors = 0;
  int warnings = 0;
  std::vector<report::Finding> findings;
  std::string report;  // Every finding as text, and their count.
  std::string record;  // Of a launch that is profiled: its line of ASCTWIN_REPORT_JSON.

  bool ok() const { return errors == 0; }
};

// Prints nothing, and leaves the process's exit status alone. Drops the findings that
// ASCTWIN_DISABLE or a comment switches off, and appends a line to ASCTWIN_REPORT_JSON if it is
// set.
[[nodiscard]] Outcome Run(Build build, const device::LaunchOptions& options,
                          FunctionRef<void()> kernel);

// Also prints findings that are new to this process on standard error, and their count as it
// exits. After an error, an exit status of 0 becomes 1.
Outcome RunAndReport(Build build, const device::LaunchOptions& options, FunctionRef<void()> kernel);

// Reports a mistake in host code, at the user's line that led here, as RunAndReport would.
Outcome ReportHostError(device::Fault fault, const std::string& message);

// The driver puts a call of this into a host function that the card's compiler would change.
void ReportHostMisuse(const char* message);

inline namespace ASCTWIN_ABI {

#if ASCTWIN_CHECKED && defined(ASCTWIN_BUILT_BY_DRIVER)
// The linker marks the ends of each module's section.
[[gnu::weak,
  gnu::visibility("hidden")]] extern const char kFirstCall[] asm("__start_asctwin_calls");
[[gnu::weak,
  gnu::visibility("hidden")]] extern const char kEndOfCalls[] asm("__stop_asctwin_calls");
[[gnu::visibility("hidden")]] inline CallRecords calls_of_this_module = {kFirstCall, kEndOfCalls};
constexpr CallRecords* kCallsOfThisModule = &calls_of_this_module;
#else
constexpr CallRecords* kCallsOfThisModule = nullptr;
#endif

// The build of the file that includes this one.
constexpr Build kThisBuild{kChecked,
                           ASCTWIN_AUTO_SYNC != 0,
                           arch::kTarget.names.npu_arch,
                           ASCTWIN_CLEANS_CACHE_AT_END != 0,
                           kCallsOfThisModule,
                           ASCTWIN_PART};

}  // namespace ASCTWIN_ABI

}  // namespace asctwin::launch

// Programs also know these under the checker's name.
namespace asctwin::checks {
using launch::Build, launch::kThisBuild, launch::Outcome;
using launch::ReportHostError, launch::Run, launch::RunAndReport;
using report::Finding, report::Note, report::Place;
}  // namespace asctwin::checks
