// The launch defaults that the build or an environment variable changes.
#include <charconv>
#include <cstdlib>
#include <string_view>

#include "asctwin/base/error.h"
#include "asctwin/device/core.h"
#include "asctwin/device/launch.h"

namespace asctwin::device {
namespace {

template <class Number>
Number ReadSetting(const char* name, Number fallback, Number lowest, Number highest) {
  const char* setting = std::getenv(name);
  if (setting == nullptr || *setting == '\0') return fallback;
  const std::string_view text = setting;
  Number value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !(value >= lowest && value <= highest)) {
    throw InvalidArgument(
        Concat(name, " is '", text, "'; expected a number from ", lowest, " to ", highest));
  }
  return value;
}

constinit arch::Card installed_card;

}  // namespace

arch::Card InstalledCard() { return installed_card; }

void InstallCard(const arch::Card& card) { installed_card = card; }

// For the command line, which checks its options before it builds.
extern "C" const int64_t asctwin_cores_range[] = {1, kMaxCores};
extern "C" const int64_t asctwin_ub_bytes_range[] = {kUbBlockBytes, kMaxLocalBytes};

Platform DefaultPlatform(const arch::Card& card) {
  const Platform standard = PlatformOf(card);
  return {ReadSetting<int64_t>("ASCTWIN_CORES", standard.cores, 1, kMaxCores),
          ReadSetting("ASCTWIN_UB_BYTES", standard.ub_bytes, kUbBlockBytes, kMaxLocalBytes)};
}

double DefaultTimeoutSeconds() { return ReadSetting("ASCTWIN_TIMEOUT", 0.0, 0.0, 1e9); }

bool DefaultCheckFinite() { return ReadSetting("ASCTWIN_CHECK_FINITE", 0, 0, 1) == 1; }

Profiling DefaultProfiling() {
  if (ReadSetting("ASCTWIN_PROFILE", 0, 0, 1) == 0) return {};
  return {.is_on = true,
          .keeps_timeline = ReadSetting("ASCTWIN_PROFILE_TIMELINE", 0, 0, 1) == 1,
          .skips_checks = ReadSetting("ASCTWIN_PROFILE_UNCHECKED", 0, 0, 1) == 1};
}

}  // namespace asctwin::device
