// The element types that the Ascend 910B's calls take.
#include "arch/type_sets.h"
#include "asctwin/arch/ascend910b.h"

namespace asctwin::arch::ascend910b {
namespace {

using namespace type_sets;
using enum Enforced;

// What arithmetic takes, and what the calls that only move elements take.
constexpr ElementSet kNumbers = kI16 | kI32 | kHalfFloat;
constexpr ElementSet kMovable = kInt16 | kInt32 | kFloats;
constexpr const char* kBoth = "count mask";
constexpr const char* kDstSrc = "dst, src";

// kWhenRun marks what the vendor tests in debug builds alone, since its compiler may pass over such
// a call where it never runs.
// clang-format off
constexpr TypeRule kCalls[] = {
    {"Add Sub Mul Max Min Adds Muls Maxs Mins", kBoth, {{kNumbers}}},
    {"Abs Div Exp Ln Sqrt Rsqrt Reciprocal LeakyRelu FusedMulAdd MulAddRelu FusedMulAddRelu", kBoth, {{kHalfFloat}}},
    {"Relu", kBoth, {{kHalfFloat | kI32}}},
    {"AddRelu SubRelu", kBoth, {{kHalfFloat | kI16}}},
    {"MulAddDst", kBoth, {{kF32, kHalfFloat}, {kF16, kF16}}, kDstSrc},
    {"Axpy", kBoth, {{kF32, kHalfFloat}, {kF16, kF16}}, kDstSrc, kWhenRun},
    {"MulCast", kBoth, {{kInt8, kF16}}, kDstSrc, kWhenRun},
    {"AddReluCast SubReluCast", kBoth, {{kF16, kF32}, {kI8, kF16 | kI16}}, kDstSrc},
    {"AddDeqRelu", kBoth, {{kF16, kI32}}, kDstSrc},
    {"CastDequant CastDeq", kBoth, {{kInt8, kI16}, {kF16, kI32}}, kDstSrc, kWhenRun},
    {"And Or", "count", {{kInt16 | kInt32}}},
    {"And Or", "mask", {{kInt16}}},
    {"Not", kBoth, {{kInt16}}},
    {"ShiftLeft ShiftRight", kBoth, {{kInt16 | kInt32}}},
    {"Compare", kBoth, {{kInt8, kHalfFloat | kI32}}, kDstSrc, kWhenRun},
    {"Compares CompareScalar", kBoth, {{kU8, kHalfFloat | kI32}}, kDstSrc, kWhenRun},
    {"Compare", "register", {{kHalfFloat}}},
    {"Compare", "ordering", {{kHalfFloat}}, "", kWhenRun},
    {"Select", kBoth, {{kHalfFloat, kU8 | kU16 | kU32 | kU64}}, "data, selMask", kWhenRun},
    {"GetCmpMask", "", {{kInt8 | kMovable}}, "", kWhenRun},
    {"SetCmpMask", "", {{kInts | kFloats}}, "", kWhenRun},
    {"Duplicate", kBoth, {{kMovable}}},
    {"Gather", kBoth, {{kMovable}}, "", kWhenRun},
    {"Copy", "mask", {{kMovable}}, "", kWhenRun},
    {"Brcb GatherMask", "", {{kMovable}}, "", kWhenRun},
    {"GatherMask", "tensor", {{kB16, kU16}, {kInt32 | kF32, kU32}}, "data, pattern", kWhenRun},
    {"Gatherb", "", {{kU16 | kU32}}, "", kWhenRun},
    {"CreateVecIndex", kBoth, {{kNumbers}}, "", kWhenRun},
    {"TransDataTo5HD", "", {{kInt8 | kInt16 | kInt32 | kHalfFloat}}, "", kWhenRun},
    {"Transpose", "16x16", {{kInt16 | kF16}}, "", kWhenRun},
    {"Transpose", "NCHW", {{kInt8 | kInt16 | kInt32 | kHalfFloat}}, "", kWhenRun},
    {"ReduceSum ReduceMax ReduceMin", kBoth, {{kHalfFloat}}, "", kWhenRun},
    {"ReduceDataBlock ReducePairElem ReduceRepeat GetReduceRepeatSumSpr GetReduceRepeatMaxMinSpr", "",
     {{kHalfFloat}}, "", kWhenRun},

    // The high-level functions.
    {"Acos Acosh Asin Atan Ceil ClampMax ClampMin Cos CumSum Erf Erfc Exp Floor Fmod GeGLU Gelu Log Log10 Log2 "
     "Mean RmsNorm Round Sigmoid Sign Silu Sin Sum SwiGLU Swish Tan Tanh Trunc", "", {{kHalfFloat}}, "", kWhenRun},
    {"Exp", "precise", {{kHalfFloat}}, "", kWhenRun},
    {"Power", "", {{kHalfFloat | kI32}}, "", kWhenRun},
    {"Xor", "", {{kInt16}}, "", kWhenRun},
    {"Arange", "", {{kNumbers}}, "", kWhenRun},
    {"Broadcast", "", {{kInt8 | kHalfFloat}}, "", kWhenRun},
    {"Fill", "", {{kInt16 | kInt32 | kHalfFloat}}, "", kWhenRun},
    {"ReduceSum ReduceProd", "pattern", {{kF32}}},
    {"ReduceMax ReduceMin ReduceMean", "pattern", {{kHalfFloat}}},
    {"ReduceAny ReduceAll", "pattern", {{kU8 | kF32}}},
    {"Sort", "MERGE_SORT RADIX_SORT", {}},
};

constexpr CastRule kCasts[] = {
    {kBoth, kF32, kF32 | kBf16 | kI16 | kI32 | kI64, kFiveModes},
    {kBoth, kF32 | kI32, kF16, kFiveModes | kCastOdd | kCastNone},
    {kBoth, kF16, kI16 | kI32, kFiveModes},
    {kBoth, kF16, kI4 | kInt8, kFiveModes | kCastNone},
    {kBoth, kBf16, kI32, kFiveModes},
    {kBoth, kI16, kF16, kFiveModes | kCastNone},
    {kBoth, kI32, kF32, kFiveModes | kCastNone},
    {kBoth, kI64, kF32, kFiveModes},
    // These never round.
    {kBoth, kF16 | kBf16 | kI16, kF32, kCastNone},
    {kBoth, kI4 | kInt8, kF16, kCastNone},
    {kBoth, kI32, kI16 | kI64, kCastNone},
    {kBoth, kI64, kI32, kCastNone},
};
// clang-format on

}  // namespace

constinit const TypeRules kTypes = {kCalls, kCasts};

}  // namespace asctwin::arch::ascend910b
