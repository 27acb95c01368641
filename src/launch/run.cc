#include "asctwin/launch/run.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "asctwin/base/error.h"
#include "asctwin/device/group.h"
#include "checks/checker.h"
#include "checks/finite_results.h"
#include "launch/host_findings.h"
#include "launch/printing.h"
#include "launch/refused_calls.h"
#include "profile/counter.h"
#include "profile/predictor.h"
#include "report/json.h"
#include "report/resolve.h"
#include "report/text.h"

namespace asctwin::launch {
namespace {

using device::Severity;
using report::Finding;

std::string_view Setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// One write, so that lines from several threads or processes stay whole.
void AppendLine(const char* path, const std::string& line) {
  const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  const bool written = file >= 0 && write(file, line.data(), line.size()) == std::ssize(line);
  const int error = errno;
  if (file >= 0) close(file);
  if (!written) {
    throw InvalidArgument(
        Concat("ASCTWIN_REPORT_JSON: cannot write to ", path, ": ", std::strerror(error)));
  }
}

Outcome Summarize(std::vector<Finding> findings, const char* kernel_name) {
  Outcome outcome;
  if (findings.empty()) return outcome;
  for (const Finding& finding : findings) {
    ++(finding.severity == Severity::kError ? outcome.errors : outcome.warnings);
  }
  report::Tally tally;
  tally.Add(findings);
  outcome.report =
      ToText(findings, kernel_name, report::Style::kPlain) + tally.ToText(report::Style::kPlain);
  outcome.findings = std::move(findings);
  return outcome;
}

struct Attempt {
  std::vector<checks::RawFinding> findings;
  std::optional<device::CoreGroup> wanted_group = {};
};

// `others` observe it beside the checker.
Attempt RunChecked(Build build, device::LaunchOptions options, FunctionRef<void()> kernel,
                   std::span<device::Observer* const> others) {
  options.auto_sync = build.auto_sync;
  options.cleans_cache_at_end = build.cleans_cache_at_end;
  options.marks_vector_functions = build.calls != nullptr;
  const bool checks = !options.profiling.skips_checks;
  const std::unique_ptr<checks::Checker> checker =
      checks ? checks::Checker::Make() : checks::Checker::MakeIdle();
  std::vector<device::Observer*> observers{checker.get()};
  observers.insert(observers.end(), others.begin(), others.end());
  checks::FiniteResults finite_results;
  if (checks && options.check_finite) observers.push_back(&finite_results);
  const std::optional<device::Failure> failure = device::Launch(options, kernel, observers);
  std::vector<checks::RawFinding> findings = checker->Finish(failure);
  if (checks && build.calls != nullptr)
    std::ranges::move(RefusedCalls(*options.chip, *build.calls), std::back_inserter(findings));
  return {std::move(findings), failure ? failure->wanted_group : std::nullopt};
}

Attempt RunFast(const device::LaunchOptions& options, FunctionRef<void()> kernel) {
  const std::optional<device::Failure> failure = device::Launch(options, kernel);
  if (!failure) return {};
  return {{checks::FindingOf(*failure)}, failure->wanted_group};
}

}  // namespace

Outcome Run(Build build, const device::LaunchOptions& options, FunctionRef<void()> kernel) {
  const report::Suppressions suppressions(Setting("ASCTWIN_DISABLE"));
  const std::string_view json_path = Setting("ASCTWIN_REPORT_JSON");
  const bool wants_record = !json_path.empty() || options.profiling.is_on;
  profile::Counter counter;
  std::unique_ptr<profile::Predictor> predictor;
  std::vector<device::Observer*> observers;
  if (wants_record) observers.push_back(&counter);
  if (build.checked && options.profiling.is_on) {
    predictor = profile::Predictor::Make(options, build.part_index);
    observers.push_back(predictor.get());
  }
  const auto [findings, wanted_group] =
      build.checked ? RunChecked(build, options, kernel, observers) : RunFast(options, kernel);
  // Only the kernel knows its type, and says so before it does anything.
  if (wanted_group) {
    device::LaunchOptions regrouped = options;
    regrouped.group = *wanted_group;
    return Run(build, regrouped, kernel);
  }
  std::vector<Finding> resolved =
      report::Resolve(findings, suppressions, options.kernel_name, options.arguments);
  for (Finding& finding : resolved) {
    if (finding.core >= 0) finding.core_name = device::CoreName(options.group, finding.core);
  }
  Outcome outcome = Summarize(std::move(resolved), options.kernel_name);
  if (!wants_record) return outcome;
  const std::optional<profile::Prediction> prediction =
      predictor ? predictor->Finish(checks::CurrentStack()) : std::nullopt;
  std::string record = report::ToJson(options, build.checked && !options.profiling.skips_checks,
                                      outcome.findings, counter.counts(), prediction);
  if (!json_path.empty()) AppendLine(json_path.data(), record);
  if (options.profiling.is_on) outcome.record = std::move(record);
  return outcome;
}

Outcome RunAndReport(Build build, const device::LaunchOptions& options,
                     FunctionRef<void()> kernel) {
  Outcome outcome = Run(build, options, kernel);
  PrintNewFindings(outcome.findings, options.kernel_name);
  return outcome;
}

void ReportHostFinding(const checks::RawFinding& finding) {
  const report::Suppressions suppressions(Setting("ASCTWIN_DISABLE"));
  const Outcome outcome = Summarize(report::Resolve({finding}, suppressions, "", {}), "");
  PrintNewFindings(outcome.findings, "");
  const std::string_view json_path = Setting("ASCTWIN_REPORT_JSON");
  if (json_path.empty() || outcome.findings.empty()) return;
  AppendLine(json_path.data(), report::ToJson({.blocks = 0, .kernel_name = "host code"},
                                              /*checked=*/true, outcome.findings, {}));
}

Outcome ReportHostError(device::Fault fault, const std::string& message) {
  const checks::RawFinding raw =
      checks::FindingOf({fault, message, -1, checks::CurrentStack(), nullptr});
  Outcome outcome = Summarize(report::Resolve({raw}, report::Suppressions(""), "", {}), "");
  PrintNewFindings(outcome.findings, "");
  return outcome;
}

}  // namespace asctwin::launch
