// The instruction set that host operators use. Results never depend on it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace asctwin {

enum class SimdTarget : uint8_t { kScalar, kNeon, kAvx2, kAvx512 };

const char* Name(SimdTarget target);

// What this CPU can run, best last.
std::vector<SimdTarget> SupportedSimdTargets();

// The default is ASCTWIN_SIMD_TARGET, or else the best supported one.
SimdTarget ActiveSimdTarget();

// Throws InvalidArgument unless `name` is that of a supported target.
void SetSimdTarget(std::string_view name);

}  // namespace asctwin
