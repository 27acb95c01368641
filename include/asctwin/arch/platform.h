// The figures of the modelled device.
#pragma once

#include <cstdint>

namespace asctwin {

inline constexpr int64_t kVectorRegisterBytes = 256;
inline constexpr int64_t kUbBlockBytes = 32;

// What varies between parts. The defaults are the Ascend 950's.
struct Platform {
  int64_t cores = 64;
  int64_t ub_bytes = 253952;
};

}  // namespace asctwin
