// What an aclIntArray, an aclTensorList and their kin hold. A stale handle is an InvalidArgument.
#pragma once

#include <vector>

#include "asctwin/acl/tensors.h"

namespace asctwin::aclnn {

std::vector<int64_t> ItemsOf(const aclIntArray* array);
std::vector<float> ItemsOf(const aclFloatArray* array);
std::vector<bool> ItemsOf(const aclBoolArray* array);
std::vector<const aclTensor*> ItemsOf(const aclTensorList* list);
std::vector<const aclScalar*> ItemsOf(const aclScalarList* list);

}  // namespace asctwin::aclnn
