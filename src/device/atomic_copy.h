// A copy to GM that combines with what is there.
#pragma once

#include <cstdint>

namespace asctwin::device {

// The type, the operation and the saturation come from the control register. Each element is one
// atomic step.
void CombineAtomically(uint8_t* to, const uint8_t* from, int64_t bytes, uint64_t control);

}  // namespace asctwin::device
