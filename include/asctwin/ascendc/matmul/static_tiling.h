// A tiling that is settled when the kernel is compiled.
#pragma once

#include <cstdint>

#include "asctwin/arch/cube.h"
#include "asctwin/ascendc/matmul/config.h"
#include "asctwin/ascendc/matmul/tiling.h"
#include "asctwin/ascendc/memory/tensors.h"

// A field that is -1 comes from the tiling that the kernel is given.
struct MatmulApiStaticTiling {
#define ASCTWIN_FIELD(name) int32_t name = -1;
  ASCTWIN_CUBE_TILING_FIELDS(ASCTWIN_FIELD)
#undef ASCTWIN_FIELD
  MatmulConfig cfg = CFG_NORM;
};

namespace asctwin::matmul {

constexpr int32_t GivenOrOpen(uint32_t size) { return size == 0 ? -1 : static_cast<int32_t>(size); }

constexpr MatmulApiStaticTiling ConstantsOf(const MatmulApiStaticTiling& tiling) { return tiling; }

constexpr MatmulApiStaticTiling ConstantsOf(const MatmulConfig& config) {
  MatmulApiStaticTiling tiling{.cfg = config};
  if (config.doBasicBlock || config.doSpecialBasicBlock) {
    tiling.baseM = GivenOrOpen(config.basicM);
    tiling.baseN = GivenOrOpen(config.basicN);
    tiling.baseK = GivenOrOpen(config.basicK);
  }
  return tiling;
}

// Two buffers at each stage, where they fit, and up to four base blocks along K in each of L1's.
constexpr MatmulApiStaticTiling ConstantTiling(const MatmulConfig& config, int64_t a_bits,
                                               int64_t b_bits, int64_t l1_bytes) {
  using arch::Space;
  MatmulApiStaticTiling tiling{.cfg = config};
  tiling.singleCoreM = GivenOrOpen(config.singleCoreM);
  tiling.singleCoreN = GivenOrOpen(config.singleCoreN);
  tiling.singleCoreK = GivenOrOpen(config.singleCoreK);
  if (config.basicM == 0 || config.basicN == 0 || config.basicK == 0) return tiling;
  tiling.baseM = GivenOrOpen(config.basicM);
  tiling.baseN = GivenOrOpen(config.basicN);
  tiling.baseK = GivenOrOpen(config.basicK);
  const int64_t a_bytes = int64_t{tiling.baseM} * tiling.baseK * a_bits / 8;
  const int64_t b_bytes = int64_t{tiling.baseN} * tiling.baseK * b_bits / 8;
  const int64_t bias_bytes = config.enableSetBias ? tiling.baseN * arch::kSumBytes : 0;
  const int64_t pairs = (l1_bytes - bias_bytes) / (a_bytes + b_bytes);
  const auto buffers = [](int64_t bytes, Space space) {
    return 2 * bytes <= arch::kTarget.BytesOf(space) ? 2 : 1;
  };
  tiling.stepM = tiling.stepN = 1;
  tiling.stepKa = tiling.stepKb = pairs >= 8 ? 4 : pairs >= 4 ? 2 : 1;
  tiling.depthA1 = tiling.depthB1 = tiling.stepKa * (pairs >= 2 ? 2 : 1);
  tiling.dbL0A = buffers(a_bytes, Space::kL0a);
  tiling.dbL0B = buffers(b_bytes, Space::kL0b);
  tiling.dbL0C = 1;
  tiling.isBias = config.enableSetBias;
  tiling.iterateOrder = config.iterateOrder == IterateOrder::ORDER_N;
  return tiling;
}

}  // namespace asctwin::matmul

namespace AscendC {

using ::MatmulApiStaticTiling;

namespace Impl {
inline constexpr int32_t L1_SIZE = asctwin::arch::kTarget.BytesOf(asctwin::arch::Space::kL1);
inline constexpr int32_t QUEUE_DEPTH = 1;
}  // namespace Impl

inline namespace ASCTWIN_ABI {

template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config,
                                                   int32_t l1_bytes = Impl::L1_SIZE) {
  return asctwin::matmul::ConstantTiling(config, asctwin::kElementBits<typename A::T>,
                                         asctwin::kElementBits<typename B::T>, l1_bytes);
}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
