#include "asctwin/acl/host_floats.h"
#include "asctwin/acl/runtime.h"
#include "asctwin/numerics/convert.h"

using namespace asctwin;

float aclFloat16ToFloat(aclFloat16 value) {
  return F32FromBits(Convert<Dtype::kF16, Dtype::kF32>(value));
}

aclFloat16 aclFloatToFloat16(float value) {
  return static_cast<aclFloat16>(Convert<Dtype::kF32, Dtype::kF16>(BitsOf(value)));
}

uint16_t host_floats::Encode(double value, aclDataType type) {
  const auto code = std::bit_cast<uint64_t>(value);
  return type == ACL_FLOAT16 ? Convert<Dtype::kF64, Dtype::kF16>(code)
                             : Convert<Dtype::kF64, Dtype::kBf16>(code);
}
