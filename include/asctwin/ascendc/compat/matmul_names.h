// Names that real kernels get from the Matmul class's header, and the reference does not describe.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/matmul/static_tiling.h"

namespace AscendC {

// The type of the sums in L0C.
template <class T>
struct GetMmDstType {
  using Type = std::conditional_t<asctwin::OneOf<T, int8_t, int4b_t>, int32_t, float>;
};
template <class T>
using GetDstType = GetMmDstType<T>;

// Both give 0 for a divisor of 0.
constexpr uint32_t CeilDiv(uint32_t value, uint32_t divisor) {
  return divisor == 0 ? 0 : (value + divisor - 1) / divisor;
}
constexpr uint32_t CeilAlign(uint32_t value, uint32_t multiple) {
  return CeilDiv(value, multiple) * multiple;
}

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

}  // namespace AscendC
