// Which of its definition's combinations of dtypes and formats a call has.
#pragma once

#include "ops/aclnn/custom/call.h"

namespace asctwin::aclnn {

// Sets each operand's format, and returns {name: [type code, format]} for the kernel's macros.
// Throws InvalidArgument if the definition lists no such call.
Json ChooseCombination(CustomCall& call);

}  // namespace asctwin::aclnn
