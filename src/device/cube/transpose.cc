#include "device/cube/transpose.h"

#include <cstring>
#include <utility>

#include "asctwin/arch/cube.h"
#include "asctwin/device/cube/loads.h"

namespace asctwin::device::cube {
namespace {

// Every host has vectors of 16 bytes and can interleave two, so this needs no dispatch.
template <class T>
struct ShortVector {
  static constexpr int kLanes = 16 / sizeof(T);
  using Type [[gnu::vector_size(16)]] = T;
};

template <int kFirst, class Vector, int... kLane>
Vector Interleave(Vector left, Vector right, std::integer_sequence<int, kLane...>) {
  return __builtin_shufflevector(left, right,
                                 (kFirst + kLane / 2 + kLane % 2 * sizeof...(kLane))...);
}

// Interleaving the upper rows with the lower ones, log2(lanes) times over, transposes them.
template <class T>
[[gnu::always_inline]] inline void TransposeVectors(uint8_t* to, int64_t to_pitch,
                                                    const uint8_t* from, int64_t from_pitch) {
  constexpr int kLanes = ShortVector<T>::kLanes, kHalf = kLanes / 2;
  constexpr auto kEach = std::make_integer_sequence<int, kLanes>();
  typename ShortVector<T>::Type rows[kLanes], mixed[kLanes];
#pragma GCC unroll 16
  for (int row = 0; row < kLanes; ++row) std::memcpy(&rows[row], from + row * from_pitch, 16);
#pragma GCC unroll 4
  for (int round = 0; round < __builtin_ctz(kLanes); ++round) {
#pragma GCC unroll 8
    for (int64_t row = 0; row < kHalf; ++row) {
      mixed[2 * row] = Interleave<0>(rows[row], rows[row + kHalf], kEach);
      mixed[2 * row + 1] = Interleave<kHalf>(rows[row], rows[row + kHalf], kEach);
    }
#pragma GCC unroll 16
    for (int row = 0; row < kLanes; ++row) rows[row] = mixed[row];
  }
#pragma GCC unroll 16
  for (int row = 0; row < kLanes; ++row) std::memcpy(to + row * to_pitch, &rows[row], 16);
}

template <class T>
void TransposeElements(uint8_t* to, int64_t to_pitch, const uint8_t* from, int64_t from_pitch,
                       int64_t rows, int64_t columns) {
  constexpr int64_t kLanes = ShortVector<T>::kLanes, kBytes = sizeof(T);
  const int64_t whole_rows = rows - rows % kLanes, whole_columns = columns - columns % kLanes;
  for (int64_t row = 0; row < whole_rows; row += kLanes) {
    for (int64_t column = 0; column < whole_columns; column += kLanes) {
      TransposeVectors<T>(to + column * to_pitch + row * kBytes, to_pitch,
                          from + row * from_pitch + column * kBytes, from_pitch);
    }
  }
  for (int64_t row = whole_columns == columns ? whole_rows : 0; row < rows; ++row) {
    for (int64_t column = row < whole_rows ? whole_columns : 0; column < columns; ++column) {
      std::memcpy(to + column * to_pitch + row * kBytes, from + row * from_pitch + column * kBytes,
                  kBytes);
    }
  }
}

void TransposeNibbles(uint8_t* to, int64_t to_pitch, const uint8_t* from, int64_t from_pitch,
                      int64_t rows, int64_t columns) {
  for (int64_t row = 0; row < rows; row += 2) {
    for (int64_t column = 0; column < columns; column += 2) {
      const uint8_t upper = from[row * from_pitch + column / 2];
      const uint8_t lower = from[(row + 1) * from_pitch + column / 2];
      to[column * to_pitch + row / 2] = (upper & 0xF) | lower << 4;
      to[(column + 1) * to_pitch + row / 2] = upper >> 4 | (lower & 0xF0);
    }
  }
}

}  // namespace

void Transpose(uint8_t* to, int64_t to_pitch, const uint8_t* from, int64_t from_pitch, int64_t rows,
               int64_t columns, int element_bits) {
  const auto transpose = element_bits == 4    ? TransposeNibbles
                         : element_bits == 8  ? TransposeElements<uint8_t>
                         : element_bits == 16 ? TransposeElements<uint16_t>
                         : element_bits == 32 ? TransposeElements<uint32_t>
                                              : TransposeElements<uint64_t>;
  transpose(to, to_pitch, from, from_pitch, rows, columns);
}

void TransposeSquare(uint8_t* to, int64_t to_pitch, const uint8_t* from, int64_t from_pitch,
                     Dtype dtype) {
  if (Bits(dtype) == 16) return TransposeSquareFractal(to, from);
  // Narrow elements stack their fractals, and wide ones set them side by side. Either way each
  // fractal gives an equal share of itself to each of the result's.
  const int64_t parts = FractalsPerSquare(dtype);
  const int64_t side = Bits(dtype) == 32 ? arch::kFractalLines / 2 : arch::kFractalLines;
  const int64_t share = (Bits(dtype) == 32 ? arch::kFractalBytes : arch::kLineBytes) / parts;
  for (int64_t source = 0; source < parts; ++source) {
    for (int64_t target = 0; target < parts; ++target) {
      Transpose(to + target * to_pitch + source * share, arch::kLineBytes,
                from + source * from_pitch + target * share, arch::kLineBytes, side, side,
                Bits(dtype));
    }
  }
}

}  // namespace asctwin::device::cube
