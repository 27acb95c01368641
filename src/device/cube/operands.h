// A and B as they lie in L0A and L0B. Both are panels of 16 lines, which run along K.
#pragma once

#include <cstdint>

#include "asctwin/device/cube/multiply.h"
#include "device/cube/transfer.h"

namespace asctwin::device::cube {

enum class Side : uint8_t { kA, kB };

class Operand {
 public:
  Operand(Core& core, const Multiplication& multiplication, Side side);

  Dtype dtype() const { return dtype_; }
  int64_t panels() const { return panels_; }
  // K in whole lines. A panel has 16 elements for each.
  int64_t depth() const { return depth_; }
  int64_t panel_size() const { return depth_ * kFractalLines; }
  int64_t panel_pitch() const { return panel_pitch_; }
  const Range& range() const { return range_; }

  // Writes every panel as f32: scaled, rounded to HF32 or made dense, as the product asks.
  void Unpack(float* values) const;

  // In a checked launch. Whether every byte that it reads holds data, padding included.
  bool IsAllWritten() const;
  // In the order of Unpack: nonzero for an element that is uninitialized.
  std::vector<uint8_t> Doubts() const;

 private:
  // One panel's codes, a whole byte or more each, from the data or with a shift from their shadow.
  void GatherCodes(uint8_t* codes, int64_t panel, int64_t shift) const;
  // Null unless the product has scales or indices for this side.
  const SideBuffer* side_buffer() const;
  int64_t ScaleOffset(int64_t panel, int64_t k, int64_t line) const;
  int64_t IndexOffset(int64_t panel, int64_t stored_k, int64_t line) const;
  void MakeDense(float* values, int64_t panel) const;

  Core& core_;
  Side side_;
  Dtype dtype_;
  bool is_vector_;
  bool is_scaled_;
  bool is_sparse_;
  int64_t panels_;
  int64_t steps_;  // Fractals along K.
  int64_t depth_;
  int64_t panel_pitch_;
  int64_t step_pitch_;
  Range range_;
  int64_t offset_;  // In its memory.
};

}  // namespace asctwin::device::cube
