// An operator's definition and tiling structs, for operator_testing/host/replies.py.
#pragma once

#include "asctwin/arch/generation.h"
#include "asctwin/op_host/op_def.h"
#include "op_host/runner/json.h"

namespace asctwin::op_host {

Json Describe(ops::OpDef& definition, const arch::Generation& chip);

}  // namespace asctwin::op_host
