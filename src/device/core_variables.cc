#include "asctwin/device/core_variables.h"

#include "device/core_internals.h"

namespace asctwin::device {

void* CoreVariable(const void* key, size_t bytes) {
  return CurrentInternals().block.variables.try_emplace(key, bytes).first->second.data();
}

}  // namespace asctwin::device
