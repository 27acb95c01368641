// The words in which a generation's accepted types are written.
#pragma once

#include "asctwin/arch/accepted_types.h"

namespace asctwin::arch::type_sets {

template <class Member>
constexpr uint32_t Only(Member member) {
  return uint32_t{1} << static_cast<int>(member);
}

constexpr ElementSet kI4 = Only(Dtype::kI4);
constexpr ElementSet kI8 = Only(Dtype::kI8), kU8 = Only(Dtype::kU8);
constexpr ElementSet kI16 = Only(Dtype::kI16), kU16 = Only(Dtype::kU16);
constexpr ElementSet kI32 = Only(Dtype::kI32), kU32 = Only(Dtype::kU32);
constexpr ElementSet kI64 = Only(Dtype::kI64), kU64 = Only(Dtype::kU64);
constexpr ElementSet kF16 = Only(Dtype::kF16), kBf16 = Only(Dtype::kBf16);
constexpr ElementSet kF32 = Only(Dtype::kF32), kF64 = Only(Dtype::kF64);
constexpr ElementSet kHif8 = Only(Dtype::kHif8), kE8m0 = Only(Dtype::kE8m0);
constexpr ElementSet kFp8 = Only(Dtype::kE4m3) | Only(Dtype::kE5m2);
constexpr ElementSet kFp4 = Only(Dtype::kE2m1) | Only(Dtype::kE1m2);
constexpr ElementSet kBool = Only(Element::kBool);
constexpr ElementSet kC32 = Only(Element::kComplex32), kC64 = Only(Element::kComplex64);

// Signed and unsigned.
constexpr ElementSet kInt8 = kI8 | kU8, kInt16 = kI16 | kU16;
constexpr ElementSet kInt32 = kI32 | kU32, kInt64 = kI64 | kU64;
constexpr ElementSet kInts = kInt8 | kInt16 | kInt32 | kInt64;
constexpr ElementSet kHalfFloat = kF16 | kF32;
constexpr ElementSet kFloats = kHalfFloat | kBf16;
constexpr ElementSet kComplex = kC32 | kC64;

// Every type of a size.
constexpr ElementSet kB8 = kBool | kInt8 | kI4 | kFp4 | kFp8 | kHif8 | kE8m0;
constexpr ElementSet kB16 = kInt16 | kF16 | kBf16;
constexpr ElementSet kB32 = kInt32 | kF32 | kC32;
constexpr ElementSet kB64 = kInt64 | kF64 | kC64;

constexpr RoundingSet kCastNone = Only(CastRounding::kNone), kCastRint = Only(CastRounding::kRint);
constexpr RoundingSet kCastRound = Only(CastRounding::kRound),
                      kCastTrunc = Only(CastRounding::kTrunc);
constexpr RoundingSet kCastOdd = Only(CastRounding::kOdd),
                      kCastHybrid = Only(CastRounding::kHybrid);
constexpr RoundingSet kFiveModes =
    kCastRint | kCastRound | kCastTrunc | Only(CastRounding::kFloor) | Only(CastRounding::kCeil);
constexpr RoundingSet kAnyMode = ~RoundingSet{0};

}  // namespace asctwin::arch::type_sets
