// op::fp16_t and op::bfloat16, in which host programs keep their data. This header is C++11.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/acl/types.h"

namespace asctwin {
namespace host_floats {

// To nearest, once. `type` is ACL_FLOAT16 or ACL_BF16.
uint16_t Encode(double value, aclDataType type);

// Inline, since reference results convert in their innermost loop.
inline float Decode(uint16_t code, aclDataType type) {
  const uint32_t sign = (code & 0x8000U) << 16, magnitude = code & 0x7FFFU;
  uint32_t bits = uint32_t{code} << 16;
  if (type == ACL_FLOAT16) {
    if (magnitude < 0x400) return (sign != 0 ? -1.0F : 1.0F) * magnitude / (1 << 24);
    bits = sign | ((magnitude << 13) + (magnitude < 0x7C00 ? 112U << 23 : 224U << 23));
  }
  float value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

// The vendor calls the bits `val` in one type and `value` in the other.
template <aclDataType kType>
struct Float {
  Float() : val(0) {}
  template <class T, class = typename std::enable_if<std::is_convertible<T, double>::value>::type>
  Float(const T& number) : val(Encode(static_cast<double>(number), kType)) {}
  operator float() const { return Decode(val, kType); }

  Float operator-() const { return -float{*this}; }
  Float& operator+=(Float other) { return *this = *this + other; }
  Float& operator-=(Float other) { return *this = *this - other; }
  Float& operator*=(Float other) { return *this = *this * other; }
  Float& operator/=(Float other) { return *this = *this / other; }

  union {
    uint16_t val;
    uint16_t value;
  };
};

#define ASCTWIN_HOST_FLOAT_OPERATOR(op)                      \
  template <aclDataType kType>                               \
  Float<kType> operator op(Float<kType> a, Float<kType> b) { \
    return static_cast<float>(a) op static_cast<float>(b);   \
  }
ASCTWIN_HOST_FLOAT_OPERATOR(+)
ASCTWIN_HOST_FLOAT_OPERATOR(-)
ASCTWIN_HOST_FLOAT_OPERATOR(*)
ASCTWIN_HOST_FLOAT_OPERATOR(/)
#undef ASCTWIN_HOST_FLOAT_OPERATOR

}  // namespace host_floats
}  // namespace asctwin

namespace op {
using fp16_t = asctwin::host_floats::Float<ACL_FLOAT16>;
using bfloat16 = asctwin::host_floats::Float<ACL_BF16>;
}  // namespace op
