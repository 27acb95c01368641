// The row of the table of types for an aclDataType.
#pragma once

#include "asctwin/numerics/type_codes.h"

namespace asctwin::acl {

// Null for a number that is no type.
const VendorType* FindType(int64_t code);

}  // namespace asctwin::acl
