// Transposes blocks of elements.
#pragma once

#include <cstdint>

#include "asctwin/numerics/dtype.h"

namespace asctwin::device::cube {

// `from` has `rows` rows of `columns` elements. Pitches count bytes. Both counts are even if an
// element has 4 bits.
void Transpose(uint8_t* to, int64_t to_pitch, const uint8_t* from, int64_t from_pitch, int64_t rows,
               int64_t columns, int element_bits);

// 16 by 16 elements of 16 bits, with no gaps.
void TransposeSquareFractal(uint8_t* to, const uint8_t* from);

// Transposes one square of fractals, which lie a pitch apart on each side.
void TransposeSquare(uint8_t* to, int64_t to_pitch, const uint8_t* from, int64_t from_pitch,
                     Dtype dtype);

}  // namespace asctwin::device::cube
