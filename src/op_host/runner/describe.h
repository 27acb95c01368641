// An operator's definition and tiling structs, as JSON for python/asctwin/folder/definition.py.
#pragma once

#include <string>

#include "asctwin/op_host/op_def.h"

namespace asctwin::op_host {

std::string Describe(ops::OpDef& definition);

}  // namespace asctwin::op_host
