#include "ascendc/matmul/l1_plan.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "ascendc/matmul/work.h"
#include "asctwin/base/arithmetic.h"

namespace asctwin::matmul {
namespace {

using arch::kFractalLines, arch::kLineBytes;

constexpr int64_t kDepthPerScalePair = 64, kScalePairBytes = 2;

int64_t ScaleSlotBytes(const Staging& staging) {
  return staging.lines * staging.depth / kDepthPerScalePair * kScalePairBytes;
}

// Enough for either orientation.
int64_t SlotBytes(const Description& description, Side side, const Staging& staging) {
  const Dtype dtype = description.operands[side].dtype;
  const bool is_sparse = side == kB && description.product == arch::Product::kSparse;
  const int64_t unit = std::max(kFractalLines, arch::LineElements(dtype));
  return RoundUp(staging.lines, unit) * RoundUp(staging.depth / (is_sparse ? 2 : 1), unit) *
         Bits(dtype) / 8;
}

Staging StagingOf(const Description& description, const TCubeTiling& tiling, const Shape& base,
                  Side side) {
  if (description.operands[side].space == arch::Space::kL1) return {};
  const auto [blocks, line_steps, k_steps] =
      side == kA ? std::tuple(tiling.depthA1, tiling.stepM, tiling.stepKa)
                 : std::tuple(tiling.depthB1, tiling.stepN, tiling.stepKb);
  Staging staging{std::max(blocks, 1), side == kA ? base.m : base.n, base.k};
  if (LoadsManyBlocks(description.config()) && line_steps > 0 && k_steps > 0) {
    staging.slots = std::max<int64_t>(staging.slots / line_steps / k_steps, 1);
    staging.lines *= line_steps;
    staging.depth *= k_steps;
  }
  staging.slot_bytes = SlotBytes(description, side, staging);
  return staging;
}

// Scales come with their operand's chunks, or with as many of them as mxTypePara says.
Staging ScaleStagingOf(const Description& description, const TCubeTiling& tiling,
                       const L1Plan& plan, Side side) {
  Staging staging = plan.operands[side];
  if (staging.slots == 0 || description.scales[side].space == arch::Space::kL1) {
    staging = {1, side == kA ? plan.base.m : plan.base.n, plan.base.k};
  } else if (LoadsManyBlocks(description.config()) && tiling.mxTypePara > 0) {
    const auto factor = [&](int first_bit) {
      return std::max(tiling.mxTypePara >> (first_bit + 8 * side) & 0x7F, 1);
    };
    staging.depth *= factor(0);
    staging.lines *= factor(16);
  }
  staging.slots = std::min<int64_t>(staging.slots, 2);
  staging.slot_bytes = ScaleSlotBytes(staging);
  return staging;
}

// Returns false if it is as small as can be. The second slot goes last, since copies overlap by it.
bool Shrink(int64_t base_lines, int64_t base_k, Staging& staging) {
  if (staging.slots > 2) {
    staging.slots = std::max<int64_t>(staging.slots / 2, 2);
  } else if (staging.depth > base_k) {
    staging.depth = RoundUp(staging.depth / 2, base_k);
  } else if (staging.lines > base_lines) {
    staging.lines = base_lines;
  } else if (staging.slots == 2) {
    staging.slots = 1;
  } else {
    return false;
  }
  return true;
}

// Shrinks the largest staging that can, and returns whether there is one.
bool ShrinkLargest(const Description& description, L1Plan& plan) {
  std::array<std::pair<Side, Staging*>, 4> all{{{kB, &plan.operands[kB]},
                                                {kA, &plan.operands[kA]},
                                                {kB, &plan.scales[kB]},
                                                {kA, &plan.scales[kA]}}};
  std::ranges::stable_sort(all, std::greater(),
                           [](const auto& one) { return one.second->bytes(); });
  for (const auto& [side, staging] : all) {
    if (!Shrink(side == kA ? plan.base.m : plan.base.n, plan.base.k, *staging)) continue;
    staging->slot_bytes = staging == &plan.scales[side] ? ScaleSlotBytes(*staging)
                                                        : SlotBytes(description, side, *staging);
    return true;
  }
  return false;
}

}  // namespace

int64_t L1Plan::bytes() const {
  return operands[kA].bytes() + operands[kB].bytes() + scales[kA].bytes() + scales[kB].bytes() +
         index_bytes + bias_bytes + column_scale_bytes;
}

L1Plan PlanL1(const Description& description, const TCubeTiling& tiling, int64_t room,
              bool has_bias) {
  constexpr int64_t kValuesPerIndexByte = 8;
  if (std::min({tiling.baseM, tiling.baseN, tiling.baseK}) <= 0) return {};
  // A step along K takes whole lines of both operands.
  const int64_t k_unit = description.product == arch::Product::kDense
                             ? arch::LineElements(description.operands[kA].dtype)
                             : kDepthPerScalePair;
  L1Plan plan;
  plan.base = {RoundUp(tiling.baseM, kFractalLines), RoundUp(tiling.baseN, kFractalLines),
               std::max(RoundDown(tiling.baseK, k_unit), k_unit)};
  for (const Side side : {kA, kB}) {
    plan.operands[side] = StagingOf(description, tiling, plan.base, side);
    if (description.product == arch::Product::kScaled)
      plan.scales[side] = ScaleStagingOf(description, tiling, plan, side);
  }
  if (description.product == arch::Product::kSparse) {
    plan.index_bytes = plan.base.n * plan.base.k / kValuesPerIndexByte;
  }
  plan.bias_bytes = tiling.isBias != 0 ? plan.base.n * arch::kSumBytes : 0;
  // Sums of floats go to a wide C unscaled, unless the operands have 8 bits.
  const Dtype a = description.operands[kA].dtype, c = description.c.dtype;
  const bool may_scale = IsInteger(a) ? c != SumTypeOf(description) : Bits(a) == 8 || Bits(c) <= 8;
  plan.column_scale_bytes = may_scale ? plan.base.n * int64_t{sizeof(uint64_t)} : 0;
  if (plan.bytes() > room && !has_bias) plan.bias_bytes = 0;
  while (plan.bytes() > room && ShrinkLargest(description, plan)) {
  }
  return plan;
}

device::ByteSpan ShareL1(device::Arena& arena, int64_t bytes) {
  device::ByteSpan& shared = arena.shared;
  const bool can_grow = arena.next == shared.end;
  if (shared.empty() || (shared.begin + bytes > shared.end && !can_grow)) {
    shared = {arena.next, arena.next};
  }
  const int64_t end = std::min(shared.begin + RoundUp(bytes, kLineBytes), arena.end);
  if (end > shared.end) shared.end = device::TakeBytes(arena, end - shared.end) + end - shared.end;
  return {shared.begin, std::max(end, shared.begin)};
}

}  // namespace asctwin::matmul
