// aclDataType is C, and has to spell its numbers. This holds them to the one table.
#include "asctwin/numerics/type_codes.h"

#include "asctwin/acl/types.h"

#define ASCTWIN_AGREES(name, ...) \
  static_assert(uint32_t{ACL_##name} == asctwin::CodeOfVendorName(#name));
ASCTWIN_KERNEL_TYPE_CODES(ASCTWIN_AGREES)
ASCTWIN_AGREES(STRING)
ASCTWIN_AGREES(COMPLEX128)
ASCTWIN_AGREES(FLOAT6_E3M2)
ASCTWIN_AGREES(FLOAT6_E2M3)
#undef ASCTWIN_AGREES
