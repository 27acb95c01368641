#include "asctwin/ascendc/sync/cores.h"

#include <algorithm>
#include <cinttypes>
#include <cstring>

namespace asctwin::core_sync {
namespace {

using device::AccessKind, device::Complain, device::Core, device::CurrentCore;
using device::Fault, device::MeetingKind, device::Rendezvous, device::Severity;

// In a workspace, each core has this much for each use.
constexpr int64_t kSlotBytes = 32;

// Rendezvous keys. Cross-core flags have their IDs. The rest are addresses in a workspace, each use
// with its own word of the slot.
constexpr uint64_t kSyncAllKey = 256;
enum class Use : uint8_t { kBarrier, kHandOff, kTurn };

uint64_t KeyOf(const Endpoint& gm, int64_t slot, Use use) {
  return reinterpret_cast<uint64_t>(gm.address) + slot * kSlotBytes +
         static_cast<int>(use) * sizeof(int32_t);
}

void DrainPipes() {
  if (CurrentCore().observed()) device::TraceWait(CurrentCore(), Pipe::kAll, Pipe::kAll);
}

void Meet(const Rendezvous& rendezvous, Pipe trigger, Pipe waiter) {
  device::Arrive(rendezvous, trigger);
  device::Await(rendezvous, waiter);
}

// In a checked launch, whether the GM workspace has that many slots.
bool HasSlots(const Endpoint& gm, int64_t slots) {
  if (!CurrentCore().observed()) return false;
  const std::optional<device::GmAllocation> allocation = device::FindGm(gm.address);
  const int64_t room = allocation ? allocation->base + allocation->bytes - gm.address : 0;
  if (room >= slots * kSlotBytes) return true;
  Complain(Severity::kError, Fault::kOutOfBounds,
           "%s needs %" PRId64 " bytes of GM workspace, and has %" PRId64,
           CurrentCore().site.function, slots * kSlotBytes, std::max<int64_t>(room, 0));
  return false;
}

// Call it once the core that owns the slot has been heard from, since that one may have cleared it.
void RequireZero(const Endpoint& gm, int64_t slot) {
  const uint8_t* const word = gm.address + slot * kSlotBytes;
  device::TraceValue(CurrentCore(), AccessKind::kRead,
                     {word, sizeof(int32_t), 1, 0, gm.origin, 1, true, device::CachePath::kBypass});
  int32_t value = 0;
  std::memcpy(&value, word, sizeof value);
  if (value == 0) return;
  Complain(Severity::kError, Fault::kInvalidArgument,
           "%s needs a GM workspace that starts as zeros, but byte %" PRId64 " on holds %d",
           CurrentCore().site.function, slot * kSlotBytes, value);
}

// The card stages the slots in UB. Call it while every pipe is drained.
void OverwriteUb(const Endpoint& ub, int64_t slots) {
  Core& core = CurrentCore();
  if (!core.observed()) return;
  const int64_t bytes = slots * kSlotBytes;
  const int64_t room = ub.origin.base + ub.origin.bytes - ub.address;
  if (room < bytes) {
    return Complain(Severity::kError, Fault::kOutOfBounds,
                    "%s needs %" PRId64 " bytes of UB workspace, and has %" PRId64,
                    core.site.function, bytes, std::max<int64_t>(room, 0));
  }
  device::TraceTensor(core, Pipe::kMte2, AccessKind::kWrite,
                      {ub.address, bytes, 1, 0, ub.origin, kUbBlockBytes});
  std::memset(device::LocalShadow(ub.address), device::kPoison, bytes);
  DrainPipes();
}

Rendezvous CrossCoreFlag(int id) {
  const Core& core = CurrentCore();
  const int flags = core.chip->sync.cross_core_flags;
  if (id >= flags) {
    Complain(Severity::kWarning, Fault::kFlagMisuse,
             "cross-core flag %d stands for flag %d, since the IDs end at %d", id, id % flags,
             flags - 1);
  }
  return {"CrossCoreWaitFlag", static_cast<uint64_t>(id % flags), core.block_count,
          MeetingKind::kCounted};
}

int64_t HandOffSlot(int32_t block, int32_t event) {
  const int64_t blocks = CurrentCore().block_count;
  RequireInRange("IBSet or IBWait: the block index", block, 0, blocks - 1);
  return blocks * event + block;
}

Rendezvous HandOffAt(const Endpoint& gm, int64_t slot) {
  return {"IBWait", KeyOf(gm, slot, Use::kHandOff), 1, MeetingKind::kHandOff};
}

Rendezvous EndOfTurn(const Endpoint& gm, int64_t block) {
  return {"WaitPreBlock", KeyOf(gm, block, Use::kTurn), 1};
}

}  // namespace

void SyncAll(Pipe trigger, Pipe waiter) {
  const Core& core = CurrentCore();
  for (const Pipe pipe : {trigger, waiter}) {
    if (core.chip->sync.sync_all_pipes.Has(pipe)) continue;
    Complain(Severity::kError, Fault::kUnsupported, "a SyncAllConfig cannot name PIPE_%s on the %s",
             PipeName(pipe), core.chip->names.product);
  }
  Meet({"SyncAll", kSyncAllKey, core.block_count, MeetingKind::kSyncAll}, trigger, waiter);
}

void SyncThroughWorkspace(const Endpoint& gm, const Endpoint& ub, int64_t used_cores) {
  const Core& core = CurrentCore();
  RequireInRange("SyncAll: usedCores", used_cores, 0, core.block_count);
  const int64_t cores = used_cores == 0 ? core.block_count : used_cores;
  DrainPipes();
  OverwriteUb(ub, cores);
  const bool has_slots = HasSlots(gm, cores);
  Meet({"SyncAll", KeyOf(gm, 0, Use::kBarrier), cores}, Pipe::kAll, Pipe::kAll);
  if (has_slots && core.id.block < cores) RequireZero(gm, core.id.block);
}

void SetCrossCoreFlag(Pipe pipe, int id) {
  const arch::Generation& chip = device::CurrentChip();
  if (!chip.sync.cross_core_pipes.Has(pipe)) {
    Complain(Severity::kError, Fault::kUnsupported,
             "CrossCoreSetFlag cannot follow PIPE_%s on the %s; name the pipe whose work the other "
             "cores wait for",
             PipeName(pipe), chip.names.product);
  }
  device::Arrive(CrossCoreFlag(id), pipe);
}

void AwaitCrossCoreFlag(Pipe pipe, int id) { device::Await(CrossCoreFlag(id), pipe); }

void HandOff(const Endpoint& gm, const Endpoint& ub, int32_t block, int32_t event) {
  const int64_t slot = HandOffSlot(block, event);
  DrainPipes();
  OverwriteUb(ub, 1);
  if (slot >= 0 && HasSlots(gm, slot + 1)) RequireZero(gm, slot);
  device::Arrive(HandOffAt(gm, slot), Pipe::kAll);
}

void AwaitHandOff(const Endpoint& gm, const Endpoint& ub, int32_t block, int32_t event) {
  const int64_t slot = HandOffSlot(block, event);
  DrainPipes();
  OverwriteUb(ub, 1);
  device::Await(HandOffAt(gm, slot), Pipe::kAll);
}

void PrepareTurns(const Endpoint& gm, const Endpoint& ub) {
  Core& core = CurrentCore();
  uint8_t* const own = gm.address + core.id.block * kSlotBytes;
  DrainPipes();
  OverwriteUb(ub, core.block_count + 1);
  if (core.observed()) {
    device::TraceTensor(core, Pipe::kMte3, AccessKind::kWrite, {own, kSlotBytes, 1, 0, gm.origin});
  }
  std::memset(own, 0, kSlotBytes);
  Meet({"InitDetermineComputeWorkspace", KeyOf(gm, 0, Use::kBarrier), core.block_count}, Pipe::kAll,
       Pipe::kAll);
}

void AwaitTurn(const Endpoint& gm) {
  const int64_t block = CurrentCore().id.block;
  DrainPipes();
  if (block > 0) device::Await(EndOfTurn(gm, block - 1), Pipe::kAll);
}

void PassTurn(const Endpoint& gm) {
  DrainPipes();
  device::Arrive(EndOfTurn(gm, CurrentCore().id.block), Pipe::kAll);
}

}  // namespace asctwin::core_sync
