// The stride arguments of LocalTensor instructions, and the core's mask register.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/language/constants.h"
#include "asctwin/device/core.h"
#include "asctwin/device/vector/byte_mask.h"

namespace AscendC {

struct UnaryRepeatParams {
  constexpr UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat,
                              uint8_t src_repeat, bool half_block = false)
      : dstBlkStride(dst_block),
        srcBlkStride(src_block),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat),
        halfBlock(half_block) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t srcBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t srcRepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  bool halfBlock = false;
};

struct BinaryRepeatParams {
  constexpr BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block,
                               uint8_t dst_repeat, uint8_t src0_repeat, uint8_t src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

struct BinaryDefaultType {};

// When both operands are tensors, the one whose first element is the scalar.
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG = {1};

enum class MaskMode : uint8_t { NORMAL = 0, COUNTER };

inline constexpr uint64_t FULL_MASK = ~uint64_t{0};
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};

inline namespace ASCTWIN_ABI {

ASCTWIN_API_INLINE void SetMaskCount() {
  asctwin::device::CurrentCore().vector.counter_mode = true;
}
ASCTWIN_API_INLINE void SetMaskNorm() {
  asctwin::device::CurrentCore().vector.counter_mode = false;
}

template <class T, MaskMode kMode = MaskMode::NORMAL>
ASCTWIN_API_INLINE void SetVectorMask(uint64_t high, uint64_t low) {
  asctwin::device::VectorState& state = asctwin::device::CurrentCore().vector;
  state.mask[0] = low;
  state.mask[1] = high;
  state.mask_is_known = true;
}

template <class T, MaskMode kMode = MaskMode::NORMAL>
ASCTWIN_API_INLINE void SetVectorMask(int32_t count) {
  if constexpr (kMode == MaskMode::COUNTER) {
    SetVectorMask<T>(0, count);
  } else {
    const auto leading = asctwin::vec::ByteMask::First(count);
    SetVectorMask<T>(leading.words[1], leading.words[0]);
  }
}

ASCTWIN_API_INLINE void ResetMask() { SetVectorMask<void>(FULL_MASK, FULL_MASK); }

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
