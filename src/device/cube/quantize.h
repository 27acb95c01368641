// Fixpipe's conversions of sums.
#pragma once

#include <cstdint>

#include "asctwin/device/core.h"
#include "asctwin/device/cube/fixpipe.h"

namespace asctwin::device::cube {

// Ends the launch if the mode does not give these types, and reports one that the chip lacks.
void CheckConversion(const Core& core, const Conversion& conversion);

// Reports a scale that the card does not take, among those of the first columns.
void CheckScales(const Conversion& conversion, int64_t columns);

// Converts `lines` lines of 16 sums, which are the columns from `first_column` on. Only `columns`
// of them have a parameter. Returns the result, which lasts until the next call.
const uint8_t* ConvertSums(const Core& core, const Conversion& conversion, const uint8_t* sums,
                           int64_t lines, int64_t first_column, int64_t columns);

}  // namespace asctwin::device::cube
