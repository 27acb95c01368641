// The vector unit's special registers.
#pragma once

#include <cstdint>

namespace asctwin::device {

struct VectorState {
  uint64_t mask[2] = {~uint64_t{0}, ~uint64_t{0}};
};

}  // namespace asctwin::device
