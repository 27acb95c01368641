// What high-level functions ask of their caller on more than one generation.
#pragma once

#include "asctwin/arch/high_level.h"

namespace asctwin::arch::demands {

constexpr double kLargestHalf = 65504;
constexpr RowLimits kWholeBlocks = {.byte_multiple = kUbBlockBytes};

constexpr Demands UsesScratch(const Workload&, int64_t least) { return {.scratch_bytes = least}; }
constexpr Demands TakesBlocks(const Workload&, int64_t) { return {.rows = kWholeBlocks}; }
constexpr Demands UsesScratchOnBlocks(const Workload&, int64_t least) {
  return {.scratch_bytes = least, .rows = kWholeBlocks};
}

constexpr Demands ArcSine(const Workload&, int64_t) {
  return {.domain = Domain{.lowest = -1, .highest = 1, .defined_from = -1, .defined_to = 1}};
}

constexpr Demands Acosh(const Workload&, int64_t) {
  return {.domain = Domain{.lowest = 1, .highest = kLargestHalf, .defined_from = 1}};
}

constexpr Demands Asinh(const Workload&, int64_t) {
  return {.domain = Domain{-kLargestHalf, kLargestHalf}};
}

constexpr Demands Tan(const Workload&, int64_t) {
  constexpr double kFloatBelow = kLargestHalf - 0x1p-8;
  return {.domain = Domain{-kFloatBelow, kFloatBelow}};
}

constexpr Demands InPlaceIfTold(const Workload& call, int64_t) {
  return {.overlap = call.in_place ? Overlap::kInPlace : Overlap::kInPlaceWorks};
}

constexpr Demands WelfordUpdate(const Workload& call, int64_t least) {
  Demands demands = InPlaceIfTold(call, least);
  demands.rows = kWholeBlocks;
  return demands;
}

constexpr RowLimits TopKRows(const Workload& call, int64_t most_columns) {
  return {.column_multiple = 32, .most_columns = call.sort.small ? 32 : most_columns};
}

}  // namespace asctwin::arch::demands
