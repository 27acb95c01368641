#include "ascendc/matmul/l1_plan.h"

#include <algorithm>
#include <tuple>

#include "ascendc/matmul/work.h"
#include "asctwin/base/arithmetic.h"

namespace asctwin::matmul {
namespace {

using arch::kFractalLines, arch::kLineBytes;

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

// Returns false if it is as small as can be.
bool Shrink(const Description& description, const Shape& base, Side side, Staging& staging) {
  const int64_t base_lines = side == kA ? base.m : base.n;
  if (staging.slots > 1) {
    staging.slots /= 2;
  } else if (staging.depth > base.k) {
    staging.depth = RoundUp(staging.depth / 2, base.k);
  } else if (staging.lines > base_lines) {
    staging.lines = base_lines;
  } else {
    return false;
  }
  staging.slot_bytes = SlotBytes(description, side, staging);
  return true;
}

}  // namespace

int64_t L1Plan::bytes() const {
  return operands[kA].slots * operands[kA].slot_bytes +
         operands[kB].slots * operands[kB].slot_bytes + side_bytes[kA] + side_bytes[kB] +
         bias_bytes + column_scale_bytes;
}

L1Plan PlanL1(const Description& description, const TCubeTiling& tiling, int64_t room) {
  constexpr int64_t kDepthPerScalePair = 64, kValuesPerIndexByte = 8;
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
    if (description.product != arch::Product::kScaled) continue;
    plan.side_bytes[side] =
        (side == kA ? plan.base.m : plan.base.n) * plan.base.k / kDepthPerScalePair * 2;
  }
  if (description.product == arch::Product::kSparse) {
    plan.side_bytes[kB] = plan.base.n * plan.base.k / kValuesPerIndexByte;
  }
  plan.bias_bytes = tiling.isBias != 0 ? plan.base.n * arch::kSumBytes : 0;
  const bool may_scale =
      description.c.dtype != SumTypeOf(description) ||
      (Bits(description.operands[kA].dtype) == 8 && IsFloat(description.c.dtype));
  plan.column_scale_bytes = may_scale ? plan.base.n * int64_t{sizeof(uint64_t)} : 0;
  while (plan.bytes() > room) {
    auto& [a, b] = plan.operands;
    const Side larger = a.slots * a.slot_bytes > b.slots * b.slot_bytes ? kA : kB;
    const Side smaller = larger == kA ? kB : kA;
    if (!Shrink(description, plan.base, larger, plan.operands[larger]) &&
        !Shrink(description, plan.base, smaller, plan.operands[smaller])) {
      break;
    }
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
