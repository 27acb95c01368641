// How a matrix lies in a local memory, so that a person can be shown its rows and columns.
#pragma once

#include <cstdint>
#include <optional>

#include "asctwin/device/core.h"

namespace asctwin::device {

inline constexpr int32_t kFractalSide = 16;

struct FractalLayout {
  // Along one axis an index is a fractal and a place in it. Pitches count elements.
  struct Axis {
    int64_t OffsetOf(int64_t index) const {
      return index / per_fractal * fractal_pitch + index % per_fractal * pitch;
    }

    int32_t size;
    int32_t per_fractal;
    int32_t fractal_pitch;
    int32_t pitch;
  };

  // `width` is a fractal's other side: 32 bytes' worth of elements, or 16 in L0C. `padded_rows` is
  // the distance between two columns of fractals.
  static constexpr FractalLayout Nz(int32_t rows, int32_t columns, int32_t element_bits,
                                    int32_t width, int32_t padded_rows) {
    return {"NZ",
            element_bits,
            {rows, kFractalSide, kFractalSide * width, width},
            {columns, width, padded_rows * width, 1}};
  }
  static constexpr FractalLayout Zz(int32_t rows, int32_t columns, int32_t element_bits,
                                    int32_t width, int32_t padded_columns) {
    return {"ZZ",
            element_bits,
            {rows, kFractalSide, kFractalSide * padded_columns, width},
            {columns, width, kFractalSide * width, 1}};
  }
  static constexpr FractalLayout Zn(int32_t rows, int32_t columns, int32_t element_bits,
                                    int32_t width, int32_t padded_columns) {
    return {"ZN",
            element_bits,
            {rows, width, padded_columns * width, 1},
            {columns, kFractalSide, kFractalSide * width, width}};
  }

  int64_t OffsetOf(int64_t row, int64_t column) const {
    return rows.OffsetOf(row) + columns.OffsetOf(column);
  }
  int64_t bytes() const {
    return ((OffsetOf(rows.size - 1, columns.size - 1) + 1) * element_bits + 7) / 8;
  }

  const char* name;
  int32_t element_bits;
  Axis rows;
  Axis columns;
};

struct PlacedMatrix {
  const uint8_t* start;
  FractalLayout layout;
};

// The call in progress has just written this matrix, or read it, in a memory of its block. Only a
// checked launch remembers that, until another matrix takes its place.
void NoteLayout(Core& core, const void* start, const FractalLayout& layout);

// The latest matrix in whose span the address lies, or null.
const PlacedMatrix* MatrixAround(const Core& core, const void* address);

struct MatrixElement {
  int64_t row;
  int64_t column;
};

// None for padding.
std::optional<MatrixElement> ElementAt(const PlacedMatrix& matrix, const void* address);

}  // namespace asctwin::device
