#include "device/vector/walk.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/device/fault.h"
#include "asctwin/device/trace.h"
#include "asctwin/device/unified_buffer.h"
#include "device/vector/operand_rules.h"

namespace asctwin::vec {
namespace {

bool IsCompareMask(const void* address) {
  return address == device::CurrentCore().vector.compare_mask;
}

// Where a count goes through the mask register, a call that may not set that has no use for it.
Extent Resolved(const Extent& extent) {
  const bool ignores_count =
      extent.counted && !extent.set_mask && device::CurrentChip().vector.count_goes_through_mask;
  return ignores_count ? Extent::Repeats(0, 1, /*set_mask=*/false) : extent;
}

}  // namespace

void FinishCountedCall() {
  device::Core& core = device::CurrentCore();
  if (!core.chip->vector.count_goes_through_mask) return;
  std::ranges::fill(core.vector.mask, ~uint64_t{0});
  core.vector.counter_mode = false;
  core.vector.mask_is_known = true;
}

uint8_t* ShadowOf(const void* address) {
  if (!IsCompareMask(address)) return device::LocalShadow(address);
  return reinterpret_cast<uint8_t*>(device::CurrentCore().vector.compare_mask_shadow);
}

bool AnyNonzero(const uint8_t* bytes, int64_t count) {
  // Equal to itself one byte on, and starting with 0: the C library's loop is the fastest.
  return count > 0 && (bytes[0] != 0 || std::memcmp(bytes, bytes + 1, count - 1) != 0);
}

bool IsPoisoned(const void* address, int64_t bytes) {
  return IsChecked() && AnyNonzero(ShadowOf(address), bytes);
}

void SetPoisoned(const void* address, int64_t bytes, bool poisoned) {
  if (IsChecked()) std::memset(ShadowOf(address), poisoned ? device::kPoison : 0, bytes);
}

uint8_t* Touch(device::AccessKind kind, const device::Endpoint& tensor, int64_t offset,
               int64_t bytes, int alignment, int64_t count, int64_t pitch) {
  device::Core& core = device::CurrentCore();
  const uintptr_t first = reinterpret_cast<uintptr_t>(tensor.address) + offset;
  auto* const address = reinterpret_cast<uint8_t*>(first);
  if (bytes == 0 || count == 0 || IsCompareMask(address)) return address;
  if (core.observed()) {
    if (kind != device::AccessKind::kRead && std::exchange(core.vector.barrier_is_due, false)) {
      device::TraceWait(core, device::Pipe::kVector, device::Pipe::kVector);
    }
    device::TraceTensor(core, device::Pipe::kVector, kind,
                        {address, bytes, count, pitch, tensor.origin, offset == 0 ? alignment : 1});
  }
  const auto* const last = reinterpret_cast<const void*>(first + (count - 1) * pitch + bytes - 1);
  if (!device::IsInUb(core, address) || !device::IsInUb(core, last)) {
    device::RefuseOverallocated(address, (count - 1) * pitch + bytes);
    device::Fail(device::Fault::kOutOfBounds, "a vector instruction %s outside UB%s",
                 kind == device::AccessKind::kRead ? "reads" : "writes",
                 tensor.address == nullptr ? ": the LocalTensor has no buffer" : "");
  }
  return address;
}

void MoveBytes(uint8_t* to, const uint8_t* from, int64_t bytes) {
  std::memmove(to, from, bytes);
  if (IsChecked()) std::memmove(ShadowOf(to), ShadowOf(from), bytes);
}

uint8_t* Scratch(int64_t bytes) {
  thread_local std::vector<uint8_t> scratch;
  if (std::ssize(scratch) < bytes) scratch.resize(bytes);
  return scratch.data();
}

Plan::Plan(const Extent& given, int widest_bits, int64_t max_repeats)
    : lanes_(kRegisterBytes * 8 / std::max(widest_bits, 8)) {
  device::VectorState& state = device::CurrentCore().vector;
  const arch::VectorRules& rules = device::CurrentChip().vector;
  const Extent extent = Resolved(given);
  has_count_ = extent.counted;
  counted_ = extent.counted || state.counter_mode;
  ByteMask active = {{state.mask[0], state.mask[1]}};
  if (extent.counted) {
    FinishCountedCall();
  } else if (!extent.set_mask) {
    if (!std::exchange(state.mask_is_known, true) && rules.count_goes_through_mask) {
      ComplainOfCall(
          Severity::kWarning, Fault::kUninitialized,
          "uses the mask that the last kernel left; call SetVectorMask or InitSocState first");
    }
  } else {
    const MaskArgument& mask = extent.mask;
    if (mask.bits != nullptr) {
      // The array may have a single word where a second would mean nothing.
      active = {{mask.bits[0], lanes_ > 64 && !counted_ ? mask.bits[1] : 0}};
    } else {
      active = counted_ ? ByteMask{{mask.leading}}
                        : ByteMask::First(std::min<uint64_t>(mask.leading, lanes_));
    }
    const bool sets_register = mask.bits != nullptr || counted_ || rules.mask_number_sets_register;
    if (sets_register) std::copy_n(active.words, 2, state.mask);
    state.mask_is_known |= sets_register;
  }
  if (counted_) {
    const auto count = extent.counted ? extent.count : static_cast<int64_t>(active.words[0]);
    RequireInRange("the number of elements", count, 0, INT32_MAX);
    if (count == 0) ComplainOfEmptyCall();
    Add({0, count / lanes_, ByteMask::First(lanes_)});
    Add({count / lanes_, 1, ByteMask::First(count % lanes_)});
  } else {
    RequireInRange("repeatTime", extent.repeats, 0, max_repeats);
    if (extent.repeats == 0) ComplainOfEmptyCall();
    Add({0, extent.repeats, active & ByteMask::First(lanes_)});
  }
}

void Plan::Add(const Segment& segment) {
  if (segment.repeats > 0 && segment.active.AnyActive()) segments_[segment_count_++] = segment;
}

int64_t Plan::Repeats() const {
  return segment_count_ == 0 ? 0 : segments().back().first + segments().back().repeats;
}

int64_t Plan::ActiveElements() const {
  int64_t count = 0;
  for (const Segment& segment : segments()) count += segment.repeats * segment.active.CountActive();
  return count;
}

void Footprint::Reset(const Operand& operand, const Plan& plan, const Segment& segment) {
  start_ = operand.start;
  first_ = segment.first;
  repeats_ = segment.repeats;
  tile_bytes_ = plan.lanes() * operand.bits / 8;
  pitch_ = operand.strides.repeat == kDense ? tile_bytes_ : operand.strides.repeat * kBlockBytes;
  run_count_ = 0;
  const int64_t block_pitch = operand.strides.block * kBlockBytes;
  if (operand.bits == 1 && !plan.counted()) return AddBytes(0, tile_bytes_, block_pitch);
  for (ByteMask rest = segment.active; rest.AnyActive();) {
    const int first = rest.FirstActive(1);
    const int end = (~(rest | ByteMask::First(first))).FirstActive(1);
    AddBytes(first * operand.bits / 8, CeilDiv(end * operand.bits, 8), block_pitch);
    rest = rest & ~ByteMask::First(end);
  }
}

void Footprint::AddBytes(int first, int end, int64_t block_pitch) {
  while (first < end) {
    const int stop =
        block_pitch == kBlockBytes ? end : std::min<int>(end, RoundUp(first + 1, kBlockBytes));
    runs_[run_count_++] = {first, stop - first,
                           first / kBlockBytes * block_pitch + first % kBlockBytes};
    first = stop;
  }
}

bool Footprint::IsDense() const {
  return runs_[0].bytes == tile_bytes_ && (pitch_ == tile_bytes_ || repeats_ == 1);
}

bool Footprint::Holds(const uint8_t* byte, int64_t first_repeat) const {
  if (first_repeat >= repeats_ || byte < At(first_repeat)) return false;
  return std::ranges::any_of(std::span(runs_, run_count_), [&](const Run& run) {
    const int64_t distance = byte - At(first_repeat) - run.in_memory;
    if (distance < 0 || distance >= (repeats_ - first_repeat - 1) * pitch_ + run.bytes)
      return false;
    return pitch_ == 0 || distance % pitch_ < run.bytes;
  });
}

void Footprint::Announce(device::AccessKind kind) const {
  if (IsDense()) {
    Touch(kind, start_, first_ * pitch_, bytes());
    return;
  }
  for (const Run& run : std::span(runs_, run_count_)) {
    Touch(kind, start_, first_ * pitch_ + run.in_memory, run.bytes, kBlockBytes, repeats_, pitch_);
  }
}

void Footprint::Gather(uint8_t* tile, int64_t repeat, bool shadow) const {
  const uint8_t* const memory = shadow ? ShadowOf(At(repeat)) : At(repeat);
  for (const Run& run : std::span(runs_, run_count_)) {
    std::memcpy(tile + run.in_tile, memory + run.in_memory, run.bytes);
  }
}

void Footprint::Scatter(const uint8_t* tile, int64_t repeat, bool shadow) const {
  uint8_t* const memory = shadow ? ShadowOf(At(repeat)) : At(repeat);
  for (const Run& run : std::span(runs_, run_count_)) {
    std::memcpy(memory + run.in_memory, tile + run.in_tile, run.bytes);
  }
}

}  // namespace asctwin::vec
