#include "ascendc/matmul/workbench.h"

#include <algorithm>
#include <cinttypes>
#include <utility>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/trace.h"
#include "device/core_internals.h"

namespace asctwin::matmul {
namespace {

using arch::Space;
using device::CurrentCore;

Endpoint BufferAt(Space space, int64_t offset, int64_t bytes) {
  if (bytes == 0) return {};
  const device::Origin origin =
      device::PlaceBuffer(device::BufferKind::kTensor, space, offset, bytes);
  return {origin.base, origin};
}

// A second buffer starts in the middle. Returns how many there are.
int PlaceInHalves(Endpoint (&buffers)[2], Space space, int64_t bytes, bool wants_two) {
  const int64_t all = CurrentCore().memory(space).bytes;
  const int count = wants_two && 2 * bytes <= all ? 2 : 1;
  for (int index = 0; index < count; ++index) {
    buffers[index] = BufferAt(space, index * all / 2, all / count);
  }
  return count;
}

// In this order, so that no pipe learns of more than the next one's work.
void AwaitAllBuffers() {
  HandOver(Pipe::kMte1, Pipe::kMte2);
  HandOver(Pipe::kMatrix, Pipe::kMte1);
  HandOver(Pipe::kFixpipe, Pipe::kMatrix);
}

}  // namespace

void Signal(Pipe from, Pipe to, int channel) {
  if (!CurrentCore().observed()) return;
  TraceSignal(CurrentCore(), {device::Cause::kLibrary, from, to, static_cast<uint64_t>(channel)});
}

void Await(Pipe from, Pipe to, int channel) {
  if (!CurrentCore().observed()) return;
  TraceEdge(CurrentCore(), {device::Cause::kLibrary, from, to, static_cast<uint64_t>(channel)});
}

void HandOver(Pipe from, Pipe to) {
  Signal(from, to, kHandOverChannel);
  Await(from, to, kHandOverChannel);
}

void HandOverSums(Pipe from, Pipe to, bool has_unit_flags) {
  if (!has_unit_flags) return HandOver(from, to);
  if (CurrentCore().observed()) TraceWait(CurrentCore(), from, to);
}

void NoteScalarWork(const Work& work, arch::LibraryWork usual, arch::LibraryWork constant) {
  device::Tell<&device::Observer::OnLibraryWork>(
      CurrentCore(), work.description.config().basicM != 0 ? constant : usual);
}

CoreState& CurrentState() {
  std::any& state = device::CurrentInternals().block.library;
  return state.has_value() ? *std::any_cast<CoreState>(&state) : state.emplace<CoreState>();
}

void Workbench::Take(const Work& work) {
  if (work.owner == owner_ && work.pass == pass_) return;
  if (!std::exchange(is_set_up_, true)) {
    using enum arch::LibraryWork;
    NoteScalarWork(work, kMatmulSetUp, kConstantMatmulSetUp);
    if (CurrentCore().in_service) NoteScalarWork(work, kServerSetUp, kServerSetUp);
  }
  const L1Plan plan =
      PlanL1(work.description, work.tiling, work.l1.end - work.l1.begin, work.job.bias.is_set);
  if (work.owner != owner_ || plan != plan_ || work.l1 != room_) {
    // The last plan's scales for C may lie where an operand now goes.
    if (column_scales_.address != nullptr) Await(Pipe::kFixpipe, Pipe::kMte2, kColumnScaleChannel);
    AwaitAllBuffers();
    PutSumsAside();
    owner_ = work.owner;
    plan_ = plan;
    room_ = work.l1;
    Place(work);
    BringSumsBack();
  }
  pass_ = work.pass;
  for (const Side side : {kA, kB}) {
    caches_[side].chunks.assign(plan_.operands[side].slots, -1);
    scale_caches_[side].chunks.assign(plan_.scales[side].slots, -1);
  }
}

void Workbench::Release(const void* owner) {
  put_aside_.erase(owner);
  if (owner != owner_) return;
  AwaitAllBuffers();
  owner_ = nullptr;
  keeps_sums_ = false;
}

void Workbench::Place(const Work& work) {
  int64_t next = RoundDown(room_.end - plan_.bytes(), arch::kLineBytes);
  if (next < room_.begin || room_.end < plan_.bytes()) {
    device::Fail(device::Fault::kBufferOverflow,
                 "one base block of each operand takes %" PRId64
                 " bytes of L1, and the kernel's own buffers leave %" PRId64,
                 plan_.bytes(), std::max<int64_t>(room_.end - room_.begin, 0));
  }
  const auto take = [&](int64_t bytes) {
    return BufferAt(Space::kL1, std::exchange(next, next + bytes), bytes);
  };
  const Shape& base = plan_.base;
  l0_count_ = 2;
  for (const Side side : {kA, kB}) {
    caches_[side] = {take(plan_.operands[side].bytes()), {}};
    scale_caches_[side] = {take(plan_.scales[side].bytes()), {}};
    const bool is_sparse = side == kB && work.description.product == arch::Product::kSparse;
    const int64_t bytes = (side == kA ? base.m : base.n) * base.k *
                          Bits(work.description.operands[side].dtype) / (is_sparse ? 16 : 8);
    const bool wants_two = (side == kA ? work.tiling.dbL0A : work.tiling.dbL0B) == 2;
    l0_count_ = std::min(l0_count_, PlaceInHalves(l0_[side], side == kA ? Space::kL0a : Space::kL0b,
                                                  bytes, wants_two));
  }
  indices_ = take(plan_.index_bytes);
  bias_ = take(plan_.bias_bytes);
  column_scales_ = take(plan_.column_scale_bytes);
  bias_table_ = BufferAt(Space::kBias, 0,
                         plan_.bias_bytes != 0 ? CurrentCore().memory(Space::kBias).bytes : 0);
  if (work.description.c.space != Space::kL0c) {
    sum_count_ = PlaceInHalves(sums_, Space::kL0c, base.m * base.n * arch::kSumBytes,
                               work.tiling.dbL0C == 2);
  }
  l0_turn_ = sum_turn_ = 0;
}

void Workbench::PutSumsAside() {
  if (!std::exchange(keeps_sums_, false)) return;
  PutAside& saved = put_aside_[owner_];
  saved.bytes.assign(sums().address, sums().address + sum_bytes_);
  if (!CurrentCore().observed()) return;
  const uint8_t* const shadow = device::LocalShadow(sums().address);
  saved.shadow.assign(shadow, shadow + sum_bytes_);
}

void Workbench::BringSumsBack() {
  const auto saved = put_aside_.extract(owner_);
  if (!saved) return;
  const auto& [bytes, shadow] = saved.mapped();
  std::ranges::copy(bytes, sums().address);
  std::ranges::copy(shadow, device::LocalShadow(sums().address));
  sum_bytes_ = std::ssize(bytes);
  keeps_sums_ = true;
}

Workbench::Slot Workbench::Cache::SlotFor(int64_t chunk, int64_t slot_bytes, int first_channel,
                                          int channels) {
  int64_t slot = std::ranges::find(chunks, chunk) - chunks.begin();
  const bool is_filled = slot < std::ssize(chunks);
  if (!is_filled) {
    slot = next++ % std::ssize(chunks);
    chunks[slot] = chunk;
  }
  return {Offset(start, slot * slot_bytes), static_cast<int>(first_channel + slot % channels),
          is_filled};
}

Workbench::Slot Workbench::SlotFor(Side side, int64_t chunk) {
  return caches_[side].SlotFor(chunk, plan_.operands[side].slot_bytes,
                               kSlotChannels + int{side} * kSlotChannelsPerSide,
                               kSlotChannelsPerSide);
}

Workbench::Slot Workbench::ScaleSlotFor(Side side, int64_t chunk) {
  return scale_caches_[side].SlotFor(chunk, plan_.scales[side].slot_bytes,
                                     kScaleChannels + int{side} * kScaleChannelsPerSide,
                                     kScaleChannelsPerSide);
}

Workbench::L0Buffers Workbench::NextL0Buffers() {
  l0_turn_ = (l0_turn_ + 1) % l0_count_;
  return {{l0_[kA][l0_turn_], l0_[kB][l0_turn_]}, kL0Channels + l0_turn_};
}

void Workbench::StartSums(const Shape& shape, bool has_unit_flags) {
  sum_turn_ = (sum_turn_ + 1) % sum_count_;
  sum_bytes_ = RoundUp(shape.m, arch::kFractalLines) * RoundUp(shape.n, arch::kFractalLines) *
               arch::kSumBytes;
  if (has_unit_flags && sum_count_ == 1)
    return HandOverSums(Pipe::kFixpipe, Pipe::kMatrix, has_unit_flags);
  Await(Pipe::kFixpipe, Pipe::kMatrix, sum_channel());
}

}  // namespace asctwin::matmul
