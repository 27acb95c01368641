// Each test is one kernel with a switch: broken, it must be reported at the line that ends in the
// comment "// error"; otherwise it must be silent. A race's other side ends in "// other".
#pragma once

#include "report/source_text.h"
#include "support/kernel_tensors.h"

namespace asctwin::testing {

using device::Fault;

struct Conditions {
  int64_t blocks = 1;
  bool auto_sync = true;
  bool cleans_cache_at_end = true;
  const arch::Generation* chip = &arch::kDefaultGeneration;
  device::CoreGroup group = {};
};

inline constexpr Conditions kMixed{.group = {1, 2}};
inline constexpr Conditions kCubeOnly{.group = {1, 0}};

// A test has one build for both kinds of core, so it asks at run time.
inline bool OnCube() { return device::CurrentCore().id.kind == arch::CoreKind::kCube; }

inline launch::Outcome Check(Conditions conditions, FunctionRef<void()> kernel) {
  device::LaunchOptions options = device::OptionsFor(*conditions.chip);
  options.blocks = conditions.blocks;
  options.group = conditions.group;
  return launch::Run({.checked = true,
                      .auto_sync = conditions.auto_sync,
                      .cleans_cache_at_end = conditions.cleans_cache_at_end},
                     options, kernel);
}

inline bool IsMarked(const report::Place& place, const char* marker) {
  return report::SourceLine(place).find(marker) != std::string::npos;
}

// Not a macro, inside which all of a kernel's lines would count as the first.
inline void ExpectCaught(Fault fault, const char* text, Conditions conditions,
                         FunctionRef<void(bool broken)> kernel) {
  EXPECT_EQ(Check(conditions, [&] { kernel(false); }).report, "") << text;
  const launch::Outcome broken = Check(conditions, [&] { kernel(true); });
  const auto is_expected = [&](const report::Finding& finding) {
    const bool is_race = fault >= Fault::kPipeRace && fault <= Fault::kThreadRace;
    return finding.fault == fault && finding.message.find(text) != std::string::npos &&
           IsMarked(finding.place, "// error") &&
           (!is_race || IsMarked(finding.notes.at(0).place, "other"));
  };
  EXPECT_TRUE(broken.errors == 1 && broken.warnings == 0 && is_expected(broken.findings[0]))
      << "expected '" << text << "', but the broken kernel gave:\n"
      << broken.report;
}

// The same for a warning, whose line ends in "// warning".
inline report::Finding ExpectWarned(Fault fault, const char* text, Conditions conditions,
                                    FunctionRef<void(bool broken)> kernel) {
  EXPECT_EQ(Check(conditions, [&] { kernel(false); }).report, "") << text;
  const launch::Outcome broken = Check(conditions, [&] { kernel(true); });
  report::Finding finding = broken.findings.empty() ? report::Finding{} : broken.findings[0];
  EXPECT_TRUE(broken.errors == 0 && broken.warnings == 1 && finding.fault == fault &&
              finding.message.find(text) != std::string::npos &&
              IsMarked(finding.place, "// warning"))
      << "expected '" << text << "', but the broken kernel gave:\n"
      << broken.report;
  return finding;
}

}  // namespace asctwin::testing
