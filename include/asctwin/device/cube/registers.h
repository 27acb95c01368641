// The settings that later cube instructions of the same core obey. Each kernel starts afresh.
#pragma once

#include <cstdint>

#include "asctwin/device/dma.h"

namespace asctwin::device::cube {

// In the control register.
inline constexpr int kHif8Bit = 45;  // Mmad reads 8-bit floats as HiFloat8.
inline constexpr int kHf32Bit = 46;
inline constexpr int kHf32TiesAwayBit = 47;

struct Registers {
  struct Image {
    int64_t height = 0;
    int64_t width = 0;
    int64_t left = 0;
    int64_t right = 0;
    int64_t top = 0;
    int64_t bottom = 0;
  };
  struct ImageRepeat {
    int64_t times = 1;
    int64_t stride = 0;  // In fractals.
    bool along_columns = false;
    int64_t to_stride = 0;  // Fractals from one step along K to the next. 0 leaves no gap.
  };
  // Several results that leave L0C in one instruction.
  struct Batch {
    int64_t matrices = 0;
    int64_t from_pitch = 0;  // In bytes.
    int64_t to_stride = 0;   // In elements.
  };

  Image images[2];
  ImageRepeat image_repeat;
  uint32_t image_padding = 0;
  int64_t image_boundary = 0;  // Where addresses in L1 wrap round, unless it is 0.
  uint64_t nz_layout = 0;      // The C API's packed strides for a copy into columns.
  LoopMode l1_loops;           // Around its padded copy from GM.
  uint32_t l1_padding = 0;
  Batch batch;
  uint64_t quantization = 0;
  int64_t quantization_offset = 0;  // Of each column's own, in the Fixpipe buffer.
  int64_t relu_offset = 0;
  bool cleared_unit_flags = false;
  float leaky_slope = 0;
};

Registers& CurrentRegisters();

}  // namespace asctwin::device::cube
