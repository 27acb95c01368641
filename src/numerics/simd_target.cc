#include "asctwin/numerics/simd_target.h"

#include <atomic>
#include <cstdlib>
#include <string>

#include "asctwin/base/error.h"

namespace asctwin {
namespace {

constexpr int kUnset = -1;
std::atomic<int> active_target{kUnset};

}  // namespace

const char* Name(SimdTarget target) {
  constexpr const char* kNames[] = {"scalar", "neon", "avx2", "avx512"};
  return kNames[static_cast<int>(target)];
}

// Asks the compiler's run time and not Highway's, so that only Highway's headers are needed.
std::vector<SimdTarget> SupportedSimdTargets() {
  std::vector<SimdTarget> targets{SimdTarget::kScalar};
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    targets.push_back(SimdTarget::kAvx2);
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd")) {
      targets.push_back(SimdTarget::kAvx512);
    }
  }
#else
  targets.push_back(SimdTarget::kNeon);
#endif
  return targets;
}

SimdTarget ActiveSimdTarget() {
  if (active_target.load(std::memory_order_relaxed) == kUnset) {
    const char* setting = std::getenv("ASCTWIN_SIMD_TARGET");
    SetSimdTarget(setting && *setting ? setting : Name(SupportedSimdTargets().back()));
  }
  return static_cast<SimdTarget>(active_target.load(std::memory_order_relaxed));
}

void SetSimdTarget(std::string_view name) {
  std::string choices;
  for (const SimdTarget target : SupportedSimdTargets()) {
    if (name == Name(target)) {
      active_target = static_cast<int>(target);
      return;
    }
    choices += Concat(choices.empty() ? "" : ", ", Name(target));
  }
  throw InvalidArgument(Concat("unknown SIMD target '", name, "'; this CPU has ", choices));
}

}  // namespace asctwin
