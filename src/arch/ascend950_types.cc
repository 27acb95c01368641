// The element types that the Ascend 950's calls take.
#include "arch/type_sets.h"
#include "asctwin/arch/ascend950.h"

namespace asctwin::arch::ascend950 {
namespace {

using namespace type_sets;
using enum Enforced;

// What most calls take in their mask form, and the signed part of that.
constexpr ElementSet kUsual = kInt16 | kInt32 | kFloats;
constexpr ElementSet kSigned = kI16 | kI32 | kHalfFloat;
constexpr const char* kDstSrc = "dst, src";

// clang-format off
constexpr TypeRule kCalls[] = {
    // On tensors.
    {"Add Sub", "count", {{kInts | kFloats | kComplex}}},
    {"Mul", "count", {{kUsual | kInt64 | kComplex}}},
    {"Max Min Interleave DeInterleave", "count", {{kInts | kFloats}}},
    {"Add Sub Mul Max Min Duplicate", "mask", {{kUsual}}},
    {"Div", "count", {{kInt16 | kInt32 | kInt64 | kHalfFloat | kComplex}}},
    {"Div ReduceMax ReduceMin Not", "mask", {{kInt16 | kInt32 | kHalfFloat}}},
    {"Adds", "count", {{kSigned | kBf16 | kInt8 | kInt64 | kComplex}}},
    {"Subs Muls", "count", {{kSigned | kBf16 | kInt64 | kComplex}}},
    {"Maxs Mins", "count", {{kSigned | kBf16 | kInt8 | kInt64}}},
    {"Adds Subs Muls Maxs Mins", "mask", {{kSigned | kBf16}}},
    {"Divs", "count", {{kHalfFloat | kInt64 | kComplex}}},
    {"Abs Neg CreateVecIndex", "count", {{kSigned | kI8 | kI64}}},
    {"Abs CreateVecIndex", "mask", {{kSigned}}},
    {"Relu", "count", {{kHalfFloat | kI32 | kI64}}},
    {"Relu", "mask", {{kHalfFloat | kI32}}},
    {"Exp Ln Sqrt Rsqrt LeakyRelu", "count mask", {{kHalfFloat}}},
    {"AbsSub FusedAbsSub Prelu", "count", {{kHalfFloat}}},
    {"Reciprocal MulAddRelu FusedMulAddRelu ReduceSum", "count", {{kHalfFloat | kInt64}}},
    {"Reciprocal MulAddRelu FusedMulAddRelu ReduceSum Divs", "mask", {{kHalfFloat}}},
    {"AddRelu SubRelu", "count", {{kHalfFloat | kI16 | kInt64}}},
    {"AddRelu SubRelu", "mask", {{kHalfFloat | kI16}}},
    {"FusedMulAdd", "count", {{kFloats | kInt64}}},
    {"FusedMulAdd", "mask", {{kFloats}}},
    {"Axpy", "count", {{kF32, kHalfFloat}, {kF16, kF16}, {kBf16, kBf16}, {kI64, kI64}, {kU64, kU64}}, kDstSrc},
    {"Axpy", "mask", {{kF32, kHalfFloat}, {kF16, kF16}, {kBf16, kBf16}}, kDstSrc},
    {"MulAddDst", "count", {{kF32, kHalfFloat}, {kF16, kF16}, {kI64, kI64}, {kU64, kU64}}, kDstSrc},
    {"MulAddDst", "mask", {{kF32, kHalfFloat}, {kF16, kF16}}, kDstSrc},
    {"MulCast", "count", {{kInt8, kF16}, {kF32 | kI32, kI64}}, kDstSrc},
    {"MulCast", "mask", {{kInt8, kF16}}, kDstSrc},
    {"AddReluCast SubReluCast", "count", {{kF16, kF32}, {kI8, kF16 | kI16}, {kF32 | kI32, kI64}}, kDstSrc},
    {"AddReluCast SubReluCast", "mask", {{kF16, kF32}, {kI8, kF16 | kI16}}, kDstSrc},
    {"AddDeqRelu", "count mask", {{kF16, kI32}}, kDstSrc},
    {"CastDequant CastDeq", "count mask", {{kInt8, kI16}, {kF16, kI32}}, kDstSrc},
    {"ExpSub", "count", {{kF32, kHalfFloat}}, kDstSrc},
    {"Mull", "count", {{kInt32}}},
    {"Truncate", "count", {{kFloats}}},
    {"And Or ShiftLeft ShiftRight", "count", {{kInts}}},
    {"And Or ShiftLeft ShiftRight", "mask", {{kInt16 | kInt32}}},
    {"ShiftLeft ShiftRight", "tensor", {{kInt8, kI8}, {kInt16, kI16}, {kInt32, kI32}, {kInt64, kI64}}, "data, shift"},
    {"Ands Ors", "count", {{kInt16 | kInt64}}},
    {"Ands Ors", "mask", {{kInt16}}},
    {"Not", "count", {{kInts | kHalfFloat}}},
    {"Compare", "count", {{kInt8, kInts | kFloats | kF64}}, kDstSrc},
    {"Compare", "mask", {{kInt8, kUsual}}, kDstSrc},
    {"Compare", "register", {{kHalfFloat}}},
    {"Compare", "ordering", {{kInts | kFloats | kF64}}, "", kWhenRun},
    {"Compares CompareScalar", "count", {{kU8, kInts | kFloats | kF64}}, kDstSrc},
    {"Compares CompareScalar", "mask", {{kU8, kUsual}}, kDstSrc},
    {"Select", "count", {{kInts | kFloats | kComplex, kU8 | kU16 | kU32 | kU64}}, "data, selMask"},
    {"Select", "mask", {{kUsual, kU8 | kU16 | kU32 | kU64}}, "data, selMask"},
    {"GetCmpMask", "", {{kInt8 | kUsual}}, "", kWhenRun},
    {"SetCmpMask", "", {{kInts | kFloats}}, "", kWhenRun},
    {"Duplicate", "count", {{(kB8 & ~kI4) | kB16 | kB32 | kInt64 | kC64}}},
    {"Copy Gather Scatter", "count", {{kB8 | kB16 | kB32 | kB64}}},
    {"Copy", "mask", {{kB16 | kB32}}},
    {"Gather Scatter", "mask", {{kB16 | kB32 | kB64}}},
    {"Brcb Gatherb", "", {{kB8 | kB16 | kB32 | kB64}}},
    {"GatherMask", "", {{kInt8 | kUsual}}},
    {"GatherMask", "tensor", {{kInt8, kU8}, {kB16, kU16}, {kInt32 | kF32, kU32}}, "data, pattern"},
    {"TransDataTo5HD", "", {{kInt8 | kUsual}}},
    {"Transpose", "16x16", {{kInt16 | kF16}}, "", kWhenRun},
    {"Transpose", "NCHW", {{kB8 | kB16 | kB32}}},
    {"ReduceMax ReduceMin", "count", {{kInt16 | kInt32 | kInt64 | kHalfFloat}}},
    {"ReduceDataBlock ReducePairElem", "", {{kHalfFloat}}},
    {"ReduceRepeat", "", {{kInt16 | kInt32 | kHalfFloat}}},
    {"GetReduceRepeatSumSpr", "", {{kHalfFloat}}, "", kWhenRun},

    // On registers.
    {"Reg::RegTensor", "RegTraitNumTwo", {{kC32 | kB64}}, "", kWhenRun},
    {"Reg::Add", "MERGING", {{kInts | kFloats | kComplex}}},
    {"Reg::Add Reg::Sub Reg::Adds", "", {{kInts | kFloats | kComplex}}},
    {"Reg::Max Reg::Min", "MERGING", {{kInts | kFloats}}},
    {"Reg::Max Reg::Min Reg::Maxs Reg::Mins Reg::Compare Reg::Compares", "", {{kInts | kFloats}}},
    {"Reg::Mul", "", {{kUsual | kInt64 | kComplex}}},
    {"Reg::Muls Reg::Div", "", {{kInt16 | kInt32 | kInt64 | kHalfFloat | kComplex}}},
    {"Reg::Div", "DIFF_COMPENSATION PRECISION_0ULP_FTZ_TRUE", {{kF32 | kC64}}},
    {"Reg::Div Reg::Sqrt", "PRECISION_0ULP_FTZ_FALSE", {{kF32}}},
    {"Reg::Div", "PRECISION_1ULP_FTZ_FALSE", {{kHalfFloat}}},
    {"Reg::Sqrt", "FAST_INVERSE", {{kF32}}},
    {"Reg::Abs Reg::Neg Reg::Arange", "", {{kSigned | kI8 | kI64}}},
    {"Reg::Abs", "complex", {{kComplex}}},
    {"Reg::AbsSub", "", {{kHalfFloat | kI64}}},
    {"Reg::Relu", "", {{kHalfFloat | kI32 | kI64}}},
    {"Reg::Exp Reg::Sqrt Reg::Ln Reg::Log Reg::Log2 Reg::Log10 Reg::Prelu Reg::LeakyRelu Reg::ExpSub "
     "Reg::PairReduceElem", "", {{kHalfFloat}}},
    {"Reg::Axpy", "", {{kHalfFloat | kInt64}}},
    {"Reg::MulAddDst", "", {{kUsual | kInt64}}},
    {"Reg::MulDstAdd Reg::Truncate", "", {{kFloats}}},
    {"Reg::MulsCast", "", {{kF32, kF32}}, "src, scalar"},
    {"Reg::And Reg::Or Reg::Xor", "", {{kInts | kBool}}},
    {"Reg::Not", "", {{kInts | kHalfFloat}}},
    {"Reg::ShiftLeft Reg::ShiftRight", "", {{kInt8, kI8}, {kInt16, kI16}, {kInt32, kI32}, {kInt64, kI64}}, "data, shift"},
    {"Reg::ShiftLefts Reg::ShiftRights", "", {{kInts, kI16}}, "data, shift"},
    {"Reg::Move", "", {{kInts | kFloats | kBool}}},
    {"Reg::Move", "MERGING", {{kInts | kFloats | kBool}}},
    {"Reg::Duplicate", "", {{(kB8 & ~kI4) | kB16 | kB32 | kInt64 | kC64}}},
    {"Reg::Duplicate", "MERGING", {{(kB8 & ~kI4) | kB16 | kB32 | kInt64 | kC64}}},
    {"Reg::Reduce", "", {{kInt16 | kInt32 | kInt64 | kHalfFloat}}},
    {"Reg::ReduceDataBlock", "", {{kInt16 | kInt32 | kHalfFloat}}},
    {"Reg::Pack", "", {{kU8, kInt16}, {kU16, kInt32}, {kU32, kInt64}}, kDstSrc},
    {"Reg::UnPack", "", {{kU16, kU8}, {kI16, kI8}, {kU32, kU16}, {kI32, kI16}, {kU64, kU32}, {kI64, kI32}}, kDstSrc},
    {"Reg::Squeeze", "", {{kInt8 | kInt16 | kInt32 | kHalfFloat}}},
    {"Reg::Gather", "register", {{kB8, kU8}, {kB16, kU16}, {kB32, kU32}}, "data, index"},
    {"Reg::Gather Reg::Scatter", "", {{kB8 | kB16, kU16}, {kB32, kU32}, {kB64, kU32 | kU64}}, "data, index"},
    {"Reg::Interleave Reg::DeInterleave", "MaskReg", {{kB8 | kB16 | kB32}}},
    {"Reg::LoadAlign Reg::StoreAlign", "DATA_BLOCK_COPY", {{kB8 | kB16 | kB32}}},
    {"Reg::Load", "RegTraitNumTwo", {}, "", kWhenRun},

    // The high-level functions. The precise form is the one with the costlier algorithm.
    {"Acos Acosh Asin Atan Ceil ClampMax ClampMin Cos CumSum Erf Erfc Exp Floor Fma Fmod GeGLU Gelu Log Log10 "
     "Log2 Mean RmsNorm Round Sigmoid Silu Sin Sum SwiGLU Swish Tan Tanh Trunc", "", {{kHalfFloat}}},
    {"Sin Cos Exp", "precise", {{kHalfFloat}}},
    {"Atan Fmod", "precise", {{kF32}}},
    {"Power", "", {{kInt8 | kInt16 | kInt32 | kHalfFloat}}},
    {"Power", "precise", {{kFloats}}},
    {"Sign", "", {{kHalfFloat | kI64}}},
    {"Clamp", "", {{kInts | kFloats}}},
    {"Where", "", {{kInts | kFloats | kBool}}},
    {"Xor", "", {{kInt16}}},
    {"Arange", "", {{kSigned | kI64}}},
    {"Broadcast", "", {{kB8 | kB16 | kB32}}},
    {"Fill", "", {{kInts | kFloats}}, "", kWhenRun},
    {"ReduceSum", "pattern", {{kInt32 | kInt64 | kF32}}},
    {"ReduceMax ReduceMin", "pattern", {{kInts | kFloats}}},
    {"ReduceMean ReduceProd", "pattern", {{kF32}}},
    {"ReduceAny ReduceAll", "pattern", {{kU8 | kF32}}},
    {"Sort", "MERGE_SORT", {{kHalfFloat, kU32}}, "value, index"},
    {"Sort", "RADIX_SORT", {{kInt8 | kB16 | kB32 | kB64, kInt32 | kInt64}}, "value, index"},
};

constexpr const char* kTensors = "count mask";
constexpr const char* kEverywhere = "count mask register";
constexpr ElementSet kEveryResult = ~ElementSet{0};

constexpr CastRule kCasts[] = {
    {kEverywhere, kF32, kBf16 | kI16 | kI32 | kI64, kFiveModes, kEveryResult},
    {kEverywhere, kF32, kF16, kFiveModes | kCastOdd | kCastNone, kEveryResult},
    {kEverywhere, kF32, kFp8, kCastRint, kEveryResult},
    {kEverywhere, kHalfFloat, kHif8, kCastRound | kCastHybrid, kEveryResult},
    {kEverywhere, kF16, kBf16 | kI16 | kI32, kFiveModes, kI16},
    {kEverywhere, kF16, kI4 | kInt8, kFiveModes | kCastNone, kEveryResult},
    {kEverywhere, kBf16, kFp4 | kF16 | kI32, kFiveModes, kF16 | kI32},
    {kEverywhere, kI16, kF16, kFiveModes | kCastNone},
    {kEverywhere, kI32, kF32, kFiveModes | kCastNone},
    {kEverywhere, kI64, kF32, kFiveModes},
    {kTensors, kF32, kF32, kFiveModes},
    {kTensors, kI32, kF16, kAnyMode},
    {"register", kBf16, kE8m0, kAnyMode},
    {"register", kE8m0, kBf16, kAnyMode},
    {"count", kC32, kC64, kCastNone},
    {"count", kC64, kC32, kFiveModes | kCastOdd | kCastNone},
    {"count", kC64, kC64, kFiveModes},
    {"count", kF64, kBf16 | kF32, kFiveModes},
    {"count", kF64, kI32 | kI64, kCastTrunc},
    {"count", kI64, kF64, kFiveModes},
    // These never round. A register's trait may then name any mode.
    {kEverywhere, kF16 | kBf16 | kFp8 | kHif8 | kI16, kF32, kCastNone},
    {kEverywhere, kHif8 | kI4 | kInt8, kF16, kCastNone},
    {kEverywhere, kFp4 | kI4, kBf16, kCastNone},
    {kEverywhere, kI4, kI16, kCastNone},
    {kEverywhere, kI8, kI16 | kI32, kCastNone},
    {kEverywhere, kU8, kU16 | kU32, kCastNone},
    {kEverywhere, kI16, kI4 | kU8 | kInt32, kCastNone, kI4 | kU8},
    {kEverywhere, kU16, kU8 | kU32, kCastNone, kU8},
    {kEverywhere, kI32, kU8 | kInt16 | kI64, kCastNone, kU8 | kInt16},
    {kEverywhere, kU32, kU8 | kInt16, kCastNone, kEveryResult},
    {kEverywhere, kI64, kI32, kCastNone, kEveryResult},
};
// clang-format on

}  // namespace

constinit const TypeRules kTypes = {kCalls, kCasts};

}  // namespace asctwin::arch::ascend950
