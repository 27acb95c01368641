// Follows uninitialized data through a multiply. A row of A spoils that row of C, and a column of B
// that column, so padding stays silent unless it leaves L0C for GM.
#pragma once

#include <cstdint>

#include "asctwin/device/cube/multiply.h"
#include "device/cube/operands.h"

namespace asctwin::device::cube {

struct UnpackedOperand {
  const Operand& layout;
  const float* values;
};

// Sets the shadow of C, and warns of stale data in the padding of K.
void FollowDoubts(Core& core, const Multiplication& multiplication, const UnpackedOperand& a,
                  const UnpackedOperand& b);

// The sum at this address is uninitialized, and is on its way to that row and column in GM.
void ReportDoubtfulSum(Core& core, const uint8_t* sum, int64_t row, int64_t column);

}  // namespace asctwin::device::cube
