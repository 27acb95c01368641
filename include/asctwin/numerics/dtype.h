// The element types, and the field layouts of the floating-point ones.
#pragma once

#include <cstdint>

namespace asctwin {

enum class Dtype : uint8_t {
  kF64,
  kF32,
  kF16,
  kBf16,
  kE4m3,
  kE5m2,
  kHif8,
  kE2m1,
  kE1m2,
  kE8m0,
  kI4,
  kI8,
  kU8,
  kI16,
  kU16,
  kI32,
  kU32,
  kI64,
  kU64,
};

struct DtypeInfo {
  const char* name;  // NumPy's or ml_dtypes', where they have one.
  int bits;
  bool is_signed;
};

inline constexpr int kNumDtypes = static_cast<int>(Dtype::kU64) + 1;
inline constexpr DtypeInfo kDtypeInfo[kNumDtypes] = {
    {"float64", 64, true},        {"float32", 32, true},      {"float16", 16, true},
    {"bfloat16", 16, true},       {"float8_e4m3fn", 8, true}, {"float8_e5m2", 8, true},
    {"hifloat8", 8, true},        {"float4_e2m1fn", 4, true}, {"float4_e1m2", 4, true},
    {"float8_e8m0fnu", 8, false}, {"int4", 4, true},          {"int8", 8, true},
    {"uint8", 8, false},          {"int16", 16, true},        {"uint16", 16, false},
    {"int32", 32, true},          {"uint32", 32, false},      {"int64", 64, true},
    {"uint64", 64, false},
};

constexpr const char* Name(Dtype dtype) { return kDtypeInfo[static_cast<int>(dtype)].name; }
constexpr int Bits(Dtype dtype) { return kDtypeInfo[static_cast<int>(dtype)].bits; }
constexpr bool IsSigned(Dtype dtype) { return kDtypeInfo[static_cast<int>(dtype)].is_signed; }
constexpr bool IsFloat(Dtype dtype) { return dtype < Dtype::kI4; }
constexpr bool IsInteger(Dtype dtype) { return !IsFloat(dtype); }

// Bytes of one element on its own. A 4-bit element then sits in the low half of a byte.
constexpr int ItemBytes(Dtype dtype) { return (Bits(dtype) + 7) / 8; }

// A "code" is an element's bit pattern, zero-extended.
constexpr uint64_t CodeMask(Dtype dtype) { return ~uint64_t{0} >> (64 - Bits(dtype)); }
constexpr uint64_t SignBit(Dtype dtype) {
  return IsSigned(dtype) ? uint64_t{1} << (Bits(dtype) - 1) : 0;
}

// An integer type's largest value. Its smallest has the code SignBit(dtype).
constexpr uint64_t IntegerMax(Dtype dtype) { return CodeMask(dtype) ^ SignBit(dtype); }

// A float with a sign, a biased exponent, a mantissa and gradual underflow. That is every float
// but HiFloat8 (hifloat8.h) and e8m0.
struct FloatLayout {
  int mantissa_bits;
  int bias;
  uint64_t max_code;  // The largest finite magnitude. Larger ones are infinity, then NaN.
  bool has_infinity;
  bool has_nan;

  constexpr int MinExponent() const { return 1 - bias; }
};

constexpr bool HasFloatLayout(Dtype dtype) {
  return IsFloat(dtype) && dtype != Dtype::kHif8 && dtype != Dtype::kE8m0;
}

constexpr FloatLayout LayoutOf(Dtype dtype) {
  switch (dtype) {
    case Dtype::kF64:
      return {52, 1023, 0x7FEFFFFFFFFFFFFF, true, true};
    case Dtype::kF32:
      return {23, 127, 0x7F7FFFFF, true, true};
    case Dtype::kF16:
      return {10, 15, 0x7BFF, true, true};
    case Dtype::kBf16:
      return {7, 127, 0x7F7F, true, true};
    case Dtype::kE4m3:
      return {3, 7, 0x7E, false, true};
    case Dtype::kE5m2:
      return {2, 15, 0x7B, true, true};
    case Dtype::kE2m1:
      return {1, 1, 0x7, false, false};
    case Dtype::kE1m2:
      return {2, 1, 0x7, false, false};
    default:
      __builtin_unreachable();
  }
}

// The one NaN that conversions and arithmetic produce: sign clear, every other bit set.
constexpr uint64_t CanonicalNan(Dtype dtype) {
  return dtype == Dtype::kHif8 ? 0x80 : CodeMask(dtype) ^ SignBit(dtype);
}

}  // namespace asctwin
