// What a cube core holds besides its memories.
#pragma once

#include <cstdint>
#include <vector>

#include "asctwin/device/access.h"
#include "asctwin/device/cube/registers.h"

namespace asctwin::device::cube {

// A buffer that a kernel cannot address: each byte belongs to several of L0A or of L0B.
struct SideBuffer {
  std::vector<uint8_t> bytes;
  std::vector<uint8_t> shadow;
};
inline constexpr int64_t kBytesPerScale = 16;
inline constexpr int64_t kBytesPerIndexByte = 4;

struct UnitBlock {
  enum State : uint8_t { kIdle, kFilling, kFull, kEmptied };
  State state = kIdle;
  const void* filled_at = nullptr;
};

// An Mmad that took in uninitialized data, kept to explain where its results end up.
struct DoubtfulProduct {
  const void* site = nullptr;
  int64_t offset = 0;  // In L0C.
  // For each row and column, the first k at which its operand is uninitialized, or -1.
  std::vector<int32_t> rows;
  std::vector<int32_t> columns;
  std::vector<bool> bias;
  bool adds_to_unwritten = false;
};

struct State {
  Registers registers;
  SideBuffer scales[2];  // Of L0A and of L0B.
  SideBuffer indices;
  // Kept by checked launches only.
  std::vector<UnitBlock> unit_blocks;
  std::vector<DoubtfulProduct> doubtful_products;
};

}  // namespace asctwin::device::cube
