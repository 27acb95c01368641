// What the aclnn entries that npu_op_code_gen writes for a custom operator call. This is C.
#pragma once

#include "asctwin/acl/tensors.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  // "input", "attribute" or "output". An input that is changed in place is also its output.
  const char* role;
  const char* name;  // As in the definition.
  // The C type without `const` and `*`, such as "aclTensor", "double" or "char".
  const char* type;
  const void* value;  // A pointer argument itself, or else the argument's address.
} asctwin_custom_argument;

typedef struct {
  const char* name;  // Of the C function, for messages.
  const char* op_type;
  const char* own_package;  // The folder of a SHARED or STATIC package. Empty for a RUN package.
} asctwin_custom_entry;

// Checks the arguments against the definition, runs the tiling and builds the kernel.
aclnnStatus asctwin_custom_phase_one(const asctwin_custom_entry* entry,
                                     const asctwin_custom_argument* arguments, size_t count,
                                     uint64_t* workspace_size, aclOpExecutor** executor);
aclnnStatus asctwin_custom_phase_two(const char* name, void* workspace, uint64_t workspace_size,
                                     aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif
