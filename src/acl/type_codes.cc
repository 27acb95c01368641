// aclDataType is C, and has to spell its numbers. This holds them to the one table.
#include "asctwin/numerics/type_codes.h"

#include "acl/type_codes.h"
#include "asctwin/acl/runtime.h"

#define ASCTWIN_AGREES(name, ...) \
  static_assert(uint32_t{ACL_##name} == asctwin::CodeOfVendorName(#name));
ASCTWIN_KERNEL_TYPE_CODES(ASCTWIN_AGREES)
ASCTWIN_AGREES(STRING)
ASCTWIN_AGREES(COMPLEX128)
ASCTWIN_AGREES(FLOAT6_E3M2)
ASCTWIN_AGREES(FLOAT6_E2M3)
#undef ASCTWIN_AGREES

const asctwin::VendorType* asctwin::acl::FindType(int64_t code) {
  for (const VendorType& type : kVendorTypes) {
    if (type.code == code) return &type;
  }
  return nullptr;
}

size_t aclDataTypeSize(aclDataType type) {
  const asctwin::VendorType* row = asctwin::acl::FindType(type);
  return row != nullptr ? row->bits / 8 : 0;
}
