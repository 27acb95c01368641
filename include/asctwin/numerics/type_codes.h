// The numbers that stand for element types in the vendor's kernels, host code and C interface.
// This is their only table: whatever has to spell a number again asserts that it agrees.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "asctwin/numerics/dtype.h"

// X(the vendor's name, code, bits, our name, the C++ type in a kernel)
// clang-format off
#define ASCTWIN_KERNEL_TYPE_CODES(X)                        \
  X(FLOAT,          0, 32, "float32",        float)         \
  X(FLOAT16,        1, 16, "float16",        half)          \
  X(INT8,           2,  8, "int8",           int8_t)        \
  X(INT32,          3, 32, "int32",          int32_t)       \
  X(UINT8,          4,  8, "uint8",          uint8_t)       \
  X(INT16,          6, 16, "int16",          int16_t)       \
  X(UINT16,         7, 16, "uint16",         uint16_t)      \
  X(UINT32,         8, 32, "uint32",         uint32_t)      \
  X(INT64,          9, 64, "int64",          int64_t)       \
  X(UINT64,        10, 64, "uint64",         uint64_t)      \
  X(DOUBLE,        11, 64, "float64",        double)        \
  X(BOOL,          12,  8, "bool",           bool)          \
  X(COMPLEX64,     16, 64, "complex64",      complex64)     \
  X(BF16,          27, 16, "bfloat16",       bfloat16_t)    \
  X(INT4,          29,  4, "int4",           int4b_t)       \
  X(UINT1,         30,  1, "uint1",          uint8_t)       \
  X(COMPLEX32,     33, 32, "complex32",      complex32)     \
  X(HIFLOAT8,      34,  8, "hifloat8",       hifloat8_t)    \
  X(FLOAT8_E5M2,   35,  8, "float8_e5m2",    fp8_e5m2_t)    \
  X(FLOAT8_E4M3FN, 36,  8, "float8_e4m3fn",  fp8_e4m3fn_t)  \
  X(FLOAT8_E8M0,   37,  8, "float8_e8m0fnu", fp8_e8m0_t)    \
  X(FLOAT4_E2M1,   40,  4, "float4_e2m1fn",  fp4x2_e2m1_t)  \
  X(FLOAT4_E1M2,   41,  4, "float4_e1m2",    fp4x2_e1m2_t)

// The types that only host code knows. 0 bits means that the size is not fixed.
#define ASCTWIN_HOST_TYPE_CODES(X)      \
  X(STRING,         13,   0, "", void)  \
  X(DUAL_SUB_INT8,  14,   8, "", void)  \
  X(DUAL_SUB_UINT8, 15,   8, "", void)  \
  X(COMPLEX128,     17, 128, "", void)  \
  X(QINT8,          18,   8, "", void)  \
  X(QINT16,         19,  16, "", void)  \
  X(QINT32,         20,  32, "", void)  \
  X(QUINT8,         21,   8, "", void)  \
  X(QUINT16,        22,  16, "", void)  \
  X(RESOURCE,       23,  64, "", void)  \
  X(STRING_REF,     24,   0, "", void)  \
  X(DUAL,           25,   0, "", void)  \
  X(VARIANT,        26,  64, "", void)  \
  X(UNDEFINED,      28,   0, "", void)  \
  X(INT2,           31,   2, "", void)  \
  X(UINT2,          32,   2, "", void)  \
  X(FLOAT6_E3M2,    38,   6, "", void)  \
  X(FLOAT6_E2M3,    39,   6, "", void)
// clang-format on

// The highest code comes last, so that an enumerator after these is one more than it.
#define ASCTWIN_TYPE_CODES(X) ASCTWIN_HOST_TYPE_CODES(X) ASCTWIN_KERNEL_TYPE_CODES(X)

namespace asctwin {

struct VendorType {
  const char* vendor_name;  // What follows DT_ or ACL_.
  uint32_t code;
  int bits;
  const char* name;  // A Dtype's, where there is one. Empty if kernels lack the type.
  const char* kernel_type;
};

#define ASCTWIN_ROW(vendor_name, code, bits, name, Type) {#vendor_name, code, bits, name, #Type},
inline constexpr VendorType kVendorTypes[] = {ASCTWIN_TYPE_CODES(ASCTWIN_ROW)};
#undef ASCTWIN_ROW

constexpr std::optional<uint32_t> CodeOfVendorName(std::string_view vendor_name) {
  for (const VendorType& type : kVendorTypes) {
    if (type.vendor_name == vendor_name) return type.code;
  }
  return std::nullopt;
}

// In the order of Dtype.
inline constexpr auto kTypeCodes = [] {
  std::array<uint32_t, kNumDtypes> codes{};
  for (int index = 0; index < kNumDtypes; ++index) {
    const VendorType* type = kVendorTypes;  // A Dtype without a row does not compile.
    while (std::string_view(type->name) != kDtypeInfo[index].name) ++type;
    codes[index] = type->code;
  }
  return codes;
}();

constexpr uint32_t TypeCode(Dtype dtype) { return kTypeCodes[static_cast<int>(dtype)]; }

constexpr std::optional<Dtype> DtypeWithCode(int64_t code) {
  for (int index = 0; index < kNumDtypes; ++index) {
    if (kTypeCodes[index] == code) return static_cast<Dtype>(index);
  }
  return std::nullopt;
}

}  // namespace asctwin
