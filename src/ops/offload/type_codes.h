// The numbers that stand for dtypes in the vendor's tiling data and C interface.
#pragma once

#include <cstdint>
#include <optional>

#include "asctwin/numerics/dtype.h"

namespace asctwin {

// In the order of Dtype.
inline constexpr uint32_t kTypeCodes[kNumDtypes] = {11, 0, 1, 27, 36, 35, 34, 40, 41, 37,
                                                    29, 2, 4, 6,  7,  3,  8,  9,  10};

constexpr uint32_t TypeCode(Dtype dtype) { return kTypeCodes[static_cast<int>(dtype)]; }

constexpr std::optional<Dtype> DtypeWithCode(int64_t code) {
  for (int index = 0; index < kNumDtypes; ++index) {
    if (kTypeCodes[index] == code) return static_cast<Dtype>(index);
  }
  return std::nullopt;
}

}  // namespace asctwin
