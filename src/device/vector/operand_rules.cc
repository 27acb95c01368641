#include "device/vector/operand_rules.h"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <optional>

#include "asctwin/base/arithmetic.h"

namespace asctwin::vec {
namespace {

// The active bytes of one operand, repeat by repeat.
class Tiles {
 public:
  Tiles(const Operand& operand, const Plan& plan) : segments_(plan.segments()) {
    for (size_t i = 0; i < segments_.size(); ++i) footprints_[i].Reset(operand, plan, segments_[i]);
  }

  void operator()(int64_t repeat, FunctionRef<void(AddressRange)> visit) const {
    const size_t i = segments_.size() == 2 && repeat >= segments_[1].first ? 1 : 0;
    footprints_[i].ForEachRun(repeat - segments_[i].first,
                              [&](const uint8_t* begin, int64_t bytes) {
                                visit({begin, begin + bytes});
                              });
  }

 private:
  std::span<const Segment> segments_;
  Footprint footprints_[2];
};

int64_t RepeatPitch(const Operand& operand, const Plan& plan) {
  return operand.strides.repeat == kDense ? plan.lanes() * operand.bits / 8
                                          : operand.strides.repeat * kBlockBytes;
}

// Each element is replaced by its own result, or by that of an element before it.
bool IsInPlace(const Operand& dst, const Operand& src, const Plan& plan) {
  if (dst.start.address != src.start.address || dst.strides.block != src.strides.block ||
      dst.bits > src.bits)
    return false;
  if (plan.Repeats() == 1) return true;
  const int64_t tile_bytes = plan.lanes() * src.bits / 8;
  return src.strides.block == 1 && RepeatPitch(src, plan) >= tile_bytes &&
         RepeatPitch(dst, plan) <= RepeatPitch(src, plan);
}

// Add and its like may accumulate through their second source.
bool MayAccumulate(Opcode opcode, const Operand& dst, const Operand& src, int index) {
  const bool has_opcode =
      opcode == Opcode::kAdd || opcode == Opcode::kMul || opcode == Opcode::kExtreme;
  const bool has_type =
      dst.dtype == Dtype::kF16 || dst.dtype == Dtype::kF32 || dst.dtype == Dtype::kI32;
  return has_opcode && has_type && index == 1 &&
         (dst.strides.repeat == 0 || src.strides.repeat == 0);
}

// The distance from the source to the result in the first repeat in which they overlap in part.
std::optional<int64_t> PartialOverlap(const Operand& dst, const Operand& src, const Plan& plan) {
  const Tiles writes(dst, plan);
  const Tiles reads(src, plan);
  for (int64_t repeat = 0; repeat < plan.Repeats(); ++repeat) {
    const int64_t distance = dst.start.address - src.start.address +
                             repeat * (RepeatPitch(dst, plan) - RepeatPitch(src, plan));
    if (distance == 0 && dst.strides.block == src.strides.block && dst.bits <= src.bits) continue;
    bool meet = false;
    writes(repeat, [&](AddressRange written) {
      reads(repeat, [&](AddressRange read) { meet = meet || written.Meets(read); });
    });
    if (meet) return distance;
  }
  return {};
}

void CheckOverlap(Opcode opcode, const Operand& dst, AddressRange written, const Operand& src,
                  int index, const Plan& plan) {
  const bool is_cast = opcode == Opcode::kCast;
  const bool widens = dst.bits > src.bits && src.bits > 1;
  if (IsInPlace(dst, src, plan)) return;
  const AddressRange read = SpanOf(src, plan);
  if (!written.Meets(read)) return;
  if (widens && (!is_cast || dst.start.address == src.start.address)) {
    return ComplainOfCall(Severity::kError, Fault::kOverlap,
                          "widens %s to %s, so dst must not overlap the start of its source",
                          Name(src.dtype), Name(dst.dtype));
  }
  // The old result is an operand of a multiply-add, whatever its strides.
  if (opcode == Opcode::kMulAdd && dst.start.address == src.start.address &&
      dst.strides.repeat == src.strides.repeat)
    return;
  if (MayAccumulate(opcode, dst, src, index)) return;
  const AddressRange shared = {std::max(written.begin, read.begin),
                               std::min(written.end, read.end)};
  if (ComplainOfRereading(shared, plan.Repeats(), Tiles(dst, plan), Tiles(src, plan))) return;
  // A counted Cast may take its source from the upper part of its result, or be a single step.
  if (is_cast && plan.counted() && (widens || plan.Repeats() == 1)) return;
  if (const std::optional<int64_t> distance = PartialOverlap(dst, src, plan)) {
    // A result that trails its source replaces only what has been read.
    ComplainOfCall(*distance > 0 ? Severity::kError : Severity::kWarning, Fault::kOverlap,
                   "has a dst that overlaps a source in part, %+ld bytes from it; within a repeat "
                   "they must coincide or lie apart",
                   *distance);
  }
}

void CheckCounts(Opcode opcode, const Job& job, const Plan& plan) {
  if (opcode == Opcode::kCompare && job.dst.bits == 1 && plan.has_count() &&
      plan.ActiveElements() % plan.lanes() != 0) {
    const bool drops_rest = device::CurrentChip().vector.compares_whole_repeats;
    ComplainOfCall(drops_rest ? Severity::kError : Severity::kWarning, Fault::kInvalidArgument,
                   "has a count of %ld; it must be a multiple of %d, which is %d bytes",
                   plan.ActiveElements(), plan.lanes(), kRegisterBytes);
  }
  const auto has_nibbles = [](const Operand& operand) { return operand.bits == 4; };
  if (opcode != Opcode::kCast || !(has_nibbles(job.dst) || has_nibbles(job.sources[0]))) return;
  for (const Segment& segment : plan.segments()) {
    if ((segment.active ^ segment.active.FromByte(1)).AnyActive(2)) {
      ComplainOfCall(
          Severity::kError, Fault::kInvalidArgument,
          "splits a pair of 4-bit elements; its count or mask must take both or neither");
    }
  }
}

}  // namespace

void ComplainOfCall(Severity severity, Fault fault, const char* format, ...) {
  if (!IsChecked()) return;
  std::array<char, 256> message;
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message.data(), message.size(), format, arguments);
  va_end(arguments);
  const char* const function = device::CurrentCore().site.function;
  device::Complain(severity, fault, "%s %s", function != nullptr ? function : "a call",
                   message.data());
}

void ComplainOfEmptyCall() {
  const arch::Generation& chip = device::CurrentChip();
  if (chip.vector.empty_call_does_nothing) return;
  ComplainOfCall(Severity::kWarning, Fault::kInvalidArgument,
                 "has a count or repeatTime of 0, which the %s does not promise to skip",
                 chip.names.product);
}

AddressRange SpanOf(const Operand& operand, const Plan& plan) {
  const uint8_t* const start = operand.start.address;
  if (plan.counted() && operand.strides.block == 1 && operand.strides.repeat == kDense) {
    return {start, start + CeilDiv(plan.ActiveElements() * operand.bits, 8)};
  }
  const int64_t blocks = CeilDiv(plan.lanes() * operand.bits / 8, kBlockBytes);
  return {start, start + (plan.Repeats() - 1) * RepeatPitch(operand, plan) +
                     ((blocks - 1) * operand.strides.block + 1) * kBlockBytes};
}

bool ComplainOfRereading(AddressRange shared, int64_t repeats, RunsOfRepeat writes,
                         RunsOfRepeat reads) {
  // What lies outside UB has a finding of its own.
  const device::LocalMemory& ub = device::CurrentCore().ub();
  if (repeats < 2 || !ub.Reaches(shared.begin)) return false;
  const int64_t size = std::min<int64_t>(shared.end - shared.begin, ub.bytes);
  uint8_t* const is_written = Scratch(size);
  std::memset(is_written, 0, size);
  const auto clipped = [&](AddressRange run) {
    const int64_t begin = std::clamp<int64_t>(run.begin - shared.begin, 0, size);
    return std::pair(is_written + begin,
                     std::clamp<int64_t>(run.end - shared.begin, 0, size) - begin);
  };
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    bool rereads = false;
    reads(repeat, [&](AddressRange run) {
      const auto [marks, bytes] = clipped(run);
      rereads = rereads || AnyNonzero(marks, bytes);
    });
    if (rereads) {
      ComplainOfCall(Severity::kError, Fault::kOverlap,
                     "has a dst that overlaps a source: repeat %ld reads what an earlier one wrote",
                     repeat);
      return true;
    }
    writes(repeat, [&](AddressRange run) {
      const auto [marks, bytes] = clipped(run);
      std::memset(marks, 1, bytes);
    });
  }
  return false;
}

void ComplainOfOverlap(int64_t bytes_moved) {
  ComplainOfCall(bytes_moved > kRegisterBytes ? Severity::kError : Severity::kWarning,
                 Fault::kOverlap, "has a dst that overlaps its source, which it must not");
}

void CheckReducedRepeats(const device::Endpoint& dst, int64_t bytes, int64_t pitch,
                         const Operand& src, const Plan& plan) {
  if (plan.Repeats() < 2) return;
  const AddressRange written = {dst.address, dst.address + (plan.Repeats() - 1) * pitch + bytes};
  if (!written.Meets(SpanOf(src, plan))) return;
  const auto writes = [&](int64_t repeat, FunctionRef<void(AddressRange)> visit) {
    visit({dst.address + repeat * pitch, dst.address + repeat * pitch + bytes});
  };
  ComplainOfRereading(written, plan.Repeats(), writes, Tiles(src, plan));
}

void CheckOperands(const Formula& formula, const Job& job, const Plan& plan) {
  if (plan.Repeats() == 0) return;
  const Opcode opcode = formula.steps[0];
  CheckCounts(opcode, job, plan);
  const AddressRange written = SpanOf(job.dst, plan);
  for (int i = 0; i < kMaxSources; ++i) {
    const Operand& source = job.sources[i];
    if (source.kind == Operand::kTensor) {
      CheckOverlap(opcode, job.dst, written, source, i, plan);
    } else if (source.kind == Operand::kFirstElement && opcode != Opcode::kDuplicate) {
      const AddressRange element = {source.start.address, source.start.address + source.bits / 8};
      if (!written.Meets(element)) continue;
      bool is_written = false;
      const Tiles writes(job.dst, plan);
      for (int64_t repeat = 0; repeat < plan.Repeats(); ++repeat) {
        writes(repeat, [&](AddressRange run) { is_written = is_written || run.Meets(element); });
      }
      if (is_written) ComplainOfOverlap(plan.coverage().bytes);
    }
  }
}

}  // namespace asctwin::vec
