// The ways into L1, L0A, L0B and the bias table that change a layout or a type. Pitches count
// bytes, and each endpoint's memory follows from its address.
#pragma once

#include <cstdint>

#include "asctwin/device/dma.h"
#include "asctwin/numerics/dtype.h"

namespace asctwin::device::cube {

// Cuts matrices into columns of 32 bytes, and fills the last with zeros.
struct ColumnCopy {
  Endpoint to;
  Endpoint from;
  int32_t element_bytes = 1;
  int64_t matrices = 1;
  int64_t rows = 0;
  int64_t columns = 0;
  bool from_column_major = false;
  bool small_columns = false;  // Rows of four elements, end to end.
  int64_t from_pitch = 0;      // Between rows, or between columns if it is column-major.
  int64_t from_matrix_pitch = 0;
  int64_t to_row_pitch = 0;
  int64_t to_column_pitch = 0;
  int64_t to_matrix_pitch = 0;
};
void CopyToColumns(const ColumnCopy& copy);

// `count` runs of `run` fractals. A negative pitch walks down.
struct FractalLoad {
  Endpoint to;
  Endpoint from;
  int64_t run = 1;
  int64_t count = 0;
  int64_t to_pitch = 0;
  int64_t from_pitch = 0;
};
void LoadFractals(const FractalLoad& load);

// How many fractals make a square matrix: four of 4-bit elements, one of 16-bit ones, or else two.
constexpr int64_t FractalsPerSquare(Dtype dtype) {
  return Bits(dtype) == 4 ? 4 : Bits(dtype) == 16 ? 1 : 2;
}

// Transposes squares, in two nested loops. Index 0 is the step between a square's fractals.
struct TransposedLoad {
  Endpoint to;
  Endpoint from;
  Dtype dtype = Dtype::kF16;
  int64_t counts[2] = {0, 1};
  int64_t to_pitches[3] = {};
  int64_t from_pitches[3] = {};
};
void LoadTransposed(const TransposedLoad& load);

// Fills the buffer of MX scales that belongs to L0A or L0B. `to` is where their matrix starts.
struct ScaleLoad {
  Endpoint to;
  Endpoint from;
  int64_t bytes = 0;
  int64_t count = 0;
  int64_t to_pitch = 0;
  int64_t from_pitch = 0;
};
void LoadScales(const ScaleLoad& load);

// Loads fractals of a 4:2 sparse B, and a quarter as many bytes of their indices.
void LoadSparse(const Endpoint& to, const Endpoint& from, const Endpoint& indices,
                int64_t fractals);

// The indices alone, for the B that starts at `to`.
void LoadIndices(const Endpoint& to, const Endpoint& indices, int64_t bytes);

// Lays out a part of an NZ matrix in L1 as Multiply reads it, with zeros for all padding. A line is
// a row of A or a column of B. The part starts on a fractal.
struct OperandLoad {
  Endpoint to;
  Endpoint matrix;
  Dtype dtype = Dtype::kF16;
  int64_t column_pitch = 0;
  bool rows_are_lines = true;  // Otherwise the matrix has a row for each k.
  int64_t first_line = 0;
  int64_t lines = 0;
  int64_t first_k = 0;
  int64_t depth = 0;
};
void LoadOperand(const OperandLoad& load);

// Unfolds an NC1HWC0 image in L1 into the matrix of its windows (im2col), and loads a part of that.
// The image's shape, the padding and the repeats are in the core's Registers.
struct ImageLoad {
  struct Axis {
    int64_t stride = 1;
    int64_t filter = 1;
    int64_t dilation = 1;
  };
  Endpoint to;
  Endpoint from;
  Dtype dtype = Dtype::kF16;
  int64_t channels = 0;
  Axis down;
  Axis across;
  int64_t first_row = 0;
  int64_t rows = 0;
  int64_t first_column = 0;
  int64_t columns = 0;
  bool transposes = false;  // A load to L0B always does.
  bool uses_second_image = false;
};
void LoadImage(const ImageLoad& load);

// Repeats a 4-byte pattern.
void Fill(const Endpoint& to, int64_t bytes, int64_t count, int64_t pitch, uint32_t pattern);

// A copy of 16-bit floats that become f32. `copy.bytes` counts the source's.
void CopyWidened(const BlockCopy& copy, Dtype from);

}  // namespace asctwin::device::cube
