// Names that real kernels get from the Matmul class's header, and the reference does not describe.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/matmul/static_tiling.h"

namespace asctwin {

// A parameter that loses to any function of the kernel's own with the same name.
struct Count {
  constexpr Count(uint64_t number) : value(number) {}

  uint64_t value;
};

}  // namespace asctwin

namespace AscendC {

inline constexpr uint64_t RESERVED_WORKSPACE = asctwin::arch::kTarget.system_workspace_bytes;

// Kernels name these internals in `using`. A call of one is a compile error.
void InitDump(...) = delete;
void ReduceLastND(...) = delete;

// The type of the sums in L0C.
template <class T>
struct GetMmDstType {
  using Type = std::conditional_t<asctwin::OneOf<T, int8_t, int4b_t>, int32_t, float>;
};
template <class T>
using GetDstType = GetMmDstType<T>;

// Both give 0 for a divisor of 0.
constexpr uint32_t CeilDiv(asctwin::Count value, asctwin::Count divisor) {
  return divisor.value == 0 ? 0 : (value.value + divisor.value - 1) / divisor.value;
}
constexpr uint32_t CeilAlign(asctwin::Count value, asctwin::Count multiple) {
  return CeilDiv(value, multiple) * multiple.value;
}

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

}  // namespace AscendC
