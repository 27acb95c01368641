// An operator's definition and tiling structs, as JSON for python/asctwin/folder/definition.py.
#pragma once

#include <string>

#include "asctwin/tiling/op_def.h"

namespace asctwin::tiling {

std::string Describe(ops::OpDef& definition);

}  // namespace asctwin::tiling
