// The way out of L0C, to GM, L1 or UB, with a change of type and of layout.
#pragma once

#include <cstdint>

#include "asctwin/arch/cube.h"
#include "asctwin/device/cube/multiply.h"
#include "asctwin/device/cube/registers.h"
#include "asctwin/device/dma.h"

namespace asctwin::device::cube {

enum class OutputLayout : uint8_t { kFractal, kRowMajor, kColumnMajor };

// Which of the group's vector cores an output to UB reaches. kByAddress is for an address that is
// in one of theirs already.
enum class UbTarget : uint8_t {
  kFirst,
  kSecond,
  kHalfTheRowsEach,
  kHalfTheColumnsEach,
  kByAddress
};

struct Conversion {
  Dtype from = Dtype::kF32;
  Dtype to = Dtype::kF32;
  arch::Quantization quantization = arch::Quantization::kNone;
  uint64_t parameter = 0;
  bool per_column = false;
  Endpoint parameters = {};  // One for each column, in L1 or in the Fixpipe buffer.
  bool relu = false;
  float negative_slope = 0;  // Of the ReLU.
};

struct Output {
  Endpoint to;
  Endpoint from;
  Conversion conversion;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t from_pitch = 0;     // Bytes between columns of fractals.
  int64_t from_row_step = 1;  // In lines.
  int64_t to_pitch = 0;       // Bytes between rows, columns or columns of fractals.
  OutputLayout layout = OutputLayout::kFractal;
  bool splits_channels = false;  // A fractal of floats becomes two of 8 columns.
  Registers::Batch batch = {.matrices = 1};
  UbTarget ub_target = UbTarget::kFirst;
  UnitFlag unit_flag = UnitFlag::kUnused;
};

// An output to GM obeys the control register's atomic mode.
void WriteOutput(const Output& output);

}  // namespace asctwin::device::cube
