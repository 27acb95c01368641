#include "asctwin/acl/runtime.h"
#include "asctwin/numerics/convert.h"

using namespace asctwin;

float aclFloat16ToFloat(aclFloat16 value) {
  return F32FromBits(Convert<Dtype::kF16, Dtype::kF32>(value));
}

aclFloat16 aclFloatToFloat16(float value) {
  return static_cast<aclFloat16>(Convert<Dtype::kF32, Dtype::kF16>(BitsOf(value)));
}
