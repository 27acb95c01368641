// CastDequant from int16_t to bytes.
#include <algorithm>
#include <cstring>

#include "asctwin/device/vector/engine.h"
#include "asctwin/numerics/convert.h"
#include "device/vector/operand_rules.h"
#include "device/vector/walk.h"

namespace asctwin::vec {
namespace {

using device::AccessKind;

constexpr int kOffsetShift = 37;
constexpr uint64_t kOffsetMask = 0x1FF;
constexpr int kSignedBit = 46;
// The device keeps ten bits of the scale's fraction.
constexpr uint32_t kScaleMask = 0xFFFFE000;
constexpr int kTableBytes = kDequantLanes * sizeof(uint64_t);
constexpr uint64_t kTableBlockMask = 0x3FFF;

uint8_t Scaled(int16_t value, uint64_t packed) {
  const auto field = static_cast<int>(packed >> kOffsetShift & kOffsetMask);
  const int offset = (field & 0xFF) - (field & 0x100);
  const float result =
      static_cast<float>(value) * F32FromBits(packed & kScaleMask) + static_cast<float>(offset);
  return Convert(BitsOf(result), Dtype::kF32,
                 (packed >> kSignedBit & 1) != 0 ? Dtype::kI8 : Dtype::kU8, Rounding::kRint,
                 Saturation::kOn);
}

}  // namespace

uint64_t PackDequantScale(float scale, int16_t offset, bool is_signed) {
  return BitsOf(scale) | (offset & kOffsetMask) << kOffsetShift |
         static_cast<uint64_t>(is_signed) << kSignedBit;
}

void RequireScale(device::ScaleKind kind) {
  if (device::CurrentCore().vector.scale_kind == kind) return;
  ComplainOfCall(Severity::kError, Fault::kUninitialized, "needs its scale from SetDeqScale(%s)",
                 kind == device::ScaleKind::kHalf     ? "half"
                 : kind == device::ScaleKind::kPacked ? "scale, offset, signMode"
                                                      : "tensor, VdeqInfo");
}

void SetDequantTable(const device::Endpoint& table, const float* scales, const int16_t* offsets,
                     const bool* are_signed) {
  if (TracesInstructions()) {
    IssueOnTensors(Opcode::kStore, {kTableBytes}, InUb(table, Dtype::kU64, kTableBytes), {});
  }
  uint8_t* const entries = Touch(AccessKind::kWrite, table, 0, kTableBytes);
  for (int i = 0; i < kDequantLanes; ++i) {
    const uint64_t packed = PackDequantScale(scales[i], offsets[i], are_signed[i]);
    std::memcpy(entries + i * sizeof packed, &packed, sizeof packed);
  }
  SetPoisoned(entries, kTableBytes, false);
  device::Core& core = device::CurrentCore();
  core.vector.dequant_scale = (entries - core.ub().base) / kBlockBytes;
  core.vector.scale_kind = device::ScaleKind::kTable;
}

void ScaleToBytes(const Operand& dst, const Operand& src, const Extent& extent, bool by_lane,
                  bool high_half) {
  const Plan plan(extent, src.bits);
  if (TracesInstructions()) {
    Operand blocks = dst;
    blocks.bits = src.bits;  // Each block of the source has one of the result.
    IssueOnTensors(Opcode::kCast, plan.coverage(), plan.Describe(blocks), {plan.Describe(src)});
  }
  const device::Core& core = device::CurrentCore();
  uint64_t scales[kDequantLanes];
  std::ranges::fill(scales, core.vector.dequant_scale);
  bool scales_poisoned = false;
  if (by_lane) {
    const device::Endpoint table = {core.ub().base +
                                    (core.vector.dequant_scale & kTableBlockMask) * kBlockBytes};
    std::memcpy(scales, Touch(AccessKind::kRead, table, 0, kTableBytes), kTableBytes);
    scales_poisoned = IsPoisoned(table.address, kTableBytes);
  }
  const device::ScaleKind kind = by_lane ? device::ScaleKind::kTable : device::ScaleKind::kPacked;
  RequireScale(kind);
  const auto has_other_sign = [&](uint64_t packed) {
    return ((packed >> kSignedBit & 1) != 0) != IsSigned(dst.dtype);
  };
  if (core.vector.scale_kind == kind && std::ranges::any_of(scales, has_other_sign)) {
    ComplainOfCall(Severity::kError, Fault::kInvalidArgument,
                   "writes %s, so SetDeqScale's signMode must be %s", Name(dst.dtype),
                   IsSigned(dst.dtype) ? "true" : "false");
  }
  const int64_t pitch =
      dst.strides.repeat == kDense ? kRegisterBytes : dst.strides.repeat * kBlockBytes;
  const auto place_of = [&](int64_t repeat, int lane) {
    return repeat * pitch + lane / kDequantLanes * dst.strides.block * kBlockBytes +
           (high_half ? kDequantLanes : 0) + lane % kDequantLanes;
  };
  for (const Segment& segment : plan.segments()) {
    Footprint source;
    source.Reset(src, plan, segment);
    source.Announce(AccessKind::kRead);
    segment.active.ForActive(1, [&](int lane) {
      Touch(AccessKind::kWrite, dst.start, place_of(segment.first, lane), 1, kBlockBytes,
            segment.repeats, pitch);
    });
    for (int64_t repeat = 0; repeat < segment.repeats; ++repeat) {
      int16_t values[kRegisterBytes / 2];
      int16_t shadows[kRegisterBytes / 2] = {};
      source.Gather(reinterpret_cast<uint8_t*>(values), repeat);
      if (IsChecked()) source.Gather(reinterpret_cast<uint8_t*>(shadows), repeat, true);
      segment.active.ForActive(1, [&](int lane) {
        uint8_t* const result = dst.start.address + place_of(segment.first + repeat, lane);
        *result = Scaled(values[lane], scales[lane % kDequantLanes]);
        SetPoisoned(result, 1, scales_poisoned || shadows[lane] != 0);
      });
    }
  }
}

}  // namespace asctwin::vec
