// aclnn's way of changing a tensor's dtype, which differs from Cast()'s defaults.
#pragma once

#include "asctwin/tensor/buffer.h"

namespace asctwin::aclnn {

// A float becomes an integer by truncation, and an integer that does not fit keeps its low bits.
void ConvertInto(const ConstView& from, const View& to);

// A dense copy.
Buffer Converted(const ConstView& from, Dtype dtype);

}  // namespace asctwin::aclnn
