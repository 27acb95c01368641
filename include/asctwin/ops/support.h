// The one table of what each operator takes and produces. Validation, tests and docs read it.
#pragma once

#include <optional>
#include <span>

#include "asctwin/numerics/names.h"

namespace asctwin {

struct ResultSupport {
  Dtype dtype;
  RoundingSet roundings;  // The first is the default.
};

struct OperatorSupport {
  const char* name;
  DtypeSet inputs;
  std::span<const ResultSupport> results;  // Empty if the result has the input's dtype.
};

namespace support {

using enum Dtype;
using enum Rounding;

inline constexpr DtypeSet kActivations{kF32, kF16, kBf16};
inline constexpr DtypeSet kScales{kF64, kF32, kF16, kBf16};
inline constexpr DtypeSet kOffsets{kF64, kF32, kF16, kBf16, kI8, kU8, kI16, kI32, kI64};
inline constexpr DtypeSet kClipped{kF32, kF16, kBf16, kI32, kI64};
inline constexpr RoundingSet kDirected{kRint, kFloor, kCeil, kTrunc};

inline constexpr ResultSupport kQuantizeResults[] = {{kI8, {kRint}},   {kU8, {kRint}},
                                                     {kI32, {kRint}},  {kE4m3, {kRint}},
                                                     {kE5m2, {kRint}}, {kHif8, {kRound}}};
inline constexpr ResultSupport kAscendQuantResults[] = {{kI8, kDirected},
                                                        {kI4, kDirected},
                                                        {kE4m3, {kRint}},
                                                        {kE5m2, {kRint}},
                                                        {kHif8, {kRound, kHybrid}}};
inline constexpr ResultSupport kGeluQuantResults[] = {
    {kI8, {kRint}}, {kE4m3, {kRint}}, {kE5m2, {kRint}}, {kHif8, {kRound, kHybrid}}};
inline constexpr ResultSupport kDynamicQuantResults[] = {
    {kI8, {kRint}}, {kI4, {kRint}}, {kE4m3, {kRint}}, {kE5m2, {kRint}}, {kHif8, {kRound, kHybrid}}};
inline constexpr ResultSupport kMxQuantResults[] = {{kE4m3, {kRint}},
                                                    {kE5m2, {kRint}},
                                                    {kE2m1, {kRint, kRound, kFloor}},
                                                    {kE1m2, {kRint, kRound, kFloor}}};
inline constexpr ResultSupport kDequantizeResults[] = {
    {kF32, {kRint}}, {kF16, {kRint}}, {kBf16, {kRint}}};

inline constexpr OperatorSupport kQuantize{"quantize", kActivations, kQuantizeResults};
inline constexpr OperatorSupport kAscendQuant{"ascend_quant", kActivations, kAscendQuantResults};
inline constexpr OperatorSupport kGeluQuant{"gelu_quant", kActivations, kGeluQuantResults};
inline constexpr OperatorSupport kDynamicQuant{"dynamic_quant", kActivations, kDynamicQuantResults};
inline constexpr OperatorSupport kMxQuant{"mx_quant", kActivations, kMxQuantResults};
inline constexpr OperatorSupport kMxDequantize{
    "mx_dequantize", {kE4m3, kE5m2, kE2m1, kE1m2}, kDequantizeResults};
inline constexpr OperatorSupport kDequantize{
    "dequantize", {kE4m3, kE5m2, kHif8, kE2m1, kE1m2, kI4, kI8, kU8, kI32}, kDequantizeResults};
inline constexpr OperatorSupport kFloorOp{"floor", kActivations, {}};
inline constexpr OperatorSupport kClipByValue{"clip_by_value", kClipped, {}};
inline constexpr OperatorSupport kClamp{"clamp", kClipped, {}};

// All but cast, which takes every pair that IsValidRounding() allows.
inline constexpr OperatorSupport kOperators[] = {
    kGeluQuant, kDynamicQuant, kQuantize, kAscendQuant, kDequantize,
    kMxQuant,   kMxDequantize, kFloorOp,  kClipByValue, kClamp};

}  // namespace support

// Checks a call against the table, and returns the rounding to use. Throws InvalidDtype or
// InvalidArgument with what would be accepted.
Rounding RequireSupport(const OperatorSupport& op, Dtype input, Dtype result,
                        std::optional<Rounding> rounding = std::nullopt);

}  // namespace asctwin
